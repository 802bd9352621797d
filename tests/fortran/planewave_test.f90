! The plane-wave operators, against Fourier sums written out, on a grid with three different extents.
module planewave_test
  use support
  implicit none
  integer, parameter :: n(3) = [12, 15, 20], points = product(n), npw = 5, bands = 3
  integer, parameter :: miller(3, npw) = &
    reshape([1, -2, 3, 0, 0, 0, 2, 1, 0, -1, 3, 1, 0, 1, -4], [3, npw])

contains

  ! exp(iG.r) for each point, in array element order, and each plane wave.
  function plane_waves() result(waves)
    complex(dp), allocatable :: waves(:, :)
    integer :: g, i, j, k

    allocate (waves(points, npw))
    do g = 1, npw
      waves(:, g) = [(((exp(2 * pi * imaginary * sum(miller(:, g) * real([i, j, k], dp) / n)), &
                        i = 0, n(1) - 1), j = 0, n(2) - 1), k = 0, n(3) - 1)]
    end do
  end function

  function coefficients(field)
    complex(dp), intent(in) :: field(:, :)
    complex(dp) :: coefficients(npw, size(field, 2))

    coefficients = matmul(conjg(transpose(plane_waves())), field) / points
  end function

  subroutine test_plane_waves()
    complex(dp) :: psi(npw, bands), other(npw, bands)
    complex(dp), allocatable :: field(:, :)
    real(dp), allocatable :: v(:)
    real(dp) :: weights(bands), kinetic(npw)
    type(psikern_grid) :: grid
    type(psikern_sphere) :: sphere, backwards, half
    type(placed) :: ppsi, pweights, pv, box, out
    integer :: path, extent

    allocate (v(points), field(points, bands))
    call randomize(psi); call randomize(other); call randomize(weights); call randomize(kinetic)
    call randomize(v); call randomize(field)
    ppsi = put(psi); pweights = put(weights); pv = put(reshape(v, n)); box = put(reshape(field, [n, bands]))
    field(:, :) = matmul(plane_waves(), psi)
    call psikern_grid_create(ctx, n, grid)
    call psikern_sphere_create(grid, miller, sphere)
    call psikern_sphere_create(grid, int(miller(:, npw:1:-1), int64), backwards)
    call psikern_sphere_create(grid, miller, half, gamma=.true.)
    call psikern_grid_prepare(grid, PSIKERN_KERNEL_TO_GRID, path)
    call check("grid_prepare", path == PSIKERN_PATH_PRUNED)
    call psikern_grid_prepare_in_background(grid, PSIKERN_KERNEL_POTENTIAL)
    call psikern_sphere_prepare_in_background(sphere, PSIKERN_KERNEL_DENSITY)
    call psikern_sphere_prepare(sphere, PSIKERN_KERNEL_DENSITY, path)
    call check("sphere_prepare", path == PSIKERN_PATH_PRUNED)
    call psikern_good_extent(13, extent)
    call check("good_extent", extent == 15)

    call psikern_to_grid(ctx, sphere, ppsi%a, box%a)
    call expect("to_grid", box, [field])
    out = put(other)
    call psikern_to_sphere(ctx, sphere, box%a, out%a)
    call expect("to_sphere", out, [psi])
    out = put(reshape(v, n))
    call psikern_to_grid(ctx, half, view(put(psi(:, 1))), out%a)
    call expect("to_grid from half a sphere", out, 2 * real(field(:, 1)) - real(psi(2, 1)))
    out = put(reshape(v, n))
    call psikern_accumulate_density(ctx, sphere, ppsi%a, pweights%a, out%a)
    call expect("accumulate_density", out, v + matmul(abs(field)**2, weights))
    out = put(reshape(field(:, 1), n))
    call psikern_accumulate_pair_density(ctx, sphere, ppsi%a, backwards, view(put(other(npw:1:-1, :))), &
                                         pweights%a, out%a)
    call expect("accumulate_pair_density", out, &
                field(:, 1) + matmul(field * conjg(matmul(plane_waves(), other)), weights))

    out = put(other)
    call psikern_apply_potential(ctx, sphere, pv%a, ppsi%a, out%a, view(put(kinetic)), beta=imaginary)
    other = imaginary * other + spread(kinetic, 2, bands) * psi + coefficients(spread(v, 2, bands) * field)
    call expect("apply_potential", out, [other])
    call psikern_apply_potential(ctx, sphere, pv%a, ppsi%a, out%a, out_sphere=backwards)
    other = coefficients(spread(v, 2, bands) * field)
    call expect("apply_potential to another sphere", out, [other(npw:1:-1, :)])

    call test_spinors(sphere)
    call test_set(grid)
    call psikern_sphere_destroy(half)
    call psikern_sphere_destroy(backwards)
    call psikern_sphere_destroy(sphere)
    call psikern_grid_destroy(grid)
  end subroutine

  ! Two k-points, of which the second lacks the last plane wave.
  subroutine test_set(grid)
    type(psikern_grid), intent(in) :: grid
    complex(dp) :: psi(npw, bands, 2), own(npw, 2 * bands), wanted(npw, bands, 2)
    complex(dp), allocatable :: field(:, :)
    real(dp), allocatable :: v(:)
    real(dp) :: weights(bands, 2), kinetic(npw, 2)
    type(psikern_sphere_set) :: set
    type(placed) :: ppsi, pv

    allocate (v(points), field(points, 2 * bands))
    call randomize(psi); call randomize(weights); call randomize(kinetic); call randomize(v)
    own = reshape(psi, shape(own))
    own(npw, bands + 1:) = 0
    field(:, :) = matmul(plane_waves(), own)
    call psikern_sphere_set_create(grid, spread(miller, 3, 2), [npw, npw - 1], set)
    ppsi = put(psi); pv = put(reshape(v, n))
    call psikern_accumulate_density_on_set(ctx, set, ppsi%a, view(put(weights)), pv%a)
    call expect("accumulate_density_on_set", pv, v + matmul(abs(field)**2, [weights]))
    call psikern_apply_potential_on_set(ctx, set, view(put(reshape(v, n))), ppsi%a, ppsi%a, &
                                        view(put(kinetic)), 0)
    wanted = spread(kinetic, 2, bands) * psi + reshape(coefficients(spread(v, 2, 2 * bands) * field), shape(psi))
    wanted(npw, :, 2) = psi(npw, :, 2)
    call expect("apply_potential_on_set", ppsi, [wanted])
    call psikern_sphere_set_destroy(set)
  end subroutine

  subroutine test_spinors(sphere)
    type(psikern_sphere), intent(in) :: sphere
    complex(dp) :: psi(npw, 2, bands), wanted(npw, 2, bands)
    complex(dp), allocatable :: up(:, :), down(:, :), z(:)
    real(dp), allocatable :: v(:, :)
    real(dp) :: weights(bands)
    type(placed) :: ppsi, pv, out
    integer :: b

    allocate (v(points, 4), up(points, bands), down(points, bands), z(points))
    call randomize(psi); call randomize(weights); call randomize(v)
    up(:, :) = matmul(plane_waves(), psi(:, 1, :))
    down(:, :) = matmul(plane_waves(), psi(:, 2, :))
    ppsi = put(psi); pv = put(reshape(v, [n, 4]))

    out = put(reshape(up, [n, 2, bands], pad=down))
    call psikern_to_grid(ctx, sphere, ppsi%a, out%a)
    call expect("to_grid of spinors", out, [(up(:, b), down(:, b), b = 1, bands)])

    out = put(psi)
    call psikern_apply_potential(ctx, sphere, pv%a, ppsi%a, out%a)
    z(:) = cmplx(v(:, 2), v(:, 3), dp)
    wanted(:, 1, :) = coefficients(spread(v(:, 1) + v(:, 4), 2, bands) * up + &
                                   spread(conjg(z), 2, bands) * down)
    wanted(:, 2, :) = coefficients(spread(z, 2, bands) * up + spread(v(:, 1) - v(:, 4), 2, bands) * down)
    call expect("apply_potential to spinors", out, [wanted])

    call psikern_accumulate_density(ctx, sphere, ppsi%a, view(put(weights)), pv%a)
    z(:) = matmul(conjg(up) * down, weights)
    call expect("accumulate_density of spinors", pv, [v] + [matmul(abs(up)**2 + abs(down)**2, weights), &
                2 * real(z), 2 * aimag(z), matmul(abs(up)**2 - abs(down)**2, weights)])
  end subroutine

  ! Ordinary single-precision arrays, a padded leading dimension, and every option of a grid.
  subroutine test_grid_options()
    complex(dp) :: exact(npw)
    complex(sp) :: psi(npw + 2, 1)
    complex(sp), allocatable :: field(:, :, :, :)
    type(psikern_grid) :: grid
    type(psikern_sphere) :: sphere

    call randomize(exact)
    psi(:npw, 1) = cmplx(exact, kind=sp)
    allocate (field(n(1) + 1, n(2), n(3), 1), source=(7.0_sp, 0.0_sp))
    call psikern_grid_create(cpu, int(n, int64), grid, PSIKERN_FLOAT32, first_axis_fastest=.false., &
                             never_compile=.true., miller_bound=[2, 3, 4])
    call psikern_sphere_create(grid, miller, sphere)
    call psikern_to_grid(cpu, sphere, psi(:npw, :), field(:n(1), :, :, :))
    call check("to_grid in single precision", &
               all(abs([field(:n(1), :, :, 1)] - matmul(plane_waves(), exact)) < 1e-5_dp))
    call check("padding stays", all(abs(field(n(1) + 1, :, :, 1) - 7) <= 0))
    call psikern_sphere_destroy(sphere)
    call psikern_grid_destroy(grid)
  end subroutine
end module
