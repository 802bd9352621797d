// The operations whose arguments pass one for one from Python to C, as a table.
#include <unordered_map>

#include "bindings.hpp"
#include "psikern/psikern.h"

namespace psk::python {
namespace {

// Hands out the arguments of a C function in turn, by their types.
class Arguments {
 public:
  Arguments(Call& call, const Parameter* parameters, nb::handle tuple)
      : call_(call), parameter_(parameters), tuple_(tuple) {}

  void take(const psikern_array*& value) { value = call_.array(object(), *parameter_++, arrays_[used_++]); }
  void take(psikern_scalar& value) { value = call_.scalar(object(), parameter_++->name); }
  void take(double& value) { value = call_.real(object(), parameter_++->name); }
  void take(int64_t& value) { value = call_.integer(object(), parameter_++->name); }
  void take(int32_t& value) { value = static_cast<int32_t>(call_.integer(object(), parameter_++->name)); }
  void take(const psikern_sphere*& value) { value = static_cast<const psikern_sphere*>(plan("Sphere")); }
  void take(const psikern_sphere_set*& value) {
    value = static_cast<const psikern_sphere_set*>(plan("SphereSet"));
  }
  void take(const psikern_symmetry*& value) {
    value = static_cast<const psikern_symmetry*>(plan("Symmetry"));
  }
  void take(const psikern_index_map*& value) {
    value = static_cast<const psikern_index_map*>(plan("IndexMap"));
  }
  void take(const psikern_atoms*& value) { value = static_cast<const psikern_atoms*>(plan("Atoms")); }
  void take(const psikern_augmentation*& value) {
    value = static_cast<const psikern_augmentation*>(plan("Augmentation"));
  }

  // Values that return to the host have no argument in Python.
  void take(double*& value) { value = &reals_[real_count_++]; }
  void take(psikern_scalar*& value) {
    value = &number_;
    has_number_ = true;
  }

  template <class Value>
  Value next() {
    Value value;
    take(value);
    return value;
  }

  nb::object result() const {
    if (real_count_ == 2) return nb::make_tuple(reals_[0], reals_[1]);
    if (real_count_ == 1) return nb::float_(reals_[0]);
    if (!has_number_) return nb::none();
    if (arrays_[0].dtype < PSIKERN_COMPLEX64) return nb::float_(number_.re);
    return nb::steal(PyComplex_FromDoubles(number_.re, number_.im));
  }

 private:
  nb::handle object() { return PyTuple_GetItem(tuple_.ptr(), taken_++); }

  const void* plan(const char* python_class) {
    const Plan* found = call_.plan(object(), *parameter_++, python_class);
    return found != nullptr ? found->handle.get() : nullptr;
  }

  Call& call_;
  const Parameter* parameter_;
  nb::handle tuple_;
  Py_ssize_t taken_ = 0;
  psikern_array arrays_[12];  // MOST_ARRAYS of bindings/generator
  int used_ = 0;
  double reals_[2] = {};
  int real_count_ = 0;
  psikern_scalar number_ = {};
  bool has_number_ = false;
};

using AnyFunction = void (*)();

template <class... Values>
struct Invocation {
  using Function = psikern_status (*)(psikern_context*, Values...);

  // A constructor, because only braces take the arguments from left to right.
  Invocation(Call& call, Function function, Values... values) {
    call.run([&](psikern_context* context) { return function(context, values...); });
  }

  static void invoke(Call& call, AnyFunction function, Arguments& arguments) {
    Invocation{call, reinterpret_cast<Function>(function), arguments.next<Values>()...};
  }
};

struct Operation {
  std::string_view python_name;
  AnyFunction function;
  void (*invoke)(Call&, AnyFunction, Arguments&);
  std::vector<Parameter> parameters;
};

std::unordered_map<std::string_view, Operation> operations;

[[gnu::noinline]] void add_erased(const char* name, const char* python_name, AnyFunction function,
                                  decltype(Operation::invoke) invoke, const Parameter* first, size_t count) {
  operations[name] = {python_name, function, invoke, {first, first + count}};
}

template <class Value>
constexpr bool is_result = std::is_same_v<Value, double*> || std::is_same_v<Value, psikern_scalar*>;

template <size_t Count, class... Values>
void add(const char* name, const char* python_name, psikern_status (*function)(psikern_context*, Values...),
         const Parameter (&parameters)[Count]) {
  static_assert(Count == (!is_result<Values> + ...), "the table and the C function differ");
  add_erased(name, python_name, reinterpret_cast<AnyFunction>(function), Invocation<Values...>::invoke,
             parameters, Count);
}

// add_operations(), whose parameters have the order of C and the names of Python.
#include "operations.inc"

nb::object run(const char* name, const nb::args& objects) {
  const Operation& operation = operations.at(name);
  Call call(operation.python_name);
  if (objects.size() != operation.parameters.size())
    call.refuse(PyExc_TypeError, "wrong number of arguments");
  Arguments arguments(call, operation.parameters.data(), objects);
  operation.invoke(call, operation.function, arguments);
  return arguments.result();
}

}  // namespace

void bind_operations(nb::module_& module) {
  add_operations();
  module.def("run", run);
}

}  // namespace psk::python
