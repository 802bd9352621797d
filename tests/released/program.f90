! A Fortran program of 0.1.0; see CMakeLists.txt. It gives the optional arguments by position, which later ones
! must not disturb.
program released
  use, intrinsic :: iso_fortran_env, only: real64
  use psikern
  implicit none
  integer, parameter :: miller(3, 2) = reshape([0, 0, 0, 1, 0, 0], [3, 2])
  complex(real64), parameter :: psi(2) = [1, 2], i = (0, 1)
  real(real64), parameter :: v(4, 1, 1) = reshape([5, 3, 1, 3], [4, 1, 1]), kinetic(2) = [0.0, 0.5]
  type(psikern_context) :: ctx
  type(psikern_grid) :: grid
  type(psikern_sphere) :: sphere
  complex(real64) :: field(4, 1, 1), out(2)
  real(real64) :: rho(4, 1, 1)
  character(200) :: message
  integer :: stat

  call psikern_context_create_cpu(ctx, 1)
  call psikern_grid_create(ctx, shape(v), grid, PSIKERN_FLOAT64, .true., [1, 1, 1], .true., stat, message)
  if (stat /= PSIKERN_SUCCESS) error stop message
  call psikern_sphere_create(grid, miller, sphere, .false.)

  call psikern_to_grid(ctx, sphere, psi, field, stat, message)
  call require("to_grid", [field] - [1 + 2 * i**0, 1 + 2 * i, 1 + 2 * i**2, 1 + 2 * i**3])
  call psikern_to_sphere(ctx, sphere, field, out, stat, message)
  call require("to_sphere", out - psi)

  rho = 1
  call psikern_accumulate_density(ctx, sphere, psi, [0.5_real64], rho, stat, message)
  call require("accumulate_density", cmplx([rho] - [5.5, 3.5, 1.5, 3.5], kind=real64))

  call psikern_apply_potential(ctx, sphere, v, psi, out, kinetic, i)
  call require("apply_potential", out - [5 + i, 8 + 2 * i])
  call psikern_apply_potential(ctx, sphere, v, psi, out, beta=0, out_sphere=sphere, stat=stat, errmsg=message)
  call require("apply_potential onto a sphere", out - [5, 7])

  ! The old module finds the axis in the words of the library's message.
  call psikern_to_grid(ctx, sphere, psi, field(:3, :, :), stat, message)
  if (stat /= PSIKERN_INVALID_ARGUMENT .or. index(message, "field has extent 3 in dimension 1") == 0) &
    error stop "a short field gave: " // message

  call psikern_sphere_destroy(sphere)
  call psikern_grid_destroy(grid)
  call psikern_context_destroy(ctx)

contains

  subroutine require(what, errors)
    character(*), intent(in) :: what
    complex(real64), intent(in) :: errors(:)
    if (stat /= PSIKERN_SUCCESS .or. .not. all(abs(errors) < 1e-13_real64)) error stop what // " is wrong"
  end subroutine

end program
