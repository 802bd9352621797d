! Restates the library's messages in Fortran's terms: its index order, counting from one, and its type names.
! Strings have fixed lengths because gfortran keeps the length of a function's result in a static variable.
module psikern_f_messages
  use, intrinsic :: iso_c_binding
  use psikern_f_types
  implicit none
  private
  public :: array_argument, dimension_of, from_c, last_error, message_length, report_refusal

  integer, parameter :: message_length = 2048

  type :: array_argument
    character(32) :: name
    integer :: rank
    integer :: leading  ! how many of the first dimensions keep their order; see dimension_of
  end type

  ! The roles, pieces and description of an error in psikern/c/core.h.
  integer, parameter :: name_piece = 1, axis_piece = 2, shape_piece = 3, element_piece = 4, item_piece = 5, &
    position_piece = 6, row_piece = 7, dtype_piece = 8

  type, bind(c) :: c_piece
    integer(c_int32_t) :: role, count
    type(c_ptr) :: text, name, values
  end type

  type, bind(c) :: c_error_info
    integer(c_int32_t) :: size, status, kind, axis
    type(c_ptr) :: function, argument, pieces
    integer(c_int64_t) :: piece_count
  end type

  ! Its length is kept, because a piece may end in a blank.
  type :: sentence
    character(message_length) :: text
    integer :: length
  end type

