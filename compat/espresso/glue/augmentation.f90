! The augmentation charge of ultrasoft and PAW atoms, and the integrals of the potential with it.
! The radial tables are QE's. Pools share out the plane waves of each rank.
module psikern_pw_augmentation
  use cell_base, only: alat, at, omega
  use fft_base, only: dfftp
  use gvect, only: mill, ngm
  use ions_base, only: ityp, nat
  use kinds, only: dp
  use mp, only: mp_sum
  use mp_bands, only: intra_bgrp_comm
  use mp_pools, only: inter_pool_comm
  use noncollin_module, only: nspin_mag
  use psikern
  use psikern_pw_engines, only: band_engine, engine
  use psikern_pw_settings, only: checking
  use psikern_pw_sites, only: positions, same
  use psikern_pw_staging, only: band_operand, fetch, real_operand, stage
  use psikern_pw_tally, only: compare, taken
  use uspp_param, only: nh, nhm, nsp, upf
  implicit none
  private
  public :: replace_addusdens, replace_newq_acc, plan_functions

  type(psikern_augmentation) :: functions
  integer :: first, last  ! this pool's plane waves
  type(stage) :: matrix_room, coefficient_room

contains

  subroutine replace_addusdens(rho)
    use control_flags, only: tqr
    use uspp, only: becsum, ijtoh, okvan
    complex(dp), intent(inout) :: rho(dfftp%ngm, nspin_mag)
    external :: qe_addusdens
    type(engine), pointer :: on
    type(psikern_array) :: from, to
    real(dp), allocatable, target :: matrices(:, :, :, :)
    complex(dp), allocatable, target :: share(:, :)
    complex(dp), allocatable :: charge(:, :), expected(:, :)
    integer :: atom, i, j

    if (.not. okvan) return
    if (.not. taken("addusdens", trim(merge("tqr", "   ", tqr)))) then
      call qe_addusdens(rho)
      return
    end if
    allocate (charge(ngm, nspin_mag), source=(0.0_dp, 0.0_dp))
    if (checking) then
      expected = charge
      call qe_addusdens(expected)
    end if
    call start_clock("addusdens")
    on => band_engine()
    call update_plan(on)
    ! QE adds the two triangles together. Since Q is symmetric, the sum may stand in either.
    allocate (matrices(nhm, nhm, nat, nspin_mag), source=0.0_dp)
    do atom = 1, nat
      do j = 1, nh(ityp(atom))
        do i = 1, j
          matrices(i, j, atom, :) = becsum(ijtoh(i, j, ityp(atom)), atom, :nspin_mag)
        end do
      end do
    end do
    share = charge(first:last, :)
    from = real_operand(on, matrix_room, matrices, shape(matrices))
    to = band_operand(on, coefficient_room, share, size(share, 1), size(share, 1), 1, nspin_mag)
    call psikern_accumulate_augmentation(on%context, functions, from, to)
    call fetch(on, coefficient_room, share)
    charge(first:last, :) = share
    call mp_sum(charge, inter_pool_comm)
    rho = rho + charge
    call stop_clock("addusdens")
    if (checking) call compare("addusdens", charge, expected, intra_bgrp_comm)
  end subroutine

  ! The integrals of v, and unless it is skipped of the ions' local potential, with each Q.
  subroutine replace_newq_acc(v, integrals, skip_ions)
    use dfunct, only: newq_acc
    use fft_rho, only: rho_r2g
    use lsda_mod, only: nspin
    use mp, only: mp_get_comm_self
    use scf, only: vltot
    real(dp), intent(in) :: v(dfftp%nnr, nspin)
    real(dp), intent(out), target :: integrals(nhm, nhm, nat, nspin)
    logical, intent(in) :: skip_ions
    procedure(newq_acc) :: qe_newq_acc
    type(engine), pointer :: on
    type(psikern_array) :: from, to
    complex(dp), allocatable, target :: coefficients(:, :)
    real(dp), allocatable :: expected(:, :, :, :)
    integer :: c, pools

    if (.not. taken("newd", "")) then
      call qe_newq_acc(v, integrals, skip_ions)
      return
    end if
    allocate (coefficients(ngm, nspin_mag))
    do c = 1, nspin_mag
      ! Of four components, the last three are a magnetic field.
      if (skip_ions .or. (c > 1 .and. nspin_mag == 4)) then
        call rho_r2g(dfftp, v(:, c), coefficients(:, c:c))
      else
        call rho_r2g(dfftp, v(:, c), coefficients(:, c:c), v=vltot)
      end if
    end do
    on => band_engine()
    call update_plan(on)
    if (last - first + 1 < ngm) coefficients = coefficients(first:last, :)
    integrals = 0
    from = band_operand(on, coefficient_room, coefficients, last - first + 1, last - first + 1, 1, nspin_mag)
    to = real_operand(on, matrix_room, integrals, [nhm, nhm, nat, nspin_mag])
    call psikern_integrate_augmentation(on%context, functions, from, to, alpha=omega)
    call fetch(on, matrix_room, integrals(:, :, :, :nspin_mag))
    call mp_sum(integrals, inter_pool_comm)
    call mp_sum(integrals, intra_bgrp_comm)
    if (.not. checking) return
    allocate (expected, mold=integrals)
    ! At the gamma point, QE takes the first plane wave of every pool's share for G = 0. So it is asked without pools.
    pools = inter_pool_comm
    inter_pool_comm = mp_get_comm_self()
    call qe_newq_acc(v, expected, skip_ions)
    inter_pool_comm = pools
    call compare("newd", reshape(integrals, [size(integrals), 1]), reshape(expected, [size(integrals), 1]), &
                 intra_bgrp_comm)
  end subroutine

  ! Plans again if the atoms, the cell, the plane waves or the tables have changed.
  subroutine update_plan(on)
    use qrad_mod, only: tab_qrad
    type(engine), intent(in) :: on
    real(dp), allocatable, save :: sites(:, :), cell(:, :), tables(:, :)
    integer, allocatable, save :: miller(:, :), species(:, :)
    real(dp), allocatable :: tables_now(:, :)

    call divide(inter_pool_comm, ngm, first, last)
    tables_now = reshape(tab_qrad, [size(tab_qrad), 1])
    if (all([same(sites, positions()), same(cell, alat * at), same(tables, tables_now), &
             same(miller, mill(:, first:last)), same(species, reshape(ityp, [nat, 1]))])) return
    sites = positions()
    cell = alat * at
    tables = tables_now
    miller = mill(:, first:last)
    species = reshape(ityp, [nat, 1])
    call psikern_augmentation_destroy(functions)
    call plan_functions(on, sites, miller, functions)
  end subroutine

  ! The functions Q at k + G. Like the atoms' sites, k is in crystal coordinates.
  subroutine plan_functions(on, sites, miller, plan, k)
    use control_flags, only: gamma_only
    use qrad_mod, only: dq, tab_qrad
    type(engine), intent(in) :: on
    real(dp), intent(in) :: sites(:, :)
    integer, intent(in) :: miller(:, :)
    type(psikern_augmentation), intent(out) :: plan
    real(dp), intent(in), optional :: k(:)
    integer, allocatable :: labels(:, :), channels(:)
    type(psikern_atoms) :: atoms
    channels = merge(nh(:nsp), 0, upf(:nsp)%tvanp)
    labels = labels_of(channels)
    call psikern_atoms_create(on%context, sites, ityp(:nat), channels, miller, atoms, k=k, gamma=gamma_only)
    call psikern_augmentation_create(atoms, alat * at, labels, tab_qrad, dq, plan, &
                                     signs=1 - 2 * modulo(labels(3, :), 2))
    call psikern_atoms_destroy(atoms)
  end subroutine

  ! (n, l, m) of each channel. QE counts the harmonics of one l in the order m = 0, 1, -1, 2, -2, ...
  function labels_of(channels) result(labels)
    use uspp, only: indv, nhtol, nhtolm
    integer, intent(in) :: channels(:)
    integer :: labels(3, sum(channels)), s, i, place
    do s = 1, size(channels)
      do i = 1, channels(s)
        place = nhtolm(i, s) - nhtol(i, s)**2
        labels(:, sum(channels(:s - 1)) + i) = [indv(i, s), nhtol(i, s), place / 2 * (-1)**place]
      end do
    end do
  end function

end module
