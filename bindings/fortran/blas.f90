! Matrix products. The rules are in psikern/c/blas.h.
module psikern_f_blas
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_types
  implicit none
  private
  public :: psikern_gemm

contains

  ! c = alpha * op(a) op(b) + beta * c, where op is "N" (the default), "T" or "C", as in BLAS.
  subroutine psikern_gemm(context, alpha, a, b, beta, c, transa, transb, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: alpha(..), a(..), b(..), beta(..)
    type(*), intent(inout), target :: c(..)
    character(*), intent(in), optional :: transa, transb
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_gemm(context, alpha, a, b, beta, c) bind(c, name="psikern_gemm")
        import
        type(c_ptr), value :: context, a, b, c
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_gemm")
    call it%take_factor("alpha", alpha, c_alpha)
    call take_matrix(it, 1, "a", a, transa)
    call take_matrix(it, 2, "b", b, transb)
    call it%take_factor("beta", beta, c_beta)
    call it%take("c", c, as_written)
    if (it%ready()) it%status = c_gemm(context%handle, c_alpha, it%arrays(1), it%arrays(2), c_beta, &
        it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  subroutine take_matrix(it, place, name, matrix, trans)
    type(c_call), intent(inout), target :: it
    integer, intent(in) :: place
    character(*), intent(in) :: name
    type(*), intent(in), target :: matrix(..)
    character(*), intent(in), optional :: trans
    character :: letter

    letter = "N"
    if (present(trans)) letter = trans
    if (scan(letter, "NnTtCc") == 0) then
      call it%refuse("trans" // name // " is " // letter // ", expected N, T or C")
    end if
    call it%take(name, matrix, leading=merge(as_written, 1, scan(letter, "Nn") > 0))
    if (it%ready() .and. scan(letter, "Cc") > 0) then
      it%descriptors(place)%flags = ieor(it%descriptors(place)%flags, conjugated_flag)
    end if
  end subroutine
end module
