! Plane-wave operators on psi(G), psi(G, band) or psi(G, spin, band), and on fields that start with the
! dimensions (n1, n2, n3). The rules are in psikern/c/planewave.h.
module psikern_f_planewave
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_signatures
  use psikern_f_types
  implicit none
  private
  public :: psikern_grid_create, psikern_grid_destroy, psikern_sphere_create, psikern_sphere_destroy, &
      psikern_grid_prepare, psikern_sphere_prepare, psikern_good_extent, psikern_to_grid, &
      psikern_to_sphere, psikern_accumulate_density, psikern_accumulate_pair_density, psikern_apply_potential

  type, bind(c) :: grid_options
    integer(c_int32_t) :: size = 0, precision = 0, first_axis_fastest = 1, miller_bound(3) = 0, &
        never_compile = 0
  end type

  type, bind(c) :: sphere_options
    integer(c_int32_t) :: size = 0, gamma = 0
  end type

  abstract interface
    integer(c_int32_t) function preparation(plan, kernel, path) bind(c)
      import
      type(c_ptr), value :: plan
      integer(c_int32_t), value :: kernel
      integer(c_int32_t), intent(inout) :: path
    end function
  end interface

contains

  ! Tuned for fields whose first dimension is the fastest, unless first_axis_fastest is false.
  subroutine psikern_grid_create(context, extents, grid, precision, first_axis_fastest, miller_bound, &
      never_compile, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: extents(..)
    type(psikern_grid), intent(out) :: grid
    integer, intent(in), optional :: precision, miller_bound(3)
    logical, intent(in), optional :: first_axis_fastest, never_compile
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_grid_create(context, extents, options, grid) &
          bind(c, name="psikern_grid_create")
        import
        type(c_ptr), value :: context
        integer(c_int64_t), intent(in) :: extents(3)
        type(grid_options), intent(in) :: options
        type(c_ptr), intent(inout) :: grid
      end function
    end interface
    type(c_call) :: it
    type(grid_options) :: options
    integer(c_int64_t), allocatable :: c_extents(:)

    call it%start("psikern_grid_create")
    call it%take_integers("extents", extents, c_extents)
    if (size(c_extents) /= 3) call it%refuse("extents has ", [size(c_extents)], " entries, expected 3")
    options%size = int(c_sizeof(options), c_int32_t)
    options%precision = or_zero(precision)
    if (present(first_axis_fastest)) options%first_axis_fastest = merge(1, 0, first_axis_fastest)
    if (present(never_compile)) options%never_compile = merge(1, 0, never_compile)
    if (present(miller_bound)) options%miller_bound = miller_bound
    if (it%ready()) it%status = c_grid_create(context%handle, c_extents, options, grid%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_grid_destroy(grid)
    type(psikern_grid), intent(inout) :: grid
    procedure(destructor), bind(c, name="psikern_grid_destroy") :: c_grid_destroy

    call c_grid_destroy(grid%handle)
    grid%handle = c_null_ptr
  end subroutine

  ! miller(3, npw) is on the host. With `gamma`, it holds one of each pair G, -G.
  subroutine psikern_sphere_create(grid, miller, sphere, gamma, stat, errmsg)
    type(psikern_grid), intent(in) :: grid
    type(*), intent(in), target :: miller(..)
    type(psikern_sphere), intent(out) :: sphere
    logical, intent(in), optional :: gamma
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_sphere_create(grid, miller, options, sphere) &
          bind(c, name="psikern_sphere_create")
        import
        type(c_ptr), value :: grid, miller
        type(sphere_options), intent(in) :: options
        type(c_ptr), intent(inout) :: sphere
      end function
    end interface
    type(c_call), target :: it
    type(sphere_options) :: options

    call it%start("psikern_sphere_create")
    call it%take("miller", miller)
    options%size = int(c_sizeof(options), c_int32_t)
    if (present(gamma)) options%gamma = merge(1, 0, gamma)
    if (it%ready()) it%status = c_sphere_create(grid%handle, it%arrays(1), options, sphere%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_sphere_destroy(sphere)
    type(psikern_sphere), intent(inout) :: sphere
    procedure(destructor), bind(c, name="psikern_sphere_destroy") :: c_sphere_destroy

    call c_sphere_destroy(sphere%handle)
    sphere%handle = c_null_ptr
  end subroutine

  subroutine psikern_grid_prepare(grid, kernel, path, stat, errmsg)
    type(psikern_grid), intent(in) :: grid
    integer, intent(in) :: kernel
    integer, intent(out), optional :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    procedure(preparation), bind(c, name="psikern_grid_prepare") :: c_grid_prepare
    type(c_call) :: it
    integer(c_int32_t) :: c_path

    call it%start("psikern_grid_prepare")
    c_path = 0
    it%status = c_grid_prepare(grid%handle, int(kernel, c_int32_t), c_path)
    if (present(path)) path = c_path
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_sphere_prepare(sphere, kernel, path, stat, errmsg)
    type(psikern_sphere), intent(in) :: sphere
    integer, intent(in) :: kernel
    integer, intent(out), optional :: path
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    procedure(preparation), bind(c, name="psikern_sphere_prepare") :: c_sphere_prepare
    type(c_call) :: it
    integer(c_int32_t) :: c_path

    call it%start("psikern_sphere_prepare")
    c_path = 0
    it%status = c_sphere_prepare(sphere%handle, int(kernel, c_int32_t), c_path)
    if (present(path)) path = c_path
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_good_extent(at_least, extent, stat, errmsg)
    integer, intent(in) :: at_least
    integer, intent(out) :: extent
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_good_extent(at_least, extent) bind(c, name="psikern_good_extent")
        import
        integer(c_int64_t), value :: at_least
        integer(c_int64_t), intent(inout) :: extent
      end function
    end interface
    type(c_call) :: it
    integer(c_int64_t) :: c_extent

    call it%start("psikern_good_extent")
    c_extent = 0
    it%status = c_good_extent(int(at_least, c_int64_t), c_extent)
    extent = int(c_extent)
    call it%finish(stat, errmsg)
  end subroutine

  ! field(:, :, :, b) = psi_b(r)
  subroutine psikern_to_grid(context, sphere, psi, field, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: psi(..)
    type(*), intent(inout), target :: field(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    procedure(three_pointers), bind(c, name="psikern_to_grid") :: c_to_grid
    type(c_call), target :: it

    call it%start("psikern_to_grid")
    call it%take("psi", psi)
    call it%take("field", field, leading=3)
    if (it%ready()) it%status = c_to_grid(context%handle, sphere%handle, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! psi(G, b) = sum_r field(r, b) exp(-iG.r) / (n1 n2 n3)
  subroutine psikern_to_sphere(context, sphere, field, psi, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: field(..)
    type(*), intent(inout), target :: psi(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    procedure(three_pointers), bind(c, name="psikern_to_sphere") :: c_to_sphere
    type(c_call), target :: it

    call it%start("psikern_to_sphere")
    call it%take("field", field, leading=3)
    call it%take("psi", psi)
    if (it%ready()) it%status = c_to_sphere(context%handle, sphere%handle, it%arrays(1), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! rho += sum_b weights(b) |psi_b(r)|^2; from spinors, rho(:, :, :, 4) also takes the magnetisation.
  subroutine psikern_accumulate_density(context, sphere, psi, weights, rho, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: psi(..), weights(..)
    type(*), intent(inout), target :: rho(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    procedure(four_pointers), bind(c, name="psikern_accumulate_density") :: c_accumulate_density
    type(c_call), target :: it

    call it%start("psikern_accumulate_density")
    call it%take("psi", psi)
    call it%take("weights", weights)
    call it%take("rho", rho, leading=3)
    if (it%ready()) it%status = c_accumulate_density(context%handle, sphere%handle, it%arrays(1), &
        it%arrays(2), it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! rho += sum_n weights(n) a_n(r) conjg(b_n(r))
  subroutine psikern_accumulate_pair_density(context, sphere_a, psi_a, sphere_b, psi_b, weights, rho, &
      stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere_a, sphere_b
    type(*), intent(in), target :: psi_a(..), psi_b(..), weights(..)
    type(*), intent(inout), target :: rho(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_accumulate_pair_density(context, sphere_a, psi_a, sphere_b, psi_b, &
          weights, rho) bind(c, name="psikern_accumulate_pair_density")
        import
        type(c_ptr), value :: context, sphere_a, psi_a, sphere_b, psi_b, weights, rho
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_accumulate_pair_density")
    call it%take("psi_a", psi_a)
    call it%take("psi_b", psi_b)
    call it%take("weights", weights)
    call it%take("rho", rho, leading=3)
    if (it%ready()) it%status = c_accumulate_pair_density(context%handle, sphere_a%handle, it%arrays(1), &
        sphere_b%handle, it%arrays(2), it%arrays(3), it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! out = beta * out + (kinetic + v) psi, with beta = 0 by default.
  subroutine psikern_apply_potential(context, sphere, v, psi, out, kinetic, beta, out_sphere, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_sphere), intent(in) :: sphere
    type(*), intent(in), target :: v(..), psi(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: kinetic(..), beta(..)
    type(psikern_sphere), intent(in), optional :: out_sphere
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_apply_potential(context, sphere, v, kinetic, psi, beta, out_sphere, &
          out) bind(c, name="psikern_apply_potential")
        import
        type(c_ptr), value :: context, sphere, v, kinetic, psi, out_sphere, out
        type(c_scalar), value :: beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_beta
    type(c_ptr) :: c_out_sphere

    call it%start("psikern_apply_potential")
    call it%take("v", v, leading=3)
    call it%take_optional("kinetic", kinetic)
    call it%take("psi", psi)
    c_beta = c_scalar(0, 0)
    call it%take_factor("beta", beta, c_beta)
    c_out_sphere = c_null_ptr
    if (present(out_sphere)) then
      c_out_sphere = out_sphere%handle
      if (.not. c_associated(c_out_sphere)) call it%refuse("out_sphere is null")
    end if
    call it%take("out", out)
    if (it%ready()) it%status = c_apply_potential(context%handle, sphere%handle, it%arrays(1), &
        it%arrays(2), it%arrays(3), c_beta, c_out_sphere, it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine
end module
