! Band-wise operations and densities on a grid, against array expressions.
module bands_test
  use support
  implicit none
  integer, parameter, private :: npw = 7, bands = 3

contains

  subroutine test_bands()
    complex(dp) :: x(npw, bands), y(npw, bands)
    real(dp) :: kinetic(npw), overlap(npw), energies(bands), t(npw, bands), e(npw, bands), u(npw, bands)
    type(placed) :: px, py, pkinetic, penergies, out, reals

    call randomize(x); call randomize(y); call randomize(kinetic); call randomize(energies)
    call randomize(overlap)
    t = spread(kinetic, 2, bands)
    e = spread(energies, 1, npw)
    px = put(x); py = put(y); pkinetic = put(kinetic); penergies = put(energies); reals = put(energies)

    out = put(x(1, :))
    call psikern_band_dot(ctx, px%a, py%a, out%a)
    call expect("band_dot", out, sum(conjg(x) * y, 1))
    u = real(conjg(x) * y)
    call psikern_band_dot(ctx, px%a, py%a, reals%a, gamma_origin=1)
    call expect("band_dot, G = 0 first", reals, 2 * sum(u, 1) - u(1, :))
    call psikern_band_dot(ctx, px%a, py%a, reals%a, PSIKERN_GAMMA_ABSENT)
    call expect("band_dot, G = 0 absent", reals, 2 * sum(u, 1))
    u = abs(x)**2
    call psikern_band_norm(ctx, px%a, reals%a, gamma_origin=npw)
    call expect("band_norm, G = 0 last", reals, sqrt(2 * sum(u, 1) - u(npw, :)))
    call psikern_band_kinetic_energy(ctx, pkinetic%a, px%a, reals%a, PSIKERN_GAMMA_NONE)
    call expect("band_kinetic_energy", reals, sum(t * u, 1))
    out = put(x)
    call psikern_band_normalize(ctx, out%a, reals%a)
    call expect("band_normalize", out, [x / spread(sqrt(sum(u, 1)), 1, npw)])
    call expect("band_normalize: norms", reals, sqrt(sum(u, 1)))
    out = put(y)
    call psikern_band_axpby(ctx, penergies%a, px%a, view(put(-2 * energies)), out%a)
    call expect("band_axpby", out, [e * x - 2 * e * y])
    out = put(y)
    call psikern_band_apply_kinetic(ctx, pkinetic%a, px%a, 3, out%a)
    call expect("band_apply_kinetic", out, [t * x + 3 * y])
    call psikern_band_residual(ctx, px%a, py%a, penergies%a, out%a, reals%a)
    call expect("band_residual", out, [x - e * y])
    call expect("band_residual: norms", reals, norm2(abs(x - e * y), 1))

    u = t / e
    out = put(x)
    call psikern_band_precondition_teter(ctx, out%a, pkinetic%a, penergies%a)
    call expect("band_precondition_teter", out, [x / (1 + 16 * u**4 / (27 + 18 * u + 12 * u**2 + 8 * u**3))])
    out = put(x)
    call psikern_band_precondition_kinetic(ctx, out%a, pkinetic%a, penergies%a)
    call expect("band_precondition_kinetic", out, [x / (1 + u)])
    out = put(x)
    call psikern_band_precondition_diagonal(ctx, out%a, pkinetic%a, penergies%a, view(put(overlap)))
    call expect("band_precondition_diagonal", out, [x / smoothed(t - e * spread(overlap, 2, bands))])
  end subroutine

  elemental real(dp) function smoothed(x)
    real(dp), intent(in) :: x

    smoothed = (1 + x + sqrt(1 + (x - 1)**2)) / 2
  end function

  subroutine test_spinor_bands()
    complex(dp) :: x(npw, 2, bands)
    real(dp) :: diagonal(npw, 2), energies(bands)
    type(placed) :: px, norms
    integer :: b

    call randomize(x); call randomize(diagonal); call randomize(energies)
    px = put(x); norms = put(energies)
    call psikern_band_norm(ctx, px%a, norms%a)
    call expect("band_norm of spinors", norms, [(norm2(abs(x(:, :, b))), b = 1, bands)])
    call psikern_band_precondition_diagonal(ctx, px%a, view(put(diagonal)), view(put(energies)))
    call expect("a diagonal for each spin", px, &
                [(x(:, :, b) / smoothed(diagonal - energies(b)), b = 1, bands)])
  end subroutine

  subroutine test_grid_densities()
    complex(dp) :: psi(4, 5, 2, bands), z(4, 5)
    real(dp) :: weights(bands), old(4, 5, 4), up(4, 5), down(4, 5)
    type(placed) :: pup, pdown, pweights, p, q
    integer :: b

    call randomize(psi); call randomize(weights); call randomize(old)
    z = 0; up = 0; down = 0
    do b = 1, bands
      up = up + weights(b) * abs(psi(:, :, 1, b))**2
      down = down + weights(b) * abs(psi(:, :, 2, b))**2
      z = z + weights(b) * psi(:, :, 1, b) * conjg(psi(:, :, 2, b))
    end do
    pup = put(psi(:, :, 1, :)); pdown = put(psi(:, :, 2, :)); pweights = put(weights)

    p = put(old(:, :, 1))
    call psikern_accumulate_grid_density(ctx, pup%a, 2, p%a, pweights%a)
    call expect("accumulate_grid_density", p, [old(:, :, 1) + 2 * up])
    p = put(old(:, :, 1)); q = put(old(:, :, 2))
    call psikern_accumulate_grid_off_diagonal(ctx, pup%a, pdown%a, 2, -3, p%a, q%a, pweights%a)
    call expect("accumulate_grid_off_diagonal: p", p, [old(:, :, 1) + 2 * real(z)])
    call expect("accumulate_grid_off_diagonal: q", q, [old(:, :, 2) - 3 * aimag(z)])
    p = put(z)
    call psikern_accumulate_grid_off_diagonal_complex(ctx, pup%a, pdown%a, 2, -3, p%a, pweights%a)
    call expect("accumulate_grid_off_diagonal_complex", p, [z + cmplx(2 * real(z), -3 * aimag(z), dp)])
    p = put(old)
    call psikern_accumulate_grid_spinor_density(ctx, view(put(psi)), 3, p%a, pweights%a)
    call expect("accumulate_grid_spinor_density", p, &
                [old] + 3 * [up + down, 2 * real(z), -2 * aimag(z), up - down])

    p = put([0.0_dp, 0.0_dp, 0.0_dp, 0.0_dp])
    call psikern_accumulate_grid_spinor_density(ctx, view(put([(1.0_dp, 0.0_dp), imaginary])), 1, p%a)
    call expect("the spinor (1, i)", p, [2.0_dp, 0.0_dp, 2.0_dp, 0.0_dp])
  end subroutine
end module
