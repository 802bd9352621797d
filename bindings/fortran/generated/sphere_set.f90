! Generated from bindings/operations.toml by `make generate`.
! The density and the potential for many k-points, on psi(G, band, k) or psi(G, spin, band, k).
! The rules are in psikern/c/sphere_set.h.
module psikern_f_sphere_set
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_types
  implicit none
  private
  public :: psikern_sphere_set_create, psikern_sphere_set_destroy, psikern_accumulate_density_on_set, &
      psikern_apply_potential_on_set

contains

  ! miller(3, npwx, k) and counts(k) are on the host.
  subroutine psikern_sphere_set_create(grid, miller, counts, sphere_set, stat, errmsg)
    type(psikern_grid), intent(in) :: grid
    type(*), intent(in), target :: miller(..), counts(..)
    type(psikern_sphere_set), intent(out) :: sphere_set
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_sphere_set_create(grid, miller, counts, sphere_set) &
          bind(c, name="psikern_sphere_set_create")
        import
        type(c_ptr), value :: grid, miller, counts
        type(c_ptr), intent(inout) :: sphere_set
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_sphere_set_create")
    call it%take("miller", miller)
    call it%take("counts", counts)
    if (it%ready()) it%status = c_sphere_set_create(grid%handle, it%arrays(1), it%arrays(2), &
        sphere_set%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_sphere_set_destroy(sphere_set)
    type(psikern_sphere_set), intent(inout) :: sphere_set
    procedure(destructor), bind(c, name="psikern_sphere_set_destroy") :: c_sphere_set_destroy

    call c_sphere_set_destroy(sphere_set%handle)
    sphere_set%handle = c_null_ptr
  end subroutine

  ! rho += sum_k sum_b weights(b, k) |psi_bk(r)|^2
  subroutine psikern_accumulate_density_on_set(context, sphere_set, psi, weights, rho, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere_set), intent(in) :: sphere_set
    type(*), intent(in), target :: psi(..), weights(..)
    type(*), intent(inout), target :: rho(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_accumulate_density_on_set(context, sphere_set, psi, weights, rho) &
          bind(c, name="psikern_accumulate_density_on_set")
        import
        type(c_ptr), value :: context, sphere_set, psi, weights, rho
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_accumulate_density_on_set")
    call it%take("psi", psi)
    call it%take("weights", weights)
    call it%take("rho", rho, leading=3, flat_rank=2)
    if (it%ready()) it%status = c_accumulate_density_on_set(context%handle, sphere_set%handle, it%arrays(1), &
        it%arrays(2), it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! out = beta * out + alpha * (kinetic + v) psi, with kinetic(G, k)
  subroutine psikern_apply_potential_on_set(context, sphere_set, v, psi, out, kinetic, beta, alpha, stat, &
      errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere_set), intent(in) :: sphere_set
    type(*), intent(in), target :: v(..), psi(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: kinetic(..), beta(..), alpha(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_apply_potential_on_set(context, sphere_set, alpha, v, kinetic, psi, &
          beta, out) bind(c, name="psikern_apply_potential_on_set")
        import
        type(c_ptr), value :: context, sphere_set, v, kinetic, psi, out
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_apply_potential_on_set")
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    call it%take("v", v, leading=3, flat_rank=2)
    call it%take_optional("kinetic", kinetic)
    call it%take("psi", psi)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    call it%take("out", out)
    if (it%ready()) it%status = c_apply_potential_on_set(context%handle, sphere_set%handle, c_alpha, &
        it%arrays(1), it%arrays(2), it%arrays(3), c_beta, it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine
end module
