! hpsi -= fraction / (N_q volume) sum_qj f_qj u_qj IFFT[v(k - q + G) FFT[conjg(u_qj) psi]]
!
! The workers share out the sources, and each applies its own to all targets. Where the targets are the sources
! at q = k, as when QE builds its ACE operator, each pair of them is transformed once, for both.
module psikern_pw_exchange
  use becmod, only: bec_type
  use control_flags, only: gamma_only
  use exx, only: dfftt, exxalfa, local_thr
  use exx_base, only: index_xkq, nqs, xkq_collect
  use kinds, only: dp
  use klist, only: igk_k, nkstot, xk
  use noncollin_module, only: npol
  use psikern
  use psikern_mpi
  use psikern_pw_engines, only: cpu_engine, engine
  use psikern_pw_exchange_augmentation
  use psikern_pw_exchange_plan
  use psikern_pw_exchange_sources
  use psikern_pw_settings, only: checking
  use psikern_pw_staging, only: band_operand, fetch, real_operand, stage
  use psikern_pw_tally, only: compare, reason_length, taken
  use uspp, only: okvan
  use wvfct, only: current_k, nbnd
  implicit none
  private
  public :: replace_vexx

  ! Whole bands, and the result for them.
  type :: whole_block
    integer :: range(2)
    complex(dp), allocatable :: psi(:, :, :), out(:, :, :)
    type(psikern_array) :: from, to
    type(stage) :: psi_room, out_room, weight_room
  end type

  ! Targets are made whole in blocks of this many coefficients, or 256 MiB.
  integer, parameter :: block_coefficients = 2**24

  type(whole_block), target :: near, far
  type(stage) :: kernel_room

