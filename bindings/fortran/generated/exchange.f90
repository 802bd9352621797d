! Generated from bindings/operations.toml by `make generate`.
! Exact exchange: X_i = sum_j weights(j) phi_j IFFT[kernel FFT[conjg(phi_j) psi_i]]. Bands whose sphere is
! left out are fields (n1, n2, n3, [spin,] band) or (r, [spin,] band).
! The rules are in psikern/c/exchange.h.
module psikern_f_exchange
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_types
  implicit none
  private
  public :: psikern_apply_exchange, psikern_accumulate_exchange, psikern_apply_symmetric_exchange, &
      psikern_apply_mutual_exchange, psikern_to_pair_densities, psikern_apply_pair_potentials

contains

  ! out_i = beta out_i + alpha to_sphere(X_i)
  subroutine psikern_apply_exchange(context, sphere, psi, phi, weights, kernel, out, source_sphere, alpha, &
      beta, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: psi(..), phi(..), weights(..), kernel(..)
    type(*), intent(inout), target :: out(..)
    type(psikern_sphere), intent(in), optional :: source_sphere
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_apply_exchange(context, sphere, psi, source_sphere, phi, weights, &
          kernel, alpha, beta, out) bind(c, name="psikern_apply_exchange")
        import
        type(c_ptr), value :: context, sphere, psi, source_sphere, phi, weights, kernel, out
        complex(c_double_complex), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_ptr) :: c_source_sphere
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_apply_exchange")
    call it%take("psi", psi)
    c_source_sphere = c_null_ptr
    if (present(source_sphere)) call it%take_handle("source_sphere", source_sphere%handle, c_source_sphere)
    call it%take("phi", phi, leading=3, flat_rank=3)
    call it%take("weights", weights)
    call it%take("kernel", kernel, leading=3, flat_rank=2)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    call it%take("out", out)
    if (it%ready()) it%status = c_apply_exchange(context%handle, sphere%handle, it%arrays(1), &
        c_source_sphere, it%arrays(2), it%arrays(3), it%arrays(4), as_complex(c_alpha), as_complex(c_beta), &
        it%arrays(5))
    call it%finish(stat, errmsg)
  end subroutine

  ! field_i += alpha X_i
  subroutine psikern_accumulate_exchange(context, sphere, psi, phi, weights, kernel, field, source_sphere, &
      alpha, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: psi(..), phi(..), weights(..), kernel(..)
    type(*), intent(inout), target :: field(..)
    type(psikern_sphere), intent(in), optional :: source_sphere
    type(*), intent(in), optional, target :: alpha(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_accumulate_exchange(context, sphere, psi, source_sphere, phi, weights, &
          kernel, alpha, field) bind(c, name="psikern_accumulate_exchange")
        import
        type(c_ptr), value :: context, sphere, psi, source_sphere, phi, weights, kernel, field
        complex(c_double_complex), value :: alpha
      end function
    end interface
    type(c_call), target :: it
    type(c_ptr) :: c_source_sphere
    type(c_scalar) :: c_alpha

    call it%start("psikern_accumulate_exchange")
    call it%take("psi", psi)
    c_source_sphere = c_null_ptr
    if (present(source_sphere)) call it%take_handle("source_sphere", source_sphere%handle, c_source_sphere)
    call it%take("phi", phi, leading=3, flat_rank=3)
    call it%take("weights", weights)
    call it%take("kernel", kernel, leading=3, flat_rank=2)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    call it%take("field", field, leading=3, flat_rank=rank_of(psi))
    if (it%ready()) it%status = c_accumulate_exchange(context%handle, sphere%handle, it%arrays(1), &
        c_source_sphere, it%arrays(2), it%arrays(3), it%arrays(4), as_complex(c_alpha), it%arrays(5))
    call it%finish(stat, errmsg)
  end subroutine

  ! apply_exchange with phi = psi and the kernel's even part; each pair is transformed once
  subroutine psikern_apply_symmetric_exchange(context, sphere, psi, weights, kernel, out, alpha, beta, stat, &
      errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: psi(..), weights(..), kernel(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_apply_symmetric_exchange(context, sphere, psi, weights, kernel, alpha, &
          beta, out) bind(c, name="psikern_apply_symmetric_exchange")
        import
        type(c_ptr), value :: context, sphere, psi, weights, kernel, out
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_apply_symmetric_exchange")
    call it%take("psi", psi)
    call it%take("weights", weights)
    call it%take("kernel", kernel, leading=3, flat_rank=2)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    call it%take("out", out)
    if (it%ready()) it%status = c_apply_symmetric_exchange(context%handle, sphere%handle, it%arrays(1), &
        it%arrays(2), it%arrays(3), c_alpha, c_beta, it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! apply_exchange on a from the sources b, and with kernel(-G) on b from a; each pair is transformed once
  subroutine psikern_apply_mutual_exchange(context, sphere_a, psi_a, weights_a, sphere_b, psi_b, weights_b, &
      kernel, out_a, out_b, alpha, beta, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere_a, sphere_b
    type(*), intent(in), target :: psi_a(..), weights_a(..), psi_b(..), weights_b(..), kernel(..)
    type(*), intent(inout), target :: out_a(..), out_b(..)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_apply_mutual_exchange(context, sphere_a, psi_a, weights_a, sphere_b, &
          psi_b, weights_b, kernel, alpha, beta, out_a, out_b) bind(c, name="psikern_apply_mutual_exchange")
        import
        type(c_ptr), value :: context, sphere_a, psi_a, weights_a, sphere_b, psi_b, weights_b, kernel, &
            out_a, out_b
        complex(c_double_complex), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_apply_mutual_exchange")
    call it%take("psi_a", psi_a)
    call it%take("weights_a", weights_a)
    call it%take("psi_b", psi_b)
    call it%take("weights_b", weights_b)
    call it%take("kernel", kernel, leading=3, flat_rank=2)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    call it%take("out_a", out_a)
    call it%take("out_b", out_b)
    if (it%ready()) it%status = c_apply_mutual_exchange(context%handle, sphere_a%handle, it%arrays(1), &
        it%arrays(2), sphere_b%handle, it%arrays(3), it%arrays(4), it%arrays(5), as_complex(c_alpha), &
        as_complex(c_beta), it%arrays(6), it%arrays(7))
    call it%finish(stat, errmsg)
  end subroutine

  ! pairs(:, j, i) = to_sphere(conjg(phi_j) psi_i)
  subroutine psikern_to_pair_densities(context, psi, phi, pair_sphere, pairs, sphere, source_sphere, stat, &
      errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: psi(..), phi(..)
    type(psikern_sphere), intent(in) :: pair_sphere
    type(*), intent(inout), target :: pairs(..)
    type(psikern_sphere), intent(in), optional :: sphere, source_sphere
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_to_pair_densities(context, sphere, psi, source_sphere, phi, pair_sphere, &
          pairs) bind(c, name="psikern_to_pair_densities")
        import
        type(c_ptr), value :: context, sphere, psi, source_sphere, phi, pair_sphere, pairs
      end function
    end interface
    type(c_call), target :: it
    type(c_ptr) :: c_sphere, c_source_sphere

    call it%start("psikern_to_pair_densities")
    c_sphere = c_null_ptr
    if (present(sphere)) call it%take_handle("sphere", sphere%handle, c_sphere)
    call it%take("psi", psi, leading=3, flat_rank=3)
    c_source_sphere = c_null_ptr
    if (present(source_sphere)) call it%take_handle("source_sphere", source_sphere%handle, c_source_sphere)
    call it%take("phi", phi, leading=3, flat_rank=3)
    call it%take("pairs", pairs)
    if (it%ready()) it%status = c_to_pair_densities(context%handle, c_sphere, it%arrays(1), c_source_sphere, &
        it%arrays(2), pair_sphere%handle, it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! out_i = beta * out_i + alpha * to_sphere(sum_j weights(j) phi_j to_grid(pairs(:, j, i)))
  subroutine psikern_apply_pair_potentials(context, pair_sphere, pairs, phi, weights, out, source_sphere, &
      alpha, beta, sphere, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: pair_sphere
    type(*), intent(in), target :: pairs(..), phi(..), weights(..)
    type(*), intent(inout), target :: out(..)
    type(psikern_sphere), intent(in), optional :: source_sphere, sphere
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_apply_pair_potentials(context, pair_sphere, pairs, source_sphere, phi, &
          weights, alpha, beta, sphere, out) bind(c, name="psikern_apply_pair_potentials")
        import
        type(c_ptr), value :: context, pair_sphere, pairs, source_sphere, phi, weights, sphere, out
        type(c_scalar), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_ptr) :: c_source_sphere, c_sphere
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_apply_pair_potentials")
    call it%take("pairs", pairs)
    c_source_sphere = c_null_ptr
    if (present(source_sphere)) call it%take_handle("source_sphere", source_sphere%handle, c_source_sphere)
    call it%take("phi", phi, leading=3, flat_rank=3)
    call it%take("weights", weights)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    c_sphere = c_null_ptr
    if (present(sphere)) call it%take_handle("sphere", sphere%handle, c_sphere)
    call it%take("out", out, leading=3, flat_rank=3)
    if (it%ready()) it%status = c_apply_pair_potentials(context%handle, pair_sphere%handle, it%arrays(1), &
        c_source_sphere, it%arrays(2), it%arrays(3), c_alpha, c_beta, c_sphere, it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine
end module
