#include "call.hpp"

#include <algorithm>

#include "contexts.hpp"
#include "psikern/c/thread.h"

namespace psk::python {
namespace {

// The streams that a call on a GPU is ordered with.
struct Streams {
  std::vector<void*> all;  // the work goes to the first
  // Within one stream a framework reuses memory in order. Otherwise the host waits, before the work and
  // after it, so that no array is changed or freed under it.
  bool wait = false;

  Streams(const std::vector<nb::object>& frameworks, int32_t device) {
    for (const nb::object& framework : frameworks) {
      const nb::object stream = framework.attr("stream")(device);
      wait |= stream.is_none();
      if (!stream.is_none()) add(nb::cast<uintptr_t>(stream));
    }
    // DLPack orders an export with the legacy default stream if it is given no other.
    if (wait || all.empty()) add(0);
    wait |= all.size() > 1;
  }

  void add(uintptr_t handle) {
    constexpr uintptr_t legacy = 1;  // another name for the null stream
    void* const stream = reinterpret_cast<void*>(handle == legacy ? 0 : handle);
    if (std::find(all.begin(), all.end(), stream) == all.end()) all.push_back(stream);
  }
};

psikern_status synchronize(psikern_device device, void* stream) {
  psikern_context* context = nullptr;
  const psikern_status status = psikern_thread_context(device, stream, &context);
  return status != PSIKERN_SUCCESS ? status : psikern_synchronize(context);
}

std::string text_of(psikern_device device) {
  return device.type == PSIKERN_DEVICE_CPU ? "the CPU" : "CUDA device " + std::to_string(device.index);
}

const char* expected_types(int32_t dtype, unsigned usage) {
  if ((usage & Parameter::any_type) != 0) return nullptr;
  if ((usage & Parameter::indices) != 0) {
    return dtype == PSIKERN_INT32 || dtype == PSIKERN_INT64 ? nullptr : "int32 or int64";
  }
  return dtype <= PSIKERN_COMPLEX128 ? nullptr : "float32, float64, complex64 or complex128";
}

// As PyComplex_AsCComplex, which the stable ABI lacks. Python's complex() would also parse a string.
psikern_scalar complex_of(nb::handle object) {
  static const nb::handle method = PyUnicode_InternFromString("__complex__");
  const bool plain =
      PyLong_CheckExact(object.ptr()) || PyFloat_Check(object.ptr()) || PyComplex_Check(object.ptr());
  const nb::object number =
      !plain && nb::hasattr(object.type(), method) ? object.attr(method)() : nb::borrow(object);
  if (PyComplex_Check(number.ptr())) {
    return {PyComplex_RealAsDouble(number.ptr()), PyComplex_ImagAsDouble(number.ptr())};
  }
  const double real = PyFloat_AsDouble(number.ptr());
  if (real == -1 && PyErr_Occurred()) throw nb::python_error();
  return {real, 0};
}

nb::list pieces_of(const psikern_error_info& info) {
  // Copied first: making a Python object can run a finaliser, which may fail in the library in its turn.
  struct Piece {
    int32_t role;
    std::string text, name;
    std::vector<int64_t> values;
  };
  std::vector<Piece> copies;
  for (const psikern_error_piece* piece = info.pieces; piece != info.pieces + info.piece_count; ++piece) {
    copies.push_back({piece->role, piece->text, piece->name, {piece->values, piece->values + piece->count}});
  }
  nb::list pieces;
  for (const Piece& piece : copies) {
    nb::list values;
    for (const int64_t value : piece.values) values.append(value);
    // A path or an environment variable may be in any encoding.
    const nb::object text = nb::steal(PyUnicode_DecodeFSDefault(piece.text.c_str()));
    pieces.append(nb::make_tuple(piece.role, text, piece.name.c_str(), values));
  }
  return pieces;
}

}  // namespace

const psikern_array* Call::array(nb::handle object, const Parameter& parameter, psikern_array& descriptor) {
  if ((parameter.usage & Parameter::optional) != 0 && object.is_none()) return nullptr;
  const bool written = (parameter.usage & Parameter::written) != 0;
  try {
    Loan loan = borrow(object, written, descriptor, last_framework_);
    if (const char* expected = expected_types(descriptor.dtype, parameter.usage)) {
      throw Unusable(PyExc_TypeError, "has type " + dtype_name_of(object) + ", expected " + expected);
    }
    place(descriptor.device, parameter.name);
    if (loan.memory.is_valid()) keep(std::move(loan), written);
  } catch (const Unusable& unusable) {
    refuse(unusable.type, std::string(parameter.name) + " " + unusable.what());
  }
  return &descriptor;
}

void Call::keep(Loan loan, bool written) {
  if (loans_.empty()) loans_.reserve(8);
  loans_.push_back(std::move(loan.memory));
  last_framework_ = loan.framework;
  if (device_.type != PSIKERN_DEVICE_CUDA) return;
  auto known = std::find_if(gpu_frameworks_.begin(), gpu_frameworks_.end(),
                            [&](const nb::object& framework) { return framework.is(loan.framework); });
  if (known == gpu_frameworks_.end()) known = gpu_frameworks_.insert(known, std::move(loan.framework));
  if (written) std::iter_swap(gpu_frameworks_.begin(), known);
}

const Plan* Call::plan(nb::handle object, const Parameter& parameter, const char* python_class) {
  if ((parameter.usage & Parameter::optional) != 0 && object.is_none()) return nullptr;
  static const nb::handle attribute = PyUnicode_InternFromString("_plan");
  const nb::object capsule = nb::getattr(object, attribute, nb::none());
  if (!PyCapsule_IsValid(capsule.ptr(), python_class)) {
    refuse(PyExc_TypeError, std::string(parameter.name) + " is of type " + type_name_of(object) +
                                ", expected psikern." + python_class);
  }
  const auto* found = static_cast<const Plan*>(PyCapsule_GetPointer(capsule.ptr(), python_class));
  if (found->device.type != PSIKERN_DEVICE_OF_CALL) place(found->device, parameter.name);
  return found;
}

psikern_scalar Call::scalar(nb::handle object, const char* name) const {
  if (PyFloat_CheckExact(object.ptr())) return {PyFloat_AsDouble(object.ptr()), 0};
  try {
    require_constant(object);
  } catch (const Unusable& unusable) {
    refuse(unusable.type, std::string(name) + " " + unusable.what());
  }
  try {
    return complex_of(object);
  } catch (const nb::python_error& cause) {
    refuse(PyExc_TypeError, std::string(name) + " is not a number: " + nb::str(cause.value()).c_str());
  }
}

double Call::real(nb::handle object, const char* name) const {
  const psikern_scalar value = scalar(object, name);
  if (value.im != 0) {
    refuse(PyExc_TypeError,
           std::string(name) + " is " + nb::repr(object).c_str() + ", expected a real number");
  }
  return value.re;
}

int64_t Call::integer(nb::handle object, const char* name) const {
  const int64_t value = PyLong_AsLongLong(object.ptr());
  if (value == -1 && PyErr_Occurred()) {
    const nb::python_error cause;
    refuse(cause.matches(PyExc_OverflowError) ? PyExc_ValueError : PyExc_TypeError,
           std::string(name) + " is " + nb::repr(object).c_str() + ", expected an integer of 64 bits");
  }
  return value;
}

void Call::place(psikern_device device, const char* name) {
  if (placed_by_.empty()) {
    device_ = device;
    placed_by_ = name;
  } else if (device.type != device_.type || device.index != device_.index) {
    refuse(PyExc_ValueError, std::string(name) + " is on " + text_of(device) + ", but " + placed_by_ +
                                 " is on " + text_of(device_));
  }
}

void Call::run_erased(ErasedWork work, const void* erased) {
  psikern_context* context = nullptr;
  const auto unlocked = [](const auto& action) {
    const Unlocked released;
    return action();
  };
  if (device_.type == PSIKERN_DEVICE_CPU) {
    return check(unlocked([&] {
      const psikern_status status = thread_context(device_, nullptr, &context);
      return status != PSIKERN_SUCCESS ? status : work(erased, context);
    }));
  }
  const Streams streams(gpu_frameworks_, device_.index);
  check(unlocked([&] {
    psikern_status status = thread_context(device_, streams.all[0], &context);
    // The call's own stream comes first, so that a capture is refused before it is disturbed.
    for (void* stream : streams.all) {
      if (streams.wait && status == PSIKERN_SUCCESS) status = synchronize(device_, stream);
    }
    if (status == PSIKERN_SUCCESS) status = work(erased, context);
    return streams.wait && status == PSIKERN_SUCCESS ? psikern_synchronize(context) : status;
  }));
}

void Call::check(psikern_status status) const {
  if (status == PSIKERN_SUCCESS) return;
  psikern_error_info info = {};
  info.size = sizeof info;
  (void)psikern_last_error_info(&info);
  const nb::list pieces = pieces_of(info);
  const nb::object error =
      nb::module_::import_("psikern._errors")
          .attr("from_failure")(nb::str(function_.data(), function_.size()), status, info.kind, pieces);
  PyErr_SetObject(error.type().ptr(), error.ptr());
  throw nb::python_error();
}

void Call::refuse(PyObject* type, const std::string& message) const {
  PyErr_SetString(type, (std::string(function_) + ": " + message).c_str());
  throw nb::python_error();
}

}  // namespace psk::python
