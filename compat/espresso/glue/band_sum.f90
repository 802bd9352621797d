! The sum over bands of the density, and of a meta-GGA's kinetic-energy density.
! QE's sum_band still runs, and does all the rest. Its loop over bands cannot be replaced, so at the moment when
! it asks for its range of bands we sum them, and answer that it has none.
module psikern_pw_band_sum
  use cell_base, only: omega
  use control_flags, only: lxdm, sic
  use fft_base, only: dffts
  use kinds, only: dp
  use lsda_mod, only: isk, lsda
  use mp, only: mp_max, mp_size, mp_sum
  use mp_bands, only: inter_bgrp_comm, intra_bgrp_comm
  use noncollin_module, only: noncolin, npol, nspin_mag
  use psikern
  use psikern_mpi
  use psikern_pw_engines, only: band_engine, engine
  use psikern_pw_fields, only: add_own_block
  use psikern_pw_settings, only: checking
  use psikern_pw_spheres, only: band_obstacle, sphere_of, wavevectors_of
  use psikern_pw_staging, only: band_operand, fetch, real_operand, stage
  use psikern_pw_tally, only: compare, reason_length, taken
  use scf, only: rho
  use wvfct, only: nbnd, npwx, wg
  use xc_lib, only: xclib_dft_is
  implicit none
  private
  public :: replace_sum_band, replace_divide_in_sum_band, replace_sum_bec

  logical :: ours = .false.
  integer :: first_band, last_band  ! of this band group

contains

  subroutine replace_sum_band()
    external :: qe_sum_band
    complex(dp), allocatable :: density(:, :), kinetic_density(:, :)
    if (.not. taken("sum_band", obstacle())) then
      call qe_sum_band()
      return
    end if
    if (checking) then
      call qe_sum_band()
      allocate (density, source=rho%of_g)
      if (with_tau()) allocate (kinetic_density, source=rho%kin_g)
    end if
    ours = .true.
    call qe_sum_band()
    ours = .false.
    if (allocated(density)) call compare("sum_band", rho%of_g, density, dffts%comm)
    if (allocated(kinetic_density)) call compare("sum_band", rho%kin_g, kinetic_density, dffts%comm)
  end subroutine

  character(reason_length) function obstacle()
    use add_dmft_occ, only: dmft
    obstacle = band_obstacle(nbnd / mp_size(inter_bgrp_comm))
    if (with_tau() .and. noncolin) obstacle = "a kinetic-energy density of spinors"
    if (sic) obstacle = "the self-interaction correction"
    if (dmft) obstacle = "DMFT"
  end function

  logical function with_tau()
    with_tau = xclib_dft_is("meta")
    if (lxdm) with_tau = .true.
  end function

  ! By now the occupations are known and the densities are zero.
  subroutine replace_divide_in_sum_band(comm, bands, first, last)
    integer, intent(in) :: comm, bands
    integer, intent(out) :: first, last
    integer :: spin
    call divide(comm, bands, first, last)
    if (.not. ours) return
    first_band = first
    last_band = last
    if (lsda) then
      do spin = 1, 2
        call sum_bands(spin, 1)
      end do
    else
      call sum_bands(1, nspin_mag)
    end if
    last = first - 1
  end subroutine

  ! The density matrices of the atoms need the true range of bands, and room for their projections.
  subroutine replace_sum_bec(ik, spin, first, last, bands)
    use becmod, only: allocate_bec_type_acc, becp, deallocate_bec_type_acc
    use uspp, only: nkb
    integer, intent(in) :: ik, spin, first, last, bands
    external :: qe_sum_bec
    if (ours) then
      call deallocate_bec_type_acc(becp)
      call allocate_bec_type_acc(nkb, last_band - first_band + 1, becp, intra_bgrp_comm)
      call qe_sum_bec(ik, spin, first_band, last_band, last_band - first_band + 1)
    else
      call qe_sum_bec(ik, spin, first, last, bands)
    end if
  end subroutine

  ! Adds the k-points of one spin to the components from `spin` on.
  subroutine sum_bands(spin, components)
    use buffers, only: get_buffer
    use io_files, only: iunwfc, nwordwfc
    use klist, only: ngk, nks
    use wavefunctions, only: evc
    integer, intent(in) :: spin, components
    type(stage), save :: density_room, tau_room, psi_room, weight_room, vector_room
    type(engine), pointer :: on
    type(psikern_mpi_sphere) :: sphere
    type(psikern_array) :: density_sum, tau_sum, psi, weights, vectors
    real(dp), allocatable, target :: density(:, :, :, :), tau(:, :, :, :), occupations(:), wavevectors(:, :)
    integer :: ik, last

    if (lsda) then
      if (all(isk(:nks) /= spin)) return
    end if
    on => band_engine()
    allocate (density(dffts%nr1, dffts%nr2, dffts%nr3, components), source=0.0_dp)
    density_sum = real_operand(on, density_room, density, shape(density))
    if (with_tau()) then
      allocate (tau, source=density)
      tau_sum = real_operand(on, tau_room, tau, shape(tau))
    end if
    do ik = 1, nks
      if (lsda .and. isk(ik) /= spin) cycle
      ! Without the empty bands at the end, the ranks get equal shares of the work.
      last = findloc(abs(wg(:last_band, ik)) <= 0, .false., dim=1, back=.true.)
      call mp_max(last, dffts%comm)
      if (last < first_band) cycle
      if (nks > 1) call get_buffer(evc, nwordwfc, iunwfc, ik)
      sphere = sphere_of(ik, ngk(ik))
      occupations = wg(first_band:last, ik) / omega
      weights = real_operand(on, weight_room, occupations, shape(occupations))
      psi = band_operand(on, psi_room, evc(:, first_band:last), npwx, ngk(ik), npol, size(occupations))
      call psikern_mpi_accumulate_density(on%team, sphere, psi, weights, density_sum)
      if (.not. allocated(tau)) cycle
      wavevectors = wavevectors_of(ik, ngk(ik))
      vectors = real_operand(on, vector_room, wavevectors, shape(wavevectors))
      call psikern_mpi_accumulate_kinetic_density(on%team, sphere, psi, vectors, weights, tau_sum)
    end do
    call deliver(on, density_room, density, rho%of_r(:, spin:))
    if (allocated(tau)) call deliver(on, tau_room, tau, rho%kin_r(:, spin:))
  end subroutine

  subroutine deliver(on, room, whole, own)
    type(engine), intent(in) :: on
    type(stage), intent(in) :: room
    real(dp), intent(inout), contiguous :: whole(:, :, :, :), own(:, :)
    integer :: c
    call fetch(on, room, whole)
    call mp_sum(whole, dffts%comm)
    do c = 1, size(whole, 4)
      call add_own_block(whole(:, :, :, c), own(:, c))
    end do
  end subroutine

end module
