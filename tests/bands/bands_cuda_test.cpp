// Normalisation of long bands, whose blocks wait for each other.
#include "psikern/bands.hpp"
#include "support/cuda.hpp"
#include "support/values.hpp"

namespace {

// Floats that start off a cache line, with a gap after each of a band's two rows.
class LongBands {
 public:
  LongBands(const test::Stream& stream, test::Index bands, test::Index waves)
      : ctx(stream.context()),
        waves_(waves),
        memory_(ctx, bands * 2 * (waves + 1)),
        psi_(memory_.data() + 1, {bands, 2, waves}, {2 * (waves + 1), waves + 1, 1}),
        norms_(ctx, bands) {}

  void fill(int period) {
    start_.resize(memory_.size());
    for (std::size_t i = 0; i < start_.size(); ++i) start_[i] = static_cast<float>(1 + i % period);
    memory_.upload(ctx, start_.data(), memory_.size());
  }

  void normalize() { psikern::band_normalize(ctx, psi_, norms_); }

  std::vector<float> checked_result() {
    const std::vector<float> norms = norms_.download(ctx);
    std::vector<float> result = memory_.download(ctx);
    const test::Index pitch = waves_ + 1;
    test::Index wrong = 0;
    for (test::Index band = 0; band < norms_.size(); ++band) {
      double squares = 0;
      for (test::Index i = 2 * band * pitch; i < 2 * (band + 1) * pitch; ++i) {
        const bool gap = i % pitch == 0;
        squares += gap ? 0 : start_[i] * start_[i];
        const float expected = gap ? start_[i] : start_[i] / norms[band];
        wrong += std::abs(result[i] - expected) <= 2 * test::epsilon<float> * expected ? 0 : 1;
      }
      EXPECT_FLOAT_EQ(norms[band], static_cast<float>(std::sqrt(squares))) << band;
    }
    EXPECT_EQ(wrong, 0);
    return result;
  }

  psikern::context ctx;

 private:
  test::Index waves_;
  psikern::buffer<float> memory_;
  psikern::view<float> psi_;
  psikern::buffer<float> norms_;
  std::vector<float> start_;
};

TEST(CudaLongBands, ReplayFromAGraph) {
  const test::Stream stream;
  LongBands bands(stream, 90, 50001);
  bands.fill(3);
  bands.normalize();
  const test::Graph graph(stream, [&] { bands.normalize(); });
  for (const int period : {7, 11}) {
    bands.fill(period);
    graph.replay();
    bands.checked_result();
  }
}

// 40 MB are more than the multiprocessors can hold, and two streams compete for them.
TEST(CudaLongBands, GiveTheSameBitsWhenTheyDoNotFit) {
  const test::Stream streams[2];
  LongBands first(streams[0], 1, 5000001);
  LongBands second(streams[1], 1, 5000001);
  first.fill(13);
  first.normalize();
  const std::vector<float> alone = first.checked_result();
  for (LongBands* bands : {&first, &second}) bands->fill(13);
  for (LongBands* bands : {&second, &first}) bands->normalize();
  for (LongBands* bands : {&first, &second}) EXPECT_TRUE(bands->checked_result() == alone);
}

}  // namespace
