! The plans of the smooth grid and of its k-points, for the engine of the bands.
! QE does not say when it changes them, so each is compared with QE's Miller indices whenever it is used.
module psikern_pw_spheres
  use, intrinsic :: iso_fortran_env, only: int64
  use cell_base, only: tpiba
  use control_flags, only: gamma_only
  use fft_base, only: dffts
  use gvect, only: g, mill
  use kinds, only: dp
  use klist, only: igk_k, xk
  use mp, only: mp_max
  use psikern
  use psikern_mpi
  use psikern_pw_engines, only: band_engine, engine
  use psikern_pw_tally, only: reason_length
  implicit none
  private
  public :: band_obstacle, sphere_of, wavevectors_of

  type :: planned_sphere
    type(psikern_mpi_sphere) :: plan
    integer, allocatable :: miller(:, :)
  end type

  ! Spheres are kept while their boxes have this many points together, which takes some 100 MB.
  ! Further k-points share the last place.
  integer, parameter :: kept_points = 2**26, most_kept = 4096

  type(psikern_grid) :: grid
  integer :: box(3) = 0
  type(planned_sphere), allocatable :: spheres(:)

contains

  ! Why psikern should not transform this many bands, or blank. All ranks get the same answer.
  character(reason_length) function band_obstacle(bands) result(reason)
    integer, intent(in) :: bands
    ! Each rank transforms whole bands, so some stand idle if there are few. Ours is about four times as fast.
    integer, parameter :: ranks_for_a_transform = 3
    ! Each rank holds a few whole fields, which among many ranks would outweigh the rest of its memory.
    integer(int64), parameter :: points_of_all_ranks = 2_int64**30
    reason = ""
    if (merge((bands + 1) / 2, bands, gamma_only) * ranks_for_a_transform < dffts%nproc) &
      reason = "too few bands for so many ranks"
    if (int(dffts%nr1, int64) * dffts%nr2 * dffts%nr3 * (dffts%nproc - 1) > points_of_all_ranks) &
      reason = "the grid is too large for each rank to hold"
    if (dffts%nr2x /= dffts%nr2) reason = "the grid is padded along its second axis"
  end function

  ! The plan of the first `waves` plane waves of the k-point ik. All ranks call it together.
  type(psikern_mpi_sphere) function sphere_of(ik, waves)
    integer, intent(in) :: ik, waves
    type(engine), pointer :: on
    integer :: stale
    on => band_engine()
    if (any(box /= [dffts%nr1, dffts%nr2, dffts%nr3])) call plan_grid(on)
    associate (it => spheres(min(ik, size(spheres))))
      stale = merge(0, 1, lists(it, igk_k(:waves, ik)))
      call mp_max(stale, dffts%comm)
      if (stale /= 0) then
        call psikern_mpi_sphere_destroy(it%plan)
        it%miller = mill(:, igk_k(:waves, ik))
        call psikern_mpi_sphere_create(on%team, grid, it%miller, it%plan, gamma=gamma_only)
      end if
      sphere_of = it%plan
    end associate
  end function

  ! k + G, per Bohr.
  function wavevectors_of(ik, waves) result(vectors)
    integer, intent(in) :: ik, waves
    real(dp), allocatable :: vectors(:, :)
    integer :: i
    allocate (vectors(3, waves))
    do i = 1, waves
      vectors(:, i) = tpiba * (xk(:, ik) + g(:, igk_k(i, ik)))
    end do
  end function

  logical function lists(sphere, places)
    type(planned_sphere), intent(in) :: sphere
    integer, intent(in) :: places(:)
    lists = allocated(sphere%miller)
    if (lists) lists = size(sphere%miller, 2) == size(places)
    if (lists) lists = all(sphere%miller == mill(:, places))
  end function

  subroutine plan_grid(on)
    type(engine), intent(in) :: on
    integer :: i
    if (allocated(spheres)) then
      do i = 1, size(spheres)
        call psikern_mpi_sphere_destroy(spheres(i)%plan)
      end do
      deallocate (spheres)
      call psikern_grid_destroy(grid)
    end if
    box = [dffts%nr1, dffts%nr2, dffts%nr3]
    call psikern_grid_create(on%context, box, grid)
    allocate (spheres(min(most_kept, 1 + kept_points / product(box))))
  end subroutine

end module
