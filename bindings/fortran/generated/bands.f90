! Generated from bindings/operations.toml by `make generate`.
! The steps of an eigensolver, on psi(G, band) or psi(G, spin, band). `gamma_origin` counts from 1.
! The rules are in psikern/c/bands.h.
module psikern_f_bands
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_types
  implicit none
  private
  public :: psikern_band_dot, psikern_band_norm, psikern_band_normalize, psikern_band_axpby, &
      psikern_band_apply_kinetic, psikern_band_kinetic_energy, psikern_band_residual, &
      psikern_band_precondition_teter, psikern_band_precondition_kinetic, psikern_band_precondition_diagonal

contains

  ! results(b) = sum(conjg(x(:, b)) * y(:, b))
  subroutine psikern_band_dot(context, x, y, results, gamma_origin, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: x(..), y(..)
    type(*), intent(inout), target :: results(..)
    integer, intent(in), optional :: gamma_origin
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_band_dot(context, x, y, gamma_origin, results) &
          bind(c, name="psikern_band_dot")
        import
        type(c_ptr), value :: context, x, y, results
        integer(c_int64_t), value :: gamma_origin
      end function
    end interface
    type(c_call), target :: it
    integer(c_int64_t) :: c_gamma_origin

    call it%start("psikern_band_dot")
    call it%take("x", x)
    call it%take("y", y)
    call it%take_origin(gamma_origin, c_gamma_origin)
    call it%take("results", results)
    if (it%ready()) it%status = c_band_dot(context%handle, it%arrays(1), it%arrays(2), c_gamma_origin, &
        it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! norms(b) = sqrt(sum(abs(psi(:, b))**2))
  subroutine psikern_band_norm(context, psi, norms, gamma_origin, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: psi(..)
    type(*), intent(inout), target :: norms(..)
    integer, intent(in), optional :: gamma_origin
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_band_norm(context, psi, gamma_origin, norms) &
          bind(c, name="psikern_band_norm")
        import
        type(c_ptr), value :: context, psi, norms
        integer(c_int64_t), value :: gamma_origin
      end function
    end interface
    type(c_call), target :: it
    integer(c_int64_t) :: c_gamma_origin

    call it%start("psikern_band_norm")
    call it%take("psi", psi)
    call it%take_origin(gamma_origin, c_gamma_origin)
    call it%take("norms", norms)
    if (it%ready()) it%status = c_band_norm(context%handle, it%arrays(1), c_gamma_origin, it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! The norms, and then psi(:, b) = psi(:, b) / norms(b).
  subroutine psikern_band_normalize(context, psi, norms, gamma_origin, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(inout), target :: psi(..), norms(..)
    integer, intent(in), optional :: gamma_origin
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_band_normalize(context, psi, gamma_origin, norms) &
          bind(c, name="psikern_band_normalize")
        import
        type(c_ptr), value :: context, psi, norms
        integer(c_int64_t), value :: gamma_origin
      end function
    end interface
    type(c_call), target :: it
    integer(c_int64_t) :: c_gamma_origin

    call it%start("psikern_band_normalize")
    call it%take("psi", psi)
    call it%take_origin(gamma_origin, c_gamma_origin)
    call it%take("norms", norms)
    if (it%ready()) it%status = c_band_normalize(context%handle, it%arrays(1), c_gamma_origin, it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! y(:, b) = alpha(b) * x(:, b) + beta(b) * y(:, b)
  subroutine psikern_band_axpby(context, alpha, x, beta, y, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: alpha(..), x(..), beta(..)
    type(*), intent(inout), target :: y(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_band_axpby(context, alpha, x, beta, y) &
          bind(c, name="psikern_band_axpby")
        import
        type(c_ptr), value :: context, alpha, x, beta, y
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_band_axpby")
    call it%take("alpha", alpha)
    call it%take("x", x)
    call it%take("beta", beta)
    call it%take("y", y)
    if (it%ready()) it%status = c_band_axpby(context%handle, it%arrays(1), it%arrays(2), it%arrays(3), &
        it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! hpsi(:, b) = kinetic * psi(:, b) + beta * hpsi(:, b)
  subroutine psikern_band_apply_kinetic(context, kinetic, psi, beta, hpsi, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: kinetic(..), psi(..), beta(..)
    type(*), intent(inout), target :: hpsi(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_band_apply_kinetic(context, kinetic, psi, beta, hpsi) &
          bind(c, name="psikern_band_apply_kinetic")
        import
        type(c_ptr), value :: context, kinetic, psi, hpsi
        real(c_double), value :: beta
      end function
    end interface
    type(c_call), target :: it
    real(c_double) :: c_beta

    call it%start("psikern_band_apply_kinetic")
    call it%take("kinetic", kinetic)
    call it%take("psi", psi)
    call it%take_real("beta", beta, c_beta)
    call it%take("hpsi", hpsi)
    if (it%ready()) it%status = c_band_apply_kinetic(context%handle, it%arrays(1), it%arrays(2), c_beta, &
        it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! energies(b) = sum(kinetic * abs(psi(:, b))**2)
  subroutine psikern_band_kinetic_energy(context, kinetic, psi, energies, gamma_origin, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: kinetic(..), psi(..)
    type(*), intent(inout), target :: energies(..)
    integer, intent(in), optional :: gamma_origin
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_band_kinetic_energy(context, kinetic, psi, gamma_origin, energies) &
          bind(c, name="psikern_band_kinetic_energy")
        import
        type(c_ptr), value :: context, kinetic, psi, energies
        integer(c_int64_t), value :: gamma_origin
      end function
    end interface
    type(c_call), target :: it
    integer(c_int64_t) :: c_gamma_origin

    call it%start("psikern_band_kinetic_energy")
    call it%take("kinetic", kinetic)
    call it%take("psi", psi)
    call it%take_origin(gamma_origin, c_gamma_origin)
    call it%take("energies", energies)
    if (it%ready()) it%status = c_band_kinetic_energy(context%handle, it%arrays(1), it%arrays(2), &
        c_gamma_origin, it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! residuals(:, b) = hpsi(:, b) - energies(b) * spsi(:, b), and their norms.
  subroutine psikern_band_residual(context, hpsi, spsi, energies, residuals, norms, gamma_origin, stat, &
      errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: hpsi(..), spsi(..), energies(..)
    type(*), intent(inout), target :: residuals(..), norms(..)
    integer, intent(in), optional :: gamma_origin
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_band_residual(context, hpsi, spsi, energies, gamma_origin, residuals, &
          norms) bind(c, name="psikern_band_residual")
        import
        type(c_ptr), value :: context, hpsi, spsi, energies, residuals, norms
        integer(c_int64_t), value :: gamma_origin
      end function
    end interface
    type(c_call), target :: it
    integer(c_int64_t) :: c_gamma_origin

    call it%start("psikern_band_residual")
    call it%take("hpsi", hpsi)
    call it%take("spsi", spsi)
    call it%take("energies", energies)
    call it%take_origin(gamma_origin, c_gamma_origin)
    call it%take("residuals", residuals)
    call it%take("norms", norms)
    if (it%ready()) it%status = c_band_residual(context%handle, it%arrays(1), it%arrays(2), it%arrays(3), &
        c_gamma_origin, it%arrays(4), it%arrays(5))
    call it%finish(stat, errmsg)
  end subroutine

  ! Teter's preconditioner, a function of kinetic(G) / energies(b).
  subroutine psikern_band_precondition_teter(context, residuals, kinetic, energies, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(inout), target :: residuals(..)
    type(*), intent(in), target :: kinetic(..), energies(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_band_precondition_teter(context, residuals, kinetic, energies) &
          bind(c, name="psikern_band_precondition_teter")
        import
        type(c_ptr), value :: context, residuals, kinetic, energies
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_band_precondition_teter")
    call it%take("residuals", residuals)
    call it%take("kinetic", kinetic)
    call it%take("energies", energies)
    if (it%ready()) it%status = c_band_precondition_teter(context%handle, it%arrays(1), it%arrays(2), &
        it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! residuals(:, b) = residuals(:, b) / (1 + kinetic / energies(b))
  subroutine psikern_band_precondition_kinetic(context, residuals, kinetic, energies, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(inout), target :: residuals(..)
    type(*), intent(in), target :: kinetic(..), energies(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_band_precondition_kinetic(context, residuals, kinetic, energies) &
          bind(c, name="psikern_band_precondition_kinetic")
        import
        type(c_ptr), value :: context, residuals, kinetic, energies
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_band_precondition_kinetic")
    call it%take("residuals", residuals)
    call it%take("kinetic", kinetic)
    call it%take("energies", energies)
    if (it%ready()) it%status = c_band_precondition_kinetic(context%handle, it%arrays(1), it%arrays(2), &
        it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! Divides by a smoothed max(1, h_diagonal - energies(b) * s_diagonal). A diagonal is (G) or (G, spin).
  subroutine psikern_band_precondition_diagonal(context, residuals, h_diagonal, energies, s_diagonal, stat, &
      errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(inout), target :: residuals(..)
    type(*), intent(in), target :: h_diagonal(..), energies(..)
    type(*), intent(in), optional, target :: s_diagonal(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_band_precondition_diagonal(context, residuals, h_diagonal, s_diagonal, &
          energies) bind(c, name="psikern_band_precondition_diagonal")
        import
        type(c_ptr), value :: context, residuals, h_diagonal, s_diagonal, energies
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_band_precondition_diagonal")
    call it%take("residuals", residuals)
    call it%take("h_diagonal", h_diagonal)
    call it%take_optional("s_diagonal", s_diagonal)
    call it%take("energies", energies)
    if (it%ready()) it%status = c_band_precondition_diagonal(context%handle, it%arrays(1), it%arrays(2), &
        it%arrays(3), it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine
end module
