! The plans of the exchange's grid, the ranks that do its work, and the Coulomb kernel on the whole box.
module psikern_pw_exchange_plan
  use, intrinsic :: iso_fortran_env, only: int64
  use control_flags, only: gamma_only
  use exx, only: dfftt, gt
  use gvect, only: mill
  use kinds, only: dp
  use psikern
  use psikern_mpi
  use psikern_pw_engines, only: cpu_engine, engine, gpu_engine
  use psikern_pw_settings, only: gpu_wanted
  implicit none
  private
  public :: forget_plans, uses_gpu, workers, worker, share, ball, target_waves, plan_pair_waves, pair_sphere, &
            gathered_factors, fill_kernel

  ! Plane waves, spread as in QE and whole.
  type, public :: waves
    type(psikern_mpi_sphere) :: spread
    type(psikern_sphere) :: whole
    integer :: count = -1
  end type

  type(psikern_grid) :: grid
  integer :: planned(6) = 0
  type(waves) :: kept_ball, kept_targets, pair_waves
  integer :: target_k = 0
  integer, allocatable, public, protected :: pair_miller(:, :)  ! of all ranks; plan_pair_waves sets it
  integer, allocatable :: slots(:, :)  ! of each pair wave G, and of -G, in a flat box

contains

  ! Augmented pair densities would have to cross to the host and back.
  logical function uses_gpu()
    use uspp, only: okvan
    uses_gpu = gpu_wanted .and. .not. okvan
  end function

  ! The first so many ranks do the work. With a GPU that is one rank, since more would only queue for it.
  integer function workers()
    workers = merge(1, dfftt%nproc, uses_gpu())
  end function

  function worker() result(it)
    type(engine), pointer :: it
    it => cpu_engine()
    if (uses_gpu() .and. dfftt%mype == 0) it => gpu_engine()
  end function

  ! The first and the last of `count` things that fall to a rank.
  function share(count, rank) result(range)
    integer, intent(in) :: count, rank
    integer :: range(2)
    range = int(min([rank, rank + 1], workers()) * int(count, int64) / workers()) + [1, 0]
  end function

  subroutine forget_plans()
    call forget(kept_ball)
    call forget(kept_targets)
    call forget(pair_waves)
  end subroutine

  subroutine forget(it)
    type(waves), intent(inout) :: it
    call psikern_mpi_sphere_destroy(it%spread)
    it%count = -1
  end subroutine

  ! All ranks call this together, and so each of the functions below.
  subroutine plan(it, miller)
    type(waves), intent(inout) :: it
    integer, intent(in) :: miller(:, :)
    type(engine), pointer :: cpu
    call plan_grid()
    call forget(it)
    cpu => cpu_engine()
    call psikern_mpi_sphere_create(cpu%team, grid, miller, it%spread, gamma=gamma_only)
    call psikern_mpi_sphere_get_whole(it%spread, it%whole, it%count)
  end subroutine

  subroutine plan_grid()
    use mp, only: mp_max
    type(engine), pointer :: on
    integer :: wanted(6)
    ! A small ecutfock lets the bands reach further than a quarter of the box.
    wanted = [dfftt%nr1, dfftt%nr2, dfftt%nr3, maxval(abs(mill(:, :dfftt%ngw)), dim=2)]
    call mp_max(wanted, dfftt%comm)
    if (all(wanted == planned)) return
    planned = wanted
    on => worker()
    call psikern_grid_destroy(grid)
    call psikern_grid_create(on%context, wanted(:3), grid, miller_bound=max(wanted(4:), 1))
  end subroutine

  ! The plane waves that a band of any k-point may have.
  type(waves) function ball()
    if (kept_ball%count < 0) call plan(kept_ball, mill(:, :dfftt%ngw))
    ball = kept_ball
  end function

  type(waves) function target_waves(ik, count)
    use klist, only: igk_k
    integer, intent(in) :: ik, count
    if (kept_targets%count < 0 .or. target_k /= ik) call plan(kept_targets, mill(:, igk_k(:count, ik)))
    target_k = ik
    target_waves = kept_targets
  end function

  subroutine plan_pair_waves()
    type(engine), pointer :: cpu
    real(dp), allocatable :: whole(:, :)
    integer :: g, side
    if (pair_waves%count >= 0) return
    call plan(pair_waves, mill(:, :dfftt%ngm))
    allocate (whole(pair_waves%count, 3))
    cpu => cpu_engine()
    call psikern_mpi_gather_bands(cpu%team, pair_waves%spread, real(transpose(mill(:, :dfftt%ngm)), dp), 1, whole)
    pair_miller = transpose(nint(whole))
    if (allocated(slots)) deallocate (slots)
    allocate (slots(pair_waves%count, merge(2, 1, gamma_only)))
    do side = 1, size(slots, 2)
      do g = 1, size(slots, 1)
        slots(g, side) = 1 + sum(modulo(merge(1, -1, side == 1) * pair_miller(:, g), planned(:3)) &
                                 * [1, planned(1), planned(1) * planned(2)])
      end do
    end do
  end subroutine

  ! The whole sphere of pair densities, once they are planned.
  type(psikern_sphere) function pair_sphere()
    pair_sphere = pair_waves%whole
  end function

  ! QE's own v(k - q + G) for the points points(first:last) of the mesh of q, with the G of all ranks.
  function gathered_factors(ik, points, first, last) result(whole)
    use exx_base, only: coulomb_fac, g2_convolution_all, index_xkq, xkq_collect
    use klist, only: nkstot, xk
    integer, intent(in) :: ik, points(:), first, last
    real(dp), allocatable :: whole(:, :)
    integer, external :: global_kpoint_index
    type(engine), pointer :: cpu
    integer :: i, source
    call plan_pair_waves()
    do i = 1, size(points)
      source = index_xkq(global_kpoint_index(nkstot, ik), points(i))
      call g2_convolution_all(dfftt%ngm, gt, xk(:, ik), xkq_collect(:, source), points(i), ik)
    end do
    allocate (whole(pair_waves%count, first:last))
    cpu => cpu_engine()
    call psikern_mpi_gather_bands(cpu%team, pair_waves%spread, coulomb_fac(:, points, ik), first, whole)
  end function

  ! Puts one column of the above into a flat box, whose other points are left as they are.
  subroutine fill_kernel(factors, box)
    real(dp), intent(in) :: factors(:)
    real(dp), intent(inout) :: box(:)
    integer :: g, side
    do side = 1, size(slots, 2)
      do g = 1, size(factors)
        box(slots(g, side)) = factors(g)
      end do
    end do
  end subroutine

end module
