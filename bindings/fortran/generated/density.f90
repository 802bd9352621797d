! Generated from bindings/operations.toml by `make generate`.
! Densities from bands that are already on a grid: psi(grid..., band), or one band without its dimension.
! The rules are in psikern/c/density.h.
module psikern_f_density
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_types
  implicit none
  private
  public :: psikern_accumulate_grid_density, psikern_accumulate_grid_off_diagonal, &
      psikern_accumulate_grid_off_diagonal_complex, psikern_accumulate_grid_spinor_density

contains

  ! rho += factor sum_b weights(b) |psi_b|^2
  subroutine psikern_accumulate_grid_density(context, psi, factor, rho, weights, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: psi(..), factor(..)
    type(*), intent(inout), target :: rho(..)
    type(*), intent(in), optional, target :: weights(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_accumulate_grid_density(context, psi, weights, factor, rho) &
          bind(c, name="psikern_accumulate_grid_density")
        import
        type(c_ptr), value :: context, psi, weights, rho
        real(c_double), value :: factor
      end function
    end interface
    type(c_call), target :: it
    real(c_double) :: c_factor

    call it%start("psikern_accumulate_grid_density")
    call it%take("psi", psi)
    call it%take_optional("weights", weights)
    call it%take_real("factor", factor, c_factor)
    call it%take("rho", rho)
    if (it%ready()) it%status = c_accumulate_grid_density(context%handle, it%arrays(1), it%arrays(2), &
        c_factor, it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! With z = sum_b weights(b) up_b conjg(down_b): p += re_factor Re z and q += im_factor Im z.
  subroutine psikern_accumulate_grid_off_diagonal(context, up, down, re_factor, im_factor, p, q, weights, &
      stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: up(..), down(..), re_factor(..), im_factor(..)
    type(*), intent(inout), target :: p(..), q(..)
    type(*), intent(in), optional, target :: weights(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_accumulate_grid_off_diagonal(context, up, down, weights, re_factor, &
          im_factor, p, q) bind(c, name="psikern_accumulate_grid_off_diagonal")
        import
        type(c_ptr), value :: context, up, down, weights, p, q
        real(c_double), value :: re_factor, im_factor
      end function
    end interface
    type(c_call), target :: it
    real(c_double) :: c_re_factor, c_im_factor

    call it%start("psikern_accumulate_grid_off_diagonal")
    call it%take("up", up)
    call it%take("down", down)
    call it%take_optional("weights", weights)
    call it%take_real("re_factor", re_factor, c_re_factor)
    call it%take_real("im_factor", im_factor, c_im_factor)
    call it%take("p", p)
    call it%take("q", q)
    if (it%ready()) it%status = c_accumulate_grid_off_diagonal(context%handle, it%arrays(1), it%arrays(2), &
        it%arrays(3), c_re_factor, c_im_factor, it%arrays(4), it%arrays(5))
    call it%finish(stat, errmsg)
  end subroutine

  ! The same into one array: pq += cmplx(re_factor Re z, im_factor Im z).
  subroutine psikern_accumulate_grid_off_diagonal_complex(context, up, down, re_factor, im_factor, pq, &
      weights, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: up(..), down(..), re_factor(..), im_factor(..)
    type(*), intent(inout), target :: pq(..)
    type(*), intent(in), optional, target :: weights(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_accumulate_grid_off_diagonal_complex(context, up, down, weights, &
          re_factor, im_factor, pq) bind(c, name="psikern_accumulate_grid_off_diagonal_complex")
        import
        type(c_ptr), value :: context, up, down, weights, pq
        real(c_double), value :: re_factor, im_factor
      end function
    end interface
    type(c_call), target :: it
    real(c_double) :: c_re_factor, c_im_factor

    call it%start("psikern_accumulate_grid_off_diagonal_complex")
    call it%take("up", up)
    call it%take("down", down)
    call it%take_optional("weights", weights)
    call it%take_real("re_factor", re_factor, c_re_factor)
    call it%take_real("im_factor", im_factor, c_im_factor)
    call it%take("pq", pq)
    if (it%ready()) it%status = c_accumulate_grid_off_diagonal_complex(context%handle, it%arrays(1), &
        it%arrays(2), it%arrays(3), c_re_factor, c_im_factor, it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! Adds (n, mx, my, mz) of psi(grid..., 2, band) to rho(grid..., 4).
  subroutine psikern_accumulate_grid_spinor_density(context, psi, factor, rho, weights, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: psi(..), factor(..)
    type(*), intent(inout), target :: rho(..)
    type(*), intent(in), optional, target :: weights(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_accumulate_grid_spinor_density(context, psi, weights, factor, rho) &
          bind(c, name="psikern_accumulate_grid_spinor_density")
        import
        type(c_ptr), value :: context, psi, weights, rho
        real(c_double), value :: factor
      end function
    end interface
    type(c_call), target :: it
    real(c_double) :: c_factor

    call it%start("psikern_accumulate_grid_spinor_density")
    call it%take("psi", psi)
    call it%take_optional("weights", weights)
    call it%take_real("factor", factor, c_factor)
    call it%take("rho", rho)
    if (it%ready()) it%status = c_accumulate_grid_spinor_density(context%handle, it%arrays(1), it%arrays(2), &
        c_factor, it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine
end module
