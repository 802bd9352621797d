#include <cstdint>
#include <utility>

#include "context/arguments.hpp"
#include "psikern/c/symmetry.h"
#include "symmetry/plan.hpp"

namespace psk::symmetry {
namespace {

bool is_up_down(int spin_basis) {
  if (spin_basis != PSIKERN_SPIN_BASIS_PAULI && spin_basis != PSIKERN_SPIN_BASIS_UP_DOWN) {
    refuse(piece::name("spin_basis"), " is ", spin_basis, ", expected 0 (Pauli) or 1 (up-down)");
  }
  return spin_basis == PSIKERN_SPIN_BASIS_UP_DOWN;
}

void add_component(Job& job, const Array& x) {
  job.dtype = x.dtype;
  job.length = static_cast<unsigned>(smaller(x.extent[0], Index{INT32_MAX} + 1));
  job.x[job.components] = x.data;
  job.x_stride[job.components] = x.stride[0];
  ++job.components;
}

void run(const Context& context, Job job) {
  if (job.classes == 0 || job.slots == 0 || job.length == 0) return;
  auto address_bits = reinterpret_cast<std::uintptr_t>(job.phase.data);
  for (const void* x : job.x) address_bits |= reinterpret_cast<std::uintptr_t>(x);
  job.natural = address_bits % facts(job.dtype).size == 0;
  if constexpr (gpu::built) {
    if (context.on_gpu()) return run_on_gpu(job, context.queue());
  }
  cpu::with_isa(context.isa(), [&](auto isa) { run_on_cpu<decltype(isa)::value>(job, context.threads()); });
}

// Checks the caller's vectors and tables, in that order, and makes a job of them.
class TableCall {
 public:
  explicit TableCall(const Context& context) : context_(context) {}

  void take_vector(const psikern_array* descriptor, const char* name) {
    const Array x = output(context_, descriptor, name);
    require_rank(x, 1);
    require_floating(x);
    if (job_.components == 0) first_ = x;
    require_same_dtype(x, first_);
    require_same_shape(x, first_);
    const Array known = x.extent[0] == PSIKERN_UNKNOWN_LENGTH ? x.slice(0, 0, 1) : x;
    require_apart(known);
    known_[job_.components] = known;
    add_component(job_, x);
  }

  void take_index(const psikern_array* descriptor, int base) {
    require_base(base);
    job_.base = base;
    const Array index = table(descriptor, "indices", Dtype::i32, 2, job_.index);
    job_.classes = index.extent[0];
    job_.slots = index.extent[1];
    if (job_.classes > INT32_MAX)
      refuse(Fault::shape, index, " has ", job_.classes, " classes, beyond ", INT32_MAX);
  }

  void take_phases(const psikern_array* multiplicities, const psikern_array* phases) {
    require_dtype(first_, {Dtype::c64, Dtype::c128});
    const Array multiplicity = table(multiplicities, "multiplicities", Dtype::i32, 1, job_.multiplicity);
    require_extent(multiplicity, 0, job_.classes, {"the number of classes in ", "indices"});
    const Array phase = table(phases, "phases", job_.dtype, 2, job_.phase);
    require_extent(phase, 0, job_.classes, {"the number of classes in ", "indices"});
    require_extent(phase, 1, job_.slots, {"the number of slots in ", "indices"});
    job_.phase_sign = phase.conj_sign();
  }

  void take_spin(const psikern_array* descriptor, int spin_basis) {
    const Array rotations = table(descriptor, "spin_rotations", real_of(job_.dtype), 3, job_.spin_in);
    require_extent(rotations, 0, job_.slots, {"the number of slots in ", "indices"});
    require_extent(rotations, 1, 3, "rows");
    require_extent(rotations, 2, 3, "columns");
    job_.spin_out = job_.spin_in;
    std::swap(job_.spin_out.stride[1], job_.spin_out.stride[2]);
    job_.up_down = is_up_down(spin_basis);
  }

  const Job& job() const { return job_; }

 private:
  void require_apart(const Array& other) const {
    for (int a = 0; a < job_.components; ++a) require_disjoint(known_[a], other);
  }

