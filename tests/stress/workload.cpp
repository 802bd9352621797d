#include "stress/workload.hpp"

#include <malloc.h>
#include <unistd.h>

#include <cstdio>
#include <map>
#include <mutex>
#include <optional>

#include "crystal.hpp"

namespace stress {
namespace {

using psikern::context;
using psikern::view;

constexpr Index input_size = 12288;
constexpr Index bands = 3;
constexpr Index waves = 27;
constexpr std::array<Index, 3> smooth_box = {12, 15, 20};
constexpr std::array<Index, 3> rough_box = {3, 4, 131};  // a prime for which cuFFT needs a work area

// The Miller indices from -1 to 1.
std::vector<crystal::Triple> cube() {
  std::vector<crystal::Triple> miller;
  for (int i = 0; i < waves; ++i) miller.push_back({i / 9 - 1, i / 3 % 3 - 1, i % 3 - 1});
  return miller;
}

psikern::sphere sphere_in(context& ctx, const std::array<Index, 3>& box) {
  return {psikern::grid(ctx, box), view<const int>(reinterpret_cast<const int*>(cube().data()), {waves, 3})};
}

// Three of one species, with an s and a p function.
constexpr Index channels = 4;

psikern::atoms atoms_in(context& ctx) {
  const double positions[] = {0, 0, 0, 0.25, 0.25, 0.25, 0.1, 0.7, 0.4};
  return {ctx, view(positions, {3, 3}), std::vector{0, 0, 0}, std::vector{channels},
          view<const int>(reinterpret_cast<const int*>(cube().data()), {waves, 3})};
}

psikern::augmentation augmentation_of(const psikern::atoms& atoms) {
  const int labels[] = {0, 0, 0, 1, 1, -1, 1, 1, 0, 1, 1, 1};
  const std::vector<double> tables = test::Random(0).values<double>(45);
  return {atoms,
          {6, 0, 0, 0, 6, 0, 0, 0, 6},
          view(labels, {channels, 3}),
          view(tables.data(), {1, 3, 3, 5}),
          0.5};
}

view<const Wide> bands_at(const Wide* in) { return {in, {bands, waves}}; }
view<const double> reals(const Wide* in, const psikern::shape& extents) {
  return {reinterpret_cast<const double*>(in), extents};
}
view<double> reals(Wide* out, const psikern::shape& extents) {
  return {reinterpret_cast<double*>(out), extents};
}

template <const std::array<Index, 3>& Box, psikern::sphere Plans::*Sphere>
void density(context& ctx, const Plans& plans, const Wide* in, Wide* out) {
  psikern::accumulate_density(ctx, plans.*Sphere, bands_at(in), reals(in, bands), reals(out, Box));
}

template <const std::array<Index, 3>& Box, psikern::sphere Plans::*Sphere>
void potential(context& ctx, const Plans& plans, const Wide* in, Wide* out) {
  psikern::apply_potential(ctx, plans.*Sphere, reals(in, Box), bands_at(in), view<Wide>(out, {bands, waves}));
}

template <const std::array<Index, 3>& Box, psikern::sphere Plans::*Sphere>
void exchange(context& ctx, const Plans& plans, const Wide* in, Wide* out) {
  psikern::apply_exchange(ctx, plans.*Sphere, bands_at(in), plans.*Sphere, bands_at(in + bands * waves),
                          reals(in, bands), reals(in, Box), view<Wide>(out, {bands, waves}), {1.0, 2.0});
}

void symmetric_exchange(context& ctx, const Plans& plans, const Wide* in, Wide* out) {
  psikern::apply_symmetric_exchange(ctx, plans.fused, bands_at(in), reals(in, bands), reals(in, smooth_box),
                                    view<Wide>(out, {bands, waves}), {1.0, 2.0});
}

void kinetic_density(context& ctx, const Plans& plans, const Wide* in, Wide* out) {
  psikern::accumulate_kinetic_density(ctx, plans.fused, bands_at(in), reals(in, {waves, 3}), reals(in, bands),
                                      reals(out, smooth_box));
}

void kinetic_potential(context& ctx, const Plans& plans, const Wide* in, Wide* out) {
  psikern::apply_kinetic_potential(ctx, plans.fused, reals(in, smooth_box), reals(in, {waves, 3}),
                                   bands_at(in), view<Wide>(out, {bands, waves}), {1.0, 2.0});
}

template <Index Bands>
void overlap(context& ctx, const Plans& plans, const Wide* in, Wide* out) {
  psikern::apply_overlap(ctx, plans.atoms, view<const Wide>(in, {channels, waves}),
                         reals(in, {3, channels, channels}), view<const Wide>(in, {Bands, waves}),
                         view<Wide>(out, {Bands, waves}), {1.0, 2.0});
}

void atom_densities(context& ctx, const Plans& plans, const Wide* in, Wide* out) {
  psikern::accumulate_density_matrices(ctx, plans.atoms, view<const Wide>(in, {bands, 3 * channels}),
                                       reals(in, bands), view<Wide>(out, {3, channels, channels}));
}

void splines(context& ctx, const Plans& /*plans*/, const Wide* in, Wide* out) {
  psikern::form_factors(ctx, 1, reals(in, 9), 0.25, reals(in, {waves, 3}), view<Wide>(out, {3, waves}), 1.0,
                        psikern::interpolation::spline);
}

void augmentation(context& ctx, const Plans& plans, const Wide* in, Wide* out) {
  psikern::accumulate_augmentation(ctx, plans.augmentation, reals(in, {3, channels, channels}),
                                   view<Wide>(out, waves));
}

void augmentation_integrals(context& ctx, const Plans& plans, const Wide* in, Wide* out) {
  psikern::integrate_augmentation(ctx, plans.augmentation, view<const Wide>(in, waves),
                                  view<Wide>(out, {3, channels, channels}), {1.0, 2.0});
}

Index offset_of(const Step* step) {
  Index offset = 0;
  for (const Step* earlier = steps().data(); earlier != step; ++earlier) offset += earlier->size;
  return offset;
}

Index output_size() { return offset_of(steps().data() + steps().size()); }

std::vector<Wide> part_of(const std::vector<Wide>& outputs, const Step& step) {
  return {outputs.begin() + offset_of(&step), outputs.begin() + offset_of(&step) + step.size};
}

struct Data {
  std::vector<Wide> in, before, after;
};

const Data& data_of(int seed) {
  static std::mutex mutex;
  static std::map<int, Data> known;
  const std::lock_guard<std::mutex> lock(mutex);
  Data& data = known[seed];
  if (!data.in.empty()) return data;
  test::Random random(seed);
  data.in = random.values<Wide>(input_size);
  data.after = data.before = random.values<Wide>(output_size());
  context cpu = context::cpu(1);
  const Plans plans(cpu);
  for (const Step& step : steps()) step.call(cpu, plans, data.in.data(), &data.after[offset_of(&step)]);
  return data;
}

Index host_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<Index>(heap.uordblks + heap.hblkhd);
}

// Of this process alone, which cudaMemGetInfo cannot tell.
std::optional<Index> device_mebibytes() {
  std::FILE* const pipe =
      popen("nvidia-smi --query-compute-apps=pid,used_memory --format=csv,noheader,nounits", "r");
  if (pipe == nullptr) return std::nullopt;
  std::optional<Index> used;
  for (char line[100]; std::fgets(line, sizeof line, pipe) != nullptr;) {
    char* comma = nullptr;
    if (std::strtol(line, &comma, 10) != getpid()) continue;
    if (const Index more = std::strtol(comma + 1, nullptr, 10); more > 0) used = used.value_or(0) + more;
  }
  pclose(pipe);
  return used;
}

}  // namespace

