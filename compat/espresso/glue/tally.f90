! Who served each call, what the checking mode found, and the lines at the end of the output that tell both.
module psikern_pw_tally
  use, intrinsic :: iso_fortran_env, only: int64
  use io_global, only: stdout
  use kinds, only: dp
  use mp, only: mp_max
  use psikern_pw_engines, only: describe_engines
  use psikern_pw_settings, only: checking, parts, skipped, tolerance
  implicit none
  private
  public :: taken, compare, replace_print_clock_pw

  ! compare(part, ours, theirs, comm) stops the run if they differ. The ranks of comm each hold a piece.
  ! For sums that may cancel altogether, the optional largest_term sets the scale.
  interface compare
    module procedure compare_complex, compare_real
  end interface

  integer, parameter, public :: reason_length = 64

  type :: line
    character(len(parts)) :: part
    character(reason_length) :: reason  ! blank for the calls that psikern served
    integer(int64) :: calls
  end type

  type(line), allocatable :: lines(:)
  real(dp) :: largest_difference(size(parts)) = -1

contains

  ! Counts a call, and says whether psikern serves it. `obstacle` is what prevents that, or blank.
  logical function taken(part, obstacle)
    character(*), intent(in) :: part, obstacle
    character(reason_length) :: reason
    integer :: i
    reason = obstacle
    if (skipped(part)) reason = "PSIKERN_SKIP"
    taken = reason == ""
    if (.not. allocated(lines)) allocate (lines(0))
    i = findloc(lines%part == part .and. lines%reason == reason, .true., dim=1)
    if (i == 0) then
      lines = [lines, line(part, reason, 1)]
    else
      lines(i)%calls = lines(i)%calls + 1
    end if
  end function

  subroutine compare_complex(part, ours, theirs, comm, largest_term)
    character(*), intent(in) :: part
    complex(dp), intent(in) :: ours(:, :), theirs(:, :)
    integer, intent(in) :: comm
    real(dp), intent(in), optional :: largest_term
    call judge(part, abs(ours - theirs), maxval(abs(theirs)), comm, largest_term)
  end subroutine

  subroutine compare_real(part, ours, theirs, comm, largest_term)
    character(*), intent(in) :: part
    real(dp), intent(in) :: ours(:, :), theirs(:, :)
    integer, intent(in) :: comm
    real(dp), intent(in), optional :: largest_term
    call judge(part, abs(ours - theirs), maxval(abs(theirs)), comm, largest_term)
  end subroutine

  subroutine judge(part, differences, largest_element, comm, largest_term)
    character(*), intent(in) :: part
    real(dp), intent(in) :: differences(:, :), largest_element
    integer, intent(in) :: comm
    real(dp), intent(in), optional :: largest_term
    character(160) :: message
    real(dp) :: largest(2), relative
    largest = max(0.0_dp, [maxval(differences), largest_element])
    if (present(largest_term)) largest(2) = max(largest(2), largest_term)
    if (.not. all(differences <= huge(relative))) largest = [1, 1]  ! maxval passes over a NaN
    call mp_max(largest, comm)
    relative = largest(1) / max(largest(2), sqrt(tiny(relative)))
    where (parts == part) largest_difference = max(largest_difference, relative)
    if (relative <= tolerance) return
    write (message, "(2a, es8.1, a, es8.1)") part, " differs from QE's own by ", relative, &
      " of the largest element; the tolerance is ", tolerance
    call errore("psikern", trim(message), 1)
  end subroutine

  subroutine replace_print_clock_pw()
    external :: qe_print_clock_pw
    integer :: part, i
    call qe_print_clock_pw()
    write (stdout, "(/, 5x, 2a)") "psikern: ", describe_engines()
    if (.not. allocated(lines)) return
    do part = 1, size(parts)
      do i = 1, size(lines)
        if (lines(i)%part == parts(part)) call print_line(lines(i), largest_difference(part))
      end do
    end do
  end subroutine

  subroutine print_line(it, difference)
    type(line), intent(in) :: it
    real(dp), intent(in) :: difference
    character(reason_length + 16) :: outcome
    if (it%reason /= "") then
      outcome = "left to QE: " // it%reason
    else if (checking .and. difference >= 0) then
      write (outcome, "(a, es7.1)") "taken over, and checked to ", difference
    else
      outcome = "taken over"
    end if
    write (stdout, "(5x, 2a, i9, 2a)") "psikern: ", it%part, it%calls, " calls ", trim(outcome)
  end subroutine

end module
