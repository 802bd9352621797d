! Contexts, and what can be asked of the build and the machine. The rules are in psikern/c/core.h and
! psikern/c/thread.h.
module psikern_f_context
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_messages, only: from_c
  use psikern_f_signatures
  use psikern_f_types
  implicit none
  private
  public :: psikern_context_info, psikern_cuda_device_info, psikern_release_thread_contexts, &
      psikern_context_create_cpu, psikern_context_create_cuda, psikern_context_destroy, &
      psikern_synchronize, psikern_synchronize_device, psikern_context_get_info, psikern_thread_context, &
      psikern_route_drop_ins, psikern_drop_in_context, psikern_cuda_device_count, &
      psikern_cuda_current_device, psikern_cuda_device_get_info, psikern_version, psikern_isa_name

  type, bind(c) :: psikern_context_info
    integer(c_int32_t), private :: size = 0
    integer(c_int32_t) :: threads = 0, isa = 0
    integer(c_int32_t), private :: reserved = 0
    type(psikern_device) :: device
    type(c_ptr) :: stream = c_null_ptr
    integer(c_int64_t) :: scratch_limit = 0, scratch_bytes = 0
  end type

  type :: psikern_cuda_device_info
    integer :: compute_capability, multiprocessors
    integer(c_int64_t) :: memory_bytes
    character(256) :: name
  end type

  type, bind(c) :: c_device_info
    integer(c_int32_t) :: size = 0, compute_capability = 0, multiprocessors = 0, reserved = 0
    integer(c_int64_t) :: memory_bytes = 0
    character(kind=c_char) :: name(256) = c_null_char
  end type

  type, bind(c) :: context_options
    integer(c_int32_t) :: size = 0, isa = 0
    integer(c_int64_t) :: scratch_limit = 0
    type(psikern_allocator) :: allocator
  end type

  interface
    subroutine psikern_release_thread_contexts() bind(c)
    end subroutine
  end interface

  abstract interface
    integer(c_int32_t) function wait_on(context) bind(c)
      import
      type(c_ptr), value :: context
    end function

    integer(c_int32_t) function device_query(answer) bind(c)
      import
      integer(c_int32_t), intent(inout) :: answer
    end function
  end interface