  Array table(const psikern_array* descriptor, const char* name, Dtype dtype, int rank,
              Strided& entry) const {
    const Array array = input(context_, descriptor, name);
    require_dtype(array, {dtype});
    require_rank(array, rank);
    require_apart(array);
    entry.data = array.data;
    for (int axis = 0; axis < rank; ++axis) entry.stride[axis] = array.stride[axis];
    return array;
  }

  const Context& context_;
  Job job_ = {};
  Array first_ = {};
  Array known_[4] = {};  // as much of each vector as is known to exist
};

}  // namespace
}  // namespace psk::symmetry

using namespace psk;
using namespace psk::symmetry;

psikern_status psikern_symmetry_create(psikern_context* context, const psikern_array* cell,
                                       const psikern_array* rotations, const psikern_array* translations,
                                       const psikern_array* time_reversal, const psikern_array* miller,
                                       psikern_symmetry** symmetry) {
  return shared_call(__func__, context, [&](const Context& ctx) {
    psikern_symmetry*& result = dereference(symmetry, "symmetry");
    std::optional<Array> flags;
    if (time_reversal != nullptr) flags = host_input(time_reversal, "time_reversal");
    const Group group = checked_group(host_input(cell, "cell"), host_input(rotations, "rotations"),
                                      host_input(translations, "translations"), flags);
    const Array indices = host_input(miller, "miller");
    const Orbits orbits = find_orbits(group, indices);
    result = new psikern_symmetry(ctx, group, orbits, indices.extent[0]);
  });
}

void psikern_symmetry_destroy(psikern_symmetry* symmetry) { delete symmetry; }

psikern_status psikern_symmetrize(psikern_context* context, const psikern_symmetry* symmetry,
                                  int32_t spin_basis, const psikern_array* coefficients) {
  return call(__func__, context, [&](Context& ctx) {
    const Plan& plan = dereference(symmetry, "symmetry");
    require_device(ctx, plan.device(), "symmetry");
    Array field = output(ctx, coefficients, "coefficients");
    require_dtype(field, {Dtype::c64, Dtype::c128});
    require_rank(field, 1, 2);
    require_extent(field, field.rank - 1, plan.size(), {"the number of Miller indices in ", "symmetry"});
    if (field.rank == 1) field = field.broadcast(0, 1);
    const Index components = field.extent[0];
    if (components != 1 && components != 2 && components != 4) {
      refuse(Fault::shape, field, " has ", components, " components, expected 1, 2 or 4");
    }
    Job job = plan.job(field.dtype, static_cast<int>(components));
    job.up_down = is_up_down(spin_basis);
    for (Index a = 0; a < components; ++a) add_component(job, field.select(0, a));
    run(ctx, job);
  });
}

psikern_status psikern_symmetrize_classes(psikern_context* context, const psikern_array* indices,
                                          int32_t base, const psikern_array* x) {
  return call(__func__, context, [&](Context& ctx) {
    TableCall tables(ctx);
    tables.take_vector(x, "x");
    tables.take_index(indices, base);
    run(ctx, tables.job());
  });
}

psikern_status psikern_symmetrize_classes_phased(psikern_context* context, const psikern_array* indices,
                                                 int32_t base, const psikern_array* multiplicities,
                                                 const psikern_array* phases, const psikern_array* x) {
  return call(__func__, context, [&](Context& ctx) {
    TableCall tables(ctx);
    tables.take_vector(x, "x");
    tables.take_index(indices, base);
    tables.take_phases(multiplicities, phases);
    run(ctx, tables.job());
  });
}

psikern_status psikern_symmetrize_classes_spinor(psikern_context* context, const psikern_array* indices,
                                                 int32_t base, const psikern_array* multiplicities,
                                                 const psikern_array* phases,
                                                 const psikern_array* spin_rotations, int32_t spin_basis,
                                                 const psikern_array* x0, const psikern_array* x1,
                                                 const psikern_array* x2, const psikern_array* x3) {
  return call(__func__, context, [&](Context& ctx) {
    TableCall tables(ctx);
    tables.take_vector(x0, "x0");
    tables.take_vector(x1, "x1");
    tables.take_vector(x2, "x2");
    tables.take_vector(x3, "x3");
    tables.take_index(indices, base);
    tables.take_phases(multiplicities, phases);
    tables.take_spin(spin_rotations, spin_basis);
    run(ctx, tables.job());
  });
}
