! The stress of exact exchange. With p = k - q + G, it needs only the spectrum of the pair densities,
!
!   S(p) = sum_ij w_i f_j |FFT[conjg(u_qj) u_ki](G)|^2,
!
! and QE's value is fraction / (4 N_q volume^2) sum_kqG S(p) v(p) (-p_a p_b dlog(v) / d(p^2) - delta_ab).
module psikern_pw_exchange_stress
  use cell_base, only: bg, omega, tpiba
  use control_flags, only: gamma_only
  use exx, only: dfftt, exxalfa
  use exx_base, only: erfc_scrlen, gau_scrlen, nqs
  use kinds, only: dp
  use klist, only: ngk, nks, xk
  use psikern
  use psikern_pw_engines, only: engine
  use psikern_pw_exchange_blocks, only: fill, weights_of, whole_block
  use psikern_pw_exchange_plan
  use psikern_pw_exchange_sources
  use psikern_pw_staging, only: fetch, real_operand, stage
  use wvfct, only: nbnd, wg
  implicit none
  private
  public :: replace_exx_stress_in_stress

  ! The pair densities of as many targets are held at once as have this many coefficients, or 64 MiB.
  integer, parameter :: pair_coefficients = 2**22

  type(whole_block), target :: targets
  type(stage) :: spectrum_room