contains

  subroutine psikern_context_create_cpu(context, threads, isa, scratch_limit, allocator, stat, errmsg)
    type(psikern_context), intent(out) :: context
    integer, intent(in), optional :: threads, isa
    type(*), intent(in), optional, target :: scratch_limit(..)
    type(psikern_allocator), intent(in), optional :: allocator
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_context_create_cpu(threads, options, context) &
          bind(c, name="psikern_context_create_cpu")
        import
        integer(c_int32_t), value :: threads
        type(context_options), intent(in) :: options
        type(c_ptr), intent(inout) :: context
      end function
    end interface
    type(c_call), target :: it
    type(context_options) :: options

    call it%start("psikern_context_create_cpu")
    call take_options(it, scratch_limit, allocator, options)
    options%isa = or_zero(isa)
    if (it%ready()) it%status = c_context_create_cpu(or_zero(threads), options, context%handle)
    call it%finish(stat, errmsg)
  end subroutine

  ! Devices have CUDA's numbers, from 0. `stream` is a cudaStream_t.
  subroutine psikern_context_create_cuda(context, device, stream, scratch_limit, allocator, stat, errmsg)
    type(psikern_context), intent(out) :: context
    integer, intent(in), optional :: device
    type(c_ptr), intent(in), optional :: stream
    type(*), intent(in), optional, target :: scratch_limit(..)
    type(psikern_allocator), intent(in), optional :: allocator
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_context_create_cuda(device, stream, options, context) &
          bind(c, name="psikern_context_create_cuda")
        import
        integer(c_int32_t), value :: device
        type(c_ptr), value :: stream
        type(context_options), intent(in) :: options
        type(c_ptr), intent(inout) :: context
      end function
    end interface
    type(c_call), target :: it
    type(context_options) :: options

    call it%start("psikern_context_create_cuda")
    call take_options(it, scratch_limit, allocator, options)
    if (it%ready()) it%status = c_context_create_cuda(or_zero(device), or_null(stream), options, &
        context%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_context_destroy(context)
    type(psikern_context), intent(inout) :: context
    procedure(destructor), bind(c, name="psikern_context_destroy") :: c_context_destroy

    call c_context_destroy(context%handle)
    context%handle = c_null_ptr
  end subroutine

  subroutine psikern_synchronize(context, stat, errmsg)
    type(psikern_context), intent(in) :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    procedure(wait_on), bind(c, name="psikern_synchronize") :: c_synchronize
    type(c_call), target :: it

    call it%start("psikern_synchronize")
    it%status = c_synchronize(context%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_synchronize_device(context, stat, errmsg)
    type(psikern_context), intent(in) :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    procedure(wait_on), bind(c, name="psikern_synchronize_device") :: c_synchronize_device
    type(c_call), target :: it

    call it%start("psikern_synchronize_device")
    it%status = c_synchronize_device(context%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_context_get_info(context, info, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(psikern_context_info), intent(out) :: info
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_context_get_info(context, info) bind(c, name="psikern_context_get_info")
        import
        type(c_ptr), value :: context
        type(psikern_context_info), intent(inout) :: info
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_context_get_info")
    info%size = int(c_sizeof(info), c_int32_t)
    it%status = c_context_get_info(context%handle, info)
    call it%finish(stat, errmsg)
  end subroutine

  ! The context belongs to the thread: do not destroy it.
  subroutine psikern_thread_context(device, context, stream, stat, errmsg)
    type(psikern_device), intent(in) :: device
    type(psikern_context), intent(out) :: context
    type(c_ptr), intent(in), optional :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_thread_context(device, stream, context) &
          bind(c, name="psikern_thread_context")
        import
        type(psikern_device), value :: device
        type(c_ptr), value :: stream
        type(c_ptr), intent(inout) :: context
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_thread_context")
    it%status = c_thread_context(device, or_null(stream), context%handle)
    call it%finish(stat, errmsg)
  end subroutine

  ! Without `context`, restores the default.
  subroutine psikern_route_drop_ins(context, previous)
    type(psikern_context), intent(in), optional :: context
    type(psikern_context), intent(out), optional :: previous
    interface
      type(c_ptr) function c_route_drop_ins(context) bind(c, name="psikern_route_drop_ins")
        import
        type(c_ptr), value :: context
      end function
    end interface
    type(psikern_context) :: route

    if (present(context)) route = context
    route%handle = c_route_drop_ins(route%handle)
    if (present(previous)) previous = route
  end subroutine

  subroutine psikern_drop_in_context(context, stat, errmsg)
    type(psikern_context), intent(out) :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_drop_in_context(context) bind(c, name="psikern_drop_in_context")
        import
        type(c_ptr), intent(inout) :: context
      end function
    end interface
    type(c_call), target :: it

    call it%start("psikern_drop_in_context")
    it%status = c_drop_in_context(context%handle)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_cuda_device_count(count, stat, errmsg)
    integer, intent(out) :: count
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    procedure(device_query), bind(c, name="psikern_cuda_device_count") :: c_cuda_device_count
    type(c_call), target :: it
    integer(c_int32_t) :: c_count

    call it%start("psikern_cuda_device_count")
    c_count = 0
    it%status = c_cuda_device_count(c_count)
    count = c_count
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_cuda_current_device(device, stat, errmsg)
    integer, intent(out) :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    procedure(device_query), bind(c, name="psikern_cuda_current_device") :: c_cuda_current_device
    type(c_call), target :: it
    integer(c_int32_t) :: c_device

    call it%start("psikern_cuda_current_device")
    c_device = 0
    it%status = c_cuda_current_device(c_device)
    device = c_device
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_cuda_device_get_info(device, info, stat, errmsg)
    integer, intent(in) :: device
    type(psikern_cuda_device_info), intent(out) :: info
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_cuda_device_get_info(device, info) &
          bind(c, name="psikern_cuda_device_get_info")
        import
        integer(c_int32_t), value :: device
        type(c_device_info), intent(inout) :: info
      end function
    end interface
    type(c_call), target :: it
    type(c_device_info), target :: found

    call it%start("psikern_cuda_device_get_info")
    found%size = int(c_sizeof(found), c_int32_t)
    it%status = c_cuda_device_get_info(int(device, c_int32_t), found)
    info = psikern_cuda_device_info(found%compute_capability, found%multiprocessors, found%memory_bytes, &
        from_c(c_loc(found%name)))
    call it%finish(stat, errmsg)
  end subroutine

  function psikern_version() result(text)
    character(:), allocatable :: text
    interface
      type(c_ptr) function c_version() bind(c, name="psikern_version")
        import
      end function
    end interface

    text = trim(from_c(c_version()))
  end function

  ! Empty for a value that names no instruction set.
  function psikern_isa_name(isa) result(text)
    integer, intent(in) :: isa
    character(:), allocatable :: text
    interface
      type(c_ptr) function c_isa_name(isa) bind(c, name="psikern_isa_name")
        import
        integer(c_int32_t), value :: isa
      end function
    end interface

    text = trim(from_c(c_isa_name(int(isa, c_int32_t))))
  end function

  subroutine take_options(it, scratch_limit, allocator, options)
    type(c_call), intent(inout) :: it
    type(*), intent(in), optional, target :: scratch_limit(..)
    type(psikern_allocator), intent(in), optional :: allocator
    type(context_options), intent(out) :: options

    options%size = int(c_sizeof(options), c_int32_t)
    call it%take_size("scratch_limit", scratch_limit, options%scratch_limit)
    if (present(allocator)) options%allocator = allocator
  end subroutine

  type(c_ptr) function or_null(stream)
    type(c_ptr), intent(in), optional :: stream

    or_null = c_null_ptr
    if (present(stream)) or_null = stream
  end function
end module
