#include "support/sweep.hpp"

#include "support/placed.hpp"

namespace test {
namespace {

constexpr int layouts = std::size(all_layouts);

template <class T>
Operand place(psikern::context& ctx, const Extents& extents, const Values& values, Layout layout) {
  std::vector<T> narrowed(values.size());
  std::transform(values.begin(), values.end(), narrowed.begin(), narrow<T>);
  const auto placed = std::make_shared<Placed<T>>(ctx, extents, narrowed, layout);
  return {placed->view().descriptor(), Values(narrowed.begin(), narrowed.end()), [placed] {
            const std::vector<T> now = placed->read();
            return Values(now.begin(), now.end());
          }};
}

}  // namespace

void Sweep::run(const std::vector<Extents>& shapes, const std::function<void(Sweep&)>& body) {
  Sweep sweep;
  for (const Extents& extents : shapes) {
    for (const int type : {PSIKERN_FLOAT32, PSIKERN_FLOAT64, PSIKERN_COMPLEX64, PSIKERN_COMPLEX128}) {
      for (int layout = 0; layout <= layouts && !testing::Test::HasFailure(); ++layout) {
        SCOPED_TRACE(testing::Message() << "shape " << testing::PrintToString(extents) << ", type " << type
                                        << ", layout " << layout);
        const bool single = type == PSIKERN_FLOAT32 || type == PSIKERN_COMPLEX64;
        sweep.shape = extents;
        sweep.dtype = type;
        sweep.real_dtype = single ? PSIKERN_FLOAT32 : PSIKERN_FLOAT64;
        sweep.epsilon = single ? test::epsilon<float> : test::epsilon<double>;
        sweep.mixed_ = layout == layouts;
        sweep.layout_ = layout;
        body(sweep);
      }
    }
  }
}

Operand Sweep::make(int type, const Extents& extents, double lowest, bool conjugated) {
  Values values =
      random_.values<Wide>(std::accumulate(extents.begin(), extents.end(), Index{1}, std::multiplies<>()));
  for (Wide& value : values) value.real(lowest + (value.real() + 1) / 2 * (1 - lowest));
  const Layout layout = all_layouts[mixed_ ? random_.integer(0, layouts - 1) : layout_];
  const auto typed = type == PSIKERN_FLOAT32     ? place<float>
                     : type == PSIKERN_FLOAT64   ? place<double>
                     : type == PSIKERN_COMPLEX64 ? place<std::complex<float>>
                                                 : place<Wide>;
  Operand array = typed(ctx, extents, values, layout);
  if (conjugated && random_.integer(0, 2) > 0) {
    array.flags |= PSIKERN_CONJUGATED;
    for (Wide& value : array.initial) value = std::conj(value);
  }
  return array;
}

Wide Sweep::factor() {
  const auto part = [&] { return static_cast<double>(random_.integer(1, 64)) / 32; };
  return {part(), dtype == real_dtype ? 0 : -part()};
}

testing::AssertionResult Sweep::holds(const Operand& array, const std::function<Wide(Index)>& value,
                                      double scale) const {
  Values actual = array.read();
  Values expected(actual.size());
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = value(static_cast<Index>(i));
  actual.emplace_back(scale);
  expected.emplace_back(scale);
  return close(actual, expected, 8 * epsilon);
}

}  // namespace test