Plans::Plans(context& ctx)
    : fused(sphere_in(ctx, smooth_box)),
      general(sphere_in(ctx, rough_box)),
      symmetry(crystal::generate({1, 0, 0, 0, 1, 0, 0, 0, 1}, {{crystal::inversion, {3, 3, 3}, 0}})
                   .plan(ctx, cube())),
      map(ctx, std::vector<int>{4, 1, 1, 0, 4, 7}, 8),
      permutation(view<Wide>(nullptr, {5, 6, 7}), {2, 0, 1}, view<Wide>(nullptr, {7, 5, 6})),
      atoms(atoms_in(ctx)),
      augmentation(augmentation_of(atoms)) {}

// In the order of their need for scratch memory, so that it grows many times.
const std::vector<Step>& steps() {
  static const std::vector<Step> all = {
      {"elementwise", 500,
       [](context& ctx, const Plans&, const Wide* in, Wide* out) {
         psikern::axpy(ctx, 2, view<const Wide>(in, 500), view<Wide>(out, 500));
       }},
      {"diagonals", 12,
       [](context& ctx, const Plans&, const Wide* in, Wide* out) {
         psikern::get_diagonals(ctx, view<const Wide>(in, {3, 4, 4}), view<Wide>(out, {3, 4}));
       }},
      {"gather", 6,
       [](context& ctx, const Plans& plans, const Wide* in, Wide* out) {
         psikern::gather_add(ctx, plans.map, 2, view<const Wide>(in, 8), view<Wide>(out, 6));
       }},
      {"indexed", 8,
       [](context& ctx, const Plans& plans, const Wide* in, Wide* out) {
         psikern::scatter_add(ctx, plans.map, 2, view<const Wide>(in, 6), view<Wide>(out, 8));
       }},
      {"symmetry", 4 * waves,
       [](context& ctx, const Plans& plans, const Wide*, Wide* out) {
         psikern::symmetrize(ctx, plans.symmetry, view<Wide>(out, {4, waves}));
       }},
      {"permute", 210,
       [](context& ctx, const Plans& plans, const Wide* in, Wide* out) {
         psikern::permute_planned(ctx, plans.permutation, in, out, 2, 1);
       }},
      {"grouped permute", 420,
       [](context& ctx, const Plans& plans, const Wide* in, Wide* out) {
         const psikern_permutation* const plan = plans.permutation.handle();
         psikern::permute_grouped(ctx, {{plan, in, out}, {plan, in + 1, out + 210}});
       }},
      {"density matrices", 3 * channels * channels, atom_densities},
      {"form factors", 3 * waves, splines},
      {"grid density", 20,
       [](context& ctx, const Plans&, const Wide* in, Wide* out) {
         psikern::accumulate_grid_density(ctx, view<const Wide>(in, {200, 40}), reals(in, 200), 1,
                                          reals(out, 40));
       }},
      {"reduce", 1,
       [](context& ctx, const Plans&, const Wide* in, Wide* out) {
         psikern::norm(ctx, view<const Wide>(in, input_size), reals(out, 1));
       }},
      {"bands", 20001,
       [](context& ctx, const Plans&, const Wide*, Wide* out) {
         psikern::band_normalize(ctx, view<Wide>(out + 1, {2, 10000}), reals(out, 2));
       }},
      {"overlap", bands * waves, overlap<bands>},
      {"augmentation", waves, augmentation},
      {"augmentation integrals", 3 * channels * channels, augmentation_integrals},
      {"fused density", 1800, density<smooth_box, &Plans::fused>},
      {"fused potential", bands * waves, potential<smooth_box, &Plans::fused>},
      {"general density", 786, density<rough_box, &Plans::general>},
      {"general potential", bands * waves, potential<rough_box, &Plans::general>},
      {"fused kinetic density", 1800, kinetic_density},
      {"fused kinetic potential", bands * waves, kinetic_potential},
      {"fused exchange", bands * waves, exchange<smooth_box, &Plans::fused>},
      {"fused symmetric exchange", bands * waves, symmetric_exchange},
      {"general exchange", bands * waves, exchange<rough_box, &Plans::general>},
      {"overlap of many bands", 20 * waves, overlap<20>},
      {"gemm with packing", 64, [](context& ctx, const Plans&, const Wide* in, Wide* out) {
         psikern::gemm(ctx, 2, view<const Wide>(in, {8, 700}, {1400, 2}), view<const Wide>(in, {700, 8}), 1,
                       view<Wide>(out, {8, 8}));
       }}};
  return all;
}

