! Memory on a context's device, and arrays that Fortran cannot write as sections.
module psikern_f_memory
  use, intrinsic :: iso_c_binding
  use psikern_f_arguments
  use psikern_f_context
  use psikern_f_permute
  use psikern_f_types
  implicit none
  private
  public :: psikern_array, psikern_conjugated, psikern_real_part, psikern_imaginary_part, psikern_free, &
      psikern_make_array, psikern_allocate, psikern_upload, psikern_download, psikern_clear

  ! Elements that someone else owns, on any device. It can stand for every array argument.
  type, bind(c) :: psikern_array
    type(c_array), private :: c = no_array
  end type

  ! These three outlive their argument, so they take a pointer: the compiler then insists on a target, and
  ! passes no temporary copy.
  interface psikern_conjugated
    type(psikern_array) function conjugated_single(z) bind(c, name="psikern_fortran_conjugated_single")
      import
      complex(c_float_complex), pointer, intent(in) :: z(..)
    end function
    type(psikern_array) function conjugated_double(z) bind(c, name="psikern_fortran_conjugated_double")
      import
      complex(c_double_complex), pointer, intent(in) :: z(..)
    end function
    module procedure conjugated_array
  end interface

  interface psikern_real_part
    type(psikern_array) function real_part_single(z) bind(c, name="psikern_fortran_real_part_single")
      import
      complex(c_float_complex), pointer, intent(in) :: z(..)
    end function
    type(psikern_array) function real_part_double(z) bind(c, name="psikern_fortran_real_part_double")
      import
      complex(c_double_complex), pointer, intent(in) :: z(..)
    end function
  end interface

  interface psikern_imaginary_part
    type(psikern_array) function imaginary_part_single(z) &
        bind(c, name="psikern_fortran_imaginary_part_single")
      import
      complex(c_float_complex), pointer, intent(in) :: z(..)
    end function
    type(psikern_array) function imaginary_part_double(z) &
        bind(c, name="psikern_fortran_imaginary_part_double")
      import
      complex(c_double_complex), pointer, intent(in) :: z(..)
    end function
  end interface

  interface psikern_free
    module procedure free_on_device, free_by_context
  end interface

  abstract interface
    integer(c_int32_t) function copy_of_bytes(context, from, bytes, to) bind(c)
      import
      type(c_ptr), value :: context, from, to
      integer(c_int64_t), value :: bytes
    end function
  end interface

