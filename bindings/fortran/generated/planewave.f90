! Generated from bindings/operations.toml by `make generate`.
! Plane-wave operators on psi(G), psi(G, band) or psi(G, spin, band), and on fields (n1, n2, n3, ...) or (r,
! ...).
! The rules are in psikern/c/planewave.h.
module psikern_f_planewave
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_types
  implicit none
  private
  public :: psikern_grid_create, psikern_grid_create_0_2, psikern_grid_destroy, psikern_sphere_create, &
      psikern_sphere_create_from_offsets, psikern_sphere_destroy, psikern_grid_prepare, &
      psikern_sphere_prepare, psikern_grid_prepare_in_background, psikern_sphere_prepare_in_background, &
      psikern_good_extent, psikern_good_box, psikern_list_plane_waves, psikern_to_grid, psikern_to_sphere, &
      psikern_to_grid_scaled, psikern_to_sphere_scaled, psikern_accumulate_density, &
      psikern_accumulate_pair_density, psikern_accumulate_kinetic_density, psikern_apply_potential, &
      psikern_apply_potential_scaled, psikern_apply_kinetic_potential

  type, bind(c) :: grid_options
    integer(c_int32_t) :: size
    integer(c_int32_t) :: precision
    integer(c_int32_t) :: first_axis_fastest
    integer(c_int32_t) :: miller_bound(3)
    integer(c_int32_t) :: never_compile
    integer(c_int32_t) :: single_transforms = 0
    integer(c_int32_t) :: padded_extents(3) = 0
  end type

  type, bind(c) :: sphere_options
    integer(c_int32_t) :: size
    integer(c_int32_t) :: gamma
  end type

