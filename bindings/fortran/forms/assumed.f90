! The form in which arrays are `type(*), target :: x(..)`, and descriptor.c finds their type. Of the forms that
! take any type and rank, this is the one that gfortran never gets silently wrong. With class(*), or in a direct
! call of a bind(c) procedure, it misplaces z%im and sections of pointers to components.
module psikern_f_elements
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: read_descriptor

contains

  ! Describes x in the psikern_array at `array`. True if x is itself a psikern_array.
  logical function read_descriptor(x, array)
    type(*), intent(in), target :: x(..)
    type(c_ptr), intent(in) :: array
    interface
      integer(c_int) function c_describe(x, dtype, array) bind(c, name="psikern_fortran_describe")
        import
        type(*), intent(in), target :: x(..)
        integer(c_int32_t), value :: dtype
        type(c_ptr), value :: array
      end function
    end interface

    read_descriptor = c_describe(x, 0_c_int32_t, array) /= 0
  end function
end module
