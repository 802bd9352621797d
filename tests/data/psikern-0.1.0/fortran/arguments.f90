! One call on its way to the C interface: its arguments in C's form, and its outcome.
!
! Public procedures take arrays as `type(*), target :: x(..)` and hand them on to descriptor.c. Of the forms
! that take any type and rank, this is the one that gfortran never gets silently wrong. With class(*), or in
! a direct call of a bind(c) procedure, it misplaces z%im and sections of pointers to components.
module psikern_f_arguments
  use, intrinsic :: iso_c_binding
  use psikern_f_messages
  use psikern_f_types
  implicit none
  private
  public :: c_array, c_scalar, c_call, as_written
  public :: bad_lists, conjugated_flag, element_bytes, no_array, or_zero

  integer, parameter :: as_written = PSIKERN_MAX_RANK  ! a value of `leading` that reorders nothing
  integer(c_int32_t), parameter :: conjugated_flag = 1
  integer, parameter :: element_bytes(PSIKERN_BYTES16) = [4, 8, 8, 16, 4, 8, 1, 2, 4, 8, 16]
  integer, parameter :: most_arrays = 8

  type, bind(c) :: c_array
    type(c_ptr) :: data
    integer(c_int32_t) :: dtype, rank, flags, reserved, device(2)
    integer(c_int64_t) :: extents(PSIKERN_MAX_RANK), strides(PSIKERN_MAX_RANK)
  end type

  ! Two more values of `reserved`, after those of descriptor.c.
  integer(c_int32_t), parameter :: bad_lists = 6, undefined = 7
  type(c_array), parameter :: no_array = c_array(c_null_ptr, 0, 0, 0, undefined, 0, 0, 0)

  type, bind(c) :: c_scalar
    real(c_double) :: re, im
  end type

  ! Must be a target. Only the first refusal is reported.
  type :: c_call
    character(48) :: routine
    integer :: status
    type(c_ptr) :: arrays(most_arrays)  ! in the order taken; null for an absent one
    type(c_array) :: descriptors(most_arrays)
    type(array_argument), private :: taken(most_arrays)
    integer, private :: count
    logical, private :: refused
    character(256), private :: refusal
  contains
    procedure, non_overridable :: start, ready, refuse, finish
    procedure, non_overridable :: take, take_optional, take_factor, take_real
    procedure, non_overridable :: take_integers, take_size, take_origin, take_result, give_result
    procedure, non_overridable, private :: describe
  end type

  interface
    integer(c_int) function c_describe(x, array) bind(c, name="psikern_fortran_describe")
      import
      type(*), intent(in), target :: x(..)
      type(c_array), intent(out) :: array
    end function

    type(c_ptr) function c_last_error() bind(c, name="psikern_last_error")
      import
    end function
  end interface

