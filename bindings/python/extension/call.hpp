// One call from Python: its arguments, the device and stream that they imply, and its errors.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "arrays.hpp"
#include "gate.hpp"

namespace psk::python {

// What the attribute _plan of a Grid, Sphere and so on holds, in a capsule named after the class.
struct Plan {
  std::shared_ptr<void> handle;
  psikern_device device;               // PSIKERN_DEVICE_OF_CALL if it serves all
  std::vector<psikern_array> layouts;  // of a permutation's input and output
};

struct Parameter {
  // An array is read, and of a floating type, unless one of these says otherwise.
  enum Usage : unsigned { written = 1, optional = 2, indices = 4, any_type = 8 };

  Parameter(const char* python_name, unsigned how = 0) : name(python_name), usage(how) {}
  const char* name;
  unsigned usage;
};

class Call {
 public:
  explicit Call(std::string_view function) : function_(function) {}

  // These return null for an optional argument that is None.
  const psikern_array* array(nb::handle object, const Parameter& parameter, psikern_array& descriptor);
  const Plan* plan(nb::handle object, const Parameter& parameter, const char* python_class);

  psikern_scalar scalar(nb::handle object, const char* name) const;
  double real(nb::handle object, const char* name) const;
  int64_t integer(nb::handle object, const char* name) const;

  // Everything in a call is on one device: by default, the CPU.
  void place(psikern_device device, const char* name);
  psikern_device device() const { return device_; }

  // work(context) returns a status. It runs without the GIL, in order with the arrays' streams.
  template <class Work>
  void run(const Work& work) {
    run_erased(
        [](const void* erased, psikern_context* ctx) { return (*static_cast<const Work*>(erased))(ctx); },
        &work);
  }

  void check(psikern_status status) const;
  [[noreturn]] void refuse(PyObject* type, const std::string& message) const;

 private:
  using ErasedWork = psikern_status (*)(const void* erased, psikern_context* context);

  void run_erased(ErasedWork work, const void* erased);
  void keep(Loan loan, bool written);

  Visit visit_;  // first, so that it outlasts the loans
  std::string_view function_;
  psikern_device device_ = {PSIKERN_DEVICE_CPU, 0};
  std::string placed_by_;
  std::vector<nb::object> loans_;
  nb::object last_framework_;
  std::vector<nb::object> gpu_frameworks_;  // that of an output first
};

}  // namespace psk::python
