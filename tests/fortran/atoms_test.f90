! The functions centred on atoms, against the closed forms for s and p channels.
module atoms_test
  use support
  implicit none
  private
  public :: test_atoms, test_radial_tables

  ! The first species has an s and a p function, and the second has an s function.
  integer, parameter :: npw = 5, bands = 3, width = 4, projectors = 9, points = 8
  integer, parameter :: species(3) = [1, 2, 1], channels(2) = [4, 1]
  integer, parameter :: labels(3, 5) = reshape([1, 0, 0, 2, 1, 0, 2, 1, 1, 2, 1, -1, 1, 0, 0], [3, 5])
  integer, parameter :: miller(3, npw) = reshape([1, -2, 0, 0, 0, 0, 0, 1, 2, 2, 1, -1, 1, 0, 0], [3, npw])
  real(dp), parameter :: k(3) = [0.25_dp, -0.125_dp, 0.4_dp]

  ! For each projector.
  integer, parameter :: atom(projectors) = [1, 1, 1, 1, 2, 3, 3, 3, 3]
  integer, parameter :: channel(projectors) = [1, 2, 3, 4, 1, 1, 2, 3, 4]

  type(psikern_atoms) :: atoms
  real(dp) :: positions(3, 3)
  complex(dp) :: phases(npw, 3), forms(npw, 5), f(npw, projectors)