Workload::Workload(context& ctx, int seed) : ctx_(ctx), arrays_(ctx, input_size + output_size()) {
  load(seed);
}

void Workload::load(int seed) {
  seed_ = seed;
  std::vector<Wide> values = data_of(seed).in;
  values.insert(values.end(), data_of(seed).before.begin(), data_of(seed).before.end());
  arrays_.upload(ctx_, values.data(), arrays_.size());
}

void Workload::run(context& ctx, const Plans& plans, const Step& step) {
  step.call(ctx, plans, arrays_.data(), arrays_.data() + input_size + offset_of(&step));
}

void Workload::run(const Plans& plans) {
  for (const Step& step : steps()) run(plans, step);
}

view<double> Workload::as_reals() { return reals(arrays_.data(), 2 * arrays_.size()); }

std::vector<Wide> Workload::read(const Step& step) {
  const std::vector<Wide> values = arrays_.download(ctx_);
  return part_of({values.begin() + input_size, values.end()}, step);
}

testing::AssertionResult Workload::is_right(const Step& step) {
  return test::close(read(step), part_of(data_of(seed_).after, step), 1e-13) << " in " << step.name;
}

testing::AssertionResult Workload::is_right() {
  for (const Step& step : steps()) {
    if (testing::AssertionResult result = is_right(step); !result) return result;
  }
  return testing::AssertionSuccess();
}

bool Workload::is_untouched(const Step& step) { return read(step) == part_of(data_of(seed_).before, step); }

void expect_level_memory(int count, const std::function<void(int)>& cycle) {
  const auto device_use = [] { return test::on_cuda() ? device_mebibytes() : 0; };
  int next = 0;
  while (next < count / 10) cycle(next++);
  const std::optional<Index> device_before = device_use();
  const Index host_before = host_bytes();
  while (next < count) cycle(next++);
  // The driver keeps a record on the host of each block, module and handle, so their loss shows here too.
  EXPECT_LE(host_bytes() - host_before, 64 << 10);
  if (!device_before)
    GTEST_SKIP() << "only the host's memory was checked: nvidia-smi does not list this process";
  EXPECT_LE(device_use().value() - *device_before, 2);  // one page of the GPU
}

}  // namespace stress
