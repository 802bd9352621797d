! One thread uses a context at a time: a second one is refused, and a context for each gives the right answer.
module threads_test
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use omp_lib
  use psikern
  implicit none

contains

  subroutine require(label, holds)
    character(*), intent(in) :: label
    logical, intent(in) :: holds

    if (.not. holds) error stop "FAILED: " // label
  end subroutine

  ! Holds its thread inside a call, from one barrier to the next. `user` is a context that is not in use.
  type(c_ptr) function allocate_slowly(user, bytes) result(block) bind(c)
    type(c_ptr), value :: user
    integer(c_int64_t), value :: bytes

    !$omp barrier
    !$omp barrier
    call psikern_allocate(psikern_context(user), bytes, block)
  end function

  subroutine release(user, block, bytes) bind(c)
    type(c_ptr), value :: user, block
    integer(c_int64_t), value :: bytes

    if (bytes > 0) call psikern_free(psikern_context(user), block)
  end subroutine

  subroutine test_a_shared_context_is_refused()
    type(psikern_context) :: shared_context, source
    real(dp) :: a(6, 6), c(3, 3), x(4)
    integer :: stat
    character(200) :: errmsg

    call psikern_context_create_cpu(source)
    call psikern_context_create_cpu(shared_context, threads=1, &
      allocator=psikern_allocator(c_funloc(allocate_slowly), c_funloc(release), source%handle))
    a = 1
    x = 1
    !$omp parallel num_threads(2)
    call require("two threads", omp_get_num_threads() == 2)
    if (omp_get_thread_num() == 0) then
      call psikern_gemm(shared_context, 1, a(::2, ::2), a(:3, :3), 0, c)  ! needs scratch memory
    else
      !$omp barrier
      call psikern_scale(shared_context, x, 2, stat, errmsg)
      !$omp barrier
    end if
    !$omp end parallel
    call require("the second thread is refused", stat == PSIKERN_INVALID_ARGUMENT)
    call require(errmsg, index(errmsg, "psikern_scale: ") == 1 .and. &
                 index(errmsg, "in use by another thread") > 0)
    call require("it writes nothing, and the first goes on", all(abs(x - 1) <= 0) .and. all(abs(c - 3) <= 0))
    call psikern_scale(shared_context, x, 2)
    call require("the context is free again", all(abs(x - 2) <= 0))
    call psikern_context_destroy(shared_context)
    call psikern_context_destroy(source)
  end subroutine

  ! The loop of docs/fortran.md. A constant potential multiplies each band.
  subroutine test_a_context_for_each_thread()
    integer, parameter :: nbands = 20000, miller(3, 3) = reshape([0, 0, 0, 1, 0, 0, 0, -1, 1], [3, 3])
    type(psikern_context) :: ctx
    type(psikern_grid) :: grid
    type(psikern_sphere) :: sphere
    complex(dp), allocatable :: psi(:, :), hpsi(:, :)
    real(dp) :: v(4, 4, 4)
    integer :: band

    allocate (psi(3, nbands), hpsi(3, nbands))
    do band = 1, nbands
      psi(:, band) = cmplx([1, 2, 3], band, dp)
    end do
    hpsi = 0
    v = 2
    call psikern_context_create_cpu(ctx)
    call psikern_grid_create(ctx, shape(v), grid)
    call psikern_sphere_create(grid, miller, sphere)
    call psikern_context_destroy(ctx)

    !$omp parallel private(ctx) num_threads(4)
    call psikern_context_create_cpu(ctx, threads=1)
    !$omp do
    do band = 1, nbands
      call psikern_apply_potential(ctx, sphere, v, psi(:, band), hpsi(:, band))
    end do
    call psikern_context_destroy(ctx)
    !$omp end parallel

    call require("a context for each thread", all(abs(hpsi - 2 * psi) <= 1e-13_dp * abs(psi)))
    call psikern_sphere_destroy(sphere)
    call psikern_grid_destroy(grid)
  end subroutine
end module

program main
  use threads_test
  implicit none

  call omp_set_dynamic(.false.)
  call test_a_shared_context_is_refused()
  call test_a_context_for_each_thread()
  print "(a)", "passed"
end program
