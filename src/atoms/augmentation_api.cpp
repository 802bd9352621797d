// The C interface of augmentation.
#include "atoms/augmentation.hpp"
#include "atoms/operands.hpp"
#include "atoms/panels.hpp"

using namespace psk;
using namespace psk::atoms;

namespace {

// Takes a batch of components at a time, and writes the multipoles for a block of plane waves at a time.
template <class R>
class Augmenter {
 public:
  Augmenter(Context& context, const Augmentation& plan, Direction direction, const Stack& field)
      : context_(context), plan_(plan), direction_(direction), field_(field) {
    const Layout& layout = plan.layout();
    const Index waves = plan.atoms().waves();
    const Index each = round_up(layout.projectors * Index{sizeof(Complex<R>)}, memory_alignment);
    const Index granule_bytes = granule * layout.forms * Index{sizeof(R)};
    const Index least = need_of(context, job(0, 1)).least;
    batch_ = batch_within(context, field.bands, each, 2 * granule_bytes + least);
    // On the CPU, a thread's share stays in its L2 cache.
    constexpr Index cache_bytes = Index{384} << 10;
    const Index wanted = context.on_gpu()
                             ? waves
                             : context.threads() * cache_bytes / larger<Index>(1, layout.forms * sizeof(R));
    const Index granules = larger<Index>(1, ceil_div(smaller(wanted, waves), granule));
    block_ = granule * batch_within(context, granules, granule_bytes, batch_ * each + granule_bytes + least);
    // An odd number of cache lines, so that the rows fall on different sets.
    pitch_ = block_ + memory_alignment / Index{sizeof(R)};
    const Index form_bytes = pitch_ * layout.forms * Index{sizeof(R)};
    workspace_ = take_workspace(context, batch_ * each + form_bytes,
                                need_of(context, job(0, batch_).with_waves(0, block_)));
    coefficients_ = workspace_.take(batch_ * each);
    forms_ = workspace_.take(form_bytes);
  }

  void accumulate(const Matrices& matrices, Complex<R> alpha) const {
    for (Index first = 0; first < field_.bands; first += batch_) {
      Transfer<R> batch = job(first, batch_);
      const ToMultipoles<R> couple = {plan_.layout(), plan_.of_multipole(), from_component(matrices, first),
                                      batch.projections};
      each_item(context_, couple, couple.items());
      batch.by = {alpha, {1, 0}};
      run_blocks(batch);
    }
  }

  void integrate(const Factors<R>& by, const Matrices& matrices) const {
    for (Index first = 0; first < field_.bands; first += batch_) {
      const Transfer<R> batch = job(first, batch_);
      run_blocks(batch);
      const FromMultipoles<R> couple = {plan_.atoms().layout(),
                                        plan_.layout().atoms,
                                        plan_.of_pair(),
                                        batch.projections,
                                        from_component(matrices, first),
                                        by};
      each_item(context_, couple, couple.items());
    }
  }

 private:
  static constexpr Index granule = 256;  // of plane waves: whole runs of the CPU's panels

  static Matrices from_component(const Matrices& matrices, Index first) {
    return {matrices.from(first * matrices.stride[0]), matrices.form};
  }

  Transfer<R> job(Index first, Index count) const {
    const Stack some = field_.slice(first, count);
    const Stack coefficients =
        Stack::dense(coefficients_, some.dtype, some.bands, 1, plan_.layout().projectors);
    auto transfer = Transfer<R>::of(direction_, plan_.atoms(), {}, some, coefficients, {{1, 0}, {0, 0}});
    transfer.layout = plan_.layout();
    return transfer;
  }

  void write_forms(const Transfer<R>& block) const {
    const WriteMultipoles<R> write = {plan_.multipoles(), block.phases.steps, reinterpret_cast<R*>(forms_),
                                      pitch_};
    if (context_.on_gpu()) return each_item(context_, write, block.waves);
    const int parts =
        cpu::parts_for(context_.threads(), block.waves * plan_.layout().forms * Index{sizeof(double)});
    cpu::parallel(parts, [&](int part) {
      const cpu::Range waves = cpu::share(block.waves, parts, part, share_granule);
      cpu::with_isa(context_.isa(), [&](auto isa) { write_multipoles<decltype(isa)::value>(write, waves); });
    });
  }

  void run_blocks(const Transfer<R>& batch) const {
    if (plan_.layout().projectors == 0) return;
    // An empty list has a block too, which clears the integrals.
    for (Index first = 0; first == 0 || first < batch.waves; first += block_) {
      Transfer<R> block = batch.with_waves(first, block_);
      block.forms = {forms_, real_of(field_.dtype), false, {pitch_, 1}};
      if (first > 0) block.by.beta = {1, 0};
      write_forms(block);
      run(context_, block, workspace_);
    }
  }