contains

  character(reason_length) function obstacle() result(reason)
    use control_flags, only: tqr
    use mp_exx, only: negrp
    reason = ""
    if (dfftt%nr1x /= dfftt%nr1 .or. dfftt%nr2x /= dfftt%nr2) reason = "the grid is padded"
    if (negrp > 1) reason = "band groups"
    if (local_thr > 0) reason = "localised orbitals"
    if (okvan .and. tqr) reason = "tqr"
    if (okvan .and. npol == 2) reason = "ultrasoft or PAW spinors"
  end function

  subroutine replace_vexx(leading, count, bands, psi, hpsi, projections)
    integer, intent(in) :: leading, count, bands
    complex(dp), intent(in) :: psi(leading, npol, bands)
    complex(dp), intent(inout) :: hpsi(leading, npol, bands)
    type(bec_type), optional :: projections
    interface
      subroutine qe_vexx(leading, count, bands, psi, hpsi, projections)
        import
        integer, intent(in) :: leading, count, bands
        complex(dp) :: psi(*), hpsi(*)
        type(bec_type), optional :: projections
      end subroutine
    end interface
    complex(dp), allocatable :: expected(:, :, :), of_targets(:, :)

    if (okvan .and. .not. present(projections)) call errore("psikern", "vexx lacks the bands' projections", 1)
    if (.not. taken("vexx", obstacle())) then
      call qe_vexx(leading, count, bands, psi, hpsi, projections)
      return
    end if
    if (checking) then
      expected = hpsi
      call qe_vexx(leading, count, bands, psi, expected, projections)
    end if
    call start_clock("vexx")
    if (okvan) then
      of_targets = projections_of(projections)
      call apply(target_waves(current_k, count), psi(:count, :, :), hpsi(:count, :, :), of_targets(:, :bands))
    else
      call apply(target_waves(current_k, count), psi(:count, :, :), hpsi(:count, :, :))
    end if
    call stop_clock("vexx")
    if (checking) call compare("vexx", reshape(hpsi, [leading * npol, bands]), &
                               reshape(expected, [leading * npol, bands]), dfftt%comm)
  end subroutine

  ! `projections` are those of psi, for ultrasoft and PAW atoms.
  subroutine apply(basis, psi, hpsi, projections)
    type(waves), intent(in) :: basis
    complex(dp), intent(in) :: psi(:, :, :)
    complex(dp), intent(inout) :: hpsi(:, :, :)
    complex(dp), intent(in), optional :: projections(:, :)
    integer, external :: global_kpoint_index
    integer :: points(nqs), order(nqs), own, i
    points = index_xkq(global_kpoint_index(nkstot, current_k), :)
    ! k-points that have the same sources list them in different orders, but must share them out alike.
    do i = 1, nqs
      order(count(points < points(i)) + count(points(:i) == points(i))) = i
    end do
    own = findloc([(all(abs(xkq_collect(:, points(i)) - xk(:, current_k)) < 1e-13_dp), i=1, nqs)], .true., dim=1)
    if (own > 0) then
      if (.not. symmetric(points(own), psi)) own = 0
    end if
    if (own > 0) call apply_among_targets(basis, own, occupations(points(own)), psi, hpsi)
    if (own == 0 .or. nqs > 1) call apply_sources(basis, order, points(order), own, psi, hpsi, projections)
  end subroutine

  logical function symmetric(point, psi)
    integer, intent(in) :: point
    complex(dp), intent(in) :: psi(:, :, :)
    integer :: occupied
    occupied = occupied_bands([point])
    ! It does not pay with many empty bands, nor if it would upset the workers' shares of the other points.
    symmetric = size(psi, 3) >= occupied .and. size(psi, 3) <= min(nbnd, 3 * occupied / 2) &
                .and. (nqs == 1 .or. workers() == 1) .and. .not. okvan
    if (symmetric) symmetric = are_sources(point, psi, igk_k(:size(psi, 1), current_k))
  end function

  ! QE rounds 1 / N_q to single precision, which shows in the eighth digit.
  real(dp) function prefactor()
    use cell_base, only: omega
    prefactor = -exxalfa / omega * real(1.0 / nqs, dp)
  end function

  ! The points of the mesh come in the order `mesh`, and `skipped` is done already.
  subroutine apply_sources(basis, mesh, points, skipped, psi, hpsi, projections)
    type(waves), intent(in) :: basis
    integer, intent(in) :: mesh(:), points(:), skipped
    complex(dp), intent(in) :: psi(:, :, :)
    complex(dp), intent(inout) :: hpsi(:, :, :)
    complex(dp), intent(in), optional :: projections(:, :)
    type(engine), pointer :: on
    type(psikern_sphere), allocatable :: source_sphere
    type(waves) :: source_waves
    complex(dp), allocatable :: coefficients(:, :)
    real(dp), allocatable :: factors(:, :)
    real(dp), allocatable, target :: kernel(:), weights(:)
    integer :: occupied, mine(2), places(2), ranges(2, nqs), place, first, last, step

    occupied = occupied_bands(points)
    if (occupied == 0) return
    mine = share(nqs * occupied, dfftt%mype)
    places = merge((mine - 1) / occupied + 1, [1, 0], mine(2) >= mine(1))
    do place = 1, nqs
      ranges(:, place) = min(max(mine - (place - 1) * occupied, [1, 0]), occupied + [1, 0])
      if (mesh(place) /= skipped) call load_sources(points(place), place, occupied, ranges(:, place))
    end do
    factors = gathered_factors(current_k, mesh, places(1), places(2))
    if (.not. sources_in_place()) then
      source_waves = ball()
      source_sphere = source_waves%whole
    end if

    on => worker()
    allocate (kernel(dfftt%nr1 * dfftt%nr2 * dfftt%nr3), source=0.0_dp)
    if (present(projections)) allocate (coefficients(size(projections, 1), size(psi, 3)), source=(0.0_dp, 0.0_dp))
    step = 2 * max(1, block_coefficients / (2 * npol * basis%count))
    do first = 1, size(psi, 3), step
      last = min(first + step - 1, size(psi, 3))
      call fill(near, basis, psi, merge([first, last], [1, 0], mine(2) >= mine(1)))
      do place = places(1), places(2)
        if (mesh(place) /= skipped) call add_point(points(place), ranges(:, place), factors(:, place - places(1) + 1))
      end do
      call empty(near, basis, hpsi)
    end do
    if (present(projections)) call add_projector_terms(points, projections, coefficients, hpsi(:, 1, :))

  contains

    subroutine add_point(point, range, point_factors)
      integer, intent(in) :: point, range(2)
      real(dp), intent(in) :: point_factors(:)
      weights = occupations(point)
      if (present(projections)) then
        call add_augmented_exchange(basis, near%psi, projections(:, first:last), point, range, &
                                    sources_of(point, range), source_sphere, weights, point_factors, prefactor(), &
                                    near%out, coefficients(:, first:last))
      else
        call fill_kernel(point_factors, kernel)
        call psikern_apply_exchange(on%context, basis%whole, near%from, sources_of(point, range), &
                                    weights_of(near, weights, range), &
                                    real_operand(on, kernel_room, kernel, shape(kernel)), near%to, &
                                    source_sphere=source_sphere, alpha=prefactor(), beta=1)
      end if
    end subroutine

  end subroutine

  ! Each worker takes a block of the bands with itself, and then with each of the next half of the blocks.
  subroutine apply_among_targets(basis, mesh_point, weights, psi, hpsi)
    type(waves), intent(in) :: basis
    integer, intent(in) :: mesh_point
    real(dp), intent(in), target :: weights(:)
    complex(dp), intent(in) :: psi(:, :, :)
    complex(dp), intent(inout) :: hpsi(:, :, :)
    type(engine), pointer :: on
    type(psikern_array) :: kernel_operand
    real(dp), allocatable :: factors(:, :)
    real(dp), allocatable, target :: kernel(:)
    integer :: rank, distance, own(2), other(2)

    on => worker()
    rank = dfftt%mype
    own = block_of(rank)
    factors = gathered_factors(current_k, [mesh_point], 1, merge(1, 0, rank < workers()))
    allocate (kernel(dfftt%nr1 * dfftt%nr2 * dfftt%nr3), source=0.0_dp)
    if (rank < workers()) call fill_kernel(factors(:, 1), kernel)
    kernel_operand = real_operand(on, kernel_room, kernel, shape(kernel))
    call fill(near, basis, psi, own)
    if (own(2) >= own(1)) &
      call psikern_apply_symmetric_exchange(on%context, basis%whole, near%from, weights_of(near, weights, own), &
                                            kernel_operand, near%to, alpha=prefactor())
    do distance = 1, workers() / 2
      other = block_of(mod(rank + distance, workers()))
      ! Two blocks that lie opposite each other share their pairs: the later block is halved.
      if (2 * distance == workers()) then
        if (rank < distance) other(2) = middle(other)
        if (rank >= distance) own(1) = middle(own) + 1
        call empty(near, basis, hpsi)
        call fill(near, basis, psi, own)
      end if
      call fill(far, basis, psi, other)
      if (size(near%psi) > 0 .and. size(far%psi) > 0) &
        call psikern_apply_mutual_exchange(on%context, basis%whole, near%from, weights_of(near, weights, own), &
                                           basis%whole, far%from, weights_of(far, weights, other), kernel_operand, &
                                           near%to, far%to, alpha=prefactor(), beta=1)
      call empty(far, basis, hpsi)
    end do
    call empty(near, basis, hpsi)

  contains

    ! Real bands go through the transforms in pairs, which stay together.
    function block_of(owner) result(range)
      integer, intent(in) :: owner
      integer :: range(2)
      range = share(size(psi, 3), owner)
      if (gamma_only) range = min(2 * share((size(psi, 3) + 1) / 2, owner) - [1, 0], size(psi, 3) + [1, 0])
    end function

    integer function middle(range)
      integer, intent(in) :: range(2)
      middle = (range(1) + range(2) - 1) / 2
    end function

  end subroutine

  ! Makes a range of the bands whole, with a result of zero. All ranks call it together, as they do `empty`.
  subroutine fill(it, basis, psi, range)
    type(whole_block), intent(inout), target :: it
    type(waves), intent(in) :: basis
    complex(dp), intent(in) :: psi(:, :, :)
    integer, intent(in) :: range(2)
    type(engine), pointer :: cpu, on
    cpu => cpu_engine()
    on => worker()
    it%range = range
    allocate (it%psi(basis%count, npol, range(1):range(2)))
    allocate (it%out(basis%count, npol, range(1):range(2)), source=(0.0_dp, 0.0_dp))
    call psikern_mpi_gather_bands(cpu%team, basis%spread, psi, range(1), it%psi)
    if (size(it%psi) == 0) return
    it%from = band_operand(on, it%psi_room, it%psi, basis%count, basis%count, npol, size(it%psi, 3))
    it%to = band_operand(on, it%out_room, it%out, basis%count, basis%count, npol, size(it%psi, 3))
  end subroutine

  subroutine empty(it, basis, hpsi)
    type(whole_block), intent(inout) :: it
    type(waves), intent(in) :: basis
    complex(dp), intent(inout) :: hpsi(:, :, :)
    type(engine), pointer :: cpu
    cpu => cpu_engine()
    if (size(it%out) > 0) call fetch(worker(), it%out_room, it%out)
    call psikern_mpi_scatter_bands(cpu%team, basis%spread, it%range(1), it%out, hpsi, beta=1)
    deallocate (it%psi, it%out)
  end subroutine

  type(psikern_array) function weights_of(it, weights, range)
    type(whole_block), intent(inout) :: it
    real(dp), intent(in), target :: weights(*)
    integer, intent(in) :: range(2)
    weights_of = real_operand(worker(), it%weight_room, weights(range(1)), [range(2) - range(1) + 1])
  end function

end module
