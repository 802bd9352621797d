! QE's arrays as an engine's operands: themselves on the CPU, and copies on a GPU.
module psikern_pw_staging
  use, intrinsic :: iso_c_binding
  use kinds, only: dp
  use psikern
  use psikern_pw_engines, only: engine
  implicit none
  private
  public :: real_operand, band_operand, fetch

  ! A block of the GPU's memory that grows as needed. It holds one array at a time.
  type, public :: stage
    type(c_ptr) :: block = c_null_ptr
    integer(c_int64_t) :: bytes = 0
  end type

contains

  ! x is contiguous, and has these extents.
  type(psikern_array) function real_operand(on, room, x, extents)
    type(engine), intent(in) :: on
    type(stage), intent(inout) :: room
    real(dp), intent(in), target :: x(*)
    integer, intent(in) :: extents(:)
    real_operand = psikern_make_array(place(on, room, c_loc(x), product(int(extents, c_int64_t))), &
                                      PSIKERN_FLOAT64, extents)
  end function

  ! The first `waves` rows of psi(leading, spins, bands).
  type(psikern_array) function band_operand(on, room, psi, leading, waves, spins, bands)
    type(engine), intent(in) :: on
    type(stage), intent(inout) :: room
    complex(dp), intent(in), target :: psi(*)
    integer, intent(in) :: leading, waves, spins, bands
    type(c_ptr) :: address
    address = place(on, room, c_loc(psi), 2_c_int64_t * leading * spins * bands)
    if (spins == 1) then
      band_operand = psikern_make_array(address, PSIKERN_COMPLEX128, [waves, bands], [1, leading])
    else
      band_operand = psikern_make_array(address, PSIKERN_COMPLEX128, [waves, spins, bands], &
                                        [1, leading, leading * spins])
    end if
  end function

  ! Brings an operand that was written back to the whole array that it was made from.
  subroutine fetch(on, room, x)
    type(engine), intent(in) :: on
    type(stage), intent(in) :: room
    type(*), intent(inout), target :: x(..)
    if (on%on_gpu) call psikern_download(on%context, room%block, x)
  end subroutine

  type(c_ptr) function place(on, room, address, reals)
    type(engine), intent(in) :: on
    type(stage), intent(inout) :: room
    type(c_ptr), intent(in) :: address
    integer(c_int64_t), intent(in) :: reals
    real(dp), pointer :: flat(:)
    place = address
    if (.not. on%on_gpu) return
    if (room%bytes < 8 * reals) then
      call psikern_free(on%context, room%block)
      room%bytes = 8 * reals
      call psikern_allocate(on%context, room%bytes, room%block)
    end if
    call c_f_pointer(address, flat, [reals])
    call psikern_upload(on%context, flat, room%block)
    place = room%block
  end function

end module
