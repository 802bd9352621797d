! hpsi += V psi, and the meta-GGA's hpsi -= div(V_tau grad psi).
module psikern_pw_local_potential
  use fft_base, only: dfftp, dffts
  use kinds, only: dp
  use noncollin_module, only: domag, noncolin, npol
  use psikern
  use psikern_mpi
  use psikern_pw_engines, only: band_engine, engine
  use psikern_pw_fields, only: gathered_field, whole_operand
  use psikern_pw_settings, only: checking
  use psikern_pw_spheres, only: band_obstacle, sphere_of, wavevectors_of
  use psikern_pw_staging, only: band_operand, fetch, real_operand, stage
  use psikern_pw_tally, only: compare, reason_length, taken
  use wvfct, only: current_k
  implicit none
  private
  public :: replace_vloc_psi_k_acc, replace_vloc_psi_gamma_acc, replace_vloc_psi_nc_acc, &
            replace_vloc_psi_tg_k, replace_vloc_psi_tg_gamma, replace_vloc_psi_tg_nc, replace_h_psi_meta

  abstract interface
    subroutine potential_routine(leading, waves, bands, psi, v, hpsi)
      import :: dp
      integer, intent(in) :: leading, waves, bands
      complex(dp), intent(in) :: psi(*)
      real(dp), intent(in) :: v(*)
      complex(dp), intent(inout) :: hpsi(*)
    end subroutine
  end interface

  type(stage) :: psi_room, hpsi_room

contains

  subroutine apply(own, leading, waves, bands, psi, v, hpsi)
    procedure(potential_routine) :: own
    integer, intent(in) :: leading, waves, bands
    complex(dp), intent(in), target :: psi(leading * npol, bands)
    real(dp), intent(in), target :: v(*)
    complex(dp), intent(inout), target :: hpsi(leading * npol, bands)
    type(gathered_field), save, target :: potential
    type(engine), pointer :: on
    type(psikern_mpi_sphere) :: sphere
    type(psikern_array) :: field, from, to
    complex(dp), allocatable :: expected(:, :)

    if (.not. taken("vloc_psi", band_obstacle(bands))) then
      call own(leading, waves, bands, psi, v, hpsi)
      return
    end if
    if (checking) then
      expected = hpsi
      call own(leading, waves, bands, psi, v, expected)
    end if
    call start_clock("vloc_psi")
    on => band_engine()
    sphere = sphere_of(current_k, waves)
    ! The components lie as far apart as those of a field on the dense grid.
    field = whole_operand(on, potential, v, dfftp%nnr, merge(4, 1, noncolin .and. domag))
    from = band_operand(on, psi_room, psi, leading, waves, npol, bands)
    to = band_operand(on, hpsi_room, hpsi, leading, waves, npol, bands)
    call psikern_mpi_apply_potential(on%team, sphere, field, from, to, beta=1)
    call fetch(on, hpsi_room, hpsi)
    call stop_clock("vloc_psi")
    if (checking) call compare("vloc_psi", hpsi, expected, dffts%comm)
  end subroutine

  subroutine replace_h_psi_meta(leading, waves, bands, psi, hpsi)
    use lsda_mod, only: current_spin
    use scf, only: kedtau
    integer, intent(in) :: leading, waves, bands
    complex(dp), intent(in), target :: psi(leading, bands)
    complex(dp), intent(inout), target :: hpsi(leading, bands)
    external :: qe_h_psi_meta
    type(gathered_field), save, target :: potential
    type(stage), save :: vector_room
    type(engine), pointer :: on
    type(psikern_mpi_sphere) :: sphere
    type(psikern_array) :: field, vectors, from, to
    real(dp), allocatable, target :: wavevectors(:, :)
    complex(dp), allocatable :: expected(:, :)
    character(reason_length) :: obstacle

    obstacle = band_obstacle(bands)
    if (noncolin) obstacle = "a meta-GGA with spinors"
    if (.not. taken("h_psi_meta", obstacle)) then
      call qe_h_psi_meta(leading, waves, bands, psi, hpsi)
      return
    end if
    if (checking) then
      expected = hpsi
      call qe_h_psi_meta(leading, waves, bands, psi, expected)
    end if
    call start_clock("h_psi_meta")
    on => band_engine()
    sphere = sphere_of(current_k, waves)
    field = whole_operand(on, potential, kedtau(:, current_spin), size(kedtau, 1), 1)
    wavevectors = wavevectors_of(current_k, waves)
    vectors = real_operand(on, vector_room, wavevectors, shape(wavevectors))
    from = band_operand(on, psi_room, psi, leading, waves, 1, bands)
    to = band_operand(on, hpsi_room, hpsi, leading, waves, 1, bands)
    call psikern_mpi_apply_kinetic_potential(on%team, sphere, field, vectors, from, to, beta=1)
    call fetch(on, hpsi_room, hpsi)
    call stop_clock("h_psi_meta")
    if (checking) call compare("h_psi_meta", hpsi, expected, dffts%comm)
  end subroutine

  ! QE has a routine for each kind of band, with and without task groups.

  subroutine replace_vloc_psi_k_acc(leading, waves, bands, psi, v, hpsi)
    integer :: leading, waves, bands
    complex(dp) :: psi(*), hpsi(*)
    real(dp) :: v(*)
    procedure(potential_routine) :: qe_vloc_psi_k_acc
    call apply(qe_vloc_psi_k_acc, leading, waves, bands, psi, v, hpsi)
  end subroutine

  subroutine replace_vloc_psi_gamma_acc(leading, waves, bands, psi, v, hpsi)
    integer :: leading, waves, bands
    complex(dp) :: psi(*), hpsi(*)
    real(dp) :: v(*)
    procedure(potential_routine) :: qe_vloc_psi_gamma_acc
    call apply(qe_vloc_psi_gamma_acc, leading, waves, bands, psi, v, hpsi)
  end subroutine

  subroutine replace_vloc_psi_nc_acc(leading, waves, bands, psi, v, hpsi)
    integer :: leading, waves, bands
    complex(dp) :: psi(*), hpsi(*)
    real(dp) :: v(*)
    procedure(potential_routine) :: qe_vloc_psi_nc_acc
    call apply(qe_vloc_psi_nc_acc, leading, waves, bands, psi, v, hpsi)
  end subroutine

  subroutine replace_vloc_psi_tg_k(leading, waves, bands, psi, v, hpsi)
    integer :: leading, waves, bands
    complex(dp) :: psi(*), hpsi(*)
    real(dp) :: v(*)
    procedure(potential_routine) :: qe_vloc_psi_tg_k
    call apply(qe_vloc_psi_tg_k, leading, waves, bands, psi, v, hpsi)
  end subroutine

  subroutine replace_vloc_psi_tg_gamma(leading, waves, bands, psi, v, hpsi)
    integer :: leading, waves, bands
    complex(dp) :: psi(*), hpsi(*)
    real(dp) :: v(*)
    procedure(potential_routine) :: qe_vloc_psi_tg_gamma
    call apply(qe_vloc_psi_tg_gamma, leading, waves, bands, psi, v, hpsi)
  end subroutine

  subroutine replace_vloc_psi_tg_nc(leading, waves, bands, psi, v, hpsi)
    integer :: leading, waves, bands
    complex(dp) :: psi(*), hpsi(*)
    real(dp) :: v(*)
    procedure(potential_routine) :: qe_vloc_psi_tg_nc
    call apply(qe_vloc_psi_tg_nc, leading, waves, bands, psi, v, hpsi)
  end subroutine

end module
