// The operations whose arguments pass one for one from Python to C, as a table.
#include <unordered_map>

#include "bindings.hpp"
#include "psikern/psikern.h"

namespace psk::python {
namespace {

// Hands out the arguments of a C function in turn, by their types.
class Arguments {
 public:
  Arguments(Call& call, const Parameter* parameters, PyObject* const* objects)
      : call_(call), parameter_(parameters), object_(objects) {}

  void take(const psikern_array*& value) { value = call_.array(*object_++, *parameter_++, arrays_[used_++]); }
  void take(psikern_scalar& value) { value = call_.scalar(*object_++, parameter_++->name); }
  void take(double& value) { value = call_.real(*object_++, parameter_++->name); }
  void take(int64_t& value) { value = call_.integer(*object_++, parameter_++->name); }
  void take(int32_t& value) { value = static_cast<int32_t>(call_.integer(*object_++, parameter_++->name)); }
  void take(const psikern_sphere*& value) { value = static_cast<const psikern_sphere*>(plan("Sphere")); }
  void take(const psikern_symmetry*& value) {
    value = static_cast<const psikern_symmetry*>(plan("Symmetry"));
  }
  void take(const psikern_index_map*& value) {
    value = static_cast<const psikern_index_map*>(plan("IndexMap"));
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
  const void* plan(const char* python_class) {
    const Plan* found = call_.plan(*object_++, *parameter_++, python_class);
    return found != nullptr ? found->handle.get() : nullptr;
  }

  Call& call_;
  const Parameter* parameter_;
  PyObject* const* object_;
  psikern_array arrays_[8];  // as many as psikern_symmetrize_classes_spinor has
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

// In Python one function serves both forms of a reduction.
[[gnu::noinline]] void add_erased(std::string_view name, AnyFunction function,
                                  decltype(Operation::invoke) invoke, const Parameter* first, size_t count) {
  operations[name] = {name.substr(0, name.find("_to_host")), function, invoke, {first, first + count}};
}

template <class Value>
constexpr bool is_result = std::is_same_v<Value, double*> || std::is_same_v<Value, psikern_scalar*>;

template <size_t Count, class... Values>
void add(const char* name, psikern_status (*function)(psikern_context*, Values...),
         const Parameter (&parameters)[Count]) {
  static_assert(Count == (!is_result<Values> + ...), "the table and the C function differ");
  add_erased(name, reinterpret_cast<AnyFunction>(function), Invocation<Values...>::invoke, parameters, Count);
}

Parameter written(const char* name) { return {name, Parameter::written}; }
Parameter optional(const char* name) { return {name, Parameter::optional}; }
Parameter indices(const char* name) { return {name, Parameter::indices}; }

// The parameters have the order of C and the names of Python.
void add_operations() {
  add("fill", psikern_fill, {written("x"), "value"});
  add("copy", psikern_copy, {"x", written("out")});
  add("scale", psikern_scale, {written("x"), "factor"});
  add("scale_rows", psikern_scale_rows, {written("a"), "v"});
  add("scale_columns", psikern_scale_columns, {written("a"), "v"});
  add("get_diagonals", psikern_get_diagonals, {"matrices", written("out")});
  add("add_to_diagonals", psikern_add_to_diagonals, {"diagonals", written("matrices")});
  add("multiply", psikern_multiply, {"x", "y", written("out")});
  add("divide", psikern_divide, {"x", "y", written("out")});
  add("linear_combination", psikern_linear_combination, {"a", "x", "b", "y", written("out")});
  add("axpy", psikern_axpy, {"alpha", "x", written("y")});
  add("axpby", psikern_axpby, {"alpha", "x", "beta", written("y")});

  add("min_max", psikern_min_max, {"x", written("out")});
  add("min_max_to_host", psikern_min_max_to_host, {"x"});
  add("clamp_min_max", psikern_clamp_min_max, {written("x"), "lower", "upper", written("out")});
  add("clamp_min_max_to_host", psikern_clamp_min_max_to_host, {written("x"), "lower", "upper"});
  add("sum", psikern_sum, {"x", written("out")});
  add("sum_to_host", psikern_sum_to_host, {"x"});
  add("dot", psikern_dot, {"x", "y", written("out")});
  add("dot_to_host", psikern_dot_to_host, {"x", "y"});
  add("dotc", psikern_dotc, {"x", "y", written("out")});
  add("dotc_to_host", psikern_dotc_to_host, {"x", "y"});
  add("norm", psikern_norm, {"x", written("out")});
  add("norm_to_host", psikern_norm_to_host, {"x"});

  add("band_dot", psikern_band_dot, {"x", "y", "gamma_origin", written("out")});
  add("band_norm", psikern_band_norm, {"psi", "gamma_origin", written("out")});
  add("band_normalize", psikern_band_normalize, {written("psi"), "gamma_origin", written("norms")});
  add("band_axpby", psikern_band_axpby, {"alpha", "x", "beta", written("y")});
  add("band_apply_kinetic", psikern_band_apply_kinetic, {"kinetic", "psi", "beta", written("out")});
  add("band_kinetic_energy", psikern_band_kinetic_energy, {"kinetic", "psi", "gamma_origin", written("out")});
  add("band_residual", psikern_band_residual,
      {"hpsi", "spsi", "energies", "gamma_origin", written("out"), written("norms")});
  add("band_precondition_teter", psikern_band_precondition_teter,
      {written("residuals"), "kinetic", "energies"});
  add("band_precondition_kinetic", psikern_band_precondition_kinetic,
      {written("residuals"), "kinetic", "energies"});
  add("band_precondition_diagonal", psikern_band_precondition_diagonal,
      {written("residuals"), "h_diagonal", optional("s_diagonal"), "energies"});

  add("gemm", psikern_gemm, {"alpha", "a", "b", "beta", written("out")});

  add("accumulate_grid_density", psikern_accumulate_grid_density,
      {"psi", optional("weights"), "factor", written("rho")});
  add("accumulate_grid_off_diagonal", psikern_accumulate_grid_off_diagonal,
      {"up", "down", optional("weights"), "re_factor", "im_factor", written("p"), written("q")});
  add("accumulate_grid_off_diagonal_complex", psikern_accumulate_grid_off_diagonal_complex,
      {"up", "down", optional("weights"), "re_factor", "im_factor", written("pq")});
  add("accumulate_grid_spinor_density", psikern_accumulate_grid_spinor_density,
      {"psi", optional("weights"), "factor", written("rho")});

  add("scatter_add", psikern_scatter_add, {"index_map", "alpha", "x", optional("weights"), written("y")});
  add("gather_add", psikern_gather_add, {"index_map", "alpha", "x", optional("weights"), written("y")});
  add("scatter_add_unchecked", psikern_scatter_add_unchecked,
      {indices("indices"), "base", "alpha", "x", optional("weights"), written("y")});
  add("gather_add_unchecked", psikern_gather_add_unchecked,
      {indices("indices"), "base", "alpha", "x", optional("weights"), written("y")});

  add("to_grid", psikern_to_grid, {"sphere", "psi", written("out")});
  add("to_sphere", psikern_to_sphere, {"sphere", "field", written("out")});
  add("accumulate_density", psikern_accumulate_density, {"sphere", "psi", "weights", written("rho")});
  add("accumulate_pair_density", psikern_accumulate_pair_density,
      {"sphere_a", "psi_a", "sphere_b", "psi_b", "weights", written("rho")});
  add("apply_potential", psikern_apply_potential,
      {"sphere", "v", optional("kinetic"), "psi", "beta", optional("out_sphere"), written("out")});

  add("symmetrize", psikern_symmetrize, {"symmetry", "spin_basis", written("coefficients")});
  add("symmetrize_classes", psikern_symmetrize_classes, {indices("indices"), "base", written("x")});
  add("symmetrize_classes_phased", psikern_symmetrize_classes_phased,
      {indices("indices"), "base", indices("multiplicities"), "phases", written("x")});
  add("symmetrize_classes_spinor", psikern_symmetrize_classes_spinor,
      {indices("indices"), "base", indices("multiplicities"), "phases", "spin_rotations", "spin_basis",
       written("x0"), written("x1"), written("x2"), written("x3")});
}

nb::object run(const char* name, const nb::args& objects) {
  const Operation& operation = operations.at(name);
  Call call(operation.python_name);
  if (objects.size() != operation.parameters.size())
    call.refuse(PyExc_TypeError, "wrong number of arguments");
  Arguments arguments(call, operation.parameters.data(), &PyTuple_GET_ITEM(objects.ptr(), 0));
  operation.invoke(call, operation.function, arguments);
  return arguments.result();
}

}  // namespace

void bind_operations(nb::module_& module) {
  add_operations();
  module.def("run", run);
}

}  // namespace psk::python
