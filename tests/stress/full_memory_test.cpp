// Calls on a GPU whose memory the rest of the program has taken. This is a program of its own, so that
// cuBLAS, cuFFT and the kernels are loaded under that pressure. It must have the GPU to itself.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <map>
#include <set>

#include "stress/workload.hpp"

namespace stress {
namespace {

// Takes all free memory with cudaMalloc, and can give back 1 GiB of it a page at a time.
class Ballast {
 public:
  static constexpr Index page = Index{2} << 20;

  Ballast() {
    while (pages_.size() < 512 && take(page, pages_)) continue;
    for (std::size_t bytes = std::size_t{1} << 34; bytes >= 4096; bytes /= 2) {
      while (take(bytes, rest_)) continue;
    }
  }
  ~Ballast() {
    for (void* block : pages_) EXPECT_EQ(cudaFree(block), cudaSuccess);
    for (void* block : rest_) EXPECT_EQ(cudaFree(block), cudaSuccess);
  }
  Ballast(const Ballast&) = delete;
  Ballast& operator=(const Ballast&) = delete;

  bool give_back_a_page() {
    if (pages_.empty()) return false;
    EXPECT_EQ(cudaFree(pages_.back()), cudaSuccess);
    pages_.pop_back();
    return true;
  }

 private:
  static bool take(std::size_t bytes, std::vector<void*>& blocks) {
    void* block = nullptr;
    const bool taken = cudaMalloc(&block, bytes) == cudaSuccess;
    if (taken) blocks.push_back(block);
    (void)cudaGetLastError();
    return taken;
  }

  std::vector<void*> pages_;
  std::vector<void*> rest_;
};

TEST(CudaFullMemoryLarge, EveryFailureSaysSoAndTheCallWorksOnceThereIsRoom) {
  psikern::context ctx = test::make_context();
  const Plans plans(ctx);
  Workload work(ctx);
  std::set<std::string> failures;
  for (const Step& step : steps()) {
    Ballast ballast;
    bool done = false;
    for (int pages = 0; !done; ++pages) {
      SCOPED_TRACE(testing::Message() << step.name << ", with " << pages << " pages given back");
      work.load(0);
      try {
        work.run(plans, step);
        ctx.synchronize();
        done = true;
      } catch (const psikern::error& error) {
        const std::string message = error.what();
        ASSERT_EQ(error.status(), PSIKERN_OUT_OF_MEMORY) << message;
        ASSERT_NE(message.find("out of memory"), std::string::npos) << message;
        ASSERT_TRUE(ballast.give_back_a_page()) << message;
        failures.insert(message.substr(0, message.find(';')));
      }
    }
    EXPECT_TRUE(work.is_right(step));
  }
  std::string all;
  for (const std::string& message : failures) all += message + "\n";
  std::fputs(all.c_str(), stdout);
  // Its handle alone takes more than a page. What cuFFT and the kernels need may fit in pages that CUDA has.
  EXPECT_NE(all.find("cuBLAS failed while"), std::string::npos);
}

using Miller = std::array<int, 3>;

std::vector<Miller> ball(int radius) {
  std::vector<Miller> miller;
  for (int h = -radius; h <= radius; ++h) {
    for (int k = -radius; k <= radius; ++k) {
      for (int l = -radius; l <= radius; ++l) {
        if (h * h + k * k + l * l <= radius * radius) miller.push_back({h, k, l});
      }
    }
  }
  return miller;
}

// V = 2 cos(q r) with q = (1, 1, 1).
std::vector<double> cosine_potential(Index side) {
  std::vector<double> v;
  for (Index i = 0; i < side * side * side; ++i) {
    const Index phase = (i / (side * side) + i / side + i) % side;
    v.push_back(2 * std::cos(2 * M_PI * static_cast<double>(phase) / static_cast<double>(side)));
  }
  return v;
}

// For that potential, (V psi)(G) = psi(G - q) + psi(G + q).
std::vector<Wide> sum_of_neighbours(const std::vector<Miller>& miller, const std::vector<Wide>& psi) {
  std::map<Miller, std::size_t> position;
  for (std::size_t g = 0; g < miller.size(); ++g) position[miller[g]] = g;
  std::vector<Wide> sum(psi.size());
  for (const auto& [index, g] : position) {
    const auto next = position.find({index[0] + 1, index[1] + 1, index[2] + 1});
    if (next == position.end()) continue;
    for (std::size_t band = 0; band < psi.size(); band += miller.size()) {
      sum[band + g] += psi[band + next->second];
      sum[band + next->second] += psi[band + g];
    }
  }
  return sum;
}

TEST(CudaFullMemoryLarge, APotentialOnManyBandsTakesSmallerBatches) {
  constexpr Index side = 96;
  constexpr Index bands = 256;
  constexpr Index free_bytes = Index{300} << 20;
  const std::vector<Miller> miller = ball(side / 4);
  const auto count = static_cast<Index>(miller.size());
  const std::vector<Wide> values = test::Random(0).values<Wide>(bands * count);
  const std::vector<Wide> expected = sum_of_neighbours(miller, values);

  psikern::context ctx = test::make_context();
  const psikern::sphere sphere(psikern::grid(ctx, {side, side, side}),
                               psikern::view(reinterpret_cast<const int*>(miller.data()), {count, 3}));
  const psikern::buffer<double> v(ctx, {side, side, side}, cosine_potential(side));
  const psikern::buffer<Wide> psi(ctx, {bands, count}, values);
  psikern::buffer<Wide> out(ctx, {bands, count});
  {
    Ballast ballast;
    for (Index freed = 0; freed < free_bytes; freed += Ballast::page) ASSERT_TRUE(ballast.give_back_a_page());
    // The output is added to, so that a failed attempt that had written anything would show.
    psikern::potential_options options;
    options.beta = 1.0;
    psikern::apply_potential(ctx, sphere, v, psi, out, options);
    EXPECT_TRUE(test::close(out.download(ctx), expected, 1e-13));
    EXPECT_LE(ctx.info().scratch_bytes, free_bytes);
  }
  psikern::context roomy = test::make_context();
  psikern::apply_potential(roomy, sphere, v, psi, out);
  EXPECT_TRUE(test::close(out.download(roomy), expected, 1e-13));
  EXPECT_GT(roomy.info().scratch_bytes, free_bytes) << "the first call had no need to try again";
}

}  // namespace
}  // namespace stress