  Context& context_;
  const Augmentation& plan_;
  Direction direction_;
  Stack field_;
  Index batch_ = 0, block_ = 0, pitch_ = 0;
  Workspace workspace_ = {};
  char* coefficients_ = nullptr;
  char* forms_ = nullptr;
};

const Augmentation& plan_of(const Context& context, const psikern_augmentation* handle) {
  const Augmentation& plan = dereference(handle, "augmentation");
  require_device(context, plan.atoms().device(), "augmentation");
  return plan;
}

// Checks a density or a potential, and the matrices that go with it.
Matrices checked_matrices(const Array& matrices, const Plan& atoms, const Array& field) {
  require_complexes(field);
  require_rank(field, 1, 2);
  require_waves(field, atoms);
  if (atoms.gamma()) require_dtype(matrices, {real_of(field.dtype)});
  require_precision(matrices, field);
  require_rank(matrices, field.rank + 2);
  if (field.rank == 2)
    require_extent(matrices, 0, field.extent[0], {"the number of components in ", field.name});
  require_matrix_axes(matrices, atoms);
  return {Values::of(with_rank(matrices, 4).broadcast(1, 1)), SpinForm::scalar};
}

}  // namespace

psikern_status psikern_augmentation_create(const psikern_atoms* atoms, const double cell[9],
                                           const psikern_array* labels, int32_t base,
                                           const psikern_array* signs, const psikern_array* tables,
                                           double step, int32_t interpolation,
                                           psikern_augmentation** augmentation) {
  return guard(__func__, [&] {
    psikern_augmentation*& result = dereference(augmentation, "augmentation");
    const std::shared_ptr<const Plan>& plan = dereference(atoms, "atoms").plan;
    const Layout& layout = plan->layout();
    const Array names = host_integers(labels, "labels", 2);
    require_extent(names, 0, layout.forms, {"the channels of all species in ", "atoms"});
    require_extent(names, 1, 3, "n, l and m");
    require_base(base);
    std::optional<Array> factors;
    if (signs != nullptr) {
      factors = host_integers(signs, "signs", 1);
      require_extent(*factors, 0, layout.forms, {"the channels of all species in ", "atoms"});
    }
    const Array curves = host_input(tables, "tables");
    require_rank(curves, 4);
    require_extent(curves, 0, layout.species_count, {"the number of species in ", "atoms"});
    const Mesh mesh = mesh_of(curves, step, interpolation);
    const auto make = [&](const Context& context) {
      result = new psikern_augmentation(context, plan, cell, names, base, factors, curves, mesh);
    };
    const psikern_device device = plan->device();
    if (device.type == PSIKERN_DEVICE_CPU) return make(Context(1, {}));
    const gpu::CurrentDevice current(device.index);
    const gpu::OwnStream stream;
    make(Context({device.index, stream.get(), &gpu::open_device(device.index)}, {}));
  });
}

void psikern_augmentation_destroy(psikern_augmentation* augmentation) { delete augmentation; }

psikern_status psikern_accumulate_augmentation(psikern_context* context,
                                               const psikern_augmentation* augmentation,
                                               const psikern_array* matrices, psikern_scalar alpha,
                                               const psikern_array* rho) {
  return call(__func__, context, [&](Context& ctx) {
    const Augmentation& plan = plan_of(ctx, augmentation);
    const Array from = input(ctx, matrices, "matrices");
    const Array to = output(ctx, rho, "rho");
    const Matrices checked = checked_matrices(from, plan.atoms(), to);
    require_factors(alpha, {}, plan.atoms(), to);
    require_disjoint(to, from);
    if (to.empty()) return;
    with_precision(to.dtype, [&](auto real) {
      using R = decltype(real);
      Augmenter<R>(ctx, plan, Direction::expand, Stack::of(to))
          .accumulate(checked, from_scalar<Complex<R>>(alpha));
    });
  });
}

psikern_status psikern_integrate_augmentation(psikern_context* context,
                                              const psikern_augmentation* augmentation,
                                              const psikern_array* v, psikern_scalar alpha,
                                              psikern_scalar beta, const psikern_array* matrices) {
  return call(__func__, context, [&](Context& ctx) {
    const Augmentation& plan = plan_of(ctx, augmentation);
    const Array from = input(ctx, v, "v");
    const Array to = output(ctx, matrices, "matrices");
    const Matrices checked = checked_matrices(to, plan.atoms(), from);
    require_factors(alpha, beta, plan.atoms(), to);
    require_disjoint(to, from);
    if (to.empty()) return;
    with_precision(to.dtype, [&](auto real) {
      using R = decltype(real);
      Augmenter<R>(ctx, plan, Direction::project, Stack::of(from))
          .integrate(Factors<R>::of(alpha, beta), checked);
    });
  });
}
