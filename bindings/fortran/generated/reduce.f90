! Generated from bindings/operations.toml by `make generate`.
! Reductions, into the memory of the context's device or into variables on the host.
! The rules are in psikern/c/reduce.h.
module psikern_f_reduce
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_types
  implicit none
  private
  public :: psikern_min_max, psikern_min_max_to_host, psikern_clamp_min_max, psikern_clamp_min_max_to_host, &
      psikern_sum, psikern_sum_to_host, psikern_dot, psikern_dot_to_host, psikern_dotc, &
      psikern_dotc_to_host, psikern_norm, psikern_norm_to_host

contains

  ! extremes = [minval(x), maxval(x)]
  subroutine psikern_min_max(context, x, extremes, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..)
    type(*), intent(inout), target :: extremes(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_min_max(context, x, extremes) bind(c, name="psikern_min_max")
        import
        type(c_ptr), value :: context, x, extremes
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_min_max")
    call it%take("x", x, leading=as_written)
    call it%take("extremes", extremes, leading=as_written)
    if (it%ready()) it%status = c_min_max(context%handle, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_min_max_to_host(context, x, minimum, maximum, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..)
    type(*), intent(inout), target :: minimum(..), maximum(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_min_max_to_host(context, x, minimum, maximum) &
          bind(c, name="psikern_min_max_to_host")
        import
        type(c_ptr), value :: context, x
        real(c_double), intent(inout) :: minimum, maximum
      end function
    end interface
    type(c_call), target :: it
    real(c_double) :: c_minimum, c_maximum

    call it%start("psikern_min_max_to_host")
    call it%take("x", x, leading=as_written)
    call it%take_result("minimum", minimum)
    call it%take_result("maximum", maximum)
    if (it%ready()) it%status = c_min_max_to_host(context%handle, it%arrays(1), c_minimum, c_maximum)
    call it%give_result(2, c_scalar(c_minimum, 0))
    call it%give_result(3, c_scalar(c_maximum, 0))
    call it%finish(stat, errmsg)
  end subroutine

  ! The extremes of x, and then x = min(max(x, lower), upper).
  subroutine psikern_clamp_min_max(context, x, lower, upper, extremes, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(inout), target :: x(..), extremes(..)
    type(*), intent(in), target :: lower(..), upper(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_clamp_min_max(context, x, lower, upper, extremes) &
          bind(c, name="psikern_clamp_min_max")
        import
        type(c_ptr), value :: context, x, extremes
        real(c_double), value :: lower, upper
      end function
    end interface
    type(c_call), target :: it
    real(c_double) :: c_lower, c_upper

    call it%start("psikern_clamp_min_max")
    call it%take("x", x, leading=as_written)
    call it%take_real("lower", lower, c_lower)
    call it%take_real("upper", upper, c_upper)
    call it%take("extremes", extremes, leading=as_written)
    if (it%ready()) it%status = c_clamp_min_max(context%handle, it%arrays(1), c_lower, c_upper, &
        it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_clamp_min_max_to_host(context, x, lower, upper, minimum, maximum, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(inout), target :: x(..), minimum(..), maximum(..)
    type(*), intent(in), target :: lower(..), upper(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_clamp_min_max_to_host(context, x, lower, upper, minimum, maximum) &
          bind(c, name="psikern_clamp_min_max_to_host")
        import
        type(c_ptr), value :: context, x
        real(c_double), value :: lower, upper
        real(c_double), intent(inout) :: minimum, maximum
      end function
    end interface
    type(c_call), target :: it
    real(c_double) :: c_lower, c_upper, c_minimum, c_maximum

    call it%start("psikern_clamp_min_max_to_host")
    call it%take("x", x, leading=as_written)
    call it%take_real("lower", lower, c_lower)
    call it%take_real("upper", upper, c_upper)
    call it%take_result("minimum", minimum)
    call it%take_result("maximum", maximum)
    if (it%ready()) it%status = c_clamp_min_max_to_host(context%handle, it%arrays(1), c_lower, c_upper, &
        c_minimum, c_maximum)
    call it%give_result(2, c_scalar(c_minimum, 0))
    call it%give_result(3, c_scalar(c_maximum, 0))
    call it%finish(stat, errmsg)
  end subroutine

  ! result = sum(x)
  subroutine psikern_sum(context, x, result, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..)
    type(*), intent(inout), target :: result(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_sum(context, x, result) bind(c, name="psikern_sum")
        import
        type(c_ptr), value :: context, x, result
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_sum")
    call it%take("x", x, leading=as_written)
    call it%take("result", result, leading=as_written)
    if (it%ready()) it%status = c_sum(context%handle, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_sum_to_host(context, x, result, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..)
    type(*), intent(inout), target :: result(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_sum_to_host(context, x, result) bind(c, name="psikern_sum_to_host")
        import
        type(c_ptr), value :: context, x
        type(c_scalar), intent(inout) :: result
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_result

    call it%start("psikern_sum_to_host")
    call it%take("x", x, leading=as_written)
    call it%take_result("result", result, like=1)
    if (it%ready()) it%status = c_sum_to_host(context%handle, it%arrays(1), c_result)
    call it%give_result(2, c_result)
    call it%finish(stat, errmsg)
  end subroutine

  ! result = sum(x * y)
  subroutine psikern_dot(context, x, y, result, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..), y(..)
    type(*), intent(inout), target :: result(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_dot(context, x, y, result) bind(c, name="psikern_dot")
        import
        type(c_ptr), value :: context, x, y, result
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_dot")
    call it%take("x", x, leading=as_written)
    call it%take("y", y, leading=as_written)
    call it%take("result", result, leading=as_written)
    if (it%ready()) it%status = c_dot(context%handle, it%arrays(1), it%arrays(2), it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_dot_to_host(context, x, y, result, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..), y(..)
    type(*), intent(inout), target :: result(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_dot_to_host(context, x, y, result) bind(c, name="psikern_dot_to_host")
        import
        type(c_ptr), value :: context, x, y
        type(c_scalar), intent(inout) :: result
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_result

    call it%start("psikern_dot_to_host")
    call it%take("x", x, leading=as_written)
    call it%take("y", y, leading=as_written)
    call it%take_result("result", result, like=1)
    if (it%ready()) it%status = c_dot_to_host(context%handle, it%arrays(1), it%arrays(2), c_result)
    call it%give_result(3, c_result)
    call it%finish(stat, errmsg)
  end subroutine

  ! result = sum(conjg(x) * y)
  subroutine psikern_dotc(context, x, y, result, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..), y(..)
    type(*), intent(inout), target :: result(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_dotc(context, x, y, result) bind(c, name="psikern_dotc")
        import
        type(c_ptr), value :: context, x, y, result
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_dotc")
    call it%take("x", x, leading=as_written)
    call it%take("y", y, leading=as_written)
    call it%take("result", result, leading=as_written)
    if (it%ready()) it%status = c_dotc(context%handle, it%arrays(1), it%arrays(2), it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_dotc_to_host(context, x, y, result, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..), y(..)
    type(*), intent(inout), target :: result(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_dotc_to_host(context, x, y, result) bind(c, name="psikern_dotc_to_host")
        import
        type(c_ptr), value :: context, x, y
        type(c_scalar), intent(inout) :: result
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_result

    call it%start("psikern_dotc_to_host")
    call it%take("x", x, leading=as_written)
    call it%take("y", y, leading=as_written)
    call it%take_result("result", result, like=1)
    if (it%ready()) it%status = c_dotc_to_host(context%handle, it%arrays(1), it%arrays(2), c_result)
    call it%give_result(3, c_result)
    call it%finish(stat, errmsg)
  end subroutine

  ! result = sqrt(sum(abs(x)**2))
  subroutine psikern_norm(context, x, result, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..)
    type(*), intent(inout), target :: result(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_norm(context, x, result) bind(c, name="psikern_norm")
        import
        type(c_ptr), value :: context, x, result
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_norm")
    call it%take("x", x, leading=as_written)
    call it%take("result", result, leading=as_written)
    if (it%ready()) it%status = c_norm(context%handle, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_norm_to_host(context, x, result, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..)
    type(*), intent(inout), target :: result(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_norm_to_host(context, x, result) bind(c, name="psikern_norm_to_host")
        import
        type(c_ptr), value :: context, x
        real(c_double), intent(inout) :: result
      end function
    end interface
    type(c_call), target :: it
    real(c_double) :: c_result

    call it%start("psikern_norm_to_host")
    call it%take("x", x, leading=as_written)
    call it%take_result("result", result)
    if (it%ready()) it%status = c_norm_to_host(context%handle, it%arrays(1), c_result)
    call it%give_result(2, c_scalar(c_result, 0))
    call it%finish(stat, errmsg)
  end subroutine
end module
