#include "planewave/host_device.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "planewave/gpu/entries.hpp"
#include "planewave/gpu/general.hpp"
#include "planewave/gpu/program.hpp"

namespace test {
namespace {

using namespace psk::planewave;
using psk::Context;
using psk::Index;

// Odd blocks run their threads backwards, so that a missing barrier gives a wrong result.
struct HostBlock {
  int threads;
  bool backwards;

  template <class State>
  std::vector<State> registers() const {
    return std::vector<State>(threads);
  }

  template <class Body>
  __attribute__((noinline)) void each(Body&& body) const {
    for (int i = 0; i < threads; ++i) body(backwards ? threads - 1 - i : i);
  }

  template <class Body>
  void phase(Body&& body) const {
    each(body);
  }

  static void prefetch(const void* address) { (void)*static_cast<const volatile char*>(address); }
};

struct Planned {
  Entry entry;
  Shape shape;
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
constexpr Planned planned[] = {
    {},  // so that the list may be empty
#include "planewave/planned_shapes.inc"
};
#pragma GCC diagnostic pop

template <std::size_t Line>
struct Config {
  static constexpr Shape shape() { return planned[Line].shape; }
  using Real = std::conditional_t<shape().real_bytes == 4, float, double>;
  using Stored = std::conditional_t<shape().stored_bytes == 4, float, double>;
};

using RunBlock = void (*)(HostBlock& block, const void* arguments, unsigned index, void* shared);

template <std::size_t Line>
void run_planned(HostBlock& block, const void* arguments, unsigned index, void* shared) {
  constexpr Entry entry = planned[Line].entry;
  run_block<Config<Line>, entry>(block, *static_cast<const ArgumentsOf<entry>*>(arguments), index, shared);
}

template <std::size_t... Before>
RunBlock find_planned(const Shape& shape, Entry entry, std::index_sequence<Before...> /*lines*/) {
  constexpr RunBlock functions[] = {nullptr, run_planned<Before + 1>...};
  const std::string wanted = initializer_of(shape, entry);
  for (std::size_t line = 1; line < std::size(planned); ++line) {
    if (planned[line].entry == entry && initializer_of(planned[line].shape, entry) == wanted)
      return functions[line];
  }
  ADD_FAILURE() << "planned_shapes.inc lacks this line:\n{Entry::" << name_of(entry) << ",{" << wanted
                << "}},";
  return nullptr;
}

class HostEntry : public LoadedEntry {
 public:
  HostEntry(const Shape& shape, Entry entry)
      : run_(find_planned(shape, entry, std::make_index_sequence<std::size(planned) - 1>{})),
        threads_(shape.occupancy(entry).threads),
        shared_bytes_(shape.shared_bytes(entry)) {}

  // Shared memory starts as NaN.
  void launch(const Context& /*context*/, Index blocks, const void* arguments) const override {
    for (unsigned index = 0; index < blocks && run_ != nullptr; ++index) {
      std::vector<char> shared(shared_bytes_, -1);
      HostBlock block = {threads_, index % 2 == 1};
      run_(block, arguments, index, shared.data());
    }
  }

 private:
  RunBlock run_;
  int threads_, shared_bytes_;
};

class HostTransforms : public BoxTransforms {
 public:
  explicit HostTransforms(const Box& box) : shapes_(transform_shapes(box)), single_(box.single) {}

  Index work_bytes(int index) const override { return Index{100} * (index + 1); }

  void run(const Context& /*context*/, int index, int sign, void* /*work*/, void* data) const override {
    single_ ? transform(shapes_.at(index), sign, static_cast<psk::Complex<float>*>(data))
            : transform(shapes_.at(index), sign, static_cast<psk::Complex<double>*>(data));
  }

 private:
  // The plain sums, along one axis after the other.
  template <class Number>
  static void transform(const psk::gpu::FftShape& shape, int sign, Number* values) {
    Index size = shape.count;
    for (const Index n : shape.extents) size *= n;
    Index stride = shape.interleaved ? size : size / shape.count;
    for (const Index n : shape.extents) {
      stride /= n;
      std::vector<psk::Complex<double>> roots(n);
      for (Index k = 0; k < n; ++k) roots[k] = unit_root(n + sign * k, n);
      const std::vector<Number> old(values, values + size);
      for (Index i = 0; i < size; ++i) {
        const Index k = i / stride % n;
        psk::Complex<double> sum = {};
        for (Index j = 0; j < n; ++j)
          sum += roots[j * k % n] * psk::convert<psk::Complex<double>>(old[i + (j - k) * stride]);
        values[i] = psk::convert<Number>(sum);
      }
    }
  }

  std::vector<psk::gpu::FftShape> shapes_;
  bool single_;
};

class HostDevice : public Device {
 public:
  HostDevice(const Box& box, const psk::gpu::Limits& limits, Form form)
      : box_(box), limits_(limits), form_(form), transforms_(box) {}

  psk::gpu::Limits limits() const override { return limits_; }

  std::vector<Candidate> shapes(const Box& box, Kernel kernel, Pruning pruning) const override {
    std::vector<Candidate> all = Device::shapes(box, kernel, pruning);
    const auto unwanted = [&](const Candidate& candidate) {
      const Shape& shape = candidate.shape;
      return form_ != (shape.split() ? Form::split : shape.merged != 0 ? Form::merged : Form::plain);
    };
    all.erase(std::remove_if(all.begin(), all.end(), unwanted), all.end());
    return all;
  }

  void with_own_context(const std::function<void(const Context&)>& body) const override {
    body(Context(1, {}));
  }

  std::vector<std::unique_ptr<LoadedEntry>> load(const Context& /*context*/, const Shape& shape,
                                                 const std::vector<Entry>& entries) const override {
    std::vector<std::unique_ptr<LoadedEntry>> loaded;
    loaded.reserve(entries.size());
    for (const Entry entry : entries) {
      EXPECT_LE(shape.shared_bytes(entry), limits_.shared_per_block);
      loaded.push_back(std::make_unique<HostEntry>(shape, entry));
    }
    return loaded;
  }

  const BoxTransforms& transforms_for(Context& /*context*/) const override {
    EXPECT_EQ(limits_.shared_per_block, 0) << "the planner found no shape";
    return transforms_;
  }

  void launch(const Context& /*context*/, const Step& step) const override {
    std::visit(
        [&](const auto& one) {
          with_precisions(box_, [&](auto real, auto stored) {
            for (Index i = 0; i < one.size(); ++i) one.template at<decltype(real), decltype(stored)>(i);
          });
        },
        step);
  }

 private:
  Box box_;
  psk::gpu::Limits limits_;
  Form form_;
  HostTransforms transforms_;
};

}  // namespace

std::unique_ptr<Device> make_host_device(const Box& box, const psk::gpu::Limits& limits, Form form) {
  return std::make_unique<HostDevice>(box, limits, form);
}

}  // namespace test
