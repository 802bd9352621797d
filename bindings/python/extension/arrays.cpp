#include "arrays.hpp"

#include <nanobind/ndarray.h>

#include <algorithm>

namespace psk::python {
namespace {

// Never released: the module cannot be unloaded.
nb::handle ndarray_type, conjugated_type, frameworks, array_struct_name, export_name, dlpack_name,
    is_conj_name;

// NumPy's PyArrayInterface. It is quicker to get than a DLPack capsule, and covers every dtype.
struct ArrayInterface {
  static constexpr int native_order = 0x200, writeable = 0x400;
  int two, rank;
  char kind;
  int item_size, flags;
  const int64_t *shape, *byte_strides;
  void* data;
};

// DLPack's DLManagedTensorVersioned. The older DLManagedTensor starts with its DLTensor.
struct VersionedTensor {
  static constexpr uint64_t read_only = 1, copied = 2;
  uint32_t major, minor;
  void* manager;
  void (*deleter)(VersionedTensor*);
  uint64_t flags;
  nb::dlpack::dltensor tensor;
};

[[noreturn]] void refuse_dtype(nb::handle array, const char* reason) {
  throw Unusable(PyExc_TypeError, "has type " + dtype_name_of(array) + ", " + reason);
}

// In a handler of `error`, which a framework has raised.
[[noreturn]] void rethrow_as_unusable(const nb::python_error& error) {
  if (!error.matches(PyExc_Exception)) throw;
  throw Unusable(error.matches(PyExc_TypeError) ? PyExc_TypeError : PyExc_ValueError,
                 std::string("cannot be used: ") + nb::str(error.value()).c_str());
}

// `kind` is as in NumPy: f, c and i for real, complex and signed numbers.
int32_t element_type(nb::handle array, char kind, int bytes) {
  switch (bytes) {
    case 1:
      return PSIKERN_BYTES1;
    case 2:
      return PSIKERN_BYTES2;
    case 4:
      return kind == 'f' ? PSIKERN_FLOAT32 : kind == 'i' ? PSIKERN_INT32 : PSIKERN_BYTES4;
    case 8:
      if (kind == 'c') return PSIKERN_COMPLEX64;
      return kind == 'f' ? PSIKERN_FLOAT64 : kind == 'i' ? PSIKERN_INT64 : PSIKERN_BYTES8;
    case 16:
      return kind == 'c' ? PSIKERN_COMPLEX128 : PSIKERN_BYTES16;
    default:
      refuse_dtype(array, "whose elements are not of 1, 2, 4, 8 or 16 bytes");
  }
}

void set_shape(psikern_array& descriptor, int rank, const int64_t* extents) {
  if (rank > PSIKERN_MAX_RANK) {
    throw Unusable(PyExc_ValueError, "has rank " + std::to_string(rank) + "; ranks go from 0 to " +
                                         std::to_string(PSIKERN_MAX_RANK));
  }
  descriptor.rank = rank;
  std::copy_n(extents, rank, descriptor.extents);
}

// `item_size` is a power of two.
void set_byte_stride(psikern_array& descriptor, int axis, int64_t stride, int item_size) {
  if ((stride & (item_size - 1)) != 0 && descriptor.extents[axis] > 1) {
    throw Unusable(PyExc_ValueError, "has a stride of " + std::to_string(stride) + " bytes on axis " +
                                         std::to_string(axis) + ", which is no multiple of its item size, " +
                                         std::to_string(item_size));
  }
  descriptor.strides[axis] = stride >> __builtin_ctz(item_size);
}

void describe_ndarray(nb::handle array, psikern_array& descriptor) {
  const nb::object capsule = nb::getattr(array, array_struct_name);
  const auto& given = *static_cast<const ArrayInterface*>(PyCapsule_GetPointer(capsule.ptr(), nullptr));
  bool writeable = (given.flags & ArrayInterface::writeable) != 0;
  if (given.kind != 'f' && given.kind != 'c' && given.kind != 'i') {
    if (array.attr("dtype").attr("hasobject").is(Py_True)) refuse_dtype(array, "which holds references");
    // The interface of a structured array may lack its flags.
    if (given.kind == 'V') writeable = array.attr("flags").attr("writeable").is(Py_True);
  }
  const bool native = (given.flags & ArrayInterface::native_order) != 0;
  descriptor.data = given.data;
  descriptor.dtype = element_type(array, native ? given.kind : 'V', given.item_size);
  descriptor.flags = writeable ? 0 : PSIKERN_READ_ONLY;
  descriptor.device = {PSIKERN_DEVICE_CPU, 0};
  set_shape(descriptor, given.rank, given.shape);
  for (int axis = 0; axis < given.rank; ++axis) {
    set_byte_stride(descriptor, axis, given.byte_strides[axis], given.item_size);
  }
}

// An empty array may have no address to ask about.
int32_t device_of_managed(const void* data) try {
  const nb::object ask = nb::module_::import_("psikern._managed").attr("device_of");
  return std::max(nb::cast<int32_t>(ask(reinterpret_cast<uintptr_t>(data))), 0);
} catch (const nb::python_error& error) {
  rethrow_as_unusable(error);
}

psikern_device device_of(nb::dlpack::device device, const void* data) {
  switch (device.device_type) {
    case nb::device::cpu::value:
    case nb::device::cuda_host::value:
      return {PSIKERN_DEVICE_CPU, 0};
    case nb::device::cuda::value:
      return {PSIKERN_DEVICE_CUDA, device.device_id};
    case nb::device::cuda_managed::value:
      return {PSIKERN_DEVICE_CUDA, device.device_id != 0 ? device.device_id : device_of_managed(data)};
    default:
      throw Unusable(PyExc_ValueError, "is on a device of DLPack type " + std::to_string(device.device_type) +
                                           ", which is neither the CPU nor a CUDA device");
  }
}

char kind_of(nb::dlpack::dtype dtype) {
  using Code = nb::dlpack::dtype_code;
  const auto code = static_cast<Code>(dtype.code);
  if (dtype.lanes != 1) return 'V';
  return code == Code::Float ? 'f' : code == Code::Complex ? 'c' : code == Code::Int ? 'i' : 'V';
}

// The capsule is not consumed: it calls the producer's deleter when it dies. Only a versioned tensor can
// say that it may be written.
const nb::dlpack::dltensor& open_capsule(nb::handle capsule, bool& writeable) {
  if (PyCapsule_IsValid(capsule.ptr(), "dltensor")) {
    return *static_cast<const nb::dlpack::dltensor*>(PyCapsule_GetPointer(capsule.ptr(), "dltensor"));
  }
  const char* const name = "dltensor_versioned";
  if (PyCapsule_IsValid(capsule.ptr(), name)) {
    const auto& managed = *static_cast<const VersionedTensor*>(PyCapsule_GetPointer(capsule.ptr(), name));
    if (managed.major == 1) {
      writeable |= (managed.flags & (VersionedTensor::read_only | VersionedTensor::copied)) == 0;
      return managed.tensor;
    }
  }
  throw Unusable(PyExc_TypeError, "gave no capsule of DLPack 0 or 1");
}

// `exported` is a psikern._frameworks.Export.
void describe_export(nb::handle array, const nb::tuple& exported, psikern_array& descriptor) {
  const nb::handle memory = exported[0], byte_strides = exported[3];
  if (memory.type().is(ndarray_type)) return describe_ndarray(memory, descriptor);
  bool writeable = exported[2].is(Py_True);
  const nb::dlpack::dltensor& tensor = open_capsule(memory, writeable);
  const int bits = tensor.dtype.bits * tensor.dtype.lanes;
  descriptor.data = static_cast<char*>(tensor.data) + tensor.byte_offset;
  descriptor.dtype = element_type(array, kind_of(tensor.dtype), bits % 8 == 0 ? bits / 8 : 0);
  const bool conjugated =
      exported[1].is(Py_True) && kind_of(tensor.dtype) == 'c' && array.attr(is_conj_name)().is(Py_True);
  descriptor.flags = (conjugated ? PSIKERN_CONJUGATED : 0) | (writeable ? 0 : PSIKERN_READ_ONLY);
  descriptor.device = device_of(tensor.device, descriptor.data);
  set_shape(descriptor, tensor.ndim, tensor.shape);
  int64_t dense = 1;
  for (int axis = tensor.ndim - 1; axis >= 0; dense *= tensor.shape[axis--]) {
    descriptor.strides[axis] = tensor.strides != nullptr ? tensor.strides[axis] : dense;
    if (!byte_strides.is_none()) {
      set_byte_stride(descriptor, axis, nb::cast<int64_t>(byte_strides[axis]), bits / 8);
    }
  }
}

void require_memory(nb::handle framework, nb::handle array, const psikern_array& descriptor) try {
  constexpr uintptr_t largest_offset = uintptr_t{1} << 40;
  if (reinterpret_cast<uintptr_t>(descriptor.data) > largest_offset) return;
  if (std::count(descriptor.extents, descriptor.extents + descriptor.rank, 0) > 0) return;
  if (descriptor.data == nullptr || !framework.attr("has_memory")(array).is(Py_True)) {
    throw Unusable(PyExc_ValueError, "cannot be used: it has no memory of its own");
  }
} catch (const nb::python_error& error) {
  rethrow_as_unusable(error);
}

nb::tuple export_from(nb::handle framework, nb::handle array, bool written, bool first) try {
  const auto truth = [](bool value) { return nb::handle(value ? Py_True : Py_False); };
  return nb::borrow<nb::tuple>(framework.attr(export_name)(array, truth(written), truth(first)));
} catch (const nb::python_error& error) {
  rethrow_as_unusable(error);
}

}  // namespace

void import_frameworks() {
  const auto kept = [](nb::object object) { return object.release(); };
  const nb::module_ module = nb::module_::import_("psikern._frameworks");
  ndarray_type = kept(nb::module_::import_("numpy").attr("ndarray"));
  conjugated_type = kept(module.attr("Conjugated"));
  frameworks = kept(module.attr("frameworks"));
  array_struct_name = PyUnicode_InternFromString("__array_struct__");
  export_name = PyUnicode_InternFromString("export");
  dlpack_name = PyUnicode_InternFromString("__dlpack__");
  is_conj_name = PyUnicode_InternFromString("is_conj");
}

Loan borrow(nb::handle array, bool written, psikern_array& descriptor, nb::handle seen) {
  descriptor.reserved = 0;
  if (array.type().is(ndarray_type)) {
    describe_ndarray(array, descriptor);
    return {};
  }
  if (array.type().is(conjugated_type)) {
    Loan loan = borrow(array.attr("array"), written, descriptor, seen);
    descriptor.flags ^= PSIKERN_CONJUGATED;
    return loan;
  }
  nb::object framework = frameworks[array.type()];
  nb::tuple exported = export_from(framework, array, written, !framework.is(seen));
  describe_export(array, exported, descriptor);
  require_memory(framework, array, descriptor);
  return {std::move(exported), std::move(framework)};
}

void require_constant(nb::handle number) try {
  if (PyLong_CheckExact(number.ptr()) || PyComplex_CheckExact(number.ptr())) return;
  if (nb::hasattr(number, dlpack_name)) frameworks[number.type()].attr("require_constant")(number);
} catch (const nb::python_error& error) {
  rethrow_as_unusable(error);
}

std::string type_name_of(nb::handle object) { return nb::str(object.type().attr("__name__")).c_str(); }

std::string dtype_name_of(nb::handle array) {
  return nb::str(nb::getattr(array, "dtype", nb::str("unknown"))).c_str();
}

}  // namespace psk::python