contains

  ! Strides count elements. By default the array is dense, with its first dimension fastest. A mistake is
  ! reported by the call that uses the array.
  type(psikern_array) function psikern_make_array(data, dtype, extents, strides) result(array)
    type(c_ptr), intent(in) :: data
    integer, intent(in) :: dtype
    type(*), intent(in), target :: extents(..)
    type(*), intent(in), optional, target :: strides(..)
    interface
      type(c_array) function c_make_array(data, dtype, rank, extents, strides) &
          bind(c, name="psikern_make_array")
        import
        type(c_ptr), value :: data, strides
        integer(c_int32_t), value :: dtype, rank
        integer(c_int64_t), intent(in) :: extents(*)
      end function
    end interface
    type(c_call) :: it
    integer(c_int64_t), allocatable :: lengths(:), steps(:)
    integer :: n

    array%c%reserved = bad_lists
    call it%start("psikern_make_array")
    call it%take_integers("extents", extents, lengths)
    n = size(lengths)
    if (present(strides)) call it%take_integers("strides", strides, steps)
    if (.not. it%ready() .or. n > PSIKERN_MAX_RANK) return
    if (present(strides)) then
      if (size(steps) /= n) return
    end if
    ! C's dense array has the dimensions in reverse.
    array%c = c_make_array(data, int(dtype, c_int32_t), int(n, c_int32_t), lengths(n:1:-1), c_null_ptr)
    array%c%extents(:n) = lengths
    array%c%strides(:n) = array%c%strides(n:1:-1)
    if (present(strides)) array%c%strides(:n) = steps
  end function

  type(psikern_array) function conjugated_array(z) result(array)
    type(psikern_array), intent(in) :: z

    array = z
    array%c%flags = ieor(z%c%flags, conjugated_flag)
  end function

  subroutine psikern_allocate(context, bytes, block, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: bytes(..)
    type(c_ptr), intent(out) :: block
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_allocate(context, bytes, block) bind(c, name="psikern_allocate")
        import
        type(c_ptr), value :: context
        integer(c_int64_t), value :: bytes
        type(c_ptr), intent(inout) :: block
      end function
    end interface
    type(c_call), target :: it
    integer(c_int64_t) :: c_bytes

    call it%start("psikern_allocate")
    block = c_null_ptr
    call it%take_size("bytes", bytes, c_bytes)
    if (it%ready()) it%status = c_allocate(context%handle, c_bytes, block)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine free_on_device(device, block)
    type(psikern_device), intent(in) :: device
    type(c_ptr), intent(inout) :: block
    interface
      subroutine c_free(device, block) bind(c, name="psikern_free")
        import
        type(psikern_device), value :: device
        type(c_ptr), value :: block
      end subroutine
    end interface

    call c_free(device, block)
    block = c_null_ptr
  end subroutine

  subroutine free_by_context(context, block)
    type(psikern_context), intent(in) :: context
    type(c_ptr), intent(inout) :: block
    type(psikern_context_info) :: info

    call psikern_context_get_info(context, info)
    call free_on_device(info%device, block)
  end subroutine

  ! Copies all of `host`, in array element order, and waits.
  subroutine psikern_upload(context, host, block, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: host(..)
    type(c_ptr), intent(in) :: block
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    procedure(copy_of_bytes), bind(c, name="psikern_upload") :: c_upload
    type(c_call), target :: it
    integer(c_int64_t) :: bytes
    integer(c_int64_t), allocatable, target :: staging(:)
    type(psikern_array) :: dense

    call it%start("psikern_upload")
    call take_host(it, host, bytes, dense, staging)
    if (allocated(staging)) call move(it, psikern_array(it%descriptors(1)), dense)
    if (it%ready()) it%status = c_upload(context%handle, dense%c%data, bytes, block)
    call it%finish(stat, errmsg)
  end subroutine

  ! Fills all of `host`, and waits.
  subroutine psikern_download(context, block, host, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(c_ptr), intent(in) :: block
    type(*), intent(inout), target :: host(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    procedure(copy_of_bytes), bind(c, name="psikern_download") :: c_download
    type(c_call), target :: it
    integer(c_int64_t) :: bytes
    integer(c_int64_t), allocatable, target :: staging(:)
    type(psikern_array) :: dense

    call it%start("psikern_download")
    call take_host(it, host, bytes, dense, staging)
    if (it%ready()) it%status = c_download(context%handle, block, bytes, dense%c%data)
    if (allocated(staging)) call move(it, dense, psikern_array(it%descriptors(1)))
    call it%finish(stat, errmsg)
  end subroutine

  subroutine psikern_clear(context, bytes, block, stat, errmsg)
    type(psikern_context), intent(in) :: context
    type(*), intent(in), target :: bytes(..)
    type(c_ptr), intent(in) :: block
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    interface
      integer(c_int32_t) function c_clear(context, bytes, block) bind(c, name="psikern_clear")
        import
        type(c_ptr), value :: context, block
        integer(c_int64_t), value :: bytes
      end function
    end interface
    type(c_call), target :: it
    integer(c_int64_t) :: c_bytes

    call it%start("psikern_clear")
    call it%take_size("bytes", bytes, c_bytes)
    if (it%ready()) it%status = c_clear(context%handle, c_bytes, block)
    call it%finish(stat, errmsg)
  end subroutine

  ! `dense` is `host` itself if that is contiguous, and otherwise lies in `staging`. The attribute
  ! `contiguous` would do the same, but gfortran 12 cannot pack an array of assumed rank.
  subroutine take_host(it, host, bytes, dense, staging)
    type(c_call), intent(inout), target :: it
    type(*), intent(in), target :: host(..)
    integer(c_int64_t), intent(out) :: bytes
    type(psikern_array), intent(out) :: dense
    integer(c_int64_t), allocatable, intent(out), target :: staging(:)
    integer :: status

    bytes = 0
    call it%take("host", host, as_written)
    if (.not. it%ready()) return
    associate (array => it%descriptors(1), n => it%descriptors(1)%rank)
      if (array%dtype < 1 .or. array%dtype > size(element_bytes)) call it%refuse("host has an unknown type")
      if (any(array%extents(:n) < 0)) call it%refuse("host has a negative extent")
      if (.not. it%ready() .or. any(array%extents(:n) <= 0)) return
      bytes = product(array%extents(:n)) * element_bytes(array%dtype)
      dense = psikern_make_array(array%data, int(array%dtype), array%extents(:n))
      if (array%flags == 0 .and. &
          all(array%strides(:n) == dense%c%strides(:n) .or. array%extents(:n) == 1)) return
    end associate
    allocate (staging((bytes + 7) / 8), stat=status)
    if (status == 0) then
      dense%c%data = c_loc(staging)
    else
      call it%refuse("host is not contiguous, and there is no memory for a copy")
      it%status = PSIKERN_OUT_OF_MEMORY
    end if
  end subroutine

  subroutine move(it, from, to)
    type(c_call), intent(inout) :: it
    type(psikern_array), intent(in) :: from, to
    type(psikern_array) :: out
    type(psikern_context) :: cpu
    integer :: axis

    if (it%ready()) call psikern_context_create_cpu(cpu, threads=1, stat=it%status)
    if (.not. it%ready()) return
    out = to
    call psikern_permute(cpu, from, [(axis, axis = 1, from%c%rank)], out, stat=it%status)
    call psikern_context_destroy(cpu)
  end subroutine
end module
