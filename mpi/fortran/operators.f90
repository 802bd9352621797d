! The part of the module psikern_mpi that calls no MPI. The rules are in psikern/c/mpi.h.
module psikern_f_mpi_operators
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_messages
  use psikern_f_types
  implicit none
  private
  public :: c_transport, create_context
  public :: psikern_mpi_context_create_single, psikern_mpi_context_destroy, psikern_mpi_agree, &
      psikern_mpi_sphere_create, psikern_mpi_sphere_destroy, psikern_mpi_sphere_get_whole, &
      psikern_mpi_gather_bands, psikern_mpi_scatter_bands, psikern_mpi_sum, &
      psikern_mpi_accumulate_density, psikern_mpi_accumulate_kinetic_density, psikern_mpi_apply_potential, &
      psikern_mpi_apply_kinetic_potential, psikern_mpi_apply_exchange

  type, public :: psikern_mpi_context
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: psikern_mpi_sphere
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: c_transport
    integer(c_int32_t) :: size, rank, ranks, reserved
    type(c_funptr) :: all_to_all
    integer(c_int64_t) :: handle
  end type

  type, bind(c) :: c_context_options
    integer(c_int32_t) :: size, reserved
    integer(c_int64_t) :: buffer_limit
  end type

  type, bind(c) :: c_sphere_options
    integer(c_int32_t) :: size, gamma
  end type

  interface
    integer(c_int32_t) function c_agree(context, status) bind(c, name="psikern_mpi_agree")
      import
      type(c_ptr), value :: context
      integer(c_int32_t), value :: status
    end function
  end interface

