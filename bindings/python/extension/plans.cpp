// Plans, and the permutations, whose arguments do not fit the table of operations.
#include <algorithm>

#include "bindings.hpp"
#include "psikern/psikern.h"

namespace psk::python {
namespace {

constexpr unsigned moved_from = Parameter::any_type, moved_to = Parameter::any_type | Parameter::written;

nb::object to_capsule(Plan plan, const char* python_class) {
  return nb::capsule(new Plan(std::move(plan)), python_class, [](void* kept) noexcept {
    const Visit visit;
    const Unlocked released;  // a plan may wait for its device
    delete static_cast<Plan*>(kept);
  });
}

// create(context, &handle) returns a status.
template <class Handle, class Create>
Plan make_plan(Call& call, void (*destroy)(Handle*), const Create& create) {
  Handle* handle = nullptr;
  call.run([&](psikern_context* context) { return create(context, &handle); });
  return {{handle, destroy}, call.device(), {}};
}

// A negative number stands for the CPU.
Call call_on(const char* function, int32_t cuda_device) {
  Call call(function);
  if (cuda_device >= 0) call.place({PSIKERN_DEVICE_CUDA, cuda_device}, "device");
  return call;
}

// Python has made it a numpy.ndarray. It stays on the host, wherever the plan goes.
psikern_array table(nb::handle array) {
  psikern_array descriptor;
  (void)borrow(array, false, descriptor);
  return descriptor;
}

int32_t clamped(int64_t value) {
  return static_cast<int32_t>(std::clamp<int64_t>(value, INT32_MIN, INT32_MAX));
}

nb::object create_grid(int32_t device, const nb::tuple& shape, bool single, bool first_axis_fastest,
                       bool never_compile, bool single_transforms, const nb::tuple& miller_bound,
                       const nb::tuple& padded_shape) {
  Call call = call_on("Grid", device);
  psikern_grid_options options = {sizeof options,
                                  single ? PSIKERN_FLOAT32 : PSIKERN_FLOAT64,
                                  first_axis_fastest,
                                  {},
                                  never_compile,
                                  single_transforms,
                                  {}};
  int64_t extents[3];
  for (int axis = 0; axis < 3; ++axis) {
    extents[axis] = call.integer(shape[axis], "an entry of shape");
    options.miller_bound[axis] = clamped(call.integer(miller_bound[axis], "an entry of miller_bound"));
    options.padded_extents[axis] = clamped(call.integer(padded_shape[axis], "an entry of padded_shape"));
  }
  const auto create = [&](auto context, auto grid) {
    return psikern_grid_create(context, extents, &options, grid);
  };
  return to_capsule(make_plan(call, psikern_grid_destroy, create), "Grid");
}

nb::object create_sphere(nb::handle grid, nb::handle miller, bool gamma) {
  Call call("Sphere");
  const auto* box = static_cast<const psikern_grid*>(call.plan(grid, "grid", "Grid")->handle.get());
  const psikern_array indices = table(miller);
  const psikern_sphere_options options = {sizeof options, gamma};
  const auto create = [&](auto, auto sphere) {
    return psikern_sphere_create(box, &indices, &options, sphere);
  };
  return to_capsule(make_plan(call, psikern_sphere_destroy, create), "Sphere");
}

nb::object create_sphere_from_offsets(nb::handle grid, nb::handle offsets, nb::handle base, bool gamma) {
  Call call("Sphere.from_offsets");
  const auto* box = static_cast<const psikern_grid*>(call.plan(grid, "grid", "Grid")->handle.get());
  const psikern_array places = table(offsets);
  const int32_t first = clamped(call.integer(base, "base"));
  const psikern_sphere_options options = {sizeof options, gamma};
  const auto create = [&](auto, auto sphere) {
    return psikern_sphere_create_from_offsets(box, &places, first, &options, sphere);
  };
  return to_capsule(make_plan(call, psikern_sphere_destroy, create), "Sphere");
}

nb::object create_sphere_set(nb::handle grid, nb::handle miller, nb::handle counts) {
  Call call("SphereSet");
  const auto* box = static_cast<const psikern_grid*>(call.plan(grid, "grid", "Grid")->handle.get());
  const psikern_array indices = table(miller), rows = table(counts);
  const auto create = [&](auto, auto set) { return psikern_sphere_set_create(box, &indices, &rows, set); };
  return to_capsule(make_plan(call, psikern_sphere_set_destroy, create), "SphereSet");
}

void prepare_in_background(nb::handle plan, bool is_sphere, int32_t kernel) {
  Call call("prepare_in_background");
  const void* handle = call.plan(plan, "self", is_sphere ? "Sphere" : "Grid")->handle.get();
  call.run([&](psikern_context*) {
    return is_sphere
               ? psikern_sphere_prepare_in_background(static_cast<const psikern_sphere*>(handle), kernel)
               : psikern_grid_prepare_in_background(static_cast<const psikern_grid*>(handle), kernel);
  });
}

int32_t prepare(nb::handle plan, bool is_sphere, int32_t kernel) {
  Call call("prepare");
  const void* handle = call.plan(plan, "self", is_sphere ? "Sphere" : "Grid")->handle.get();
  int32_t path = 0;
  call.run([&](psikern_context*) {
    return is_sphere ? psikern_sphere_prepare(static_cast<const psikern_sphere*>(handle), kernel, &path)
                     : psikern_grid_prepare(static_cast<const psikern_grid*>(handle), kernel, &path);
  });
  return path;
}

int64_t good_extent(nb::handle at_least) {
  const Call call("good_extent");
  int64_t extent = 0;
  call.check(psikern_good_extent(call.integer(at_least, "at_least"), &extent));
  return extent;
}

// Python has made it contiguous, of float64 and of the right shape.
const double* reals(nb::handle array) { return static_cast<const double*>(table(array).data); }

nb::tuple good_box(nb::handle cell, nb::handle cutoff, nb::handle ratio) {
  Call call("good_box");
  const double* vectors = reals(cell);
  const double energy = call.real(cutoff, "cutoff"), factor = call.real(ratio, "ratio");
  int64_t extents[3] = {};
  call.run([&](psikern_context*) { return psikern_good_box(vectors, energy, factor, extents); });
  return nb::make_tuple(extents[0], extents[1], extents[2]);
}

int64_t list_plane_waves(nb::handle cell, nb::handle k, nb::handle cutoff, bool gamma, nb::handle miller,
                         nb::handle wavevectors) {
  Call call("list_plane_waves");
  const double *vectors = reals(cell), *point = reals(k);
  const double energy = call.real(cutoff, "cutoff");
  constexpr unsigned filled = Parameter::written | Parameter::optional;
  psikern_array lists[2];
  const psikern_array* indices = call.array(miller, {"miller", filled | Parameter::indices}, lists[0]);
  const psikern_array* cartesian = call.array(wavevectors, {"wavevectors", filled}, lists[1]);
  int64_t count = 0;
  call.run([&](psikern_context*) {
    return psikern_list_plane_waves(vectors, point, energy, gamma, indices, cartesian, &count);
  });
  return count;
}

nb::object create_index_map(int32_t device, nb::handle indices, nb::handle length) {
  Call call = call_on("IndexMap", device);
  const psikern_array list = table(indices);
  const int64_t places = call.integer(length, "length");
  const auto create = [&](auto context, auto map) {
    return psikern_index_map_create(context, &list, places, 0, map);
  };
  return to_capsule(make_plan(call, psikern_index_map_destroy, create), "IndexMap");
}

nb::object create_symmetry(int32_t device, nb::handle cell, nb::handle rotations, nb::handle translations,
                           nb::handle time_reversal, nb::handle miller) {
  Call call = call_on("Symmetry", device);
  const psikern_array given[] = {table(cell), table(rotations), table(translations), table(time_reversal),
                                 table(miller)};
  const auto create = [&](auto context, auto symmetry) {
    return psikern_symmetry_create(context, &given[0], &given[1], &given[2], &given[3], &given[4], symmetry);
  };
  return to_capsule(make_plan(call, psikern_symmetry_destroy, create), "Symmetry");
}

nb::object create_atoms(int32_t device, nb::handle positions, nb::handle species, nb::handle channels,
                        nb::handle miller, nb::handle k, bool gamma, bool by_species) {
  Call call = call_on("Atoms", device);
  const psikern_array given[] = {table(positions), table(species), table(channels), table(miller)};
  const double* point = reals(k);
  const psikern_atoms_options options = {sizeof options, gamma, by_species};
  const auto create = [&](auto context, auto atoms) {
    return psikern_atoms_create(context, &given[0], &given[1], 0, &given[2], &given[3], point, &options,
                                atoms);
  };
  return to_capsule(make_plan(call, psikern_atoms_destroy, create), "Atoms");
}

nb::object create_augmentation(nb::handle atoms, nb::handle cell, nb::handle labels, nb::handle signs,
                               nb::handle tables, nb::handle step, int32_t interpolation) {
  Call call("Augmentation");
  const auto* plan = static_cast<const psikern_atoms*>(call.plan(atoms, "atoms", "Atoms")->handle.get());
  const double* vectors = reals(cell);
  const psikern_array given[] = {table(labels), table(signs), table(tables)};
  const double spacing = call.real(step, "step");
  const auto create = [&](auto, auto augmentation) {
    return psikern_augmentation_create(plan, vectors, &given[0], 0, &given[1], &given[2], spacing,
                                       interpolation, augmentation);
  };
  return to_capsule(make_plan(call, psikern_augmentation_destroy, create), "Augmentation");
}

struct Axes {
  Axes(const Call& call, const nb::tuple& given) : count(static_cast<int32_t>(given.size())) {
    if (count > PSIKERN_MAX_RANK)
      call.refuse(PyExc_ValueError, "axes has " + std::to_string(count) + " entries");
    for (int k = 0; k < count; ++k) values[k] = call.integer(given[k], "an entry of axes");
  }
  int32_t count;
  int64_t values[PSIKERN_MAX_RANK];
};

void permute(nb::handle a, const nb::tuple& axes, nb::handle alpha, nb::handle beta, nb::handle out) {
  Call call("permute");
  psikern_array from, to;
  call.array(a, {"a", moved_from}, from);
  const Axes order(call, axes);
  const psikern_scalar factors[] = {call.scalar(alpha, "alpha"), call.scalar(beta, "beta")};
  call.array(out, {"out", moved_to}, to);
  call.run([&](psikern_context* context) {
    return psikern_permute(context, &from, order.count, order.values, factors[0], factors[1], &to);
  });
}

// With no `out`, the result is dense and has `shape`.
nb::object create_permutation(nb::handle a, const nb::tuple& axes, nb::handle out, const nb::tuple& shape) {
  Call call("Permutation");
  psikern_array from = {}, to = {};
  call.array(a, {"a", moved_from}, from);
  const Axes order(call, axes);
  if (call.array(out, {"out", moved_to | Parameter::optional}, to) == nullptr) {
    const Axes extents(call, shape);
    to = psikern_make_array(nullptr, from.dtype, extents.count, extents.values, nullptr);
  }
  psikern_permutation* handle = nullptr;
  call.check(psikern_permutation_create(&from, order.count, order.values, &to, &handle));
  return to_capsule({{handle, psikern_permutation_destroy}, {}, {from, to}}, "Permutation");
}

// For each of a permutation's two arrays: its element type, extents, strides, and whether it is conjugated.
nb::list permutation_layouts(nb::handle plan) {
  Call call("Permutation");
  nb::list layouts;
  for (const psikern_array& array : call.plan(plan, "self", "Permutation")->layouts) {
    const bool empty = std::count(array.extents, array.extents + array.rank, 0) > 0;
    nb::list extents, strides;
    for (int axis = 0; axis < array.rank; ++axis) {
      extents.append(array.extents[axis]);
      strides.append(array.extents[axis] > 1 && !empty ? array.strides[axis] : 0);
    }
    layouts.append(nb::make_tuple(array.dtype, nb::tuple(extents), nb::tuple(strides),
                                  (array.flags & PSIKERN_CONJUGATED) != 0));
  }
  return layouts;
}

std::string text_of(int rank, const int64_t* values) {
  std::string text = "(";
  for (int axis = 0; axis < rank; ++axis) text += (axis > 0 ? ", " : "") + std::to_string(values[axis]);
  return text + ")";
}

// The C interface takes a plan's arrays as bare pointers, so their layout is checked here.
void* planned_data(Call& call, nb::handle object, const Parameter& parameter, const psikern_array& planned) {
  psikern_array given;
  call.array(object, parameter, given);
  const auto refuse = [&](PyObject* type, const std::string& reason) {
    call.refuse(type, parameter.name + reason);
  };
  const int rank = given.rank;
  if (given.dtype != planned.dtype) {
    refuse(PyExc_TypeError, " has type " + dtype_name_of(object) + ", but its plan was made for another");
  }
  if (!std::equal(given.extents, given.extents + rank, planned.extents, planned.extents + planned.rank)) {
    refuse(PyExc_ValueError, " has shape " + text_of(rank, given.extents) + ", but its plan has " +
                                 text_of(planned.rank, planned.extents));
  }
  const bool empty = std::count(given.extents, given.extents + rank, 0) > 0;
  for (int axis = 0; axis < rank && !empty; ++axis) {
    if (given.extents[axis] > 1 && given.strides[axis] != planned.strides[axis]) {
      refuse(PyExc_ValueError, " has the strides " + text_of(rank, given.strides) +
                                   ", in elements, but its plan has " + text_of(rank, planned.strides));
    }
  }
  if (((given.flags ^ planned.flags) & PSIKERN_CONJUGATED) != 0) {
    refuse(PyExc_ValueError, " and its plan differ in conjugation");
  }
  if ((parameter.usage & Parameter::written) != 0 && (given.flags & PSIKERN_READ_ONLY) != 0) {
    refuse(PyExc_ValueError, " is read-only");
  }
  return given.data;
}

psikern_permute_item item_of(Call& call, nb::handle plan, const char* plan_name, nb::handle a,
                             const char* a_name, nb::handle out, const char* out_name) {
  const Plan& found = *call.plan(plan, plan_name, "Permutation");
  return {static_cast<const psikern_permutation*>(found.handle.get()),
          planned_data(call, a, {a_name, moved_from}, found.layouts[0]),
          planned_data(call, out, {out_name, moved_to}, found.layouts[1])};
}

void permute_planned(nb::handle plan, nb::handle a, nb::handle alpha, nb::handle beta, nb::handle out) {
  Call call("permute_planned");
  const psikern_permute_item item = item_of(call, plan, "permutation", a, "a", out, "out");
  const psikern_scalar factors[] = {call.scalar(alpha, "alpha"), call.scalar(beta, "beta")};
  call.run([&](psikern_context* context) {
    return psikern_permute_planned(context, item.permutation, item.x, factors[0], factors[1], item.out);
  });
}

// Tuples, so that no other thread can drop an array meanwhile.
void permute_grouped(const nb::tuple& plans, const nb::tuple& arrays, nb::handle alpha, nb::handle beta,
                     const nb::tuple& out) {
  Call call("permute_grouped");
  if (arrays.size() != plans.size() || out.size() != plans.size()) {
    call.refuse(PyExc_ValueError, "permutations, arrays and out have " + std::to_string(plans.size()) + ", " +
                                      std::to_string(arrays.size()) + " and " + std::to_string(out.size()) +
                                      " entries");
  }
  std::vector<psikern_permute_item> items(plans.size());
  for (size_t i = 0; i < items.size(); ++i) {
    const std::string index = "[" + std::to_string(i) + "]";
    items[i] = item_of(call, plans[i], ("permutations" + index).c_str(), arrays[i],
                       ("arrays" + index).c_str(), out[i], ("out" + index).c_str());
  }
  const psikern_scalar factors[] = {call.scalar(alpha, "alpha"), call.scalar(beta, "beta")};
  call.run([&](psikern_context* context) {
    return psikern_permute_grouped(context, static_cast<int64_t>(items.size()), items.data(), factors[0],
                                   factors[1]);
  });
}

}  // namespace

void bind_plans(nb::module_& module) {
  // None must reach the checks that name the argument.
  const auto any = nb::arg().none();
  module.def("create_grid", create_grid);
  module.def("create_sphere", create_sphere, any, any, any);
  module.def("create_sphere_from_offsets", create_sphere_from_offsets, any, any, any, any);
  module.def("create_sphere_set", create_sphere_set, any, any, any);
  module.def("prepare", prepare);
  module.def("prepare_in_background", prepare_in_background);
  module.def("good_extent", good_extent, any);
  module.def("good_box", good_box, any, any, any);
  module.def("list_plane_waves", list_plane_waves, any, any, any, any, any, any);
  module.def("create_index_map", create_index_map, any, any, any);
  module.def("create_symmetry", create_symmetry);
  module.def("create_atoms", create_atoms);
  module.def("create_augmentation", create_augmentation, any, any, any, any, any, any, any);
  module.def("create_permutation", create_permutation, any, any, any, any);
  module.def("permutation_layouts", permutation_layouts);
  module.def("permute", permute, any, any, any, any, any);
  module.def("permute_planned", permute_planned, any, any, any, any, any);
  module.def("permute_grouped", permute_grouped, any, any, any, any, any);
}

}  // namespace psk::python
