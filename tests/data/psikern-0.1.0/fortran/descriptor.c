/* Reads Fortran's array descriptors. Compile it against the ISO_Fortran_binding.h of the Fortran compiler. */
#include <ISO_Fortran_binding.h>
#include <psikern/c/core.h>
#include <stddef.h>

/* Why an array has no description. It travels in the field `reserved`; arguments.f90 has the messages. */
enum { ASSUMED_SIZE = 1, ODD_STRIDE, ODD_ELEMENT, BARE_POINTER, WRONG_HEADER };

static int32_t dtype_of(const CFI_cdesc_t* x) {
  if (x->type == CFI_type_float) return PSIKERN_FLOAT32;
  if (x->type == CFI_type_double) return PSIKERN_FLOAT64;
  if (x->type == CFI_type_float_Complex) return PSIKERN_COMPLEX64;
  if (x->type == CFI_type_double_Complex) return PSIKERN_COMPLEX128;
  if (x->type == CFI_type_int32_t) return PSIKERN_INT32;
  if (x->type == CFI_type_int64_t) return PSIKERN_INT64;
  for (int32_t dtype = PSIKERN_BYTES1; dtype <= PSIKERN_BYTES16; ++dtype) {
    if (x->elem_len == (size_t)1 << (dtype - PSIKERN_BYTES1)) return dtype;
  }
  return 0;
}

static uint32_t read_layout(const CFI_cdesc_t* x, psikern_array* array) {
  if (x->version != CFI_VERSION) return WRONG_HEADER;
  /* To flang, type(c_ptr) is a structure like any other. */
  const int like_pointer = x->type == CFI_type_struct && x->rank == 0 && x->elem_len == sizeof(void*);
  if (x->type == CFI_type_cptr || like_pointer) return BARE_POINTER;
  array->dtype = dtype_of(x);
  if (array->dtype == 0) return ODD_ELEMENT;
  array->data = x->base_addr;
  array->rank = x->rank;
  const CFI_index_t size = (CFI_index_t)x->elem_len;
  for (int axis = 0; axis < x->rank; ++axis) {
    const CFI_dim_t dim = x->dim[axis];
    if (dim.extent == -1 && axis == x->rank - 1) return ASSUMED_SIZE;
    if (dim.extent > 1 && dim.sm % size != 0) return ODD_STRIDE;
    /* gfortran gives an empty section such as x(5:1) a negative extent. */
    array->extents[axis] = dim.extent > 0 ? dim.extent : 0;
    array->strides[axis] = dim.sm / size;
  }
  return 0;
}

/* x, with its axes in Fortran's order. Returns 1 if x is itself a psikern_array, whose size no other scalar
 * of any use has. */
int psikern_fortran_describe(const CFI_cdesc_t* x, psikern_array* array) {
  if (x->version == CFI_VERSION && x->rank == 0 && x->elem_len == sizeof *array) {
    *array = *(const psikern_array*)x->base_addr;
    return 1;
  }
  array->dtype = array->rank = 0;
  array->flags = 0;
  array->device = (psikern_device){PSIKERN_DEVICE_OF_CALL, 0};
  array->reserved = read_layout(x, array);
  return 0;
}

static psikern_array described(const CFI_cdesc_t* x) {
  psikern_array array = {0};
  psikern_fortran_describe(x, &array);
  return array;
}

static psikern_array conjugated(const CFI_cdesc_t* z) {
  psikern_array array = described(z);
  array.flags ^= PSIKERN_CONJUGATED;
  return array;
}

/* The real (0) or imaginary (1) parts. */
static psikern_array part(const CFI_cdesc_t* z, size_t which) {
  psikern_array array = described(z);
  array.dtype = array.dtype == PSIKERN_COMPLEX64 ? PSIKERN_FLOAT32 : PSIKERN_FLOAT64;
  if (array.data != NULL) array.data = (char*)array.data + which * z->elem_len / 2;
  for (int axis = 0; axis < array.rank; ++axis) array.strides[axis] *= 2;
  return array;
}

/* Fortran wants a name for each specific function of a generic one. */
psikern_array psikern_fortran_conjugated_single(const CFI_cdesc_t* z) { return conjugated(z); }
psikern_array psikern_fortran_conjugated_double(const CFI_cdesc_t* z) { return conjugated(z); }
psikern_array psikern_fortran_real_part_single(const CFI_cdesc_t* z) { return part(z, 0); }
psikern_array psikern_fortran_real_part_double(const CFI_cdesc_t* z) { return part(z, 0); }
psikern_array psikern_fortran_imaginary_part_single(const CFI_cdesc_t* z) { return part(z, 1); }
psikern_array psikern_fortran_imaginary_part_double(const CFI_cdesc_t* z) { return part(z, 1); }