contains

  ! An argument that Fortran itself has refused never reaches C, where the other ranks wait. They are told here.
  logical function all_may_start(it, context)
    type(c_call), intent(in) :: it
    type(psikern_mpi_context), intent(in) :: context
    character(message_length) :: message
    integer :: status

    all_may_start = it%ready()
    if (all_may_start) return
    call it%finish(status, message)
    status = c_agree(context%handle, report_refusal(message(len_trim(it%routine) + 3:)))
  end function

  ! `transport` is the address of a c_transport, or null.
  subroutine create_context(routine, local, transport, context, buffer_limit, stat, errmsg)
    character(*), intent(in) :: routine
    type(psikern_context), intent(in) :: local
    type(c_ptr), intent(in) :: transport
    type(psikern_mpi_context), intent(out) :: context
    integer(c_int64_t), intent(in), optional :: buffer_limit
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_function(local, transport, options, context) &
          bind(c, name="psikern_mpi_context_create_from_transport")
        import
        type(c_ptr), value :: local, transport
        type(c_context_options), intent(in) :: options
        type(c_ptr), intent(inout) :: context
      end function
    end interface
    type(c_call), target :: it
    type(c_context_options) :: options

    call it%start(routine)
    options = c_context_options(int(c_sizeof(options), c_int32_t), 0, 0)
    if (present(buffer_limit)) options%buffer_limit = buffer_limit
    it%status = c_function(local%handle, transport, options, context%handle)
    call it%finish(stat, errmsg)
  end subroutine

  ! For a single process, which needs no MPI.
  subroutine psikern_mpi_context_create_single(local, context, stat, errmsg)
    type(psikern_context), intent(in) :: local
    type(psikern_mpi_context), intent(out) :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg

    call create_context("psikern_mpi_context_create_single", local, c_null_ptr, context, stat=stat, &
        errmsg=errmsg)
  end subroutine

  subroutine psikern_mpi_context_destroy(context)
    type(psikern_mpi_context), intent(inout) :: context
    procedure(destructor), bind(c, name="psikern_mpi_context_destroy") :: c_destroy

    call c_destroy(context%handle)
    context%handle = c_null_ptr
  end subroutine

  ! Fails on all ranks if one of them passes the `stat` of a call that failed.
  subroutine psikern_mpi_agree(context, status, stat, errmsg)
    type(psikern_mpi_context), intent(in) :: context
    integer, intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_call), target :: it

    call it%start("psikern_mpi_agree")
    it%status = c_agree(context%handle, int(status, c_int32_t))
    call it%finish(stat, errmsg)
  end subroutine

  ! miller(3, npw) is on the host, and lists this rank's plane waves.
  subroutine psikern_mpi_sphere_create(context, grid, miller, sphere, gamma, stat, errmsg)
    type(psikern_mpi_context), intent(in) :: context
    type(psikern_grid), intent(in) :: grid
    type(*), intent(in), target :: miller(..)
    type(psikern_mpi_sphere), intent(out) :: sphere
    logical, intent(in), optional :: gamma
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_function(context, grid, miller, options, sphere) &
          bind(c, name="psikern_mpi_sphere_create")
        import
        type(c_ptr), value :: context, grid, miller
        type(c_sphere_options), intent(in) :: options
        type(c_ptr), intent(inout) :: sphere
      end function
    end interface
    type(c_call), target :: it
    type(c_sphere_options) :: options

    call it%start("psikern_mpi_sphere_create")
    call it%take("miller", miller)
    options = c_sphere_options(int(c_sizeof(options), c_int32_t), 0)
    if (present(gamma)) options%gamma = merge(1, 0, gamma)
    if (all_may_start(it, context)) it%status = c_function(context%handle, grid%handle, it%arrays(1), &
        options, sphere%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_mpi_sphere_destroy(sphere)
    type(psikern_mpi_sphere), intent(inout) :: sphere
    procedure(destructor), bind(c, name="psikern_mpi_sphere_destroy") :: c_destroy

    call c_destroy(sphere%handle)
    sphere%handle = c_null_ptr
  end subroutine

  ! `whole` belongs to `sphere`, and has `count` plane waves, of which `offset` come before this rank's.
  subroutine psikern_mpi_sphere_get_whole(sphere, whole, count, offset, stat, errmsg)
    type(psikern_mpi_sphere), intent(in) :: sphere
    type(psikern_sphere), intent(out), optional :: whole
    integer, intent(out), optional :: count, offset, stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_function(sphere, whole, count, offset) &
          bind(c, name="psikern_mpi_sphere_get_whole")
        import
        type(c_ptr), value :: sphere
        type(c_ptr), intent(inout) :: whole
        integer(c_int64_t), intent(inout) :: count, offset
      end function
    end interface
    type(c_call), target :: it
    type(psikern_sphere) :: found
    integer(c_int64_t) :: c_count, c_offset

    call it%start("psikern_mpi_sphere_get_whole")
    c_count = 0
    c_offset = 0
    it%status = c_function(sphere%handle, found%handle, c_count, c_offset)
    if (present(whole)) whole = found
    if (present(count)) count = int(c_count)
    if (present(offset)) offset = int(c_offset)
    call it%finish(stat, errmsg)
  end subroutine

  ! whole(:, [:,] b) = psi(:, [:,] first + b - 1)
  subroutine psikern_mpi_gather_bands(context, sphere, psi, first, whole, stat, errmsg)
    type(psikern_mpi_context), intent(in) :: context
    type(psikern_mpi_sphere), intent(in) :: sphere
    type(*), intent(in), target :: psi(..), first(..)
    type(*), intent(inout), target :: whole(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_function(context, sphere, psi, first, whole) &
          bind(c, name="psikern_mpi_gather_bands")
        import
        type(c_ptr), value :: context, sphere, psi, whole
        integer(c_int64_t), value :: first
      end function
    end interface
    type(c_call), target :: it
    integer(c_int64_t) :: c_first

    call it%start("psikern_mpi_gather_bands")
    call it%take("psi", psi)
    call it%take("whole", whole)
    call it%take_size("first", first, c_first)
    if (all_may_start(it, context)) it%status = c_function(context%handle, sphere%handle, it%arrays(1), &
        c_first - 1, it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! out = beta out + the sum of the whole bands of all ranks, each of which holds some from `first` on
  subroutine psikern_mpi_scatter_bands(context, sphere, first, whole, out, beta, stat, errmsg)
    type(psikern_mpi_context), intent(in) :: context
    type(psikern_mpi_sphere), intent(in) :: sphere
    type(*), intent(in), target :: first(..), whole(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_function(context, sphere, first, whole, beta, out) &
          bind(c, name="psikern_mpi_scatter_bands")
        import
        type(c_ptr), value :: context, sphere, whole, out
        integer(c_int64_t), value :: first
        complex(c_double_complex), value :: beta
      end function
    end interface
    type(c_call), target :: it
    integer(c_int64_t) :: c_first
    type(c_scalar) :: c_beta

    call it%start("psikern_mpi_scatter_bands")
    call it%take("whole", whole)
    call it%take("out", out)
    call it%take_size("first", first, c_first)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    if (all_may_start(it, context)) it%status = c_function(context%handle, sphere%handle, c_first - 1, &
        it%arrays(1), as_complex(c_beta), it%arrays(2))
    call it%finish(stat, errmsg)
  end subroutine

  ! x = the sum of x over the ranks
  subroutine psikern_mpi_sum(context, x, stat, errmsg)
    type(psikern_mpi_context), intent(in) :: context
    type(*), intent(inout), target :: x(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_function(context, x) &
          bind(c, name="psikern_mpi_sum")
        import
        type(c_ptr), value :: context, x
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_mpi_sum")
    call it%take("x", x)
    if (all_may_start(it, context)) it%status = c_function(context%handle, it%arrays(1))
    call it%finish(stat, errmsg)
  end subroutine

  ! Adds this rank's share of sum_b weights(b) |psi_b(r)|^2; psikern_mpi_sum completes the density.
  subroutine psikern_mpi_accumulate_density(context, sphere, psi, weights, rho, stat, errmsg)
    type(psikern_mpi_context), intent(in) :: context
    type(psikern_mpi_sphere), intent(in) :: sphere
    type(*), intent(in), target :: psi(..), weights(..)
    type(*), intent(inout), target :: rho(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_function(context, sphere, psi, weights, rho) &
          bind(c, name="psikern_mpi_accumulate_density")
        import
        type(c_ptr), value :: context, sphere, psi, weights, rho
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_mpi_accumulate_density")
    call it%take("psi", psi)
    call it%take("weights", weights)
    call it%take("rho", rho, leading=3, flat_rank=2)
    if (all_may_start(it, context)) it%status = c_function(context%handle, sphere%handle, it%arrays(1), &
        it%arrays(2), it%arrays(3))
    call it%finish(stat, errmsg)
  end subroutine

  ! The same for sum_b weights(b) |grad psi_b(r)|^2.
  subroutine psikern_mpi_accumulate_kinetic_density(context, sphere, psi, wavevectors, weights, tau, stat, &
      errmsg)
    type(psikern_mpi_context), intent(in) :: context
    type(psikern_mpi_sphere), intent(in) :: sphere
    type(*), intent(in), target :: psi(..), wavevectors(..), weights(..)
    type(*), intent(inout), target :: tau(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_function(context, sphere, psi, wavevectors, weights, tau) &
          bind(c, name="psikern_mpi_accumulate_kinetic_density")
        import
        type(c_ptr), value :: context, sphere, psi, wavevectors, weights, tau
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_mpi_accumulate_kinetic_density")
    call it%take("psi", psi)
    call it%take("wavevectors", wavevectors)
    call it%take("weights", weights)
    call it%take("tau", tau, leading=3, flat_rank=2)
    if (all_may_start(it, context)) it%status = c_function(context%handle, sphere%handle, it%arrays(1), &
        it%arrays(2), it%arrays(3), it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! out = beta out + alpha (T + V) psi
  subroutine psikern_mpi_apply_potential(context, sphere, v, psi, out, kinetic, beta, alpha, stat, errmsg)
    type(psikern_mpi_context), intent(in) :: context
    type(psikern_mpi_sphere), intent(in) :: sphere
    type(*), intent(in), target :: v(..), psi(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: kinetic(..), beta(..), alpha(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_function(context, sphere, alpha, v, kinetic, psi, beta, out) &
          bind(c, name="psikern_mpi_apply_potential")
        import
        type(c_ptr), value :: context, sphere, v, kinetic, psi, out
        complex(c_double_complex), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_mpi_apply_potential")
    call it%take("v", v, leading=3, flat_rank=2)
    call it%take_optional("kinetic", kinetic)
    call it%take("psi", psi)
    call it%take("out", out)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    if (all_may_start(it, context)) it%status = c_function(context%handle, sphere%handle, &
        as_complex(c_alpha), it%arrays(1), it%arrays(2), it%arrays(3), as_complex(c_beta), it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! out = beta out - alpha div(V grad psi)
  subroutine psikern_mpi_apply_kinetic_potential(context, sphere, v, wavevectors, psi, out, alpha, beta, &
      stat, errmsg)
    type(psikern_mpi_context), intent(in) :: context
    type(psikern_mpi_sphere), intent(in) :: sphere
    type(*), intent(in), target :: v(..), wavevectors(..), psi(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_function(context, sphere, alpha, v, wavevectors, psi, beta, out) &
          bind(c, name="psikern_mpi_apply_kinetic_potential")
        import
        type(c_ptr), value :: context, sphere, v, wavevectors, psi, out
        complex(c_double_complex), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta

    call it%start("psikern_mpi_apply_kinetic_potential")
    call it%take("v", v, leading=3, flat_rank=2)
    call it%take("wavevectors", wavevectors)
    call it%take("psi", psi)
    call it%take("out", out)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    if (all_may_start(it, context)) it%status = c_function(context%handle, sphere%handle, &
        as_complex(c_alpha), it%arrays(1), it%arrays(2), it%arrays(3), as_complex(c_beta), it%arrays(4))
    call it%finish(stat, errmsg)
  end subroutine

  ! out_i = beta out_i + alpha to_sphere(X_i). Without their sphere, the sources are whole fields.
  subroutine psikern_mpi_apply_exchange(context, sphere, psi, phi, weights, kernel, out, source_sphere, &
      alpha, beta, stat, errmsg)
    type(psikern_mpi_context), intent(in) :: context
    type(psikern_mpi_sphere), intent(in) :: sphere
    type(*), intent(in), target :: psi(..), phi(..), weights(..), kernel(..)
    type(*), intent(inout), target :: out(..)
    type(*), intent(in), optional, target :: alpha(..), beta(..)
    type(psikern_mpi_sphere), intent(in), optional :: source_sphere
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_function(context, sphere, psi, source_sphere, phi, weights, kernel, &
          alpha, beta, out) &
          bind(c, name="psikern_mpi_apply_exchange")
        import
        type(c_ptr), value :: context, sphere, psi, source_sphere, phi, weights, kernel, out
        complex(c_double_complex), value :: alpha, beta
      end function
    end interface
    type(c_call), target :: it
    type(c_scalar) :: c_alpha, c_beta
    type(c_ptr) :: c_source_sphere

    call it%start("psikern_mpi_apply_exchange")
    call it%take("psi", psi)
    call it%take("phi", phi, leading=3, flat_rank=3)
    call it%take("weights", weights)
    call it%take("kernel", kernel, leading=3, flat_rank=2)
    call it%take("out", out)
    c_source_sphere = c_null_ptr
    if (present(source_sphere)) call it%take_handle("source_sphere", source_sphere%handle, c_source_sphere)
    c_alpha = c_scalar(1, 0)
    if (present(alpha)) call it%take_factor("alpha", alpha, c_alpha)
    c_beta = c_scalar(0, 0)
    if (present(beta)) call it%take_factor("beta", beta, c_beta)
    if (all_may_start(it, context)) it%status = c_function(context%handle, sphere%handle, it%arrays(1), &
        c_source_sphere, it%arrays(2), it%arrays(3), it%arrays(4), as_complex(c_alpha), &
        as_complex(c_beta), it%arrays(5))
    call it%finish(stat, errmsg)
  end subroutine
end module