contains

  elemental real(dp) function cubic(q)
    real(dp), intent(in) :: q

    cubic = 1 + q * (0.5_dp - q * (0.25_dp - 0.125_dp * q))
  end function

  subroutine test_radial_tables()
    real(dp) :: vectors(3, npw), q(npw), y(npw, 4), radii(6), weights(6), functions(6, 2), x(6)
    real(dp) :: tables(points, 2)
    type(placed) :: out
    integer :: j

    call randomize(vectors); call randomize(radii); call randomize(weights); call randomize(functions)
    q = norm2(vectors, 1)
    y(:, 1) = sqrt(1 / (4 * pi))
    y(:, 2:) = sqrt(3 / (4 * pi)) * transpose(vectors([2, 3, 1], :)) / spread(q, 2, 3)
    out = put(0 * y)
    call psikern_spherical_harmonics(ctx, view(put(vectors)), out%a)
    call expect("spherical_harmonics", out, [y])

    tables(1, :) = 0
    do j = 2, points
      x = (j - 1) * 0.5_dp * radii
      tables(j, :) = matmul(weights * (sin(x) / x - cos(x)) / x, functions)
    end do
    out = put(1 + tables)
    call psikern_bessel_transform(ctx, 1, view(put(radii)), view(put(weights)), view(put(functions)), &
                                  0.5, out%a)
    call expect("bessel_transform", out, [tables])

    tables(:, 1) = cubic([(0.5_dp * j, j = 0, points - 1)])
    tables(:, 2) = -3 * tables(:, 1)
    out = put(y(:, :2))
    call psikern_interpolate(ctx, view(put(tables)), 0.5_dp, view(put(q)), out%a)
    call expect("interpolate", out, [cubic(q), -3 * cubic(q)])
    out = put(spread(imaginary * q, 2, 6))
    call psikern_form_factors(ctx, 1, view(put(tables)), 0.5_dp, view(put(vectors)), out%a, alpha=(2, 1))
    y = y * spread(cubic(q), 2, 4)
    call expect("form_factors", out, (2, 1) * (-imaginary) * [y(:, 2:), -3 * y(:, 2:)])

    ! The cubic through the first four of these points is zero.
    out = put(q(:2))
    call psikern_interpolate(ctx, view(put([0, 0, 0, 0, 64] * 1.0_dp)), 2, view(put([1.0_dp, 3.0_dp])), &
                             out%a, PSIKERN_INTERPOLATION_SPLINE)
    call expect("interpolate by a spline", out, [-1.0_dp, 1.0_dp])
  end subroutine

  subroutine test_atoms()
    type(placed) :: out

    call randomize(positions); call randomize(forms)
    call make_atoms(k)
    out = put(forms(:, :2))
    call psikern_structure_factors(ctx, atoms, out%a)
    call expect("structure_factors", out, [phases(:, 1) + phases(:, 3), phases(:, 2)])
    call test_projectors()
    call test_spinors()
    call test_augmentation()
    call test_refusals()
    call psikern_atoms_destroy(atoms)
    call check("a destroyed plan of atoms is null", .not. c_associated(atoms%handle))
    call test_gamma_by_species()
    call free_placed()
  end subroutine

  subroutine make_projectors(point)
    real(dp), intent(in) :: point(3)

    phases = exp(-2 * pi * imaginary * matmul(transpose(miller + spread(point, 2, npw)), positions))
    f = forms(:, channel + channels(1) * (species(atom) - 1)) * phases(:, atom)
  end subroutine

  subroutine make_atoms(point)
    real(dp), intent(in) :: point(3)

    call make_projectors(point)
    call psikern_atoms_create(ctx, positions, species, channels, miller, atoms, k=point)
  end subroutine

  ! The matrices of all atoms as the blocks of one.
  function whole(matrices)
    complex(dp), intent(in) :: matrices(:, :, :)
    complex(dp) :: whole(projectors, projectors)
    integer :: p

    do p = 1, projectors
      whole(:, p) = merge(matrices(channel, channel(p), atom(p)), (0.0_dp, 0.0_dp), atom == atom(p))
    end do
  end function

  subroutine test_projectors()
    complex(dp) :: psi(npw, bands), p(projectors, bands), d(width, width, 3), vpsi(npw, bands)
    type(placed) :: pforms, ppsi, pd, out

    call randomize(psi); call randomize(d)
    pforms = put(forms); ppsi = put(psi); pd = put(d)
    p = matmul(conjg(transpose(f)), psi)
    out = put(2 * p)
    call psikern_project(ctx, atoms, pforms%a, ppsi%a, out%a)
    call expect("project", out, [p])
    call psikern_project(ctx, atoms, pforms%a, ppsi%a, out%a, alpha=imaginary, beta=2)
    call expect("project with factors", out, (2, 1) * [p])
    out = put(psi)
    call psikern_expand(ctx, atoms, pforms%a, view(put(p)), out%a, 3, imaginary)
    call expect("expand", out, [3 * matmul(f, p) + imaginary * psi])
    out = put(p)
    call psikern_apply_atom_matrices(ctx, atoms, pd%a, view(put(p)), out%a, 2, -imaginary)
    call expect("apply_atom_matrices", out, [2 * matmul(whole(d), p) - imaginary * p])

    vpsi = matmul(f, matmul(whole(d), p))
    out = put(psi)
    call psikern_apply_nonlocal(ctx, atoms, pforms%a, pd%a, ppsi%a, out%a, alpha=(2, 3), beta=-1)
    call expect("apply_nonlocal", out, [(2, 3) * vpsi - psi])
    call psikern_apply_overlap(ctx, atoms, pforms%a, pd%a, ppsi%a, out%a)
    call expect("apply_overlap", out, [psi + vpsi])
  end subroutine

  subroutine test_spinors()
    complex(dp) :: p(projectors, 2, bands), wanted(projectors, 2, bands), d(width, width, 3, 2, 2)
    complex(dp) :: pauli(width, width, 3, 4)
    real(dp) :: weights(bands)
    type(placed) :: out
    integer :: i, j, s

    call randomize(p); call randomize(pauli); call randomize(weights)
    d(:, :, :, 1, 1) = pauli(:, :, :, 1) + pauli(:, :, :, 4)
    d(:, :, :, 2, 1) = pauli(:, :, :, 2) - imaginary * pauli(:, :, :, 3)
    d(:, :, :, 1, 2) = pauli(:, :, :, 2) + imaginary * pauli(:, :, :, 3)
    d(:, :, :, 2, 2) = pauli(:, :, :, 1) - pauli(:, :, :, 4)
    do s = 1, 2
      wanted(:, s, :) = matmul(whole(d(:, :, :, 1, s)), p(:, 1, :)) + &
                        matmul(whole(d(:, :, :, 2, s)), p(:, 2, :))
    end do
    out = put(p)
    call psikern_apply_atom_matrices(ctx, atoms, view(put(d)), view(put(p)), out%a)
    call expect("apply_atom_matrices with spin blocks", out, [wanted])
    out = put(p)
    call psikern_apply_atom_matrices(ctx, atoms, view(put(pauli)), view(put(p)), out%a)
    call expect("apply_atom_matrices with Pauli matrices", out, [wanted])

    out = put(d)
    call psikern_accumulate_density_matrices(ctx, atoms, view(put(p)), view(put(weights)), out%a)
    do s = 1, 2
      do j = 1, projectors
        do i = 1, projectors
          if (atom(i) /= atom(j)) cycle
          d(channel(i), channel(j), atom(i), :, s) = d(channel(i), channel(j), atom(i), :, s) + &
                                                     matmul(p(j, :, :), weights * conjg(p(i, s, :)))
        end do
      end do
    end do
    call expect("accumulate_density_matrices", out, [d])
  end subroutine

  ! Q(i, j, atom) at the Cartesian q without the phase, for tables that are `sizes` times one cubic.
  function functions_at(q, sizes, signs) result(values)
    real(dp), intent(in) :: q(3), sizes(3, 0:2, 2)
    integer, intent(in) :: signs(:)
    complex(dp) :: values(width, width, 3)
    real(dp) :: u(2:4)
    integer :: i

    u = signs(2:4) * q([3, 1, 2]) / norm2(q)
    values = 0
    values(1, 1, :) = sizes(1, 0, species)
    values(1, 2:, 1) = -imaginary * sqrt(3.0_dp) * sizes(2, 1, 1) * u
    values(2:, 1, 1) = values(1, 2:, 1)
    do i = 2, 4
      values(2:, i, 1) = -3 * sizes(3, 2, 1) * u * u(i)
      values(i, i, 1) = values(i, i, 1) + sizes(3, 0, 1) + sizes(3, 2, 1)
    end do
    values(:, :, 3) = values(:, :, 1)
    values = values * cubic(norm2(q)) / (4 * pi)
  end function

  subroutine test_augmentation()
    integer, parameter :: signs(5) = [1, 1, -1, -1, 1]
    ! The second lattice vector is (4, 4, 0), and each column of `reciprocal` is one reciprocal vector.
    real(dp), parameter :: cell(3, 3) = reshape([4, 0, 0, 4, 4, 0, 0, 0, 8], [3, 3])
    real(dp), parameter :: reciprocal(3, 3) = pi / 4 * reshape([2, -2, 0, 0, 2, 0, 0, 0, 1], [3, 3])
    real(dp) :: sizes(3, 0:2, 2), tables(points, 3, 0:2, 2)
    complex(dp) :: d(width, width, 3, 2), integrals(width, width, 3, 2), q(width, width, 3)
    complex(dp) :: v(npw, 2), rho(npw, 2)
    type(psikern_augmentation) :: augmentation
    type(placed) :: out
    integer :: g, c

    call randomize(sizes); call randomize(d); call randomize(v)
    do g = 1, points
      tables(g, :, :, :) = sizes * cubic(g - 1.0_dp)
    end do
    integrals = 0
    do g = 1, npw
      q = functions_at(matmul(reciprocal, k + miller(:, g)), sizes, signs)
      q = q * spread(spread(phases(g, :), 1, width), 1, width)
      do c = 1, 2
        rho(g, c) = sum(d(:, :, :, c) * q)
        integrals(:, :, :, c) = integrals(:, :, :, c) + conjg(q) * v(g, c)
      end do
    end do

    call psikern_augmentation_create(atoms, cell, labels, tables, 1, augmentation, signs)
    out = put(v)
    call psikern_accumulate_augmentation(ctx, augmentation, view(put(d)), out%a, alpha=(2, 1))
    call expect("accumulate_augmentation", out, [v + (2, 1) * rho])
    out = put(d)
    call psikern_integrate_augmentation(ctx, augmentation, view(put(v)), out%a, alpha=2, beta=1)
    call expect("integrate_augmentation", out, [d + 2 * integrals])
    call psikern_augmentation_destroy(augmentation)

    call psikern_augmentation_create(atoms, cell, labels - 1, tables, 1, augmentation, stat=stat, &
                                     errmsg=errmsg)
    call refused("psikern_augmentation_create: labels(1, 1) is 0, expected n from 1")
    call psikern_augmentation_create(atoms, cell, labels, tables(:, :2, :, :), 1, augmentation, stat=stat, &
                                     errmsg=errmsg)
    call refused("tables has extent 2 in dimension 2, but labels needs at least 3 pairs")
    call psikern_augmentation_create(atoms, cell, labels, tables(:4, :, :, :), 1, augmentation, stat=stat, &
                                     errmsg=errmsg)
    call refused("tables ends at 3 in dimension 1")
    call psikern_accumulate_augmentation(ctx, augmentation, view(put(d)), out%a, stat=stat, errmsg=errmsg)
    call refused("augmentation is null")
  end subroutine

  subroutine test_gamma_by_species()
    complex(dp) :: psi(npw)
    type(placed) :: out

    call randomize(psi)
    forms(2, :) = real(forms(2, :))
    call make_projectors(0 * k)
    call psikern_atoms_create(ctx, positions, int(species, int64), channels, miller, atoms, gamma=.true., &
                              by_species=.true.)
    out = put(spread(0.0_dp, 1, projectors))
    call psikern_project(ctx, atoms, view(put(forms)), view(put(psi)), out%a)
    call expect("project for gamma atoms, by species", out, &
                real(matmul(psi * [2, 1, 2, 2, 2], conjg(f(:, [1, 2, 3, 4, 6, 7, 8, 9, 5])))))
    call psikern_atoms_destroy(atoms)
  end subroutine

  subroutine test_refusals()
    complex(dp) :: psi(npw, bands), d(width, width, 3, 4)
    type(psikern_atoms) :: unmade
    type(placed) :: out

    call psikern_atoms_create(ctx, positions, [1, 0, 1], channels, miller, unmade, stat=stat, errmsg=errmsg)
    call refused("psikern_atoms_create: species(2) is 0, but channels has 2 species, counted from 1")
    call psikern_atoms_create(ctx, positions(:2, :), species, channels, miller, unmade, stat=stat, &
                              errmsg=errmsg)
    call refused("positions has extent 2 in dimension 1, expected 3")
    call psikern_atoms_create(ctx, positions, species, channels, miller, unmade, [0, 1, 0] * 0.5_dp, .true., &
                              stat=stat, errmsg=errmsg)
    call refused("k(2) is 0.5, but gamma atoms need k = 0")

    call randomize(psi); call randomize(d)
    out = put(psi)
    call psikern_apply_nonlocal(ctx, atoms, view(put(forms)), view(put(d(:, :, :2, 1))), out%a, out%a, &
                                stat=stat, errmsg=errmsg)
    call refused("psikern_apply_nonlocal: matrices has extent 2 in dimension 3, expected 3")
    call psikern_apply_overlap(ctx, atoms, view(put(forms)), view(put(d)), out%a, out%a, stat=stat, &
                               errmsg=errmsg)
    call refused("matrices has shape (4, 4, 3, 4), which is for spinors, but psi has (5, 3)")
    call psikern_expand(ctx, atoms, view(put(forms)), view(put(psi)), out%a, stat=stat, errmsg=errmsg)
    call refused("projections has extent 5 in dimension 1, expected 9")
    call expect("a refused operator of atoms writes nothing", out, [psi])
  end subroutine
end module
