! Generated from bindings/operations.toml by `make generate`.
! Operations that treat each element by itself.
! The rules are in psikern/c/elementwise.h.
module psikern_f_elementwise
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_types
  implicit none
  private
  public :: psikern_fill, psikern_copy, psikern_scale, psikern_scale_rows, psikern_scale_columns, &
      psikern_get_diagonals, psikern_add_to_diagonals, psikern_multiply, psikern_divide, &
      psikern_linear_combination, psikern_axpy, psikern_axpby

contains

  ! x = value
  subroutine psikern_fill(context, x, value, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(inout), target :: x(..)
    type(*), intent(in), target :: value(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_fill(context, x, value) bind(c, name="psikern_fill")
        import
        type(c_ptr), value :: context, x
        type(c_scalar), value :: value
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_value

    call it%start("psikern_fill")
    call it%take("x", x, leading=as_written)
    call it%take_factor("value", value, c_value)
    if (it%ready()) it%status = c_fill(context%handle, it%arrays(1), c_value)
    call it%finish(stat, errmsg)
  end subroutine

  ! out = x
  subroutine psikern_copy(context, x, out, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..)
    type(*), intent(inout), target :: out(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_copy(context, x, out) bind(c, name="psikern_copy")
        import
        type(c_ptr), value :: context, x, out
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_copy")
    call it%take("x", x, leading=as_written)
    call it%take("out", out, leading=as_written)
    if (it%ready()) it%status = c_copy(context%handle, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! x *= factor
  subroutine psikern_scale(context, x, factor, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(inout), target :: x(..)
    type(*), intent(in), target :: factor(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_scale(context, x, factor) bind(c, name="psikern_scale")
        import
        type(c_ptr), value :: context, x
        type(c_scalar), value :: factor
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_factor

    call it%start("psikern_scale")
    call it%take("x", x, leading=as_written)
    call it%take_factor("factor", factor, c_factor)
    if (it%ready()) it%status = c_scale(context%handle, it%arrays(1), c_factor)
    call it%finish(stat, errmsg)
  end subroutine

  ! matrix(i, j) *= factors(i)
  subroutine psikern_scale_rows(context, matrix, factors, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(inout), target :: matrix(..)
    type(*), intent(in), target :: factors(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_scale_rows(context, matrix, factors) bind(c, name="psikern_scale_rows")
        import
        type(c_ptr), value :: context, matrix, factors
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_scale_rows")
    call it%take("matrix", matrix, leading=as_written)
    call it%take("factors", factors, leading=as_written)
    if (it%ready()) it%status = c_scale_rows(context%handle, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! matrix(i, j) *= factors(j)
  subroutine psikern_scale_columns(context, matrix, factors, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(inout), target :: matrix(..)
    type(*), intent(in), target :: factors(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_scale_columns(context, matrix, factors) &
          bind(c, name="psikern_scale_columns")
        import
        type(c_ptr), value :: context, matrix, factors
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_scale_columns")
    call it%take("matrix", matrix, leading=as_written)
    call it%take("factors", factors, leading=as_written)
    if (it%ready()) it%status = c_scale_columns(context%handle, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! diagonals(i, ...) = matrices(i, i, ...)
  subroutine psikern_get_diagonals(context, matrices, diagonals, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: matrices(..)
    type(*), intent(inout), target :: diagonals(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_get_diagonals(context, matrices, diagonals) &
          bind(c, name="psikern_get_diagonals")
        import
        type(c_ptr), value :: context, matrices, diagonals
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_get_diagonals")
    call it%take("matrices", matrices, leading=2)
    call it%take("diagonals", diagonals)
    if (it%ready()) it%status = c_get_diagonals(context%handle, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! matrices(i, i, ...) += diagonals(i, ...)
  subroutine psikern_add_to_diagonals(context, diagonals, matrices, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: diagonals(..)
    type(*), intent(inout), target :: matrices(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_add_to_diagonals(context, diagonals, matrices) &
          bind(c, name="psikern_add_to_diagonals")
        import
        type(c_ptr), value :: context, diagonals, matrices
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_add_to_diagonals")
    call it%take("diagonals", diagonals)
    call it%take("matrices", matrices, leading=2)
    if (it%ready()) it%status = c_add_to_diagonals(context%handle, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! out = x * y
  subroutine psikern_multiply(context, x, y, out, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..), y(..)
    type(*), intent(inout), target :: out(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_multiply(context, x, y, out) bind(c, name="psikern_multiply")
        import
        type(c_ptr), value :: context, x, y, out
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_multiply")
    call it%take("x", x, leading=as_written)
    call it%take("y", y, leading=as_written)
    call it%take("out", out, leading=as_written)
    if (it%ready()) it%status = c_multiply(context%handle, it%arrays(1), it%arrays(2), it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! out = x / y
  subroutine psikern_divide(context, x, y, out, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..), y(..)
    type(*), intent(inout), target :: out(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_divide(context, x, y, out) bind(c, name="psikern_divide")
        import
        type(c_ptr), value :: context, x, y, out
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_divide")
    call it%take("x", x, leading=as_written)
    call it%take("y", y, leading=as_written)
    call it%take("out", out, leading=as_written)
    if (it%ready()) it%status = c_divide(context%handle, it%arrays(1), it%arrays(2), it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! out = a * x + b * y; both x and y are always read
  subroutine psikern_linear_combination(context, a, x, b, y, out, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: a(..), x(..), b(..), y(..)
    type(*), intent(inout), target :: out(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_linear_combination(context, a, x, b, y, out) &
          bind(c, name="psikern_linear_combination")
        import
        type(c_ptr), value :: context, x, y, out
        type(c_scalar), value :: a, b
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_a, c_b

    call it%start("psikern_linear_combination")
    call it%take_factor("a", a, c_a)
    call it%take("x", x, leading=as_written)
    call it%take_factor("b", b, c_b)
    call it%take("y", y, leading=as_written)
    call it%take("out", out, leading=as_written)
    if (it%ready()) it%status = c_linear_combination(context%handle, c_a, it%arrays(1), c_b, it%arrays(2), &
        it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! y += alpha * x
  subroutine psikern_axpy(context, alpha, x, y, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: alpha(..), x(..)
    type(*), intent(inout), target :: y(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_axpy(context, alpha, x, y) bind(c, name="psikern_axpy")
        import
        type(c_ptr), value :: context, x, y
        type(c_scalar), value :: alpha
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha

    call it%start("psikern_axpy")
    call it%take_factor("alpha", alpha, c_alpha)
    call it%take("x", x, leading=as_written)
    call it%take("y", y, leading=as_written)
    if (it%ready()) it%status = c_axpy(context%handle, c_alpha, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! y = alpha * x + beta * y; a beta of zero never reads y
  subroutine psikern_axpby(context, alpha, x, beta, y, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: alpha(..), x(..), beta(..)
    type(*), intent(inout), target :: y(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_axpby(context, alpha, x, beta, y) bind(c, name="psikern_axpby")
        import
        type(c_ptr), value :: context, x, y
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_axpby")
    call it%take_factor("alpha", alpha, c_alpha)
    call it%take("x", x, leading=as_written)
    call it%take_factor("beta", beta, c_beta)
    call it%take("y", y, leading=as_written)
    if (it%ready()) it%status = c_axpby(context%handle, c_alpha, it%arrays(1), c_beta, it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine
end module
