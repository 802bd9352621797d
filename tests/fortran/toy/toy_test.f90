! A subroutine that an extension has grown serves old callers, new ones, and objects compiled before it grew.
program toy_test
  use, intrinsic :: iso_c_binding
  use psikern_f_toy, only: as_released => psikern_toy
  use toy_psikern
  implicit none
  integer, target :: anything
  type(psikern_context) :: ctx
  type(psikern_sphere) :: sphere, unmade
  real(c_double) :: given(10), mask(2, 3, 4, 5)
  integer :: stat
  character(100) :: errmsg

  ctx%handle = c_loc(anything)
  sphere%handle = c_loc(anything)
  given = -1
  mask = 0
  call as_released(ctx, sphere, given, 3, stat, errmsg)
  call expect("the released symbol", [1, 3, -1, -1, -1, -1, -1, -1], -1.0_c_double, -1)
  call psikern_toy(ctx, sphere, given, 4, stat, errmsg)
  call expect("the defaults", [1, 4, 1, 2, 0, 1, 0, 0], 0.1_c_double, 0)
  call psikern_toy(ctx, sphere, given, 5, stat, errmsg, 6, .true., (7, 8), sphere, mask, 9)
  call expect("every argument by position", [1, 5, 1, 6, 1, 7, 8, 1], 9.0_c_double, 5234)
  call psikern_toy_with(ctx, sphere, given, adjoint=.false., alpha=2.0, stat=stat)
  call expect("keywords, under the C name", [1, 0, 1, 2, 0, 2, 0, 0], 0.1_c_double, 0)
  call psikern_toy(ctx, sphere, given, 1, stat, errmsg, third=unmade)
  if (stat /= PSIKERN_INVALID_ARGUMENT .or. errmsg /= "psikern_toy: third is null") error stop errmsg

contains

  subroutine expect(label, numbers, cutoff, extents)
    character(*), intent(in) :: label
    integer, intent(in) :: numbers(8), extents
    real(c_double), intent(in) :: cutoff

    if (stat /= PSIKERN_SUCCESS) error stop label
    if (.not. all(abs(given - [real(c_double) :: numbers, cutoff, extents]) <= 0)) error stop label
  end subroutine
end program
