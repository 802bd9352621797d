! Generated from bindings/operations.toml by `make generate`.
! Functions centred on atoms, with forms(G, channel), projections(projector, [spin,] band) and matrices(i, j,
! atom). For spinors there are also matrices(i, j, atom, 4), which go with 1 and the Pauli matrices, and
! matrices(i, j, atom, t, s), the block that takes the spin t to s.
! The rules are in psikern/c/atoms.h.
module psikern_f_atoms
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_types
  implicit none
  private
  public :: psikern_spherical_harmonics, psikern_bessel_transform, psikern_interpolate, &
      psikern_form_factors, psikern_atoms_create, psikern_atoms_destroy, psikern_structure_factors, &
      psikern_project, psikern_expand, psikern_apply_atom_matrices, psikern_accumulate_density_matrices, &
      psikern_apply_nonlocal, psikern_apply_overlap, psikern_augmentation_create, &
      psikern_augmentation_destroy, psikern_accumulate_augmentation, psikern_integrate_augmentation

  type, bind(c) :: atoms_options
    integer(c_int32_t) :: size
    integer(c_int32_t) :: gamma
    integer(c_int32_t) :: by_species
  end type

contains

  ! harmonics(G, l^2 + l + m + 1) = Y_lm of the direction of vectors(:, G)
  subroutine psikern_spherical_harmonics(context, vectors, harmonics, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: vectors(..)
    type(*), intent(inout), target :: harmonics(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_spherical_harmonics(context, vectors, harmonics) &
          bind(c, name="psikern_spherical_harmonics")
        import
        type(c_ptr), value :: context, vectors, harmonics
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_spherical_harmonics")
    call it%take("vectors", vectors)
    call it%take("harmonics", harmonics)
    if (it%ready()) it%status = c_spherical_harmonics(context%handle, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! tables(j, n) = sum_r weights(r) functions(r, n) j_degree((j - 1) step radii(r))
  subroutine psikern_bessel_transform(context, degree, radii, weights, functions, step, tables, stat, &
      errmsg)
    type(psikern_context), intent(in) :: context
    integer, intent(in) :: degree
    type(*), intent(in), target :: radii(..), weights(..), functions(..), step(..)
    type(*), intent(inout), target :: tables(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_bessel_transform(context, degree, radii, weights, functions, step, &
          tables) bind(c, name="psikern_bessel_transform")
        import
        type(c_ptr), value :: context, radii, weights, functions, tables
        integer(c_int32_t), value :: degree
        real(c_double), value :: step
      end function
    end interface
    type(c_call), target :: it
    integer(c_int32_t) :: c_degree
    real(c_double) :: c_step

    call it%start("psikern_bessel_transform")
    c_degree = degree
    call it%take("radii", radii)
    call it%take("weights", weights)
    call it%take("functions", functions)
    call it%take_real("step", step, c_step)
    call it%take("tables", tables)
    if (it%ready()) it%status = c_bessel_transform(context%handle, c_degree, it%arrays(1), it%arrays(2), &
        it%arrays(3), c_step, it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! values(G, n) = tables(:, n) at q(G), for tables at 0, step, 2 step, ...
  subroutine psikern_interpolate(context, tables, step, q, values, interpolation, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: tables(..), step(..), q(..)
    type(*), intent(inout), target :: values(..)
    integer, intent(in), optional :: interpolation
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_interpolate(context, tables, step, interpolation, q, values) &
          bind(c, name="psikern_interpolate")
        import
        type(c_ptr), value :: context, tables, q, values
        real(c_double), value :: step
        integer(c_int32_t), value :: interpolation
      end function
    end interface
    type(c_call), target :: it
    real(c_double) :: c_step
    integer(c_int32_t) :: c_interpolation

    call it%start("psikern_interpolate")
    call it%take("tables", tables)
    call it%take_real("step", step, c_step)
    c_interpolation = 0
    if (present(interpolation)) c_interpolation = interpolation
    call it%take("q", q)
    call it%take("values", values)
    if (it%ready()) it%status = c_interpolate(context%handle, it%arrays(1), c_step, c_interpolation, &
        it%arrays(2), it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! forms(G, (n - 1) (2 l + 1) + l + m + 1) = alpha (-i)^l Y_lm(q) tables(:, n) at |q|, with l = degree and q
  ! = wavevectors(:, G).
  subroutine psikern_form_factors(context, degree, tables, step, wavevectors, forms, interpolation, alpha, &
      stat, errmsg)
    type(psikern_context), intent(in) :: context
    integer, intent(in) :: degree
    type(*), intent(in), target :: tables(..), step(..), wavevectors(..)
    type(*), intent(inout), target :: forms(..)
    integer, intent(in), optional :: interpolation
    type(*), intent(in), optional, target :: alpha(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_form_factors(context, degree, tables, step, interpolation, wavevectors, &
          alpha, forms) bind(c, name="psikern_form_factors")
        import
        type(c_ptr), value :: context, tables, wavevectors, forms
        integer(c_int32_t), value :: degree, interpolation
        real(c_double), value :: step
        type(c_scalar), value :: alpha
      end function
    end interface
    type(c_call), target :: it
    integer(c_int32_t) :: c_degree, c_interpolation
    real(c_double) :: c_step
    type(c_scalar) :: c_alpha

    call it%start("psikern_form_factors")
    c_degree = degree
    call it%take("tables", tables)
    call it%take_real("step", step, c_step)
    c_interpolation = 0
    if (present(interpolation)) c_interpolation = interpolation
    call it%take("wavevectors", wavevectors)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    call it%take("forms", forms)
    if (it%ready()) it%status = c_form_factors(context%handle, c_degree, it%arrays(1), c_step, &
        c_interpolation, it%arrays(2), c_alpha, it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! positions(3, atom) and k are fractional, species(atom) counts from 1, channels(species) is the number of
  ! channels of each, and miller is (3, npw). All arrays are on the host.
  subroutine psikern_atoms_create(context, positions, species, channels, miller, atoms, k, gamma, &
      by_species, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: positions(..), species(..), channels(..), miller(..)
    type(psikern_atoms), intent(out) :: atoms
    real(c_double), intent(in), optional :: k(:)
    logical, intent(in), optional :: gamma, by_species
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_atoms_create(context, positions, species, base, channels, miller, k, &
          options, atoms) bind(c, name="psikern_atoms_create")
        import
        type(c_ptr), value :: context, positions, species, channels, miller, k
        integer(c_int32_t), value :: base
        type(atoms_options), intent(in) :: options
        type(c_ptr), intent(inout) :: atoms
      end function
    end interface
    type(c_call), target :: it
    type(c_ptr) :: c_k
    real(c_double), target :: kept_k(3)
    type(atoms_options) :: c_options
    integer(c_int32_t) :: c_gamma, c_by_species

    call it%start("psikern_atoms_create")
    call it%take("positions", positions)
    call it%take("species", species)
    call it%take("channels", channels)
    call it%take("miller", miller)
    call it%take_point("k", k, kept_k, c_k)
    c_gamma = 0
    if (present(gamma)) c_gamma = merge(1, 0, gamma)
    c_by_species = 0
    if (present(by_species)) c_by_species = merge(1, 0, by_species)
    c_options = atoms_options(int(c_sizeof(c_options), c_int32_t), c_gamma, c_by_species)
    if (it%ready()) it%status = c_atoms_create(context%handle, it%arrays(1), it%arrays(2), 1_c_int32_t, &
        it%arrays(3), it%arrays(4), c_k, c_options, atoms%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_atoms_destroy(atoms)
    type(psikern_atoms), intent(inout) :: atoms
    procedure(destructor), bind(c, name="psikern_atoms_destroy") :: c_atoms_destroy

    call c_atoms_destroy(atoms%handle)
    atoms%handle = c_null_ptr
  end subroutine

  ! factors(G, s) = sum of exp(-i (k + G).tau) over the atoms of the species s
  subroutine psikern_structure_factors(context, atoms, factors, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_atoms), intent(in) :: atoms
    type(*), intent(inout), target :: factors(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_structure_factors(context, atoms, factors) &
          bind(c, name="psikern_structure_factors")
        import
        type(c_ptr), value :: context, atoms, factors
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_structure_factors")
    call it%take("factors", factors)
    if (it%ready()) it%status = c_structure_factors(context%handle, atoms%handle, it%arrays(1))
    call it%finish(stat, errmsg)
  end subroutine

  ! projections(ai, b) = beta * projections(ai, b) + alpha * <f_ai|psi_b>
  subroutine psikern_project(context, atoms, forms, psi, projections, alpha, beta, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_atoms), intent(in) :: atoms
    type(*), intent(in), target :: forms(..), psi(..)
    type(*), intent(inout), target :: projections(..)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_project(context, atoms, forms, psi, alpha, beta, projections) &
          bind(c, name="psikern_project")
        import
        type(c_ptr), value :: context, atoms, forms, psi, projections
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_project")
    call it%take("forms", forms)
    call it%take("psi", psi)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    call it%take("projections", projections)
    if (it%ready()) it%status = c_project(context%handle, atoms%handle, it%arrays(1), it%arrays(2), c_alpha, &
        c_beta, it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! out(G, b) = beta * out(G, b) + alpha * sum_ai f_ai(G) projections(ai, b)
  subroutine psikern_expand(context, atoms, forms, projections, out, alpha, beta, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_atoms), intent(in) :: atoms
    type(*), intent(in), target :: forms(..), projections(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_expand(context, atoms, forms, projections, alpha, beta, out) &
          bind(c, name="psikern_expand")
        import
        type(c_ptr), value :: context, atoms, forms, projections, out
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_expand")
    call it%take("forms", forms)
    call it%take("projections", projections)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    call it%take("out", out)
    if (it%ready()) it%status = c_expand(context%handle, atoms%handle, it%arrays(1), it%arrays(2), c_alpha, &
        c_beta, it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! out(ai, s, b) = beta * out(ai, s, b) + alpha * sum_tj matrices(i, j, a, t, s) projections(aj, t, b)
  subroutine psikern_apply_atom_matrices(context, atoms, matrices, projections, out, alpha, beta, stat, &
      errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_atoms), intent(in) :: atoms
    type(*), intent(in), target :: matrices(..), projections(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_apply_atom_matrices(context, atoms, matrices, projections, alpha, beta, &
          out) bind(c, name="psikern_apply_atom_matrices")
        import
        type(c_ptr), value :: context, atoms, matrices, projections, out
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_apply_atom_matrices")
    call it%take("matrices", matrices, leading=2)
    call it%take("projections", projections)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    call it%take("out", out)
    if (it%ready()) it%status = c_apply_atom_matrices(context%handle, atoms%handle, it%arrays(1), &
        it%arrays(2), c_alpha, c_beta, it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! matrices(i, j, a, t, s) += sum_b weights(b) conjg(projections(ai, s, b)) projections(aj, t, b)
  subroutine psikern_accumulate_density_matrices(context, atoms, projections, weights, matrices, stat, &
      errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_atoms), intent(in) :: atoms
    type(*), intent(in), target :: projections(..), weights(..)
    type(*), intent(inout), target :: matrices(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_accumulate_density_matrices(context, atoms, projections, weights, &
          matrices) bind(c, name="psikern_accumulate_density_matrices")
        import
        type(c_ptr), value :: context, atoms, projections, weights, matrices
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_accumulate_density_matrices")
    call it%take("projections", projections)
    call it%take("weights", weights)
    call it%take("matrices", matrices, leading=2)
    if (it%ready()) it%status = c_accumulate_density_matrices(context%handle, atoms%handle, it%arrays(1), &
        it%arrays(2), it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! out = beta * out + alpha * sum_aij |f_ai> matrices(i, j, a) <f_aj|psi>. Give beta = 1 to add it to H psi.
  subroutine psikern_apply_nonlocal(context, atoms, forms, matrices, psi, out, alpha, beta, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_atoms), intent(in) :: atoms
    type(*), intent(in), target :: forms(..), matrices(..), psi(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_apply_nonlocal(context, atoms, forms, matrices, psi, alpha, beta, out) &
          bind(c, name="psikern_apply_nonlocal")
        import
        type(c_ptr), value :: context, atoms, forms, matrices, psi, out
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_apply_nonlocal")
    call it%take("forms", forms)
    call it%take("matrices", matrices, leading=2)
    call it%take("psi", psi)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    call it%take("out", out)
    if (it%ready()) it%status = c_apply_nonlocal(context%handle, atoms%handle, it%arrays(1), it%arrays(2), &
        it%arrays(3), c_alpha, c_beta, it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! out = beta * out + alpha * (psi + sum_aij |f_ai> matrices(i, j, a) <f_aj|psi>)
  subroutine psikern_apply_overlap(context, atoms, forms, matrices, psi, out, alpha, beta, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_atoms), intent(in) :: atoms
    type(*), intent(in), target :: forms(..), matrices(..), psi(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_apply_overlap(context, atoms, forms, matrices, psi, alpha, beta, out) &
          bind(c, name="psikern_apply_overlap")
        import
        type(c_ptr), value :: context, atoms, forms, matrices, psi, out
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_apply_overlap")
    call it%take("forms", forms)
    call it%take("matrices", matrices, leading=2)
    call it%take("psi", psi)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    call it%take("out", out)
    if (it%ready()) it%status = c_apply_overlap(context%handle, atoms%handle, it%arrays(1), it%arrays(2), &
        it%arrays(3), c_alpha, c_beta, it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! cell(:, i) is lattice vector i, and labels(:, channel) is [n, l, m], with n from 1. The radial functions
  ! n' <= n have tables(point, n (n - 1) / 2 + n', L + 1, species). All arrays are on the host.
  subroutine psikern_augmentation_create(atoms, cell, labels, tables, step, augmentation, signs, &
      interpolation, stat, errmsg)
    type(psikern_atoms), intent(in) :: atoms
    real(c_double), intent(in) :: cell(:, :)
    type(*), intent(in), target :: labels(..), tables(..), step(..)
    type(psikern_augmentation), intent(out) :: augmentation
    type(*), intent(in), optional, target :: signs(..)
    integer, intent(in), optional :: interpolation
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_augmentation_create(atoms, cell, labels, base, signs, tables, step, &
          interpolation, augmentation) bind(c, name="psikern_augmentation_create")
        import
        type(c_ptr), value :: atoms, labels, signs, tables
        real(c_double), intent(in) :: cell(3, 3)
        integer(c_int32_t), value :: base, interpolation
        real(c_double), value :: step
        type(c_ptr), intent(inout) :: augmentation
      end function
    end interface
    type(c_call), target :: it
    real(c_double) :: c_cell(3, 3), c_step
    integer(c_int32_t) :: c_interpolation

    call it%start("psikern_augmentation_create")
    call it%take_cell("cell", cell, c_cell)
    call it%take("labels", labels)
    call it%take_optional("signs", signs)
    call it%take("tables", tables)
    call it%take_real("step", step, c_step)
    c_interpolation = 0
    if (present(interpolation)) c_interpolation = interpolation
    if (it%ready()) it%status = c_augmentation_create(atoms%handle, c_cell, it%arrays(1), 1_c_int32_t, &
        it%arrays(2), it%arrays(3), c_step, c_interpolation, augmentation%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_augmentation_destroy(augmentation)
    type(psikern_augmentation), intent(inout) :: augmentation
    procedure(destructor), bind(c, name="psikern_augmentation_destroy") :: c_augmentation_destroy

    call c_augmentation_destroy(augmentation%handle)
    augmentation%handle = c_null_ptr
  end subroutine

  ! rho(G, c) += alpha * sum_aij matrices(i, j, a, c) Q_aij(G)
  subroutine psikern_accumulate_augmentation(context, augmentation, matrices, rho, alpha, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_augmentation), intent(in) :: augmentation
    type(*), intent(in), target :: matrices(..)
    type(*), intent(inout), target :: rho(..)
    type(*), intent(in), optional, target :: alpha(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_accumulate_augmentation(context, augmentation, matrices, alpha, rho) &
          bind(c, name="psikern_accumulate_augmentation")
        import
        type(c_ptr), value :: context, augmentation, matrices, rho
        type(c_scalar), value :: alpha
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha

    call it%start("psikern_accumulate_augmentation")
    call it%take("matrices", matrices, leading=2)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    call it%take("rho", rho)
    if (it%ready()) it%status = c_accumulate_augmentation(context%handle, augmentation%handle, it%arrays(1), &
        c_alpha, it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! matrices(i, j, a, c) = beta * matrices(i, j, a, c) + alpha * sum_G conjg(Q_aij(G)) v(G, c)
  subroutine psikern_integrate_augmentation(context, augmentation, v, matrices, alpha, beta, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_augmentation), intent(in) :: augmentation
    type(*), intent(in), target :: v(..)
    type(*), intent(inout), target :: matrices(..)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_integrate_augmentation(context, augmentation, v, alpha, beta, matrices) &
          bind(c, name="psikern_integrate_augmentation")
        import
        type(c_ptr), value :: context, augmentation, v, matrices
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_integrate_augmentation")
    call it%take("v", v)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    call it%take("matrices", matrices, leading=2)
    if (it%ready()) it%status = c_integrate_augmentation(context%handle, augmentation%handle, it%arrays(1), &
        c_alpha, c_beta, it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine
end module
