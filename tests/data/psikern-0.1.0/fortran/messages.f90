! Restates the library's messages in Fortran's terms: its index order, counting from one, and its type names.
! Strings have fixed lengths because gfortran keeps the length of a function's result in a static variable.
module psikern_f_messages
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: array_argument, dimension_of, from_c, restate, message_length

  integer, parameter :: message_length = 2048

  type :: array_argument
    character(16) :: name
    integer :: rank
    integer :: leading  ! how many of the first dimensions keep their order; see dimension_of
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
    character(kind=c_char), pointer :: letters(:)
    integer :: i

    text = ""
    if (.not. c_associated(string)) return
    call c_f_pointer(string, letters, [message_length])
    do i = 1, message_length
      if (letters(i) == c_null_char) exit
      text(i:i) = letters(i)
    end do
  end function

  subroutine restate(text, arrays)
    character(*), intent(inout) :: text
    type(array_argument), intent(in) :: arrays(:)
    integer :: i

    do i = 1, size(arrays)
      call restate_axis(text, arrays(i))
      call restate_subscripts(text, arrays(i))
    end do
    if (any(arrays%leading < arrays%rank)) then
      call reverse_lists(text, " shape (")
      call reverse_lists(text, " has the grid (")
      call reverse_lists(text, " has (")
      call reverse_lists(text, ": extents (")
      call reverse_lists(text, ", strides (")
    end if
    call count_from_one(text, "gamma_origin is ")
    call count_from_one(text, "operation ")
    call count_from_one(text, "items[")
    call count_from_one(text, "extents[")
    call count_from_one(text, "miller_bound[")
    call count_from_one(text, " row ")
    call replace(text, " row ", " column ")
    call replace(text, " rows, ", " columns, ")
    call replace(text, "the rows of cell", "the columns of cell")
    call replace(text, "].", "]%")
    call replace(text, "[", "(")
    call replace(text, "]", ")")
    call replace(text, "options.", "")
    call replace(text, " float32", " real(real32)")
    call replace(text, " float64", " real(real64)")
    call replace(text, " complex64", " complex(real32)")
    call replace(text, " complex128", " complex(real64)")
    call replace(text, " int32", " integer(int32)")
    call replace(text, " int64", " integer(int64)")
  end subroutine

  ! "psi has extent 7 on axis 1" becomes "psi has extent 7 in dimension 1".
  subroutine restate_axis(text, array)
    character(*), intent(inout) :: text
    type(array_argument), intent(in) :: array
    character(*), parameter :: phrase = " on axis "
    character(32) :: words
    integer :: at, axis, last

    at = index(text, phrase)
    if (at == 0 .or. index(text, ": " // trim(array%name) // " has extent ") == 0) return
    last = end_of_number(text, at + len(phrase))
    read (text(at + len(phrase):last), *) axis
    write (words, "(a, i0)") " in dimension ", dimension_of(array, axis)
    text = text(:at - 1) // trim(words) // text(last + 1:)
  end subroutine

  ! "rotations(4, 0, 1)" becomes "rotations(1, 2, 5)", and "miller(4)" becomes "miller(:, 5)".
  subroutine restate_subscripts(text, array)
    character(*), intent(inout) :: text
    type(array_argument), intent(in) :: array
    character(24) :: subscripts(array%rank)
    character(message_length) :: list
    integer :: first, last, axis, i, values(array%rank + 1), status

    last = 0
    do while (next_list(text, " " // trim(array%name) // "(", first, last))
      values = -1
      list = text(first:last) // " /"
      read (list, *, iostat=status) values
      if (status /= 0) cycle
      subscripts = ":"
      do axis = 0, array%rank - 1
        if (values(axis + 1) >= 0) write (subscripts(dimension_of(array, axis)), "(i0)") values(axis + 1) + 1
      end do
      write (list, "(*(a, :, ', '))") (trim(subscripts(i)), i = 1, array%rank)
      text = text(:first - 1) // trim(list) // text(last + 1:)
      last = first
    end do
  end subroutine

  subroutine reverse_lists(text, opening)
    character(*), intent(inout) :: text
    character(*), intent(in) :: opening
    character(:), allocatable :: rest, reversed
    integer :: first, last, comma

    last = 0
    do while (next_list(text, opening, first, last))
      rest = text(first:last)
      reversed = ""
      do
        comma = index(rest, ", ")
        if (comma == 0) exit
        reversed = ", " // rest(:comma - 1) // reversed
        rest = rest(comma + 2:)
      end do
      text(first:last) = rest // reversed
    end do
  end subroutine

  ! Moves first:last on to what stands between the next `opening` and its closing bracket.
  logical function next_list(text, opening, first, last)
    character(*), intent(in) :: text, opening
    integer, intent(out) :: first
    integer, intent(inout) :: last

    first = index(text(last + 1:), opening)
    next_list = first > 0
    if (.not. next_list) return
    first = last + first + len(opening)
    last = first + index(text(first:), ")") - 2
    next_list = last >= first - 1
  end function

  subroutine count_from_one(text, phrase)
    character(*), intent(inout) :: text
    character(*), intent(in) :: phrase
    character(24) :: digits
    integer(c_int64_t) :: number
    integer :: first, last

    first = 1
    do while (index(text(first:), phrase) > 0)
      first = first + index(text(first:), phrase) - 1 + len(phrase)
      last = end_of_number(text, first)
      if (last < first) cycle
      read (text(first:last), *) number
      write (digits, "(i0)") number + 1
      text = text(:first - 1) // trim(digits) // text(last + 1:)
    end do
  end subroutine

  pure integer function end_of_number(text, first)
    character(*), intent(in) :: text
    integer, intent(in) :: first

    end_of_number = first + verify(text(first:) // " ", "0123456789") - 2
  end function

  subroutine replace(text, old, new)
    character(*), intent(inout) :: text
    character(*), intent(in) :: old, new
    integer :: at

    at = 1
    do while (index(text(at:), old) > 0)
      at = at + index(text(at:), old) - 1
      text = text(:at - 1) // new // text(at + len(old):)
      at = at + len(new)
    end do
  end subroutine
end module