contains

  subroutine start(this, routine)
    class(c_call), intent(inout) :: this
    character(*), intent(in) :: routine

    this%routine = routine
    this%status = PSIKERN_SUCCESS
    this%count = 0
    this%refused = .false.
  end subroutine

  pure logical function ready(this)
    class(c_call), intent(in) :: this

    ready = this%status == PSIKERN_SUCCESS
  end function

  ! The reason is `opening`, then any numbers, then `closing`.
  subroutine refuse(this, opening, numbers, closing)
    class(c_call), intent(inout) :: this
    character(*), intent(in) :: opening
    integer, intent(in), optional :: numbers(:)
    character(*), intent(in), optional :: closing
    character(message_length) :: list

    if (.not. this%ready()) return
    list = ""
    if (present(numbers)) write (list, "(*(i0, :, ', '))") numbers
    this%refusal = opening // list
    if (present(closing)) this%refusal = opening // trim(list) // closing
    this%refused = .true.
    this%status = PSIKERN_INVALID_ARGUMENT
  end subroutine

  subroutine finish(this, stat, errmsg)
    class(c_call), intent(in) :: this
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(message_length) :: message

    if (present(stat)) stat = this%status
    if (this%ready()) return
    if (this%refused) then
      message = trim(this%routine) // ": " // this%refusal
    else
      message = from_c(c_last_error())
      if (this%status == PSIKERN_INVALID_ARGUMENT) call restate(message, this%taken(:this%count))
    end if
    if (.not. present(stat)) error stop trim(message)
    if (present(errmsg)) errmsg = message
  end subroutine

  ! With `on_host`, the host is to touch x, so a psikern_array, which may be anywhere, is refused.
  subroutine describe(this, name, x, array, on_host)
    class(c_call), intent(inout) :: this
    character(*), intent(in) :: name
    type(*), intent(in), target :: x(..)
    type(c_array), intent(out) :: array
    logical, intent(in) :: on_host
    character(*), parameter :: problems(7) = [character(112) :: &
      "has an assumed size (or bounds such as 3:1): give its last dimension a range, such as 1:n or 1:0", &
      "has a stride that is not a whole number of elements", &
      "has elements of a size other than 1, 2, 4, 8 or 16 bytes", &
      "is a bare type(c_ptr): describe its memory with psikern_make_array", &
      "cannot be read: descriptor.c was compiled against another compiler's ISO_Fortran_binding.h", &
      "was given extents or strides that are not lists of integers of one length, at most 32", &
      "is a psikern_array that describes nothing yet"]

    if (c_describe(x, array) /= 0) then
      if (on_host) call this%refuse(name // " must be an ordinary Fortran value, not a psikern_array")
    end if
    if (array%reserved /= 0) call this%refuse(name // " " // trim(problems(array%reserved)))
  end subroutine

  ! Appends an array to `arrays`. By default C has its dimensions in reverse; see dimension_of for `leading`.
  subroutine take(this, name, x, leading)
    class(c_call), intent(inout), target :: this
    character(*), intent(in) :: name
    type(*), intent(in), target :: x(..)
    integer, intent(in), optional :: leading
    integer(c_int64_t) :: extents(PSIKERN_MAX_RANK), strides(PSIKERN_MAX_RANK)
    integer :: axis

    this%count = this%count + 1
    associate (array => this%descriptors(this%count), taken => this%taken(this%count))
      taken = array_argument(name, 0, 1)
      call this%describe(name, x, array, on_host=.false.)
      if (.not. this%ready()) return
      this%arrays(this%count) = c_loc(this%descriptors(this%count))
      taken%rank = array%rank
      if (present(leading)) taken%leading = leading
      extents(:array%rank) = array%extents(:array%rank)
      strides(:array%rank) = array%strides(:array%rank)
      do axis = 1, array%rank
        array%extents(axis) = extents(dimension_of(taken, axis - 1))
        array%strides(axis) = strides(dimension_of(taken, axis - 1))
      end do
    end associate
  end subroutine

  ! Apart from `take`, because gfortran passes an empty expression to an optional argument as if absent.
  subroutine take_optional(this, name, x)
    class(c_call), intent(inout), target :: this
    character(*), intent(in) :: name
    type(*), intent(in), optional, target :: x(..)

    if (present(x)) then
      call this%take(name, x)
    else
      this%count = this%count + 1
      this%taken(this%count) = array_argument(name, 0, 1)
      this%arrays(this%count) = c_null_ptr
    end if
  end subroutine

  ! A number of any kind. `value` stays as it is if x is absent.
  subroutine take_factor(this, name, x, value)
    class(c_call), intent(inout) :: this
    character(*), intent(in) :: name
    type(*), intent(in), optional, target :: x(..)
    type(c_scalar), intent(inout) :: value
    type(c_array) :: array
    real(c_float), pointer :: single(:)
    real(c_double), pointer :: double(:)
    integer(c_int64_t) :: whole

    if (.not. present(x)) return
    call this%describe(name, x, array, on_host=.true.)
    if (array%rank /= 0 .or. array%dtype > PSIKERN_INT64) then
      call this%refuse(name // " must be one integer, real or complex number, of 32 or 64 bits")
    end if
    if (.not. this%ready()) return
    value%im = 0
    select case (array%dtype)
    case (PSIKERN_FLOAT32, PSIKERN_COMPLEX64)
      call c_f_pointer(array%data, single, [2])
      value%re = single(1)
      if (array%dtype == PSIKERN_COMPLEX64) value%im = single(2)
    case (PSIKERN_FLOAT64, PSIKERN_COMPLEX128)
      call c_f_pointer(array%data, double, [2])
      value%re = double(1)
      if (array%dtype == PSIKERN_COMPLEX128) value%im = double(2)
    case default
      call this%take_size(name, x, whole)
      value%re = real(whole, c_double)
    end select
  end subroutine

  subroutine take_real(this, name, x, value)
    class(c_call), intent(inout) :: this
    character(*), intent(in) :: name
    type(*), intent(in), target :: x(..)
    real(c_double), intent(out) :: value
    type(c_scalar) :: factor

    factor = c_scalar(0, 0)
    call this%take_factor(name, x, factor)
    if (.not. abs(factor%im) <= 0) call this%refuse(name // " has an imaginary part, but must be real")
    value = factor%re
  end subroutine

  ! One integer or a list of them, of either kind.
  subroutine take_integers(this, name, x, values)
    class(c_call), intent(inout) :: this
    character(*), intent(in) :: name
    type(*), intent(in), target :: x(..)
    integer(c_int64_t), allocatable, intent(out) :: values(:)
    type(c_array) :: array
    integer(c_int32_t), pointer :: narrow
    integer(c_int64_t), pointer :: wide
    integer(c_intptr_t) :: address
    integer :: i

    call this%describe(name, x, array, on_host=.true.)
    if (array%rank > 1 .or. all(array%dtype /= [PSIKERN_INT32, PSIKERN_INT64])) then
      call this%refuse(name // " must be integer, of 32 or 64 bits")
    end if
    if (.not. this%ready()) array%extents(1) = 0
    allocate (values(merge(1_c_int64_t, array%extents(1), this%ready() .and. array%rank == 0)))
    address = transfer(array%data, 0_c_intptr_t)
    do i = 1, size(values)
      if (i > 1) address = address + array%strides(1) * element_bytes(array%dtype)
      if (array%dtype == PSIKERN_INT32) then
        call c_f_pointer(transfer(address, c_null_ptr), narrow)
        values(i) = narrow
      else
        call c_f_pointer(transfer(address, c_null_ptr), wide)
        values(i) = wide
      end if
    end do
  end subroutine

  ! One integer of either kind; zero if absent.
  subroutine take_size(this, name, x, value)
    class(c_call), intent(inout) :: this
    character(*), intent(in) :: name
    type(*), intent(in), optional, target :: x(..)
    integer(c_int64_t), intent(out) :: value
    integer(c_int64_t), allocatable :: values(:)

    value = 0
    if (.not. present(x)) return
    call this%take_integers(name, x, values)
    if (size(values) /= 1) call this%refuse(name // " must be one integer")
    if (this%ready()) value = values(1)
  end subroutine

  subroutine take_origin(this, gamma_origin, position)
    class(c_call), intent(inout) :: this
    integer, intent(in), optional :: gamma_origin
    integer(c_int64_t), intent(out) :: position

    position = PSIKERN_GAMMA_NONE
    if (.not. present(gamma_origin)) return
    position = merge(gamma_origin - 1, gamma_origin, gamma_origin > 0)
    if (gamma_origin == 0 .or. gamma_origin < PSIKERN_GAMMA_NONE) call this%refuse("gamma_origin is ", &
      [gamma_origin], ", expected a position from 1, PSIKERN_GAMMA_ABSENT or PSIKERN_GAMMA_NONE")
  end subroutine

  ! Appends a variable that give_result will set. It must be complex if array `like` is.
  subroutine take_result(this, name, x, like)
    class(c_call), intent(inout), target :: this
    character(*), intent(in) :: name
    type(*), intent(inout), target :: x(..)
    integer, intent(in), optional :: like
    integer, parameter :: complex_types(2) = [PSIKERN_COMPLEX64, PSIKERN_COMPLEX128]

    call this%take(name, x)
    call this%describe(name, x, this%descriptors(this%count), on_host=.true.)
    if (.not. this%ready()) return
    associate (array => this%descriptors(this%count))
      if (array%rank /= 0 .or. array%dtype > PSIKERN_COMPLEX128) then
        call this%refuse(name // " must be one real or complex variable, of 32 or 64 bits")
      else if (present(like)) then
        if (any(this%descriptors(like)%dtype == complex_types) .and. all(array%dtype /= complex_types)) then
          call this%refuse(name // " is real, but " // trim(this%taken(like)%name) // " is complex")
        end if
      end if
    end associate
  end subroutine

  subroutine give_result(this, place, value)
    class(c_call), intent(in) :: this
    integer, intent(in) :: place
    type(c_scalar), intent(in) :: value
    real(c_float), pointer :: single(:)
    real(c_double), pointer :: double(:)

    if (.not. this%ready()) return
    associate (array => this%descriptors(place))
      if (array%dtype == PSIKERN_FLOAT32 .or. array%dtype == PSIKERN_COMPLEX64) then
        call c_f_pointer(array%data, single, [2])
        single(1) = real(value%re, c_float)
        if (array%dtype == PSIKERN_COMPLEX64) single(2) = real(value%im, c_float)
      else
        call c_f_pointer(array%data, double, [2])
        double(1) = value%re
        if (array%dtype == PSIKERN_COMPLEX128) double(2) = value%im
      end if
    end associate
  end subroutine

  ! In C, zero stands for an option's default.
  pure integer(c_int32_t) function or_zero(option)
    integer, intent(in), optional :: option

    or_zero = 0
    if (present(option)) or_zero = int(option, c_int32_t)
  end function
end module
