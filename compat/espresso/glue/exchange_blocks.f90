! Blocks of whole targets on a worker's device, and their way from and to QE's ranks.
module psikern_pw_exchange_blocks
  use kinds, only: dp
  use noncollin_module, only: npol
  use psikern
  use psikern_mpi
  use psikern_pw_engines, only: cpu_engine, engine
  use psikern_pw_exchange_plan, only: waves, worker
  use psikern_pw_staging, only: band_operand, fetch, real_operand, stage
  implicit none
  private
  public :: fill, empty, weights_of

  ! Whole bands, and the result for them.
  type, public :: whole_block
    integer :: range(2)
    complex(dp), allocatable :: psi(:, :, :), out(:, :, :)
    type(psikern_array) :: from, to
    type(stage) :: psi_room, out_room, weight_room
  end type

contains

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
    if (allocated(it%psi)) deallocate (it%psi, it%out)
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
