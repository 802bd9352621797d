! CMake accepts a compiler, with a form and flags, if this program builds and ends well. It passes arrays as the
! module does: through a public procedure and a type-bound one, to descriptor.c.
module trial_calls
  use, intrinsic :: iso_c_binding
  use psikern_f_elements
  use psikern_f_types
  implicit none

  type, bind(c) :: c_array
    type(c_ptr) :: data
    integer(c_int32_t) :: dtype, rank, flags, reserved, device(2)
    integer(c_int64_t) :: extents(PSIKERN_MAX_RANK), strides(PSIKERN_MAX_RANK)
  end type

  type :: taker
    type(c_array) :: array
  contains
    procedure :: take
  end type

  interface
    type(c_array) function conjugated(z) bind(c, name="psikern_fortran_conjugated_double")
      import
      complex(c_double_complex), pointer, intent(in) :: z(..)
    end function
  end interface

contains

  subroutine take(this, x)
    class(taker), intent(inout), target :: this
    type(*), intent(in), target :: x(..)

    if (read_descriptor(x, c_loc(this%array))) this%array%flags = 0
  end subroutine

  subroutine expect(dtype, extents, strides, x, first)
    integer, intent(in) :: dtype, extents(:), strides(:)
    type(*), intent(in), optional, target :: x(..)
    type(c_ptr), intent(in), optional :: first
    type(taker), target :: it
    character(32) :: fault

    call it%take(x)
    fault = ""
    if (present(first)) then
      if (.not. c_associated(it%array%data, first)) fault = "a section was copied"
    end if
    if (any(it%array%strides(:size(strides)) /= strides)) fault = "strides are wrong"
    if (it%array%rank /= size(extents)) fault = "a rank is wrong"
    if (any(it%array%extents(:size(extents)) /= extents)) fault = "extents are wrong"
    if (it%array%dtype /= dtype .or. it%array%reserved /= 0) fault = "a type was lost"
    if (fault /= "") error stop trim(fault)
  end subroutine
end module

program trial
  use trial_calls
  implicit none
  integer :: none(0)
  complex(c_double_complex), target :: z(4, 3)

  z = 0
  call expect(PSIKERN_FLOAT32, none, none, 1.0_c_float)
  call expect(PSIKERN_FLOAT64, none, none, 1.0_c_double)
  call expect(PSIKERN_COMPLEX64, none, none, (1.0_c_float, 2.0_c_float))
  call expect(PSIKERN_INT32, [2], [1], [1_c_int32_t, 2_c_int32_t])
  call expect(PSIKERN_INT64, none, none, 1_c_int64_t)
  call expect(PSIKERN_COMPLEX128, [2, 3], [2, -4], z(::2, 3:1:-1), c_loc(z(1, 3)))
  call expect(PSIKERN_COMPLEX128, [4, 3], [1, 4], conjugated(z), c_loc(z(1, 1)))
end program