contains

  ! The dimension that is C's axis `axis`, counted from 0. C has the leading dimensions last, and before them
  ! the others in reverse: field(i1, i2, i3, spin, band) is C's field(band, spin, i1, i2, i3).
  pure integer function dimension_of(array, axis)
    type(array_argument), intent(in) :: array
    integer, intent(in) :: axis
    integer :: reversed

    reversed = max(array%rank - array%leading, 0)
    dimension_of = merge(array%rank - axis, axis - reversed + 1, axis < reversed)
  end function

  character(message_length) function from_c(string) result(text)
    type(c_ptr), intent(in) :: string
    type(sentence) :: words

    words = sentence("", 0)
    if (c_associated(string)) call add_from_c(words, string)
    text = words%text
  end function

  ! The reason for this thread's last failure in C, which was given these arrays.
  character(message_length) function last_error(arrays) result(text)
    type(array_argument), intent(in) :: arrays(:)
    interface
      integer(c_int32_t) function c_last_error_info(info) bind(c, name="psikern_last_error_info")
        import
        type(c_error_info), intent(inout) :: info
      end function
    end interface
    type(c_error_info) :: info
    type(c_piece), pointer :: pieces(:)
    type(sentence) :: words
    integer :: i

    words = sentence("", 0)
    info%size = int(c_sizeof(info), c_int32_t)
    if (c_last_error_info(info) == PSIKERN_SUCCESS) then
      call c_f_pointer(info%pieces, pieces, [info%piece_count])
      do i = 1, size(pieces)
        call add_piece(words, pieces(i), array_named(from_c(pieces(i)%name), arrays))
      end do
    end if
    text = words%text
  end function

  ! Makes a refusal of Fortran's own the thread's last failure in C, and returns its status.
  integer(c_int32_t) function report_refusal(reason)
    character(*), intent(in) :: reason
    interface
      integer(c_int32_t) function c_set_last_error(info) bind(c, name="psikern_set_last_error")
        import
        type(c_error_info), intent(in) :: info
      end function
    end interface
    character(8, c_char), target, save :: origin = "Fortran" // c_null_char
    character(1, c_char), target, save :: no_name = c_null_char
    character(message_length + 1, c_char), target :: text
    type(c_piece), target :: piece
    type(c_error_info) :: info

    text = trim(reason) // c_null_char
    piece = c_piece(0, 0, c_loc(text(1:1)), c_loc(no_name), c_null_ptr)
    info = c_error_info(int(c_sizeof(info), c_int32_t), PSIKERN_INVALID_ARGUMENT, 0, -1, c_loc(origin(1:1)), &
        c_loc(no_name), c_loc(piece), 1)
    report_refusal = c_set_last_error(info)
  end function

  ! What is not among the arrays, such as a list of extents, has C's order.
  pure type(array_argument) function array_named(name, arrays) result(array)
    character(*), intent(in) :: name
    type(array_argument), intent(in) :: arrays(:)
    integer :: i

    array = array_argument(name, 0, PSIKERN_MAX_RANK)
    do i = 1, size(arrays)
      if (arrays(i)%name == name) array = arrays(i)
    end do
  end function

  subroutine add_piece(words, piece, array)
    type(sentence), intent(inout) :: words
    type(c_piece), intent(in) :: piece
    type(array_argument), intent(in) :: array
    character(*), parameter :: type_names(PSIKERN_INT64) = [character(15) :: "real(real32)", "real(real64)", &
      "complex(real32)", "complex(real64)", "integer(int32)", "integer(int64)"]
    integer(c_int64_t), pointer :: values(:)

    call c_f_pointer(piece%values, values, [piece%count])
    select case (piece%role)
    case (name_piece)
      call add(words, trim(array%name))
    case (axis_piece)
      call add(words, "in dimension ", int(dimension_of(array, int(values(1))), c_int64_t))
    case (shape_piece)
      call add_shape(words, array, values)
    case (element_piece)
      call add_element(words, array, values)
    case (item_piece)
      call add(words, "items(", values(1) + 1)
      call add(words, ")")
      if (array%name /= "") call add(words, "%" // trim(array%name))
    case (position_piece)
      call add(words, "", values(1) + 1)
    case (row_piece)
      call add(words, trim(merge("row   ", "column", dimension_of(array, 0) == 1)))
      if (size(values) == 0) call add(words, "s")
      if (size(values) > 0) call add(words, " ", values(1) + 1)
    case (dtype_piece)
      if (values(1) <= size(type_names)) call add(words, trim(type_names(values(1))))
      if (values(1) > size(type_names)) call add_from_c(words, piece%text)
    case default
      call add_from_c(words, piece%text)
    end select
  end subroutine

  ! C's "(2, 4, 5, 6)" of a field becomes "(4, 5, 6, 2)".
  subroutine add_shape(words, array, values)
    type(sentence), intent(inout) :: words
    type(array_argument), intent(in) :: array
    integer(c_int64_t), intent(in) :: values(:)
    type(array_argument) :: part
    integer(c_int64_t) :: ordered(size(values))
    integer :: i

    part = array_argument(array%name, size(values), array%leading)
    ! Of matrices, the part that has an axis less is their diagonal.
    if (array%leading == 2 .and. part%rank < array%rank) part%leading = 1
    ordered([(dimension_of(part, i - 1), i = 1, part%rank)]) = values
    call add(words, "(")
    do i = 1, part%rank
      if (i > 1) call add(words, ", ")
      call add(words, "", ordered(i))
    end do
    call add(words, ")")
  end subroutine

  ! C's "rotations(4, 0, 1)" becomes "rotations(1, 2, 5)", and "miller(4)" becomes "miller(:, 5)".
  subroutine add_element(words, array, values)
    type(sentence), intent(inout) :: words
    type(array_argument), intent(in) :: array
    integer(c_int64_t), intent(in) :: values(:)
    integer(c_int64_t) :: subscripts(max(array%rank, size(values)))
    integer :: i

    subscripts = 0
    subscripts([(dimension_of(array, i - 1), i = 1, size(values))]) = values + 1
    call add(words, trim(array%name) // "(")
    do i = 1, size(subscripts)
      if (i > 1) call add(words, ", ")
      if (subscripts(i) == 0) call add(words, ":")
      if (subscripts(i) /= 0) call add(words, "", subscripts(i))
    end do
    call add(words, ")")
  end subroutine

  ! Appends the text and then any number, as far as there is room.
  subroutine add(words, text, number)
    type(sentence), intent(inout) :: words
    character(*), intent(in) :: text
    integer(c_int64_t), intent(in), optional :: number
    character(20) :: digits
    integer :: length

    digits = ""
    if (present(number)) write (digits, "(i0)") number
    length = min(words%length + len(text) + len_trim(digits), message_length)
    words%text(words%length + 1:length) = text // digits
    words%length = length
  end subroutine

  subroutine add_from_c(words, string)
    type(sentence), intent(inout) :: words
    type(c_ptr), intent(in) :: string
    character(kind=c_char), pointer :: letters(:)
    integer :: i

    call c_f_pointer(string, letters, [message_length])
    do i = 1, message_length
      if (letters(i) == c_null_char) exit
      call add(words, letters(i))
    end do
  end subroutine
end module
