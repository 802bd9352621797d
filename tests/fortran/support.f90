! Checks, random values, and arrays in the memory of the back end under test.
module support
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: dp => real64, sp => real32, int64
  use psikern
  implicit none

  real(dp), parameter :: pi = acos(-1.0_dp)
  complex(dp), parameter :: imaginary = (0, 1)

  type(psikern_context) :: ctx  ! the back end under test
  type(psikern_context) :: cpu  ! for ordinary arrays
  integer :: checks = 0, failures = 0
  integer :: stat
  character(400) :: errmsg
  type(c_ptr), private :: blocks(1000)
  integer, private :: block_count = 0

  type :: placed
    type(psikern_array) :: a
    type(c_ptr) :: block
    integer :: size
  end type

  interface randomize
    module procedure randomize_real, randomize_complex
  end interface

  interface put
    module procedure put_real, put_complex, put_integer
  end interface

  interface expect
    module procedure expect_real, expect_complex, expect_placed_real, expect_placed_complex
  end interface

contains

  subroutine check(label, holds)
    character(*), intent(in) :: label
    logical, intent(in) :: holds

    checks = checks + 1
    if (holds) return
    failures = failures + 1
    print "(2a)", "FAILED: ", label
  end subroutine

  ! The last call, which was given `stat` and `errmsg`, was refused in these words.
  subroutine refused(words)
    character(*), intent(in) :: words

    call check('wanted "' // words // '", got "' // trim(errmsg) // '"', &
               stat == PSIKERN_INVALID_ARGUMENT .and. index(errmsg, words) > 0)
    errmsg = ""
  end subroutine

  impure elemental subroutine randomize_real(x)
    real(dp), intent(out) :: x

    call random_number(x)
    x = x + 0.5_dp
  end subroutine

  impure elemental subroutine randomize_complex(z)
    complex(dp), intent(out) :: z
    real(dp) :: parts(2)

    call random_number(parts)
    z = cmplx(parts(1) + 0.25_dp, parts(2) - 0.5_dp, dp)
  end subroutine

  ! Room for an array of this shape.
  type(placed) function place(extents, dtype, bytes) result(copy)
    integer, intent(in) :: extents(:), dtype, bytes

    copy%size = product(extents)
    call psikern_allocate(ctx, copy%size * bytes, copy%block)
    copy%a = psikern_make_array(copy%block, dtype, extents)
    block_count = block_count + 1
    blocks(block_count) = copy%block
  end function

  ! These select the rank because ifx 2026 cannot pass an assumed rank on to class(*).
  type(placed) function put_real(x) result(copy)
    real(dp), intent(in) :: x(..)

    copy = place(shape(x), PSIKERN_FLOAT64, 8)
    select rank (x)
    rank (0); call psikern_upload(ctx, x, copy%block)
    rank (1); call psikern_upload(ctx, x, copy%block)
    rank (2); call psikern_upload(ctx, x, copy%block)
    rank (3); call psikern_upload(ctx, x, copy%block)
    rank (4); call psikern_upload(ctx, x, copy%block)
    rank (5); call psikern_upload(ctx, x, copy%block)
    rank default; error stop "put: too many dimensions"
    end select
  end function

  type(placed) function put_complex(x) result(copy)
    complex(dp), intent(in) :: x(..)

    copy = place(shape(x), PSIKERN_COMPLEX128, 16)
    select rank (x)
    rank (0); call psikern_upload(ctx, x, copy%block)
    rank (1); call psikern_upload(ctx, x, copy%block)
    rank (2); call psikern_upload(ctx, x, copy%block)
    rank (3); call psikern_upload(ctx, x, copy%block)
    rank (4); call psikern_upload(ctx, x, copy%block)
    rank (5); call psikern_upload(ctx, x, copy%block)
    rank default; error stop "put: too many dimensions"
    end select
  end function

  type(placed) function put_integer(x) result(copy)
    integer(c_int32_t), intent(in) :: x(..)

    copy = place(shape(x), PSIKERN_INT32, 4)
    select rank (x)
    rank (0); call psikern_upload(ctx, x, copy%block)
    rank (1); call psikern_upload(ctx, x, copy%block)
    rank (2); call psikern_upload(ctx, x, copy%block)
    rank (3); call psikern_upload(ctx, x, copy%block)
    rank (4); call psikern_upload(ctx, x, copy%block)
    rank (5); call psikern_upload(ctx, x, copy%block)
    rank default; error stop "put: too many dimensions"
    end select
  end function

  ! For an input, which needs no name.
  type(psikern_array) function view(copy)
    type(placed), intent(in) :: copy

    view = copy%a
  end function

  subroutine free_placed()
    integer :: i

    do i = 1, block_count
      call psikern_free(ctx, blocks(i))
    end do
    block_count = 0
  end subroutine

  subroutine expect_complex(label, found, wanted)
    character(*), intent(in) :: label
    complex(dp), intent(in) :: found(:), wanted(:)

    if (size(found) /= size(wanted)) error stop label // ": the sizes differ"
    call check(label, all(abs(found - wanted) <= 1e-12_dp * maxval(abs(wanted))))
  end subroutine

  subroutine expect_real(label, found, wanted)
    character(*), intent(in) :: label
    real(dp), intent(in) :: found(:), wanted(:)

    call expect_complex(label, cmplx(found, kind=dp), cmplx(wanted, kind=dp))
  end subroutine

  subroutine expect_placed_real(label, copy, wanted)
    character(*), intent(in) :: label
    type(placed), intent(in) :: copy
    real(dp), intent(in) :: wanted(:)
    real(dp) :: found(copy%size)

    call psikern_download(ctx, copy%block, found)
    call expect_real(label, found, wanted)
  end subroutine

  subroutine expect_placed_complex(label, copy, wanted)
    character(*), intent(in) :: label
    type(placed), intent(in) :: copy
    complex(dp), intent(in) :: wanted(:)
    complex(dp) :: found(copy%size)

    call psikern_download(ctx, copy%block, found)
    call expect_complex(label, found, wanted)
  end subroutine
end module
