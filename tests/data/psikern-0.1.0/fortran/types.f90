! The constants and types of the interface. The constants have the values of include/psikern/c.
module psikern_f_types
  use, intrinsic :: iso_c_binding
  implicit none
  private

  integer, parameter, public :: PSIKERN_SUCCESS = 0, PSIKERN_INVALID_ARGUMENT = 1, &
    PSIKERN_OUT_OF_MEMORY = 2, PSIKERN_UNAVAILABLE = 3, PSIKERN_CAPTURING = 4, PSIKERN_DEVICE_ERROR = 5, &
    PSIKERN_INTERNAL_ERROR = 6
  integer, parameter, public :: PSIKERN_MAX_RANK = 32
  integer, parameter, public :: PSIKERN_FLOAT32 = 1, PSIKERN_FLOAT64 = 2, PSIKERN_COMPLEX64 = 3, &
    PSIKERN_COMPLEX128 = 4, PSIKERN_INT32 = 5, PSIKERN_INT64 = 6, PSIKERN_BYTES1 = 7, PSIKERN_BYTES2 = 8, &
    PSIKERN_BYTES4 = 9, PSIKERN_BYTES8 = 10, PSIKERN_BYTES16 = 11
  integer, parameter, public :: PSIKERN_DEVICE_CPU = 1, PSIKERN_DEVICE_CUDA = 2
  integer, parameter, public :: PSIKERN_ISA_AUTO = 0, PSIKERN_ISA_BASELINE = 1, PSIKERN_ISA_AVX2 = 2, &
    PSIKERN_ISA_AVX512 = 3
  integer, parameter, public :: PSIKERN_GAMMA_NONE = -2, PSIKERN_GAMMA_ABSENT = -1
  integer, parameter, public :: PSIKERN_SPIN_BASIS_PAULI = 0, PSIKERN_SPIN_BASIS_UP_DOWN = 1
  integer, parameter, public :: PSIKERN_UNKNOWN_LENGTH = 2147483647
  integer, parameter, public :: PSIKERN_KERNEL_TO_GRID = 0, PSIKERN_KERNEL_TO_SPHERE = 1, &
    PSIKERN_KERNEL_DENSITY = 2, PSIKERN_KERNEL_SPINOR_DENSITY = 3, PSIKERN_KERNEL_PAIR_DENSITY = 4, &
    PSIKERN_KERNEL_POTENTIAL = 5, PSIKERN_KERNEL_COMPLEX_POTENTIAL = 6, PSIKERN_KERNEL_SPINOR_POTENTIAL = 7
  integer, parameter, public :: PSIKERN_PATH_PRUNED = 1, PSIKERN_PATH_UNPRUNED = 2, PSIKERN_PATH_GENERAL = 3

  type, bind(c), public :: psikern_device
    integer(c_int32_t) :: type = PSIKERN_DEVICE_CPU
    integer(c_int32_t) :: index = 0
  end type

  type, bind(c), public :: psikern_allocator
    type(c_funptr) :: allocate = c_null_funptr
    type(c_funptr) :: release = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
  end type

  ! Each handle is the pointer that the C interface takes. Assignment copies the handle, not the object.
  type, public :: psikern_context
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: psikern_grid
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: psikern_sphere
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: psikern_index_map
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: psikern_symmetry
    type(c_ptr) :: handle = c_null_ptr
  end type
end module
