// The GPU's phases, run on the host.
#include "symmetry/tile.hpp"

#include "reference.hpp"

namespace test {
namespace {

using namespace psk::symmetry;

template <class Kernel, int Depth = max_depth<Kernel>>
void run_blocks(const Kernel& kernel) {
  const TileShape shape = TileShape::of(kernel.job.slots, Depth);
  const int bytes = shape.shared_bytes<Kernel>();
  EXPECT_LE(TileShape::of(kernel.job.slots, 1).template shared_bytes<Kernel>(), max_tile_bytes);
  for (Index block = 0; block * shape.classes < kernel.job.classes; ++block) {
    constexpr char canary = 0x7f;
    std::vector<char> shared(bytes + 1, canary);
    std::vector<TileThread<Kernel, Depth>> threads;
    for (int row = 0; row < shape.classes / Depth; ++row) {
      for (int slot = 0; slot < shape.slots; ++slot)
        threads.emplace_back(kernel, shape, shared.data(), block, row, slot);
    }
    for (auto& thread : threads) thread.gather();
    for (auto& thread : threads) thread.sum();
    for (auto& thread : threads) thread.spread();
    if constexpr (Kernel::phased) {
      for (auto& thread : threads) thread.merge();
    }
    EXPECT_EQ(shared.back(), canary);
  }
}

Field by_tiles(const crystal::Tables& tables, Form form, Field field) {
  const Index size = static_cast<Index>(field.size()) / components_of(form);
  Job job = {};
  job.phase_sign = 1;
  job.classes = tables.classes();
  job.slots = tables.slots;
  job.length = size;
  job.index = {tables.index.data(), {tables.slots, 1}};
  job.phase = {tables.phase.data(), {tables.slots, 1}};
  job.multiplicity = {tables.multiplicity.data(), {1}};
  job.spin_in = {tables.spin_rotations.data(), {9, 3, 1}};
  job.spin_out = {tables.spin_rotations.data(), {9, 1, 3}};
  for (Index a = 0; a < components_of(form); ++a) {
    job.x[a] = &field[a * size];
    job.x_stride[a] = 1;
  }
  using T = psk::Complex<double>;
  if (form == Form::plain) run_blocks(Average<T, 1, false>{job});
  if (form == Form::phased) run_blocks(Average<T, 1, true>{job});
  if (form == Form::spinor) run_blocks(Average<T, 4, true>{job});
  return field;
}

TEST(Tile, PhasesMatchTheFormulas) {
  Random random(1);
  for (const Index slots : {1, 2, 3, 6, 48, 129, 257, max_tile_slots}) {
    const Index classes = 5 + 1200 / slots;
    crystal::Tables tables = random_tables(random, classes, slots);
    tables.index[1] = -1;
    for (const Form form : {Form::plain, Form::phased, Form::spinor}) {
      const Field field = random.values<Wide>(components_of(form) * classes * (slots + 1));
      EXPECT_TRUE(close(by_tiles(tables, form, field), class_average(tables, form, field), 1e-14)) << slots;
    }
  }
}

}  // namespace
}  // namespace test