contains

  ! Tuned for fields whose first dimension is the fastest, unless first_axis_fastest is false.
  subroutine psikern_grid_create(context, extents, grid, precision, first_axis_fastest, miller_bound, &
      never_compile, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: extents(..)
    type(psikern_grid), intent(out) :: grid
    integer, intent(in), optional :: precision, miller_bound(3)
    logical, intent(in), optional :: first_axis_fastest, never_compile
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_grid_create(context, extents, options, grid) &
          bind(c, name="psikern_grid_create")
        import
        type(c_ptr), value :: context
        integer(c_int64_t), intent(in) :: extents(3)
        type(grid_options), intent(in) :: options
        type(c_ptr), intent(inout) :: grid
      end function
    end interface
    type(c_call), target :: it
    integer(c_int64_t) :: c_extents(3)
    type(grid_options) :: c_options
    integer(c_int32_t) :: c_precision, c_first_axis_fastest, c_miller_bound(3), c_never_compile

    call it%start("psikern_grid_create")
    call it%take_extents("extents", extents, c_extents)
    c_precision = 0
    if (present(precision)) c_precision = precision
    c_first_axis_fastest = 1
    if (present(first_axis_fastest)) c_first_axis_fastest = merge(1, 0, first_axis_fastest)
    c_miller_bound = 0
    if (present(miller_bound)) c_miller_bound = miller_bound
    c_never_compile = 0
    if (present(never_compile)) c_never_compile = merge(1, 0, never_compile)
    c_options = grid_options(int(c_sizeof(c_options), c_int32_t), c_precision, c_first_axis_fastest, &
        c_miller_bound, c_never_compile)
    if (it%ready()) it%status = c_grid_create(context%handle, c_extents, c_options, grid%handle)
    call it%finish(stat, errmsg)
  end subroutine

  ! Tuned for fields whose first dimension is the fastest, unless first_axis_fastest is false.
  subroutine psikern_grid_create_0_2(context, extents, grid, precision, first_axis_fastest, miller_bound, &
      never_compile, stat, errmsg, single_transforms, padded_extents)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: extents(..)
    type(psikern_grid), intent(out) :: grid
    integer, intent(in), optional :: precision, miller_bound(3), padded_extents(3)
    logical, intent(in), optional :: first_axis_fastest, never_compile, single_transforms
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_grid_create_0_2(context, extents, options, grid) &
          bind(c, name="psikern_grid_create")
        import
        type(c_ptr), value :: context
        integer(c_int64_t), intent(in) :: extents(3)
        type(grid_options), intent(in) :: options
        type(c_ptr), intent(inout) :: grid
      end function
    end interface
    type(c_call), target :: it
    integer(c_int64_t) :: c_extents(3)
    type(grid_options) :: c_options
    integer(c_int32_t) :: c_precision, c_first_axis_fastest, c_miller_bound(3), c_never_compile, &
        c_single_transforms, c_padded_extents(3)

    call it%start("psikern_grid_create")
    call it%take_extents("extents", extents, c_extents)
    c_precision = 0
    if (present(precision)) c_precision = precision
    c_first_axis_fastest = 1
    if (present(first_axis_fastest)) c_first_axis_fastest = merge(1, 0, first_axis_fastest)
    c_miller_bound = 0
    if (present(miller_bound)) c_miller_bound = miller_bound
    c_never_compile = 0
    if (present(never_compile)) c_never_compile = merge(1, 0, never_compile)
    c_single_transforms = 0
    if (present(single_transforms)) c_single_transforms = merge(1, 0, single_transforms)
    c_padded_extents = 0
    if (present(padded_extents)) c_padded_extents = padded_extents
    c_options = grid_options(int(c_sizeof(c_options), c_int32_t), c_precision, c_first_axis_fastest, &
        c_miller_bound, c_never_compile, c_single_transforms, c_padded_extents)
    if (it%ready()) it%status = c_grid_create_0_2(context%handle, c_extents, c_options, grid%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_grid_destroy(grid)
    type(psikern_grid), intent(inout) :: grid
    procedure(destructor), bind(c, name="psikern_grid_destroy") :: c_grid_destroy

    call c_grid_destroy(grid%handle)
    grid%handle = c_null_ptr
  end subroutine

  ! miller(3, npw) is on the host. With `gamma`, it holds one of each pair G, -G.
  subroutine psikern_sphere_create(grid, miller, sphere, gamma, stat, errmsg)
    type(psikern_grid), intent(in) :: grid
    type(*), intent(in), target :: miller(..)
    type(psikern_sphere), intent(out) :: sphere
    logical, intent(in), optional :: gamma
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_sphere_create(grid, miller, options, sphere) &
          bind(c, name="psikern_sphere_create")
        import
        type(c_ptr), value :: grid, miller
        type(sphere_options), intent(in) :: options
        type(c_ptr), intent(inout) :: sphere
      end function
    end interface
    type(c_call), target :: it
    type(sphere_options) :: c_options
    integer(c_int32_t) :: c_gamma

    call it%start("psikern_sphere_create")
    call it%take("miller", miller)
    c_gamma = 0
    if (present(gamma)) c_gamma = merge(1, 0, gamma)
    c_options = sphere_options(int(c_sizeof(c_options), c_int32_t), c_gamma)
    if (it%ready()) it%status = c_sphere_create(grid%handle, it%arrays(1), c_options, sphere%handle)
    call it%finish(stat, errmsg)
  end subroutine

  ! offsets(npw) is on the host, and holds the place of each plane wave in a flat field, counted from 1.
  subroutine psikern_sphere_create_from_offsets(grid, offsets, sphere, gamma, stat, errmsg)
    type(psikern_grid), intent(in) :: grid
    type(*), intent(in), target :: offsets(..)
    type(psikern_sphere), intent(out) :: sphere
    logical, intent(in), optional :: gamma
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_sphere_create_from_offsets(grid, offsets, base, options, sphere) &
          bind(c, name="psikern_sphere_create_from_offsets")
        import
        type(c_ptr), value :: grid, offsets
        integer(c_int32_t), value :: base
        type(sphere_options), intent(in) :: options
        type(c_ptr), intent(inout) :: sphere
      end function
    end interface
    type(c_call), target :: it
    type(sphere_options) :: c_options
    integer(c_int32_t) :: c_gamma

    call it%start("psikern_sphere_create_from_offsets")
    call it%take("offsets", offsets)
    c_gamma = 0
    if (present(gamma)) c_gamma = merge(1, 0, gamma)
    c_options = sphere_options(int(c_sizeof(c_options), c_int32_t), c_gamma)
    if (it%ready()) it%status = c_sphere_create_from_offsets(grid%handle, it%arrays(1), 1_c_int32_t, &
        c_options, sphere%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_sphere_destroy(sphere)
    type(psikern_sphere), intent(inout) :: sphere
    procedure(destructor), bind(c, name="psikern_sphere_destroy") :: c_sphere_destroy

    call c_sphere_destroy(sphere%handle)
    sphere%handle = c_null_ptr
  end subroutine

  subroutine psikern_grid_prepare(grid, kernel, path, stat, errmsg)
    type(psikern_grid), intent(in) :: grid
    integer, intent(in) :: kernel
    integer, intent(out), optional :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_grid_prepare(grid, kernel, path) bind(c, name="psikern_grid_prepare")
        import
        type(c_ptr), value :: grid
        integer(c_int32_t), value :: kernel
        integer(c_int32_t), intent(inout) :: path
      end function
    end interface
    type(c_call), target :: it
    integer(c_int32_t) :: c_kernel, c_path

    call it%start("psikern_grid_prepare")
    c_kernel = kernel
    c_path = 0
    if (it%ready()) it%status = c_grid_prepare(grid%handle, c_kernel, c_path)
    if (present(path)) path = int(c_path)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_sphere_prepare(sphere, kernel, path, stat, errmsg)
    type(psikern_sphere), intent(in) :: sphere
    integer, intent(in) :: kernel
    integer, intent(out), optional :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_sphere_prepare(sphere, kernel, path) &
          bind(c, name="psikern_sphere_prepare")
        import
        type(c_ptr), value :: sphere
        integer(c_int32_t), value :: kernel
        integer(c_int32_t), intent(inout) :: path
      end function
    end interface
    type(c_call), target :: it
    integer(c_int32_t) :: c_kernel, c_path

    call it%start("psikern_sphere_prepare")
    c_kernel = kernel
    c_path = 0
    if (it%ready()) it%status = c_sphere_prepare(sphere%handle, c_kernel, c_path)
    if (present(path)) path = int(c_path)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_grid_prepare_in_background(grid, kernel, stat, errmsg)
    type(psikern_grid), intent(in) :: grid
    integer, intent(in) :: kernel
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_grid_prepare_in_background(grid, kernel) &
          bind(c, name="psikern_grid_prepare_in_background")
        import
        type(c_ptr), value :: grid
        integer(c_int32_t), value :: kernel
      end function
    end interface
    type(c_call), target :: it
    integer(c_int32_t) :: c_kernel

    call it%start("psikern_grid_prepare_in_background")
    c_kernel = kernel
    if (it%ready()) it%status = c_grid_prepare_in_background(grid%handle, c_kernel)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_sphere_prepare_in_background(sphere, kernel, stat, errmsg)
    type(psikern_sphere), intent(in) :: sphere
    integer, intent(in) :: kernel
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_sphere_prepare_in_background(sphere, kernel) &
          bind(c, name="psikern_sphere_prepare_in_background")
        import
        type(c_ptr), value :: sphere
        integer(c_int32_t), value :: kernel
      end function
    end interface
    type(c_call), target :: it
    integer(c_int32_t) :: c_kernel

    call it%start("psikern_sphere_prepare_in_background")
    c_kernel = kernel
    if (it%ready()) it%status = c_sphere_prepare_in_background(sphere%handle, c_kernel)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_good_extent(at_least, extent, stat, errmsg)
    integer, intent(in) :: at_least
    integer, intent(out) :: extent
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_good_extent(at_least, extent) bind(c, name="psikern_good_extent")
        import
        integer(c_int64_t), value :: at_least
        integer(c_int64_t), intent(inout) :: extent
      end function
    end interface
    type(c_call), target :: it
    integer(c_int64_t) :: c_at_least, c_extent

    call it%start("psikern_good_extent")
    c_at_least = at_least
    c_extent = 0
    if (it%ready()) it%status = c_good_extent(c_at_least, c_extent)
    extent = int(c_extent)
    call it%finish(stat, errmsg)
  end subroutine

  ! cell(:, i) is lattice vector i, in Bohr, and the cut-off of the bands is in Hartree.
  subroutine psikern_good_box(cell, cutoff, extents, ratio, stat, errmsg)
    real(c_double), intent(in) :: cell(:, :)
    type(*), intent(in), target :: cutoff(..)
    integer, intent(out) :: extents(3)
    type(*), intent(in), optional, target :: ratio(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_good_box(cell, cutoff, ratio, extents) bind(c, name="psikern_good_box")
        import
        real(c_double), intent(in) :: cell(3, 3)
        real(c_double), value :: cutoff, ratio
        integer(c_int64_t), intent(inout) :: extents(3)
      end function
    end interface
    type(c_call), target :: it
    real(c_double) :: c_cell(3, 3), c_cutoff, c_ratio
    integer(c_int64_t) :: c_extents(3)

    call it%start("psikern_good_box")
    call it%take_cell("cell", cell, c_cell)
    call it%take_real("cutoff", cutoff, c_cutoff)
    c_ratio = 4
    if (present(ratio)) call it%take_real("ratio", ratio, c_ratio)
    c_extents = 0
    if (it%ready()) it%status = c_good_box(c_cell, c_cutoff, c_ratio, c_extents)
    extents = int(c_extents)
    call it%finish(stat, errmsg)
  end subroutine

  ! Call it once for the count, and again with miller(3, count) or wavevectors(3, count), on the host.
  subroutine psikern_list_plane_waves(cell, cutoff, count, k, gamma, miller, wavevectors, stat, errmsg)
    real(c_double), intent(in) :: cell(:, :)
    type(*), intent(in), target :: cutoff(..)
    integer, intent(out) :: count
    real(c_double), intent(in), optional :: k(:)
    logical, intent(in), optional :: gamma
    type(*), intent(inout), optional, target :: miller(..), wavevectors(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_list_plane_waves(cell, k, cutoff, gamma, miller, wavevectors, count) &
          bind(c, name="psikern_list_plane_waves")
        import
        real(c_double), intent(in) :: cell(3, 3)
        type(c_ptr), value :: k, miller, wavevectors
        real(c_double), value :: cutoff
        integer(c_int32_t), value :: gamma
        integer(c_int64_t), intent(inout) :: count
      end function
    end interface
    type(c_call), target :: it
    real(c_double) :: c_cell(3, 3), c_cutoff
    type(c_ptr) :: c_k
    real(c_double), target :: kept_k(3)
    integer(c_int32_t) :: c_gamma
    integer(c_int64_t) :: c_count

    call it%start("psikern_list_plane_waves")
    call it%take_cell("cell", cell, c_cell)
    call it%take_point("k", k, kept_k, c_k)
    call it%take_real("cutoff", cutoff, c_cutoff)
    c_gamma = 0
    if (present(gamma)) c_gamma = merge(1, 0, gamma)
    call it%take_optional("miller", miller)
    call it%take_optional("wavevectors", wavevectors)
    c_count = 0
    if (it%ready()) it%status = c_list_plane_waves(c_cell, c_k, c_cutoff, c_gamma, it%arrays(1), &
        it%arrays(2), c_count)
    count = int(c_count)
    call it%finish(stat, errmsg)
  end subroutine

  ! field(:, :, :, b) = psi_b(r)
  subroutine psikern_to_grid(context, sphere, psi, field, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: psi(..)
    type(*), intent(inout), target :: field(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_to_grid(context, sphere, psi, field) bind(c, name="psikern_to_grid")
        import
        type(c_ptr), value :: context, sphere, psi, field
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_to_grid")
    call it%take("psi", psi)
    call it%take("field", field, leading=3, flat_rank=rank_of(psi))
    if (it%ready()) it%status = c_to_grid(context%handle, sphere%handle, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! psi(G, b) = sum_r field(r, b) exp(-iG.r) / (n1 n2 n3)
  subroutine psikern_to_sphere(context, sphere, field, psi, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: field(..)
    type(*), intent(inout), target :: psi(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_to_sphere(context, sphere, field, psi) bind(c, name="psikern_to_sphere")
        import
        type(c_ptr), value :: context, sphere, field, psi
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_to_sphere")
    call it%take("field", field, leading=3, flat_rank=rank_of(psi))
    call it%take("psi", psi)
    if (it%ready()) it%status = c_to_sphere(context%handle, sphere%handle, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! field = beta * field + alpha * to_grid(diagonal * psi)
  subroutine psikern_to_grid_scaled(context, sphere, psi, field, stat, errmsg, alpha, diagonal, beta)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: psi(..)
    type(*), intent(inout), target :: field(..)
    type(*), intent(in), optional, target :: alpha(..), diagonal(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_to_grid_scaled(context, sphere, alpha, diagonal, psi, beta, field) &
          bind(c, name="psikern_to_grid_scaled")
        import
        type(c_ptr), value :: context, sphere, diagonal, psi, field
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_to_grid")
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    call it%take_optional("diagonal", diagonal)
    call it%take("psi", psi)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    call it%take("field", field, leading=3, flat_rank=rank_of(psi))
    if (it%ready()) it%status = c_to_grid_scaled(context%handle, sphere%handle, c_alpha, it%arrays(1), &
        it%arrays(2), c_beta, it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! psi = beta * psi + alpha * diagonal * to_sphere(field)
  subroutine psikern_to_sphere_scaled(context, sphere, field, psi, stat, errmsg, alpha, diagonal, beta)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: field(..)
    type(*), intent(inout), target :: psi(..)
    type(*), intent(in), optional, target :: alpha(..), diagonal(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_to_sphere_scaled(context, sphere, alpha, diagonal, field, beta, psi) &
          bind(c, name="psikern_to_sphere_scaled")
        import
        type(c_ptr), value :: context, sphere, diagonal, field, psi
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_to_sphere")
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    call it%take_optional("diagonal", diagonal)
    call it%take("field", field, leading=3, flat_rank=rank_of(psi))
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    call it%take("psi", psi)
    if (it%ready()) it%status = c_to_sphere_scaled(context%handle, sphere%handle, c_alpha, it%arrays(1), &
        it%arrays(2), c_beta, it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! rho += sum_b weights(b) |psi_b(r)|^2; from spinors, rho(:, :, :, 4) also takes the magnetisation.
  subroutine psikern_accumulate_density(context, sphere, psi, weights, rho, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: psi(..), weights(..)
    type(*), intent(inout), target :: rho(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_accumulate_density(context, sphere, psi, weights, rho) &
          bind(c, name="psikern_accumulate_density")
        import
        type(c_ptr), value :: context, sphere, psi, weights, rho
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_accumulate_density")
    call it%take("psi", psi)
    call it%take("weights", weights)
    call it%take("rho", rho, leading=3, flat_rank=2)
    if (it%ready()) it%status = c_accumulate_density(context%handle, sphere%handle, it%arrays(1), &
        it%arrays(2), it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! rho += sum_n weights(n) a_n(r) conjg(b_n(r))
  subroutine psikern_accumulate_pair_density(context, sphere_a, psi_a, sphere_b, psi_b, weights, rho, stat, &
      errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere_a, sphere_b
    type(*), intent(in), target :: psi_a(..), psi_b(..), weights(..)
    type(*), intent(inout), target :: rho(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_accumulate_pair_density(context, sphere_a, psi_a, sphere_b, psi_b, &
          weights, rho) bind(c, name="psikern_accumulate_pair_density")
        import
        type(c_ptr), value :: context, sphere_a, psi_a, sphere_b, psi_b, weights, rho
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_accumulate_pair_density")
    call it%take("psi_a", psi_a)
    call it%take("psi_b", psi_b)
    call it%take("weights", weights)
    call it%take("rho", rho, leading=3, flat_rank=2)
    if (it%ready()) it%status = c_accumulate_pair_density(context%handle, sphere_a%handle, it%arrays(1), &
        sphere_b%handle, it%arrays(2), it%arrays(3), it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! tau += sum_b weights(b) |grad psi_b(r)|^2, where wavevectors(:, G) is the Cartesian k + G.
  subroutine psikern_accumulate_kinetic_density(context, sphere, psi, wavevectors, weights, tau, stat, &
      errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: psi(..), wavevectors(..), weights(..)
    type(*), intent(inout), target :: tau(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_accumulate_kinetic_density(context, sphere, psi, wavevectors, weights, &
          tau) bind(c, name="psikern_accumulate_kinetic_density")
        import
        type(c_ptr), value :: context, sphere, psi, wavevectors, weights, tau
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_accumulate_kinetic_density")
    call it%take("psi", psi)
    call it%take("wavevectors", wavevectors)
    call it%take("weights", weights)
    call it%take("tau", tau, leading=3, flat_rank=2)
    if (it%ready()) it%status = c_accumulate_kinetic_density(context%handle, sphere%handle, it%arrays(1), &
        it%arrays(2), it%arrays(3), it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! out = beta * out + (kinetic + v) psi, with beta = 0 by default.
  subroutine psikern_apply_potential(context, sphere, v, psi, out, kinetic, beta, out_sphere, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: v(..), psi(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: kinetic(..), beta(..)
    type(psikern_sphere), intent(in), optional :: out_sphere
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_apply_potential(context, sphere, v, kinetic, psi, beta, out_sphere, out) &
          bind(c, name="psikern_apply_potential")
        import
        type(c_ptr), value :: context, sphere, v, kinetic, psi, out_sphere, out
        type(c_scalar), value :: beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_beta
    type(c_ptr) :: c_out_sphere

    call it%start("psikern_apply_potential")
    call it%take("v", v, leading=3, flat_rank=2)
    call it%take_optional("kinetic", kinetic)
    call it%take("psi", psi)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    c_out_sphere = c_null_ptr
    if (present(out_sphere)) call it%take_handle("out_sphere", out_sphere%handle, c_out_sphere)
    call it%take("out", out)
    if (it%ready()) it%status = c_apply_potential(context%handle, sphere%handle, it%arrays(1), it%arrays(2), &
        it%arrays(3), c_beta, c_out_sphere, it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! out = beta * out + alpha * (kinetic + v) psi
  subroutine psikern_apply_potential_scaled(context, sphere, v, psi, out, kinetic, beta, out_sphere, stat, &
      errmsg, alpha)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: v(..), psi(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: alpha(..), kinetic(..), beta(..)
    type(psikern_sphere), intent(in), optional :: out_sphere
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_apply_potential_scaled(context, sphere, alpha, v, kinetic, psi, beta, &
          out_sphere, out) bind(c, name="psikern_apply_potential_scaled")
        import
        type(c_ptr), value :: context, sphere, v, kinetic, psi, out_sphere, out
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta
    type(c_ptr) :: c_out_sphere

    call it%start("psikern_apply_potential")
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    call it%take("v", v, leading=3, flat_rank=2)
    call it%take_optional("kinetic", kinetic)
    call it%take("psi", psi)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    c_out_sphere = c_null_ptr
    if (present(out_sphere)) call it%take_handle("out_sphere", out_sphere%handle, c_out_sphere)
    call it%take("out", out)
    if (it%ready()) it%status = c_apply_potential_scaled(context%handle, sphere%handle, c_alpha, &
        it%arrays(1), it%arrays(2), it%arrays(3), c_beta, c_out_sphere, it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! out = beta * out - alpha * div(v grad psi), where wavevectors(:, G) is the Cartesian k + G.
  subroutine psikern_apply_kinetic_potential(context, sphere, v, wavevectors, psi, out, alpha, beta, stat, &
      errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: v(..), wavevectors(..), psi(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_apply_kinetic_potential(context, sphere, alpha, v, wavevectors, psi, &
          beta, out) bind(c, name="psikern_apply_kinetic_potential")
        import
        type(c_ptr), value :: context, sphere, v, wavevectors, psi, out
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_apply_kinetic_potential")
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    call it%take("v", v, leading=3, flat_rank=2)
    call it%take("wavevectors", wavevectors)
    call it%take("psi", psi)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    call it%take("out", out)
    if (it%ready()) it%status = c_apply_kinetic_potential(context%handle, sphere%handle, c_alpha, &
        it%arrays(1), it%arrays(2), it%arrays(3), c_beta, it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine
end module
