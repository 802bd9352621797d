! Runs under mpiexec. Rank 0 has no plane waves unless it is alone.
program launched_test
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use mpi, only: MPI_BYTE, MPI_COMM_WORLD, mpi_comm_rank, mpi_comm_size, mpi_finalize, mpi_init
  use psikern
  use psikern_mpi
  implicit none
  integer, parameter :: bands = 5, npw = 27, n1 = 6, n2 = 8, n3 = 9
  type(psikern_context) :: ctx
  type(psikern_grid) :: grid
  type(psikern_sphere) :: whole
  type(psikern_mpi_context) :: all, single
  type(psikern_mpi_sphere) :: spread, alone
  integer :: miller(3, npw), rank, ranks, first, last, code, g
  integer :: count, offset
  real(real64) :: v(n1, n2, n3), rho(n1, n2, n3), expected_rho(n1, n2, n3), weights(bands), q(3, npw)
  complex(real64) :: psi(npw, bands), out(npw, bands), expected(npw, bands)
  character(300) :: message

  call mpi_init(code)
  call mpi_comm_rank(MPI_COMM_WORLD, rank, code)
  call mpi_comm_size(MPI_COMM_WORLD, ranks, code)
  first = npw * max(rank - 1, 0) / max(ranks - 1, 1) + 1
  last = merge(npw, npw * rank / max(ranks - 1, 1), ranks == 1)
  do g = 0, npw - 1
    miller(:, g + 1) = mod(g / [1, 3, 9], 3) - 1
  end do
  q = miller + 0.25_real64
  v = reshape([(sin(real(g, real64)**2), g = 1, size(v))], shape(v))
  psi = reshape([(cmplx(cos(real(g, real64)**2), sin(3.0_real64 * g), real64), g = 1, size(psi))], shape(psi))
  weights = [(0.5_real64 * g, g = 1, bands)]

  call psikern_context_create_cpu(ctx, threads=1)
  call psikern_grid_create(ctx, [n1, n2, n3], grid)
  call psikern_mpi_context_create(ctx, MPI_COMM_WORLD, MPI_BYTE, all, buffer_limit=5000_int64)
  call psikern_mpi_sphere_create(all, grid, miller(:, first:last), spread)
  call psikern_mpi_sphere_get_whole(spread, whole, count, offset)
  call require("the whole sphere", count == npw .and. offset == first - 1)

  rho = 0
  expected_rho = 0
  call psikern_mpi_accumulate_density(all, spread, psi(first:last, :), weights, rho)
  call psikern_mpi_accumulate_kinetic_density(all, spread, psi(first:last, :), q(:, first:last), weights, rho)
  call psikern_mpi_sum(all, rho)
  call psikern_accumulate_density(ctx, whole, psi, weights, expected_rho)
  call psikern_accumulate_kinetic_density(ctx, whole, psi, q, weights, expected_rho)
  call require("the densities", maxval(abs(rho - expected_rho)) < 1e-13_real64 * maxval(expected_rho))

  call psikern_mpi_apply_potential(all, spread, v, psi(first:last, :), out(first:last, :), &
      q(1, first:last), 0, 2)
  call psikern_apply_potential(ctx, whole, v, psi, expected, q(1, :), 0, alpha=2)
  call compare("the potential")
  call psikern_mpi_apply_kinetic_potential(all, spread, v, q(:, first:last), psi(first:last, :), &
      out(first:last, :), alpha=0.5, beta=1)
  call psikern_apply_kinetic_potential(ctx, whole, v, q, psi, expected, alpha=0.5, beta=1)
  call compare("the kinetic potential")
  call psikern_mpi_apply_exchange(all, spread, psi(first:last, :), psi(first:last, 2:4), weights(:3), v, &
      out(first:last, :), source_sphere=spread, alpha=-1, beta=2)
  call psikern_apply_exchange(ctx, whole, psi, psi(:, 2:4), weights(:3), v, expected, source_sphere=whole, &
      alpha=-1, beta=2)
  call compare("exchange")

  call psikern_mpi_gather_bands(all, spread, psi(first:last, :), 2, expected(:, :2))
  call require("gathering", maxval(abs(expected(:, :2) - psi(:, 2:3))) <= 0)
  call psikern_mpi_scatter_bands(all, spread, 2, expected(:, :2), out(first:last, :))
  expected = 0
  expected(:, 2:3) = ranks * psi(:, 2:3)
  call compare("scattering")

  ! Refused by the library, and then by the module itself.
  call psikern_mpi_apply_potential(all, spread, v(:, :, :n3 - merge(1, 0, rank == 0)), psi(first:last, :), &
      out(first:last, :), stat=code, errmsg=message)
  call require(message, code == PSIKERN_INVALID_ARGUMENT .and. index(message, "v has extent 8") > 0)
  if (rank == 0) then
    call psikern_mpi_gather_bands(all, spread, psi(first:last, :), 1.5, out, stat=code, errmsg=message)
  else
    call psikern_mpi_gather_bands(all, spread, psi(first:last, :), 1, out, stat=code, errmsg=message)
  end if
  call require(message, code == PSIKERN_INVALID_ARGUMENT .and. index(message, "first must be integer") > 0)
  call psikern_mpi_agree(all, PSIKERN_SUCCESS)

  call psikern_mpi_context_create_single(ctx, single)
  call psikern_mpi_sphere_create(single, grid, miller, alone)
  call psikern_mpi_apply_potential(single, alone, v, psi, out)
  call psikern_apply_potential(ctx, whole, v, psi, expected)
  call compare("a single process")

  call psikern_mpi_sphere_destroy(alone)
  call psikern_mpi_sphere_destroy(spread)
  call psikern_mpi_context_destroy(single)
  call psikern_mpi_context_destroy(all)
  call psikern_grid_destroy(grid)
  call psikern_context_destroy(ctx)
  call mpi_finalize(code)

contains

  subroutine require(what, holds)
    character(*), intent(in) :: what
    logical, intent(in) :: holds

    if (.not. holds) error stop "FAILED: " // trim(what)
  end subroutine

  subroutine compare(what)
    character(*), intent(in) :: what

    call require(what, norm2(abs(out(first:last, :) - expected(first:last, :))) &
        < 1e-13_real64 * norm2(abs(expected)))
  end subroutine
end program
