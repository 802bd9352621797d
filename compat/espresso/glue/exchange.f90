! hpsi -= fraction / (N_q volume) sum_qj f_qj u_qj IFFT[v(k - q + G) FFT[conjg(u_qj) psi]]
!
! The workers share out the sources, which keeps them busy even with four bands, and each applies its own to all
! targets. Where the targets are the sources at q = k, as when QE builds its ACE operator, each pair of them is
! transformed once, for both.
module psikern_pw_exchange
  use becmod, only: bec_type
  use control_flags, only: gamma_only
  use exx, only: dfftt, exxalfa, local_thr
  use exx_base, only: nqs, xkq_collect
  use kinds, only: dp
  use klist, only: igk_k, xk
  use noncollin_module, only: npol
  use psikern
  use psikern_pw_engines, only: engine
  use psikern_pw_exchange_augmentation
  use psikern_pw_exchange_blocks
  use psikern_pw_exchange_plan
  use psikern_pw_exchange_sources
  use psikern_pw_settings, only: checking
  use psikern_pw_staging, only: real_operand, stage
  use psikern_pw_tally, only: compare, reason_length, taken
  use uspp, only: okvan
  use wvfct, only: current_k, nbnd
  implicit none
  private
  public :: replace_vexx, obstacle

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
    integer :: points(nqs), own, i
    points = source_points(current_k)
    own = findloc([(all(abs(xkq_collect(:, points(i)) - xk(:, current_k)) < 1e-13_dp), i=1, nqs)], .true., dim=1)
    if (own > 0) then
      if (.not. symmetric(points(own), psi)) own = 0
    end if
    if (own > 0) call apply_among_targets(basis, own, occupations(points(own)), psi, hpsi)
    if (own == 0 .or. nqs > 1) call apply_sources(basis, shared_sources(current_k, own), psi, hpsi, projections)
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

  subroutine apply_sources(basis, own, psi, hpsi, projections)
    type(waves), intent(in) :: basis
    type(source_share), intent(in) :: own
    complex(dp), intent(in) :: psi(:, :, :)
    complex(dp), intent(inout) :: hpsi(:, :, :)
    complex(dp), intent(in), optional :: projections(:, :)
    type(engine), pointer :: on
    complex(dp), allocatable :: coefficients(:, :)
    real(dp), allocatable :: factors(:, :)
    real(dp), allocatable, target :: kernel(:), weights(:)
    integer :: place, first, last, step

    factors = gathered_factors(current_k, own%mesh, own%first, own%last)
    on => worker()
    allocate (kernel(dfftt%nr1 * dfftt%nr2 * dfftt%nr3), source=0.0_dp)
    if (present(projections)) allocate (coefficients(size(projections, 1), size(psi, 3)), source=(0.0_dp, 0.0_dp))
    step = 2 * max(1, block_coefficients / (2 * npol * basis%count))
    do first = 1, size(psi, 3), step
      last = min(first + step - 1, size(psi, 3))
      call fill(near, basis, psi, merge([first, last], [1, 0], own%last >= own%first))
      do place = own%first, own%last
        if (own%ranges(2, place) >= own%ranges(1, place)) &
          call add_point(own%points(place), own%ranges(:, place), factors(:, place - own%first + 1))
      end do
      call empty(near, basis, hpsi)
    end do
    if (present(projections)) call add_projector_terms(own%points, projections, coefficients, hpsi(:, 1, :))

  contains

    subroutine add_point(point, range, point_factors)
      integer, intent(in) :: point, range(2)
      real(dp), intent(in) :: point_factors(:)
      weights = occupations(point)
      if (present(projections)) then
        call add_augmented_exchange(basis, near%psi, projections(:, first:last), point, range, &
                                    sources_of(point, range), own%sphere, weights, point_factors, prefactor(), &
                                    near%out, coefficients(:, first:last))
      else
        call fill_kernel(point_factors, kernel)
        call psikern_apply_exchange(on%context, basis%whole, near%from, sources_of(point, range), &
                                    weights_of(near, weights, range), &
                                    real_operand(on, kernel_room, kernel, shape(kernel)), near%to, &
                                    source_sphere=own%sphere, alpha=prefactor(), beta=1)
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

end module
