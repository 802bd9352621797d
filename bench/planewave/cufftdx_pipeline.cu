// The passes of the cuFFTDx baseline, and the search for their fastest settings.
#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "libraries.hpp"
#include "planewave/batches.cuh"
#include "planewave/cufftdx_kernels.hpp"

#include <cufftdx/cufftdx_version.hpp>

namespace bench::planewave {
namespace {

const BuiltIn version(("cuFFTDx " + std::to_string(CUFFTDX_VERSION_MAJOR) + "." +
                       std::to_string(CUFFTDX_VERSION_MINOR) + "." + std::to_string(CUFFTDX_VERSION_PATCH))
                          .c_str());

struct Setting {
  const BlockKernels* kernels;
  int lines;  // of a block
  bool staged;
  int groups;  // of bands, at most; a block loops over the bands of its group
};

struct Launch {
  int axis;
  BlockStep step;
  BlockPass pass;
};

void start(Launch launch, const Setting& setting, cudaStream_t stream) {
  const BlockKernels& kernels = *setting.kernels;
  launch.pass.staged = setting.staged;
  const dim3 grid((launch.pass.lines + setting.lines - 1) / setting.lines,
                  std::min(setting.groups, launch.pass.bands));
  const int bytes = setting.lines * (setting.staged ? kernels.staged_bytes : kernels.shared_bytes);
  kernels.of[launch.step]<<<grid, dim3(kernels.threads_per_line, setting.lines), bytes, stream>>>(
      launch.pass);
}

class Tuner {
 public:
  Tuner() {
    for (cudaEvent_t& event : events_) cudaEventCreate(&event);
  }
  ~Tuner() {
    for (cudaEvent_t event : events_) cudaEventDestroy(event);
  }
  Tuner(const Tuner&) = delete;
  Tuner& operator=(const Tuner&) = delete;

  // First the shape of a block, with enough groups to fill a GPU, and then the groups.
  Setting fastest(const Launch& launch, const std::vector<BlockKernels>& choices) const {
    constexpr int filling_threads = 1 << 19;
    Setting best = {};
    float least = HUGE_VALF;
    const auto consider = [&](const Setting& setting) {
      const float time = milliseconds(launch, setting);
      if (time < least) best = setting;
      least = std::min(least, time);
    };
    for (const BlockKernels& kernels : choices) {
      const int groups = 1 + filling_threads / (launch.pass.lines * kernels.threads_per_line);
      for (int lines = 4; lines <= std::min(kernels.most_lines, 32); lines *= 2) {
        if (lines * kernels.threads_per_line < 32) continue;
        for (const bool staged : {false, true}) consider({&kernels, lines, staged, groups});
      }
    }
    Setting regrouped = best;
    for (regrouped.groups = 1; regrouped.groups <= launch.pass.bands; regrouped.groups *= 2)
      consider(regrouped);
    gpu::check_errors();
    return best;
  }

 private:
  // The best of three, if they are short.
  float milliseconds(const Launch& launch, const Setting& setting) const {
    float least = HUGE_VALF;
    for (int run = 0; run < 3 && (run == 0 || least < 0.5F); ++run) {
      float time = 0;
      cudaEventRecord(events_[0]);
      start(launch, setting, nullptr);
      cudaEventRecord(events_[1]);
      gpu::check_status(cudaEventSynchronize(events_[1]), "a kernel of cuFFTDx");
      cudaEventElapsedTime(&time, events_[0], events_[1]);
      least = std::min(least, time);
    }
    return least;
  }

  cudaEvent_t events_[2] = {};
};

// Along z from the plane waves to slabs (band, column, z), along y to (band, occupied x, z, y), and along x.
class CufftdxPipeline : public CudaPipeline {
 public:
  CufftdxPipeline(const Problem& problem, const Corner& corner)
      : CudaPipeline(problem),
        column_count_(static_cast<int>(corner.columns.size())),
        line_count_(corner.widths[2]),
        columns_(corner.columns),
        lines_(corner.lines),
        row_(std::vector<Span>{{0, corner.widths[2], 0}}),
        waves_(corner.waves) {
    for (int axis = 0; axis < 3; ++axis) {
      if (corner.widths[axis] > corner.lengths[axis] / 2 + 1)
        throw std::runtime_error("the sphere spans more than half of an axis");
      kernels_[axis] = block_kernels(p_.extents[axis]);
      for (const BlockKernels& kernels : kernels_[axis]) {
        for (const auto kernel : kernels.of) {
          cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               std::min(kernels.most_lines, 32) * kernels.staged_bytes);
        }
      }
    }
    gpu::check_errors();
  }

