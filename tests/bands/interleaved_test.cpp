// Bands as the fastest axis: dense, with gaps and backwards, and in numbers around the widths of the CPU's
// chunks.
#include "support/interleaved.hpp"

#include "psikern/bands.hpp"
#include "support/backend.hpp"

namespace test {
namespace {

template <class T>
void expect_interleaved_steps(Index bands, Index spins, Index waves, Layout in, Layout out) {
  SCOPED_TRACE(testing::Message() << bands << " bands of " << sizeof(T) << " bytes, layouts "
                                  << static_cast<int>(in) << " and " << static_cast<int>(out));
  using Real = RealOf<T>;
  psikern::context ctx = make_context();
  Random random(bands);
  const Index length = spins * waves;
  const std::vector<T> hs = random.values<T>(bands * length);
  const std::vector<T> ss = random.values<T>(bands * length);
  const std::vector<Real> es = random.values<Real>(bands);
  const std::vector<Real> ts = random.values<Real>(waves);
  std::vector<Wide> residuals, kinetic_terms, dots(bands), norms(bands);
  for (Index i = 0; i < bands * length; ++i) {
    residuals.push_back(Wide(hs[i]) - Wide(es[i / length]) * Wide(ss[i]));
    kinetic_terms.push_back(Wide(ts[i % waves]) * Wide(hs[i]) + 0.5 * residuals[i]);
    dots[i / length] += std::conj(Wide(hs[i])) * residuals[i];
    norms[i / length] += std::norm(residuals[i]);
  }
  for (Wide& norm : norms) norm = std::sqrt(norm);

  Interleaved<T> h(ctx, {bands, spins, waves}, hs, in);
  Interleaved<T> s(ctx, {bands, spins, waves}, ss, in);
  Interleaved<T> r(ctx, {bands, spins, waves}, std::vector<T>(hs.size(), nan<T>()), out);
  Placed<Real> energies(ctx, bands, es, in);
  Placed<Real> kinetic(ctx, waves, ts, in);
  psikern::buffer<Real> lengths(ctx, bands);
  psikern::buffer<T> products(ctx, bands);
  const double tolerance = 32 * epsilon<T>;
  psikern::band_residual(ctx, h.view(), s.view(), energies, r.view(), lengths);
  EXPECT_TRUE(close(r.read(), residuals, tolerance));
  EXPECT_TRUE(close(lengths.download(ctx), norms, tolerance));
  psikern::band_dot(ctx, h.view(), r.view(), products);
  EXPECT_TRUE(close(products.download(ctx), dots, tolerance));
  psikern::band_apply_kinetic(ctx, kinetic, h.view(), 0.5, r.view());
  EXPECT_TRUE(close(r.read(), kinetic_terms, tolerance));
}

TEST(InterleavedBands, AnyNumberInAnyLayout) {
  for (const Index bands : {2, 3, 7, 16, 37, 200, 257, 1031}) {
    for (const Layout layout : {Layout::dense, Layout::padded, Layout::scattered}) {
      const Index waves = 3 + 1000 / bands;
      expect_interleaved_steps<float>(bands, 2, waves, layout, Layout::padded);
      expect_interleaved_steps<Wide>(bands, 1 + bands % 2, waves, Layout::dense, layout);
    }
  }
}

TEST(InterleavedBands, LargeEnoughForEveryThread) {
  expect_interleaved_steps<Wide>(37, 2, 301, Layout::padded, Layout::dense);
  expect_interleaved_steps<Wide>(9001, 1, 2, Layout::dense, Layout::dense);
}

TEST(InterleavedBands, KeepTheRangeOfTheNormAndLeaveEachOtherAlone) {
  psikern::context ctx = make_context();
  const std::vector<double> values = {0x3p900, 0x4p900, 0x3p-1000, 0x4p-1000, 0, 0, nan<double>(), 1, 3, 4};
  Interleaved<double> psi(ctx, {5, 2}, values, Layout::dense);
  psikern::buffer<double> norms(ctx, 5);
  psikern::band_normalize(ctx, psi.view(), norms);
  std::vector<double> lengths = norms.download(ctx);
  EXPECT_TRUE(std::isnan(lengths[3]));
  lengths.erase(lengths.begin() + 3);
  EXPECT_EQ(lengths, (std::vector<double>{0x5p900, 0x5p-1000, 0, 5}));
  std::vector<double> normalized = psi.read();
  normalized.erase(normalized.begin() + 6, normalized.begin() + 8);
  EXPECT_TRUE(
      close(normalized, std::vector<double>{0.6, 0.8, 0.6, 0.8, 0, 0, 0.6, 0.8}, 2 * epsilon<double>));
}

}  // namespace
}  // namespace test
