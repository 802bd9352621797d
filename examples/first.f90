! Normalises two bands, builds their density, and counts its electrons.
program first
  use, intrinsic :: iso_fortran_env, only: real64
  use psikern
  implicit none
  integer, parameter :: npw = 3, npwx = 4
  integer, parameter :: miller(3, npw) = reshape([0, 0, 0, 1, 0, 0, 0, -1, 2], [3, npw])
  type(psikern_context) :: ctx
  type(psikern_grid) :: grid
  type(psikern_sphere) :: sphere
  complex(real64) :: psi(npwx, 2)
  real(real64) :: norms(2), rho(8, 9, 10), electrons

  ! Without the argument `stat`, a failure stops the program with a message.
  call psikern_context_create_cpu(ctx)
  call psikern_grid_create(ctx, shape(rho), grid)
  call psikern_sphere_create(grid, miller, sphere)

  psi(:npw, 1) = [(1, 0), (0, 2), (3, 0)]
  psi(:npw, 2) = [(4, -1), (0, 0), (5, 0)]
  call psikern_band_normalize(ctx, psi(:npw, :), norms)

  rho = 0
  call psikern_accumulate_density(ctx, sphere, psi(:npw, :), [2.0_real64, 1.0_real64], rho)
  electrons = sum(rho) / size(rho)
  print "(a, f0.6)", "electrons: ", electrons

  call psikern_sphere_destroy(sphere)
  call psikern_grid_destroy(grid)
  call psikern_context_destroy(ctx)
  if (.not. abs(electrons - 3) < 1e-12_real64) error stop "expected 3 electrons"
end program
