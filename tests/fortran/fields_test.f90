! The meta-GGA operators, factors, and the forms in which hosts keep their fields and plane waves.
module fields_test
  use planewave_test, only: coefficients, miller, n, npw, plane_waves, points
  use support
  implicit none
  private
  public :: test_factors_and_gradients, test_flat_and_padded_fields, test_single_transforms, test_cells

  integer, parameter :: bands = 3

contains

  subroutine test_factors_and_gradients()
    complex(dp) :: psi(npw, bands), other(npw, bands), diagonal(npw)
    complex(dp), allocatable :: field(:, :), gradient(:, :)
    real(dp), allocatable :: v(:), tau(:)
    real(dp) :: weights(bands), q(3, npw)
    type(psikern_grid) :: grid
    type(psikern_sphere) :: sphere
    type(placed) :: ppsi, pv, out
    integer :: axis

    allocate (v(points), tau(points), field(points, bands), gradient(points, bands))
    call randomize(psi); call randomize(other); call randomize(diagonal); call randomize(weights)
    call randomize(q); call randomize(v); call randomize(field)
    ppsi = put(psi); pv = put(reshape(v, n))
    call psikern_grid_create(ctx, n, grid)
    call psikern_sphere_create(grid, miller, sphere)

    out = put(reshape(field, [n, bands]))
    call psikern_to_grid(ctx, sphere, ppsi%a, out%a, alpha=2, diagonal=view(put(diagonal)), beta=imaginary)
    call expect("to_grid with factors", out, &
                [imaginary * field + 2 * matmul(plane_waves(), spread(diagonal, 2, bands) * psi)])
    out = put(psi)
    call psikern_to_sphere(ctx, sphere, view(put(reshape(field, [n, bands]))), out%a, alpha=imaginary, &
                           diagonal=view(put(weights(1) * q(1, :))), beta=3)
    call expect("to_sphere with factors", out, &
                [3 * psi + imaginary * weights(1) * spread(q(1, :), 2, bands) * coefficients(field)])
    out = put(other)
    call psikern_apply_potential(ctx, sphere, pv%a, ppsi%a, out%a, view(put(q(2, :))), 1, alpha=-0.5)
    field(:, :) = spread(v, 2, bands) * matmul(plane_waves(), psi)
    call expect("apply_potential with alpha", out, &
                [other - (spread(q(2, :), 2, bands) * psi + coefficients(field)) / 2])

    tau(:) = v; other = 0
    do axis = 1, 3
      gradient(:, :) = matmul(plane_waves(), spread(q(axis, :), 2, bands) * psi)
      tau(:) = tau + matmul(abs(gradient)**2, weights)
      other = other + spread(q(axis, :), 2, bands) * coefficients(spread(v, 2, bands) * gradient)
    end do
    out = put(reshape(v, n))
    call psikern_accumulate_kinetic_density(ctx, sphere, ppsi%a, view(put(q)), view(put(weights)), out%a)
    call expect("accumulate_kinetic_density", out, tau)
    out = put(psi)
    call psikern_apply_kinetic_potential(ctx, sphere, pv%a, view(put(q)), ppsi%a, out%a)
    call expect("apply_kinetic_potential", out, [other])
    call psikern_apply_kinetic_potential(ctx, sphere, view(put(v)), view(put(q)), ppsi%a, ppsi%a, 0.5, 2)
    call expect("apply_kinetic_potential in place", ppsi, [2 * psi + other / 2])
    call psikern_apply_kinetic_potential(ctx, sphere, pv%a, view(put(q(:2, :))), ppsi%a, out%a, &
                                         stat=stat, errmsg=errmsg)
    call refused("wavevectors has extent 2 in dimension 1")
    out = put(field)
    call psikern_to_grid(ctx, sphere, ppsi%a, out%a, stat, errmsg, diagonal=view(put(weights)))
    call refused("psikern_to_grid: diagonal has extent 3 in dimension 1")
    call psikern_sphere_destroy(sphere)
    call psikern_grid_destroy(grid)
  end subroutine

  ! Ordinary arrays, in which a rank of three is flat for spinors and a box for one band.
  subroutine test_flat_and_padded_fields()
    integer, parameter :: padded(3) = n + [1, 2, 0], room = product(padded)
    complex(dp) :: psi(npw, 2, bands), back(npw, 2, bands)
    complex(dp), allocatable :: flat(:, :, :), wanted(:, :, :, :), box(:, :, :)
    real(dp), allocatable :: rho(:, :), rho_box(:, :, :, :)
    real(dp) :: weights(bands)
    integer :: offsets(npw), g
    type(psikern_grid) :: grid
    type(psikern_sphere) :: sphere

    call randomize(psi); call randomize(weights)
    offsets = [(1 + sum(modulo(miller(:, g), n) * [1, padded(1), padded(1) * padded(2)]), g = 1, npw)]
    call psikern_grid_create(cpu, n, grid, padded_extents=padded)
    call psikern_sphere_create_from_offsets(grid, offsets, sphere)
    allocate (flat(room, 2, bands), wanted(padded(1), padded(2), padded(3), 2 * bands), &
              box(padded(1), padded(2), padded(3)), source=(7.0_dp, 0.0_dp))
    wanted(:n(1), :n(2), :, :) = reshape(matmul(plane_waves(), reshape(psi, [npw, 2 * bands])), &
                                         [n, 2 * bands])

    call psikern_to_grid(cpu, sphere, psi(:, 2, 1), box)
    call expect("to a padded box", [box], [wanted(:, :, :, 2)])
    call psikern_to_grid(cpu, sphere, psi(:, 2, 1), flat(:, 1, 1))
    call expect("to a flat field", flat(:, 1, 1), [wanted(:, :, :, 2)])
    call psikern_to_grid(cpu, sphere, psi(:, 1, :), flat(:, 2, :))
    call expect("to flat bands", [flat(:, 2, :)], [wanted(:, :, :, 1::2)])
    call psikern_to_grid(cpu, sphere, psi, flat)
    call expect("to flat spinors", [flat], [wanted])
    call psikern_to_sphere(cpu, sphere, flat, back)
    call expect("from flat spinors", [back], [psi])

    allocate (rho(room, 4), rho_box(padded(1), padded(2), padded(3), 4), source=7.0_dp)
    call psikern_accumulate_density(cpu, sphere, psi, weights, rho)
    call psikern_accumulate_density(cpu, sphere, psi, weights, rho_box(:n(1), :n(2), :, :))
    call expect("a flat density of four components", [rho], [rho_box])

    call psikern_to_grid(cpu, sphere, psi, flat(2:, :, :), stat, errmsg)
    call refused("field has extent 4419 in dimension 1")
    call psikern_sphere_destroy(sphere)
    offsets(3) = 0
    call psikern_sphere_create_from_offsets(grid, offsets, sphere, stat=stat, errmsg=errmsg)
    call refused("offsets(3)")
    call psikern_grid_destroy(grid)
    call psikern_grid_create(cpu, n, grid, stat=stat, errmsg=errmsg, padded_extents=n - [0, 1, 0])
    call refused("padded_extents")
  end subroutine

  ! The error shows that the option arrived.
  subroutine test_single_transforms()
    complex(dp) :: psi(npw, bands), out(npw, bands)
    real(dp), allocatable :: ones(:)
    type(psikern_grid) :: grid
    type(psikern_sphere) :: sphere

    call randomize(psi)
    allocate (ones(points), source=1.0_dp)
    call psikern_grid_create(cpu, n, grid, single_transforms=.true.)
    call psikern_sphere_create(grid, miller, sphere)
    call psikern_apply_potential(cpu, sphere, ones, psi, out)
    call check("single_transforms", maxval(abs(out - psi)) < 1e-6_dp .and. maxval(abs(out - psi)) > 1e-10_dp)
    call psikern_sphere_destroy(sphere)
    call psikern_grid_destroy(grid)
  end subroutine

  subroutine test_cells()
    ! The columns of `cell` and `reciprocal` are the vectors; neither matrix is symmetric.
    real(dp), parameter :: cell(3, 3) = 2 * pi * reshape([1, 0, 0, 1, 2, 0, 0, 0, 4], [3, 3])
    real(dp), parameter :: reciprocal(3, 3) = reshape([4, -2, 0, 0, 2, 0, 0, 0, 1], [3, 3]) / 4.0_dp
    real(dp), parameter :: k(3) = [0.1_dp, 0.2_dp, 0.3_dp], cutoff = 1.3_dp
    integer, allocatable :: listed(:, :)
    real(dp), allocatable :: q(:, :)
    integer :: extents(3), count, half, wanted, h1, h2, h3

    ! |h_i| <= |a_i| sqrt(2 ratio cutoff) / (2 pi) gives 3, 7 and 12 for a ratio of 4, and 1, 3 and 6 for 1.
    call psikern_good_box(cell, cutoff, extents)
    call check("good_box", all(extents == [8, 15, 25]))
    call psikern_good_box(cell, cutoff, extents, ratio=1)
    call check("good_box with a ratio", all(extents == [3, 8, 15]))

    wanted = sum([(((merge(1, 0, sum(matmul(reciprocal, [h1, h2, h3] + k)**2) <= 2 * cutoff), &
                     h1 = -9, 9), h2 = -9, 9), h3 = -9, 9)])
    call psikern_list_plane_waves(cell, cutoff, count, k)
    call check("the number of plane waves", count == wanted)
    allocate (listed(3, count), q(3, count))
    call psikern_list_plane_waves(cell, cutoff, count, k, miller=listed, wavevectors=q)
    call expect("k + G", [q], [matmul(reciprocal, listed + spread(k, 2, count))])
    call check("within the cut-off", all(sum(q**2, 1) <= 2 * cutoff))
    call psikern_list_plane_waves(cell, cutoff, count)
    call psikern_list_plane_waves(cell, cutoff, half, gamma=.true.)
    call check("half a sphere", 2 * half - 1 == count)

    call psikern_good_box(cell(:, :2), cutoff, extents, stat=stat, errmsg=errmsg)
    call refused("psikern_good_box: cell has shape (3, 2), expected (3, 3)")
    call psikern_list_plane_waves(cell, cutoff, count, k(:2), stat=stat, errmsg=errmsg)
    call refused("k has 2 entries, expected 3")
    call psikern_list_plane_waves(cell, -1, count, stat=stat, errmsg=errmsg)
    call refused("cutoff")
    call psikern_list_plane_waves(cell, cutoff, count, k, miller=listed(:, 2:), stat=stat, errmsg=errmsg)
    call refused("miller has extent")
  end subroutine
end module