  Index most_points() const override { return Index{1} << 29; }

  void set_batch(int batch) override {
    batch_ = batch;
    slabs_.emplace(batch * slab_points());
    planes_.emplace(batch * plane_points());
  }

  void tune_density(double* rho) override { tune(density_launches(psi(0), p_.weights, rho)); }
  void tune_potential(Complex* out) override {
    tune(potential_launches(psi(0), reinterpret_cast<double2*>(out)));
  }

 private:
  Index slab_points() const { return column_count_ * p_.extents[0]; }
  Index plane_points() const { return line_count_ * p_.extents[0] * p_.extents[1]; }

  Launch along_z(BlockStep step, const double2* bands) const {
    return {
        0,
        step,
        {columns_, waves_, 1, column_count_, const_cast<double2*>(bands), p_.plane_waves(), *slabs_, batch_}};
  }
  Launch along_y(BlockStep step) const {
    const int nz = static_cast<int>(p_.extents[0]);
    return {1, step, {lines_, nullptr, nz, line_count_ * nz, *slabs_, slab_points(), *planes_, batch_}};
  }
  Launch along_x(BlockStep step, const double* weights, double* rho) const {
    const int rows = static_cast<int>(p_.extents[0] * p_.extents[1]);
    return {2,
            step,
            {row_, nullptr, rows, rows, *planes_, plane_points(), nullptr, batch_, false, weights, rho, p_.v,
             1.0 / p_.points()}};
  }

  std::vector<Launch> density_launches(const double2* psi, const double* weights, double* rho) const {
    return {along_z(to_dense, psi), along_y(to_dense), along_x(add_to_density, weights, rho)};
  }
  std::vector<Launch> potential_launches(const double2* psi, double2* out) const {
    return {along_z(to_dense, psi), along_y(to_dense), along_x(times_potential, nullptr, nullptr),
            along_y(to_sparse), along_z(to_sparse, out)};
  }

  void add_batch(const double2* psi, const double* weights, double* rho) override {
    run(density_launches(psi, weights, rho));
  }
  void apply_to_batch(const double2* psi, double2* out) override { run(potential_launches(psi, out)); }

  // Batches far beyond the caches share their settings, which are found on this many bands.
  int tuned_bands() const {
    int bands = batch_;
    while (bands > 4 && bands * p_.points() > Index{1} << 25) bands /= 2;
    return bands;
  }
  std::array<int, 3> key_of(const Launch& launch) const { return {launch.axis, launch.step, tuned_bands()}; }

  void tune(const std::vector<Launch>& launches) {
    for (Launch launch : launches) {
      launch.pass.bands = tuned_bands();
      if (settings_.count(key_of(launch)) == 0)
        settings_.emplace(key_of(launch), Tuner().fastest(launch, kernels_[launch.axis]));
    }
  }

  void run(const std::vector<Launch>& launches) const {
    for (const Launch& launch : launches) start(launch, settings_.at(key_of(launch)), stream_);
  }

  int column_count_, line_count_;
  DeviceArray<Span> columns_, lines_, row_;
  DeviceArray<int> waves_;
  std::optional<DeviceArray<double2>> slabs_, planes_;
  std::vector<BlockKernels> kernels_[3];
  std::map<std::array<int, 3>, Setting> settings_;
};

}  // namespace

bool cufftdx_serves(const Problem& problem) {
  int device = 0;
  int major = 0;
  int minor = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
  return 10 * major + minor == BENCH_CUFFTDX_ARCHITECTURE &&
         std::none_of(problem.extents.begin(), problem.extents.end(),
                      [](Index length) { return block_kernels(length).empty(); });
}

std::unique_ptr<Pipeline> cufftdx_pipeline(const Problem& problem) {
  return std::make_unique<CufftdxPipeline>(problem, Corner(problem, {0, 1, 2}));
}

}  // namespace bench::planewave
