#include "psikern/indexed.hpp"

#include "support/backend.hpp"
#include "support/placed.hpp"
#include "support/sparse.hpp"
#include "support/threads.hpp"

namespace {

using psikern::buffer;
using psikern::index_map;
using test::Index;
using test::Layout;
using test::Placed;
using test::Wide;
using Doubles = std::vector<double>;
using Ints = std::vector<int>;

enum class Weights { none, real, same, conjugated };
enum class Indices { distinct, repeated, unchecked };

struct Problem {
  bool scatter;
  Indices kind;
  Weights weights;
  bool conjugated;
  Wide alpha;
  Index bands, count, length;
  Layout x_layout, y_layout;
};

std::vector<Index> draw_indices(const Problem& p, test::Random& random) {
  std::vector<Index> indices(p.length);
  std::iota(indices.begin(), indices.end(), 0);
  random.shuffle(indices);
  indices.resize(p.count);
  if (p.kind == Indices::repeated) {
    for (Index& index : indices) index = random.integer(0, p.count / 3);
  }
  return indices;
}

std::vector<Wide> reference(const Problem& p, const std::vector<Index>& indices, const std::vector<Wide>& x,
                            const std::vector<Wide>& weights, std::vector<Wide> y) {
  for (Index band = 0; band < p.bands; ++band) {
    for (Index i = 0; i < p.count; ++i) {
      const Index in_list = band * p.count + i;
      const Index in_box = band * p.length + indices[i];
      Wide term = x[p.scatter ? in_list : in_box];
      if (p.conjugated) term = std::conj(term);
      if (p.weights == Weights::real) term *= weights[i].real();
      if (p.weights == Weights::same) term *= weights[i];
      if (p.weights == Weights::conjugated) term *= std::conj(weights[i]);
      y[p.scatter ? in_box : in_list] += p.alpha * term;
    }
  }
  return y;
}

void run(psikern::context& ctx, const Problem& p, const std::vector<Index>& indices, const psikern::input& x,
         const psikern::input& weights, const psikern::output& y) {
  const psikern_array* given = p.weights == Weights::none ? nullptr : weights.descriptor();
  const psikern::scalar alpha = p.alpha;
  psikern_status status = PSIKERN_SUCCESS;
  if (p.kind == Indices::unchecked) {
    Placed<Index> on_device(ctx, p.count, indices, p.x_layout);
    status = (p.scatter ? psikern_scatter_add_unchecked : psikern_gather_add_unchecked)(
        ctx.handle(), &on_device.view().descriptor(), 0, alpha, x.descriptor(), given, y.descriptor());
  } else {
    status = (p.scatter ? psikern_scatter_add : psikern_gather_add)(
        ctx.handle(), index_map(ctx, indices, p.length).handle(), alpha, x.descriptor(), given,
        y.descriptor());
  }
  EXPECT_EQ(status, PSIKERN_SUCCESS) << psikern_last_error();
}

template <class T>
void check(psikern::context& ctx, Problem p) {
  using Real = test::RealOf<T>;
  p.alpha = test::narrow<T>(p.alpha);
  test::Random random(p.count);
  const std::vector<Index> indices = draw_indices(p, random);
  const Index x_length = p.scatter ? p.count : p.length;
  const Index y_length = p.scatter ? p.length : p.count;
  const std::vector<T> xs = random.values<T>(p.bands * x_length);
  const std::vector<T> ys = random.values<T>(p.bands * y_length);
  const std::vector<T> ws = random.values<T>(p.count);
  std::vector<Real> real_ws;
  for (const T& w : ws) real_ws.push_back(std::real(w));
  Placed<T> x(ctx, {p.bands, x_length}, xs, p.x_layout);
  Placed<T> y(ctx, {p.bands, y_length}, ys, p.y_layout);
  Placed<T> w(ctx, p.count, ws, p.y_layout);
  Placed<Real> real_w(ctx, p.count, real_ws, p.y_layout);
  psikern::input weights = w;
  if (p.weights == Weights::real) weights = real_w;
  if (p.weights == Weights::conjugated) weights = w.view().conjugated();
  run(ctx, p, indices, p.conjugated ? psikern::input(x.view().conjugated()) : psikern::input(x), weights, y);
  const std::vector<Wide> expected =
      reference(p, indices, {xs.begin(), xs.end()}, {ws.begin(), ws.end()}, {ys.begin(), ys.end()});
  EXPECT_TRUE(test::close(y.read(), expected, 8 * test::epsilon<T>)) << sizeof(T) << " bytes an element";
}

// Both directions, every kind of indices and every type.
void check_all(psikern::context& ctx, Problem p) {
  for (const bool scatter : {true, false}) {
    for (const Indices kind : {Indices::distinct, Indices::repeated, Indices::unchecked}) {
      SCOPED_TRACE(testing::Message() << "scatter " << scatter << ", indices " << static_cast<int>(kind));
      p.scatter = scatter;
      p.kind = kind;
      check<float>(ctx, p);
      check<double>(ctx, p);
      check<std::complex<float>>(ctx, p);
      check<Wide>(ctx, p);
    }
  }
}

TEST(Indexed, EveryWeightAndConjugation) {
  psikern::context ctx = test::make_context();
  for (const Weights weights : {Weights::none, Weights::real, Weights::same, Weights::conjugated}) {
    for (const bool conjugated : {false, true}) {
      for (const Wide alpha : {Wide(-1.5), Wide(0.5, -2)}) {
        check_all(ctx, {{}, {}, weights, conjugated, alpha, 2, 37, 50, Layout::dense, Layout::dense});
      }
    }
  }
}

TEST(Indexed, EveryLayout) {
  psikern::context ctx = test::make_context();
  for (const Layout layout : test::all_layouts) {
    check_all(ctx, {{}, {}, Weights::same, true, {1, 2}, 7, 1025, 1100, layout, Layout::dense});
    check_all(ctx, {{}, {}, Weights::real, false, 2, 7, 513, 600, Layout::dense, layout});
  }
}

TEST(Indexed, LargeBatchesAndLists) {
  psikern::context ctx = test::make_context();
  check_all(ctx, {{}, {}, Weights::none, false, 1, 70000, 2, 2, Layout::dense, Layout::dense});
  check_all(ctx, {{}, {}, Weights::same, false, 1, 1, 40001, 41000, Layout::dense, Layout::dense});
}

TEST(Indexed, EmptyInputWritesNothing) {
  psikern::context ctx = test::make_context();
  check_all(ctx, {{}, {}, Weights::same, false, 1, 0, 3, 5, Layout::dense, Layout::dense});
  check_all(ctx, {{}, {}, Weights::same, false, 1, 2, 0, 5, Layout::dense, Layout::dense});
  check_all(ctx, {{}, {}, Weights::none, false, 1, 2, 0, 0, Layout::dense, Layout::dense});
}

TEST(Indexed, RepeatedIndicesAreSummedInOrder) {
  psikern::context ctx = test::make_context();
  const index_map map(ctx, Ints{0, 1, 1, 1, 2}, 3);
  buffer<double> y(ctx, 3);
  psikern::scatter_add(ctx, map, 1, buffer<double>(ctx, 5, {11, 12, 13, 14, 15}), y);
  EXPECT_EQ(y.download(ctx), (Doubles{11, 39, 15}));
  y.clear(ctx);
  psikern::scatter_add(ctx, map, 1, buffer<double>(ctx, 5, {0, 1e30, -1e30, 1, 0}), y);
  EXPECT_EQ(y.download(ctx), (Doubles{0, 1, 0}));
}

// Every place of this map has twice the terms of the next, so a GPU's threads, warps and blocks all get some.
std::vector<Index> skewed_indices(test::Random& random) {
  std::vector<Index> indices;
  for (Index place = 0; place < 15; ++place) indices.insert(indices.end(), 16411 >> place, place);
  random.shuffle(indices);
  return indices;
}

// Small whole numbers add up exactly in any order.
template <class T>
void check_skewed(psikern::context& ctx, Wide alpha, Weights weights, Layout layout) {
  test::Random random(1);
  const std::vector<Index> indices = skewed_indices(random);
  const auto count = static_cast<Index>(indices.size());
  const Problem p = {true,  Indices::repeated, weights, true, test::narrow<T>(alpha), 2, count, 16, layout,
                     layout};
  const auto whole_numbers = [&](Index size) {
    std::vector<T> values = random.values<T>(size);
    for (T& value : values)
      value = test::narrow<T>({std::round(4 * std::real(value)), std::round(4 * std::imag(value))});
    return values;
  };
  const std::vector<T> xs = whole_numbers(p.bands * count);
  const std::vector<T> ys = whole_numbers(p.bands * p.length);
  const std::vector<T> ws = whole_numbers(count);
  Placed<T> x(ctx, {p.bands, count}, xs, layout);
  Placed<T> y(ctx, {p.bands, p.length}, ys, layout);
  Placed<T> w(ctx, count, ws, layout);
  run(ctx, p, indices, x.view().conjugated(), w, y);
  const std::vector<T> sums = y.read();
  EXPECT_EQ(std::vector<Wide>(sums.begin(), sums.end()),
            reference(p, indices, {xs.begin(), xs.end()}, {ws.begin(), ws.end()}, {ys.begin(), ys.end()}));
}

TEST(Indexed, SkewedMapsAddEveryTermOnce) {
  psikern::context ctx = test::make_context();
  check_skewed<float>(ctx, 2, Weights::same, Layout::scattered);
  check_skewed<double>(ctx, -1, Weights::none, Layout::dense);
  check_skewed<std::complex<float>>(ctx, 3, Weights::none, Layout::misaligned);
  check_skewed<Wide>(ctx, {1, -2}, Weights::same, Layout::column_major);
}

TEST(Indexed, SkewedMapsGiveTheSameBitsEveryTime) {
  psikern::context ctx = test::make_context();
  test::Random random(1);
  const std::vector<Index> indices = skewed_indices(random);
  const auto count = static_cast<Index>(indices.size());
  const buffer<float> x(ctx, count, random.values<float>(count));
  const auto sums = [&] {
    buffer<float> y(ctx, 15);
    psikern::scatter_add(ctx, index_map(ctx, indices, 15), 1, x, y);
    return y.download(ctx);
  };
  const std::vector<float> first = sums();
  for (int repeat = 0; repeat < 10; ++repeat) ASSERT_TRUE(test::same_bits(sums(), first));
}

TEST(Indexed, IndicesMayCountFromOneAndInputsMayBroadcast) {
  psikern::context ctx = test::make_context();
  const buffer<double> x(ctx, 3, {10, 20, 30});
  buffer<double> y(ctx, {2, 2});
  psikern::gather_add(ctx, index_map(ctx, Ints{3, 1}, 3, 1), 1,
                      psikern::view<const double>(x.data(), {2, 3}, {0, 1}),
                      psikern::view<const double>(x.data(), 2, 0), y);
  EXPECT_EQ(y.download(ctx), (Doubles{300, 100, 300, 100}));
}

TEST(Indexed, TheIndexedLengthMayBeUnknown) {
  psikern::context ctx = test::make_context();
  const buffer<int> indices(ctx, 2, {1, 0});
  buffer<double> memory(ctx, 5, {1, 2, 3, 40, 50});
  const psikern::view<double> box(memory.data(), 1, 2);
  const psikern::view<double> list = memory.view().slice(0, 3, 2);
  psikern::scatter_add_unchecked(ctx, indices, 1, list, box);
  psikern::gather_add_unchecked(ctx, indices, 1, box, list);
  EXPECT_EQ(memory.download(ctx), (Doubles{51, 2, 43, 83, 101}));
}

TEST(Indexed, UncheckedIndicesMayCountFromOne) {
  psikern::context ctx = test::make_context();
  const buffer<int> indices(ctx, 2, {3, 1});
  buffer<double> box(ctx, 3, {1, 2, 3});
  buffer<double> list(ctx, 2, {40, 50});
  psikern::scatter_add_unchecked(ctx, indices, 1, list, box, 1);
  EXPECT_EQ(box.download(ctx), (Doubles{51, 2, 43}));
  psikern::gather_add_unchecked(ctx, indices, 1, box, list, 1);
  EXPECT_EQ(list.download(ctx), (Doubles{83, 101}));
  EXPECT_TRUE(
      test::refused("base is 2", [&] { psikern::gather_add_unchecked(ctx, indices, 1, box, list, 2); }));
}

TEST(Indexed, ARealFactorScalesEachPartAndZeroStillMultiplies) {
  psikern::context ctx = test::make_context();
  const index_map map(ctx, Ints{0}, 1);
  const buffer<Wide> x(ctx, 1, {{HUGE_VAL, 1}});
  buffer<Wide> y(ctx, 1);
  psikern::scatter_add(ctx, map, 2, x, y);
  EXPECT_EQ(y.download(ctx)[0], Wide(HUGE_VAL, 2));
  psikern::gather_add(ctx, map, 0, x, y);
  EXPECT_TRUE(std::isnan(y.download(ctx)[0].real()));
}

TEST(Indexed, LargeIndicesPast2To31) {
  psikern::context ctx = test::make_context();
  const Index far = (Index{1} << 31) + 5;
  test::Sparse<float> box(ctx, far + 1);
  if (!box.allocated()) GTEST_SKIP() << "no room for 8 GiB";
  box.set(0, 1);
  box.set(far, 2);
  const index_map map(ctx, std::vector<Index>{far, 0}, far + 1);
  buffer<float> list(ctx, 2, {10, 20});
  psikern::scatter_add(ctx, map, 1, list, psikern::view<float>(box.data(), far + 1));
  psikern::gather_add_unchecked(ctx, buffer<int>(ctx, 2, {0, 1}), 1, psikern::view<float>(box.data(), 2, far),
                                list);
  EXPECT_EQ(list.download(ctx), (std::vector<float>{31, 32}));
}

TEST(Indexed, ThreadsShareAMap) {
  psikern::context ctx = test::make_context();
  const index_map map(ctx, Ints{1, 1, 0}, 2);
  test::on_eight_threads([&map](int i) {
    psikern::context own = test::make_context();
    buffer<double> y(own, 2);
    psikern::scatter_add(own, map, i, buffer<double>(own, 3, {1, 2, 4}), y);
    psikern::scatter_add(own, index_map(own, Ints{0}, 2), 1, buffer<double>(own, 1, {100}), y);
    EXPECT_EQ(y.download(own), (Doubles{4.0 * i + 100, 3.0 * i}));
  });
}

TEST(Indexed, BadMapsAreRefused) {
  psikern::context ctx = test::make_context();
  EXPECT_TRUE(test::refused("indices[1] is 3, expected 0 to 2", [&] { index_map(ctx, Ints{0, 3}, 3); }));
  EXPECT_TRUE(test::refused("indices[0] is -1", [&] { index_map(ctx, Ints{-1}, 3); }));
  EXPECT_TRUE(test::refused("indices[1] is 0, expected 1 to 3", [&] { index_map(ctx, Ints{0}, 3, 1); }));
  EXPECT_TRUE(test::refused("base is 2", [&] { index_map(ctx, Ints{2}, 3, 2); }));
  EXPECT_TRUE(test::refused("length is -1", [&] { index_map(ctx, Ints{}, -1); }));
  EXPECT_TRUE(test::refused("indices has type float64", [&] { index_map(ctx, Doubles{0}, 3); }));
}

TEST(Indexed, BadArgumentsAreRefusedAndNothingIsWritten) {
  psikern::context ctx = test::make_context();
  const index_map map(ctx, Ints{2, 0}, 3);
  const buffer<double> x(ctx, 2, {1, 2});
  const buffer<int> indices(ctx, 2);
  buffer<double> y(ctx, 3, {7, 8, 9});
  const psikern::view<double> part = y.view().slice(0, 1, 2);
  const auto refused = [&](const char* words, const psikern::input& from, const psikern::input& weights,
                           const psikern::output& to) {
    return test::refused(words, [&] { psikern::scatter_add(ctx, map, 1, from, weights, to); });
  };
  EXPECT_TRUE(refused("y overlaps x", part, x, y));
  EXPECT_TRUE(refused("y overlaps weights", x, part, y));
  EXPECT_TRUE(refused("y overlaps itself", x, x, psikern::view<double>(y.data(), 3, 0)));
  EXPECT_TRUE(refused("y has extent 2 on axis 0, expected 3", x, x, part));
  EXPECT_TRUE(refused("x has extent 3 on axis 0, expected 2", buffer<double>(ctx, 3), x, y));
  EXPECT_TRUE(refused("weights has extent 1", x, buffer<double>(ctx, 1), y));
  EXPECT_TRUE(refused("weights has type complex128", x, buffer<Wide>(ctx, 2), y));
  EXPECT_TRUE(refused("but x has float32", buffer<float>(ctx, 2), x, y));
  EXPECT_TRUE(refused("y has rank 1, expected 2", buffer<double>(ctx, {1, 2}), x, y));
  EXPECT_TRUE(refused("the number of bands", buffer<double>(ctx, {2, 2}), x,
                      psikern::view<double>(y.data(), {1, 3})));
  EXPECT_TRUE(refused("x is on CUDA device 7", x.view().on({PSIKERN_DEVICE_CUDA, 7}), x, y));
  EXPECT_TRUE(
      test::refused("alpha has the imaginary", [&] { psikern::scatter_add(ctx, map, Wide(0, 1), x, y); }));
  EXPECT_TRUE(test::refused(
      "x is empty", [&] { psikern::gather_add_unchecked(ctx, indices, 1, x.view().slice(0, 0, 0), part); }));
  EXPECT_EQ(y.download(ctx), (Doubles{7, 8, 9}));
}

}  // namespace
