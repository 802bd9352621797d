! The form in which arrays are `class(*), target :: x(..)`, and Fortran finds their type. It is for Intel's
! compiler, which forgets the type of a type(*) argument unless the procedure is bind(c).
module psikern_f_elements
  use, intrinsic :: iso_c_binding
  use psikern_f_types
  implicit none
  private
  public :: read_descriptor

contains

  ! Describes x in the psikern_array at `array`. True if x is itself a psikern_array.
  recursive logical function read_descriptor(x, array)
    class(*), intent(in), target :: x(..)
    type(c_ptr), intent(in) :: array
    interface
      integer(c_int) function c_describe(elements, dtype, array) bind(c, name="psikern_fortran_describe")
        import
        type(*), intent(in), target :: elements(..)
        integer(c_int32_t), value :: dtype
        type(c_ptr), value :: array
      end function
    end interface

    read_descriptor = c_describe(x, dtype_of(x), array) /= 0
  end function

  ! Zero for elements that can only be moved.
  recursive integer(c_int32_t) function dtype_of(x) result(dtype)
    class(*), intent(in) :: x(..)

    dtype = 0
    if (is_like(x, (0.0_c_double, 0.0_c_double))) dtype = PSIKERN_COMPLEX128
    if (is_like(x, (0.0_c_float, 0.0_c_float))) dtype = PSIKERN_COMPLEX64
    if (is_like(x, 0.0_c_double)) dtype = PSIKERN_FLOAT64
    if (is_like(x, 0.0_c_float)) dtype = PSIKERN_FLOAT32
    if (is_like(x, 0_c_int64_t)) dtype = PSIKERN_INT64
    if (is_like(x, 0_c_int32_t)) dtype = PSIKERN_INT32
  end function

  ! For intrinsic types the standard leaves same_type_as to the compiler, so trial.f90 checks this. That of
  ! ifx 2026 ignores the kind, and crashes on an assumed rank.
  recursive logical function is_like(x, sample)
    class(*), intent(in) :: x(..), sample

    is_like = .false.
    if (storage_size(x) /= storage_size(sample)) return
    select rank (x)
    rank (0); is_like = same_type_as(x, sample)
    rank (1); is_like = same_type_as(x, sample)
    rank (2); is_like = same_type_as(x, sample)
    rank (3); is_like = same_type_as(x, sample)
    rank (4); is_like = same_type_as(x, sample)
    rank (5); is_like = same_type_as(x, sample)
    rank (6); is_like = same_type_as(x, sample)
    rank (7); is_like = same_type_as(x, sample)
    rank (8); is_like = same_type_as(x, sample)
    rank (9); is_like = same_type_as(x, sample)
    rank (10); is_like = same_type_as(x, sample)
    rank (11); is_like = same_type_as(x, sample)
    rank (12); is_like = same_type_as(x, sample)
    rank (13); is_like = same_type_as(x, sample)
    rank (14); is_like = same_type_as(x, sample)
    rank (15); is_like = same_type_as(x, sample)
    end select
  end function
end module