contains

  function replace_exx_stress_in_stress() result(stress)
    use buffers, only: get_buffer
    use exx, only: exx_stress
    use io_files, only: iunwfc, nwordwfc
    use mp, only: mp_sum
    use psikern_pw_settings, only: checking
    use psikern_pw_tally, only: compare, taken
    use wavefunctions, only: evc
    real(dp) :: stress(3, 3)
    complex(dp), allocatable :: psi(:, :)
    integer :: ik

    if (.not. taken("exx_stress", stress_obstacle())) then
      stress = exx_stress()
      return
    end if
    call start_clock("exx_stress")
    call plan_pair_waves()
    stress = 0
    psi = evc
    do ik = 1, nks
      if (nks > 1) call get_buffer(psi, nwordwfc, iunwfc, ik)
      call add_k_point(ik, reshape(psi(:ngk(ik), :), [ngk(ik), 1, nbnd]), stress)
    end do
    call mp_sum(stress, dfftt%comm)
    stress = exxalfa / (4 * nqs * omega**2) * stress
    call stop_clock("exx_stress")
    if (checking) call compare("exx_stress", stress, exx_stress(), dfftt%comm)
  end function

  function stress_obstacle() result(reason)
    use exx_base, only: erf_scrlen, use_coulomb_vcut_spheric, use_coulomb_vcut_ws, yukawa
    use mp_pools, only: npool
    use noncollin_module, only: noncolin
    use psikern_pw_exchange, only: obstacle
    use psikern_pw_tally, only: reason_length
    use uspp, only: okvan
    character(reason_length) :: reason
    reason = obstacle()
    if (use_coulomb_vcut_spheric .or. use_coulomb_vcut_ws .or. yukawa > 0 .or. erf_scrlen > 0) &
      reason = "this kind of Coulomb kernel"
    if (okvan .or. noncolin .or. npool > 1) reason = "spinors, pools, or ultrasoft or PAW atoms"
  end function

  subroutine add_k_point(ik, psi, stress)
    integer, intent(in) :: ik
    complex(dp), intent(in) :: psi(:, :, :)
    real(dp), intent(inout) :: stress(3, 3)
    type(waves) :: basis
    type(source_share) :: own
    real(dp), allocatable, target :: spectra(:, :)
    integer :: bands, step, first, place
    basis = target_waves(ik, size(psi, 1))
    own = shared_sources(ik, 0)
    bands = findloc(abs(wg(:, ik)) > 0, .true., dim=1, back=.true.)
    step = max(2, pair_coefficients / size(pair_miller, 2) / min(nbnd, (nqs * nbnd - 1) / workers() + 1))
    allocate (spectra(size(pair_miller, 2), own%first:own%last), source=0.0_dp)
    do first = 1, bands, step
      call fill(targets, basis, psi, merge([first, min(first + step - 1, bands)], [1, 0], size(spectra) > 0))
      do place = own%first, own%last
        call add_spectrum(basis, wg(first:targets%range(2), ik), own, place, spectra(:, place))
      end do
    end do
    do place = own%first, own%last
      call add_tensor(ik, own%points(place), spectra(:, place), stress)
    end do
  end subroutine

  subroutine add_spectrum(basis, target_weights, own, place, spectrum)
    use, intrinsic :: iso_c_binding, only: c_int64_t, c_ptr
    type(waves), intent(in) :: basis
    real(dp), intent(in) :: target_weights(:)
    type(source_share), intent(in) :: own
    integer, intent(in) :: place
    real(dp), intent(inout), target :: spectrum(:)
    type(engine), pointer :: on
    type(c_ptr) :: block
    type(psikern_array) :: pairs, sums
    real(dp), allocatable, target :: f(:), weights(:)
    integer :: i
    on => worker()
    f = occupations(own%points(place))
    f = f(own%ranges(1, place):own%ranges(2, place))
    if (.not. gamma_only) where (abs(f) < 1e-6_dp) f = 0  ! as QE does
    weights = [(target_weights(i) * f, i=1, size(target_weights))]
    call psikern_allocate(on%context, 16_c_int64_t * size(spectrum) * size(weights), block)
    pairs = psikern_make_array(block, PSIKERN_COMPLEX128, [size(spectrum), size(f), size(target_weights)])
    call psikern_to_pair_densities(on%context, targets%from, sources_of(own%points(place), own%ranges(:, place)), &
                                   pair_sphere(), pairs, sphere=basis%whole, source_sphere=own%sphere)
    pairs = psikern_make_array(block, PSIKERN_COMPLEX128, [size(spectrum), size(weights)])
    sums = real_operand(on, spectrum_room, spectrum, shape(spectrum))
    call psikern_accumulate_grid_density(on%context, pairs, 1, sums, &
                                         weights=weights_of(targets, weights, [1, size(weights)]))
    call fetch(on, spectrum_room, spectrum)
    call psikern_free(on%context, block)
  end subroutine

  subroutine add_tensor(ik, point, spectrum, stress)
    use exx_base, only: exxdiv, g2_convolution, x_gamma_extrapolation, xkq_collect
    integer, intent(in) :: ik, point
    real(dp), intent(in) :: spectrum(:)
    real(dp), intent(inout) :: stress(3, 3)
    real(dp), allocatable :: g(:, :), v(:)
    real(dp) :: p(3), term, slope
    integer :: i, a
    g = matmul(bg, pair_miller)
    allocate (v(size(spectrum)))
    call g2_convolution(size(v), g, xk(:, ik), xkq_collect(:, point), v)
    do i = 1, size(v)
      p = tpiba * (xk(:, ik) - xkq_collect(:, point) + g(:, i))
      if (sum(p**2) > 1e-8_dp) then
        term = merge(2, 1, gamma_only) * spectrum(i) * v(i)
        slope = falling_rate(sum(p**2))
      else
        ! Here QE's stress leaves the correction for the divergence out of a screened kernel,
        ! and for real bands counts a Gaussian one twice.
        if (erfc_scrlen > 0 .and. gau_scrlen <= 0 .and. .not. x_gamma_extrapolation) v(i) = v(i) + exxdiv
        term = merge(2, 1, gamma_only .and. gau_scrlen > 0) * spectrum(i) * v(i)
        slope = 0
      end if
      do a = 1, 3
        stress(:, a) = stress(:, a) + term * slope * p(a) * p
        stress(a, a) = stress(a, a) - term
      end do
    end do
  end subroutine

  ! -dlog(v) / d(p^2), for v = exp(-p^2 / 4a), (1 - exp(-p^2 / 4 omega^2)) / p^2 or 1 / p^2.
  real(dp) function falling_rate(square)
    real(dp), intent(in) :: square
    real(dp) :: decay
    if (gau_scrlen > 0) then
      falling_rate = 1 / (4 * gau_scrlen)
    else if (erfc_scrlen > 0) then
      decay = exp(-square / (4 * erfc_scrlen**2))
      falling_rate = 1 / square - decay / (4 * erfc_scrlen**2 * (1 - decay))
    else
      falling_rate = 1 / square
    end if
  end function

end module
