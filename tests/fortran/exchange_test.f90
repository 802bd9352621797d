! Exact exchange, against sums over the plane waves of each pair of bands.
module exchange_test
  use planewave_test, only: coefficients, miller, n, npw, plane_waves, points
  use support
  implicit none
  private
  public :: test_exchange

  integer, parameter :: targets = 3, sources = 2

  ! `backwards` has the plane waves of `sphere` in the opposite order.
  type(psikern_sphere) :: sphere, backwards
  real(dp) :: kernel(0:n(1) - 1, 0:n(2) - 1, 0:n(3) - 1)
  real(dp) :: weights(sources)

contains

  ! X(r, spin, target) from psi(G, spin, target) and phi(G, spin, source), with kernel(sense * G).
  function exchange(psi, phi, w, sense) result(x)
    complex(dp), intent(in) :: psi(:, :, :), phi(:, :, :)
    real(dp), intent(in) :: w(:)
    integer, intent(in) :: sense
    complex(dp), allocatable :: x(:, :, :), waves(:, :), v(:)
    integer :: i, j, a, b, slot(3)

    allocate (x(points, size(psi, 2), size(psi, 3)), v(points), source=(0.0_dp, 0.0_dp))
    allocate (waves, source=plane_waves())
    do i = 1, size(psi, 3)
      do j = 1, size(phi, 3)
        v = 0
        do a = 1, npw
          do b = 1, npw
            slot = modulo(sense * (miller(:, a) - miller(:, b)), n)
            v = v + kernel(slot(1), slot(2), slot(3)) * dot_product(phi(b, :, j), psi(a, :, i)) * &
                    waves(:, a) * conjg(waves(:, b))
          end do
        end do
        x(:, :, i) = x(:, :, i) + w(j) * matmul(waves, phi(:, :, j)) * spread(v, 2, size(psi, 2))
      end do
    end do
  end function

  function on_sphere(x) result(list)
    complex(dp), intent(in) :: x(:, :, :)
    complex(dp), allocatable :: list(:)

    list = [coefficients(reshape(x, [points, size(x) / points]))]
  end function

  function on_grid(psi) result(list)
    complex(dp), intent(in) :: psi(:, :, :)
    complex(dp), allocatable :: list(:)

    list = [matmul(plane_waves(), reshape(psi, [npw, size(psi) / npw]))]
  end function

  ! The values with the leading dimensions `first`, then those of spin, if there are two, and bands.
  type(placed) function put_bands(values, first, spins)
    complex(dp), intent(in) :: values(:)
    integer, intent(in) :: first(:), spins
    integer :: count

    count = size(values) / product(first) / spins
    put_bands = put(values)
    put_bands%a = psikern_make_array(put_bands%block, PSIKERN_COMPLEX128, &
                                     [first, pack([spins], spins == 2), count])
  end function

  subroutine test_exchange()
    type(psikern_grid) :: grid
    integer :: spins, path

    call randomize(kernel); call randomize(weights)
    call psikern_grid_create(ctx, n, grid)
    call psikern_sphere_create(grid, miller, sphere)
    call psikern_sphere_create(grid, miller(:, npw:1:-1), backwards)
    call psikern_sphere_prepare(sphere, PSIKERN_KERNEL_EXCHANGE, path)
    call check("prepare the exchange", path >= PSIKERN_PATH_PRUNED .and. path <= PSIKERN_PATH_GENERAL)
    do spins = 1, 2
      call test_one_way(spins, n)
      call test_one_way(spins, [points])
      call test_both_ways(spins)
      call test_halves(grid, spins, n)
      call test_halves(grid, spins, [points])
    end do
    call test_refusals()
    call psikern_sphere_destroy(backwards)
    call psikern_sphere_destroy(sphere)
    call psikern_grid_destroy(grid)
  end subroutine

  ! Fields have the dimensions `box`.
  subroutine test_one_way(spins, box)
    integer, intent(in) :: spins, box(:)
    complex(dp) :: psi(npw, spins, targets), phi(npw, spins, sources)
    complex(dp), allocatable :: x(:, :, :)
    type(placed) :: ppsi, pphi, fields, pweights, pkernel, out

    call randomize(psi); call randomize(phi)
    allocate (x, source=exchange(psi, phi, weights, 1))
    ppsi = put_bands([psi], [npw], spins); pphi = put_bands([phi(npw:1:-1, :, :)], [npw], spins)
    fields = put_bands(on_grid(phi), box, spins)
    pweights = put(weights); pkernel = put(kernel)
    pkernel%a = psikern_make_array(pkernel%block, PSIKERN_FLOAT64, box)

    out = put_bands([psi], [npw], spins)
    call psikern_apply_exchange(ctx, sphere, ppsi%a, pphi%a, pweights%a, pkernel%a, out%a, backwards)
    call expect("apply_exchange", out, on_sphere(x))
    out = put_bands([psi], [npw], spins)
    call psikern_apply_exchange(ctx, sphere, ppsi%a, fields%a, pweights%a, pkernel%a, out%a, &
                                alpha=-0.25, beta=imaginary)
    call expect("apply_exchange from fields", out, imaginary * [psi] - 0.25_dp * on_sphere(x))

    out = put_bands(on_grid(psi), box, spins)
    call psikern_accumulate_exchange(ctx, sphere, ppsi%a, pphi%a, pweights%a, pkernel%a, out%a, backwards)
    call psikern_accumulate_exchange(ctx, sphere, ppsi%a, fields%a, pweights%a, pkernel%a, out%a, alpha=2)
    call expect("accumulate_exchange", out, on_grid(psi) + 3 * [x])
  end subroutine

  subroutine test_both_ways(spins)
    integer, intent(in) :: spins
    complex(dp) :: psi(npw, spins, targets), phi(npw, spins, sources), wanted(npw, spins, sources)
    real(dp) :: own(targets)
    type(placed) :: ppsi, pphi, pkernel, out, other

    call randomize(psi); call randomize(phi); call randomize(own)
    ppsi = put_bands([psi], [npw], spins); pphi = put_bands([phi(npw:1:-1, :, :)], [npw], spins)
    pkernel = put(kernel)

    out = put_bands([psi], [npw], spins)
    call psikern_apply_symmetric_exchange(ctx, sphere, ppsi%a, view(put(own)), pkernel%a, out%a, 2, 3)
    call expect("apply_symmetric_exchange", out, &
                3 * [psi] + on_sphere(exchange(psi, psi, own, 1) + exchange(psi, psi, own, -1)))

    other = put_bands([phi], [npw], spins)
    call psikern_apply_mutual_exchange(ctx, sphere, ppsi%a, view(put(own)), backwards, pphi%a, &
                                       view(put(weights)), pkernel%a, out%a, other%a)
    call expect("apply_mutual_exchange: out_a", out, on_sphere(exchange(psi, phi, weights, 1)))
    wanted = reshape(on_sphere(exchange(phi, psi, own, -1)), shape(wanted))
    call expect("apply_mutual_exchange: out_b", other, [wanted(npw:1:-1, :, :)])
  end subroutine

  ! The sphere of the pairs holds every difference of two plane waves, so the halves make the whole.
  subroutine test_halves(grid, spins, box)
    type(psikern_grid), intent(in) :: grid
    integer, intent(in) :: spins, box(:)
    integer, parameter :: count = npw * (npw - 1) + 1
    complex(dp) :: psi(npw, spins, targets), phi(npw, spins, sources), pairs(count, sources, targets)
    complex(dp), allocatable :: x(:, :, :)
    integer :: differences(3, count), a, b, g, slot(3)
    type(psikern_sphere) :: pair_sphere
    type(placed) :: pphi, fields, out

    call randomize(psi); call randomize(phi)
    allocate (x, source=exchange(psi, phi, weights, 1))
    differences = 0; pairs = 0; g = 1
    do a = 1, npw
      pairs(1, :, :) = pairs(1, :, :) + matmul(conjg(transpose(phi(a, :, :))), psi(a, :, :))
      do b = 1, npw
        if (a == b) cycle
        g = g + 1
        differences(:, g) = miller(:, a) - miller(:, b)
        pairs(g, :, :) = matmul(conjg(transpose(phi(b, :, :))), psi(a, :, :))
      end do
    end do
    call psikern_sphere_create(grid, differences, pair_sphere)
    pphi = put_bands([phi(npw:1:-1, :, :)], [npw], spins); fields = put_bands(on_grid(phi), box, spins)

    out = put(0 * pairs)
    call psikern_to_pair_densities(ctx, view(put_bands([psi], [npw], spins)), pphi%a, pair_sphere, out%a, &
                                   sphere, backwards)
    call expect("to_pair_densities", out, [pairs])
    out = put(0 * pairs)
    call psikern_to_pair_densities(ctx, view(put_bands(on_grid(psi), box, spins)), fields%a, pair_sphere, &
                                   out%a)
    call expect("to_pair_densities from fields", out, [pairs])

    do g = 1, count
      slot = modulo(differences(:, g), n)
      pairs(g, :, :) = kernel(slot(1), slot(2), slot(3)) * pairs(g, :, :)
    end do
    out = put_bands([psi], [npw], spins)
    call psikern_apply_pair_potentials(ctx, pair_sphere, view(put(pairs)), fields%a, view(put(weights)), &
                                       out%a, sphere=sphere)
    call expect("apply_pair_potentials", out, on_sphere(x))
    out = put_bands(on_grid(psi), box, spins)
    call psikern_apply_pair_potentials(ctx, pair_sphere, view(put(pairs)), pphi%a, view(put(weights)), &
                                       out%a, backwards, alpha=2, beta=1)
    call expect("apply_pair_potentials to fields", out, on_grid(psi) + 2 * [x])
    call psikern_sphere_destroy(pair_sphere)
  end subroutine

  subroutine test_refusals()
    complex(dp) :: psi(npw, targets)
    type(psikern_sphere) :: unmade
    type(placed) :: ppsi, pphi, pweights, pkernel, out

    call randomize(psi)
    ppsi = put(psi); pphi = put(psi(:, :sources)); pweights = put(weights)
    pkernel = put(kernel); out = put(psi)
    call psikern_apply_exchange(ctx, sphere, ppsi%a, pphi%a, pweights%a, view(put(kernel(:, :, 1:))), out%a, &
                                sphere, stat=stat, errmsg=errmsg)
    call refused("psikern_apply_exchange: kernel has extent 19 in dimension 3")
    call psikern_apply_exchange(ctx, sphere, ppsi%a, ppsi%a, pweights%a, pkernel%a, out%a, sphere, &
                                stat=stat, errmsg=errmsg)
    call refused("weights has extent 2 in dimension 1")
    call psikern_apply_exchange(ctx, sphere, ppsi%a, pphi%a, pweights%a, pkernel%a, out%a, &
                                stat=stat, errmsg=errmsg)
    call refused("phi has extent 5 in dimension 1")
    call psikern_apply_exchange(ctx, sphere, ppsi%a, pphi%a, pweights%a, pkernel%a, out%a, unmade, &
                                stat=stat, errmsg=errmsg)
    call refused("source_sphere is null")
    call expect("a refused exchange writes nothing", out, [psi])
  end subroutine
end module
