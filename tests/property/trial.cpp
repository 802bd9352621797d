#include "property/trial.hpp"

#include <numeric>

#include "support/seeds.hpp"

namespace test {
namespace {

constexpr char untouched = static_cast<char>(-1);  // all ones, which is NaN
constexpr Index scratch_start = 256;

enum Style { all_dense, all_alike, all_different };

double epsilon_of(int dtype) { return type_of(dtype).alignment == 4 ? epsilon<float> : epsilon<double>; }

// visit(number, byte) for each element.
template <class Visit>
void each_element(const Region& region, Index size, Visit visit) {
  Extents index(region.extents.size());
  Index at = region.first;
  for (Index i = 0, count = product(region.extents); i < count; ++i) {
    visit(i, at);
    for (std::size_t k = index.size(); k-- > 0;) {
      at += region.strides[k] * size;
      if (++index[k] < region.extents[k]) break;
      at -= region.strides[k] * size * std::exchange(index[k], 0);
    }
  }
}

void store(char* at, int dtype, Wide value) {
  const Type type = type_of(dtype);
  if (dtype == PSIKERN_INT32) *reinterpret_cast<std::int32_t*>(at) = static_cast<std::int32_t>(value.real());
  if (dtype == PSIKERN_INT64) *reinterpret_cast<Index*>(at) = static_cast<Index>(value.real());
  if (type.parts > 0) store_part(at, type, value.real());
  if (type.parts > 1) store_part(at + type.alignment, type, value.imag());
}

double log_uniform(Random& random, double lowest, double highest) {
  return lowest * std::pow(highest / lowest, (1 + random.value<double>()) / 2);
}

double magnitude(Wide z) { return std::max(std::abs(z.real()), std::abs(z.imag())); }

}  // namespace

Index product(const Extents& extents) {
  return std::accumulate(extents.begin(), extents.end(), Index{1}, std::multiplies<>());
}

Extents joined(Extents first, const Extents& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void Trial::each(int count, Types types, const std::function<void(Trial&)>& body) {
  psikern::context ctx = make_context();
  psikern::buffer<char> memory(ctx, 0);
  for_each_seed(count, [&](int number) {
    Trial trial(number, types, ctx, memory);
    body(trial);
    if (testing::Test::HasFailure() || trial.before_ == trial.after_) return;
    const auto at = std::mismatch(trial.before_.begin(), trial.before_.end(), trial.after_.begin()).first;
    ADD_FAILURE() << "byte " << at - trial.before_.begin() << " is in no output, but changed"
                  << trial.describe();
  });
}

Trial::Trial(int number, Types types, psikern::context& ctx, psikern::buffer<char>& memory)
    : seed(number), random(random_for(number)), planner(ctx), memory_(memory) {
  const bool single = one_in(2);
  set_type(single, types == Types::complex || (types == Types::any && one_in(2)));
  threads_ = static_cast<int>(random.integer(1, one_in(8) ? 17 : 5));
  scratch_limit_ = one_in(2) ? 0 : std::lround(log_uniform(random, one_in(4) ? 1 : 8e3, 1e6));
  style_ = random.integer(all_dense, all_different + 1);
  layout_seed_ = random.integer(0, INT32_MAX);
  reserve(2 * scratch_start + scratch_limit_);
}

void Trial::set_type(bool single, bool complex) {
  real_dtype = single ? PSIKERN_FLOAT32 : PSIKERN_FLOAT64;
  complex_dtype = single ? PSIKERN_COMPLEX64 : PSIKERN_COMPLEX128;
  dtype = complex ? complex_dtype : real_dtype;
  epsilon = epsilon_of(dtype);
}

int Trial::in_any_precision(int type) {
  return type_of(type).parts == 1 ? either(PSIKERN_FLOAT32, PSIKERN_FLOAT64)
                                  : either(PSIKERN_COMPLEX64, PSIKERN_COMPLEX128);
}

// A second thread wakes at 256 KiB of traffic, and the last kernels switch at 8 MiB.
Extents Trial::shape(Index rank, double growth) {
  double room = growth * (one_in(400) ? log_uniform(random, 3e5, 1.2e6)
                          : one_in(7) ? log_uniform(random, 1e4, 1e5)
                                      : log_uniform(random, one_in(4) ? 1 : 100, 5e3));
  Extents extents;
  for (Index left = rank; left > 0; --left) {
    const double share = left == 1 ? 1 : (1 + random.value<double>()) / static_cast<double>(left);
    Index extent = one_in(12) ? 1 : std::max<Index>(std::lround(std::pow(room, share)), 1);
    if (extent > 4 && one_in(3)) extent = (Index{1} << std::ilogb(extent)) + random.integer(-1, 1);
    extents.push_back(extent);
    room /= static_cast<double>(extent);
  }
  if (rank > 0 && one_in(25)) extents[0] = 0;
  random.shuffle(extents);
  return extents;
}

Wide Trial::factor() {
  if (one_in(3)) return either(0, 1);
  const auto part = [&] { return static_cast<double>(random.integer(-32, 32)) / 32; };
  return {part(), dtype == real_dtype || one_in(3) ? 0 : part()};
}

Formula Trial::noise(double lowest) {
  return [lowest, state = static_cast<std::uint64_t>(random.integer(0, Index{1} << 62))](Index) mutable {
    const auto next = [&] {
      state = state * 6364136223846793005U + 1;  // Knuth's multiplier: far quicker than Random
      return static_cast<double>(static_cast<Index>(state >> 11)) * 0x1p-53;
    };
    return Wide{lowest + (1 - lowest) * next(), 2 * next() - 1};
  };
}

Index Trial::reserve(Index bytes) {
  const auto start = static_cast<Index>(before_.size());
  before_.resize(start + (bytes + 255) / 256 * 256, untouched);
  return start;
}

Array& Trial::place(int type, const Extents& extents, const Formula& value, bool written, bool may_repeat) {
  const Type element = type_of(type);
  Random alike(layout_seed_);
  Region where = region(extents, element,
                        style_ == all_dense   ? nullptr
                        : style_ == all_alike ? &alike
                                              : &random);
  if (where.bytes > Index{64} << 20) where = region(extents, element);
  if (may_repeat && !extents.empty() && one_in(8)) {
    Index& stride = where.strides[random.integer(0, static_cast<Index>(extents.size()) - 1)];
    stride = one_in(4) ? stride / std::abs(stride) : 0;
  }
  where.first += reserve(where.bytes);

  Array& array = arrays_.emplace_back();
  const bool conjugated = !written && element.parts > 0 && one_in(4);
  const auto seen = [&](Wide z) { return conjugated ? std::conj(z) : z; };
  array.values.resize(product(extents));
  each_element(where, element.size, [&](Index i, Index at) { store(&before_[at], type, seen(value(i))); });
  each_element(where, element.size,
               [&](Index i, Index at) { array.values[i] = seen(load(&before_[at], element)); });
  array.raw = descriptor(where, type, before_.data());
  array.raw.flags = (conjugated ? PSIKERN_CONJUGATED : 0) | (!written && one_in(2) ? PSIKERN_READ_ONLY : 0);
  array.region = where;
  array.written = written;
  return array;
}

Array& Trial::input(int type, const Extents& extents, double lowest) {
  return place(type, extents, noise(lowest), false, true);
}

Array& Trial::optional_input(int type, const Extents& extents, double otherwise, double lowest) {
  Array& array = input(type, extents, lowest);
  array.optional = true;
  array.absent = one_in(3);
  if (array.absent) array.values.assign(array.size(), otherwise);
  return array;
}

Array& Trial::input_or(const Array& out, int type) {
  if (out.blank || type != out.raw.dtype || !one_in(3)) return input(type, out.region.extents);
  Array& same = arrays_.emplace_back(out);
  same.written = false;
  if (one_in(3)) {
    same.raw.flags = PSIKERN_CONJUGATED;
    for (Wide& value : same.values) value = std::conj(value);
  }
  return same;
}

Array& Trial::input_of(int type, const Extents& extents, const Formula& value) {
  return place(type, extents, value, false, false);
}

Array& Trial::output(int type, const Extents& extents, Wide kept) {
  if (kept != 0.0) return output_of(type, extents, noise(-1));
  Array& array = output_of(type, extents, [](Index) { return nan<Wide>(); });
  array.values.assign(array.size(), 0);  // so that formulas may multiply them
  array.blank = true;
  return array;
}

Array& Trial::output_of(int type, const Extents& extents, const Formula& value) {
  return place(type, extents, value, true, false);
}

void Trial::spoil_in_every_way(Array& array, const std::function<psikern_status()>& call) {
  psikern_array& raw = array.raw;
  const auto longest = std::max_element(raw.extents, raw.extents + raw.rank) - raw.extents;
  const Array& other = arrays_[random.integer(0, static_cast<Index>(arrays_.size()) - 1)];
  const bool all_filled =
      std::all_of(arrays_.begin(), arrays_.end(), [](const Array& a) { return a.size() > 0; });
  const bool several = array.size() > 1;
  const struct {
    const char* name;
    bool applies;
    std::function<void()> apply;
  } harms[] = {
      {"no descriptor", !array.optional, [&] { array.absent = true; }},
      {"a null pointer", array.size() > 0, [&] { raw.data = nullptr; }},
      {"an odd address", array.size() > 0, [&] { raw.data = static_cast<char*>(raw.data) + 2; }},
      {"an impossible rank", true, [&] { raw.rank = either(-1, 33); }},
      {"a wrong type", true, [&] { raw.dtype = either(PSIKERN_BYTES4, either(0, 12)); }},
      {"an unknown flag", true, [&] { raw.flags |= 4; }},
      {"another device", array.size() > 0,
       [&] {
         raw.device = {PSIKERN_DEVICE_CUDA, 99};
       }},
      {"a negative extent", raw.rank > 0, [&] { raw.extents[longest] = one_in(2) ? -1 : INT64_MIN; }},
      {"an overflowing extent", several, [&] { raw.extents[longest] = INT64_MAX; }},
      {"an overflowing stride", several, [&] { raw.strides[longest] = one_in(2) ? INT64_MAX : INT64_MIN; }},
      {"a read-only output", array.written, [&] { raw.flags = PSIKERN_READ_ONLY; }},
      {"a conjugated output", array.written && type_of(raw.dtype).parts == 2,
       [&] { raw.flags = PSIKERN_CONJUGATED; }},
      {"an output stride of zero", array.written && several, [&] { raw.strides[longest] = 0; }},
      {"an output that starts inside another argument",
       array.written && all_filled && !other.absent && other.raw.data != raw.data &&
           type_of(other.raw.dtype).size > 4,
       [&] { raw.data = static_cast<char*>(other.raw.data) + 4; }},
      {"an output shifted against another argument",
       array.written && several && !other.absent && &other != &array &&
           other.region.extents == array.region.extents,
       [&] {
         raw.data = static_cast<char*>(other.raw.data) - raw.strides[longest] * type_of(raw.dtype).size;
       }}};
  const auto whole = raw;
  for (const auto& harm : harms) {
    if (!harm.applies) continue;
    harm.apply();
    const psikern_status status = call();
    raw = whole;
    array.absent = false;
    ASSERT_EQ(status, PSIKERN_INVALID_ARGUMENT)
        << "the array at byte " << array.region.first << " has " << harm.name << describe();
  }
}

// The scratch memory may hold anything afterwards.
psikern_status Trial::attempt(const Call& call, psikern_context* ctx) {
  const auto bytes = static_cast<Index>(before_.size());
  memory_.upload(planner, before_.data(), bytes);
  const psikern_status status = call(ctx);
  after_.resize(bytes);
  psikern::detail::check(psikern_download(planner.handle(), memory_.data(), bytes, after_.data()));
  std::fill_n(&after_[scratch_start], scratch_limit_, untouched);
  return status;
}

void Trial::run(const Call& call) {
  if (memory_.size() < static_cast<Index>(before_.size())) memory_ = {planner, 2 * before_.size()};
  for (Array& array : arrays_) array.raw.data = memory_.data() + array.region.first;

  psikern::context_options options = {scratch_limit_};
  if (scratch_limit_ > 0) {
    const auto allocate = [](void* user, Index bytes) -> void* {
      const Trial& self = *static_cast<Trial*>(user);
      EXPECT_LE(bytes, self.scratch_limit_) << self.describe();
      return self.memory_.data() + scratch_start;
    };
    options.allocator = {allocate, [](void*, void*, Index) {}, this};
  }
  psikern::context ctx = make_context(options, threads_);
  const Call spoilt = [&](psikern_context* handle) {
    for (Array& array : arrays_) {
      if (!array.absent) spoil_in_every_way(array, [&] { return call(handle); });
    }
    return call(nullptr);
  };
  if (before_.size() < 1 << 20) {
    EXPECT_EQ(attempt(spoilt, ctx.handle()), PSIKERN_INVALID_ARGUMENT);
    EXPECT_TRUE(before_ == after_) << "a refused call wrote" << describe();
  }

  psikern_status status = attempt(call, ctx.handle());
  if (status == PSIKERN_OUT_OF_MEMORY && scratch_limit_ > 0) {
    EXPECT_TRUE(before_ == after_) << "written despite " << psikern_last_error() << describe();
    ctx = make_context({}, threads_);
    status = attempt(call, ctx.handle());
  }
  ASSERT_EQ(status, PSIKERN_SUCCESS) << psikern_last_error() << describe();
  if (!one_in(4)) return;
  const std::vector<char> first = after_;
  EXPECT_EQ(attempt(call, ctx.handle()), PSIKERN_SUCCESS);
  EXPECT_TRUE(first == after_) << "a second call gave other bits" << describe();
}

void Trial::expect(const Array& out, const Formula& value, double scale) {
  const Type type = type_of(out.raw.dtype);
  const double rounding = std::max(epsilon, epsilon_of(out.raw.dtype));
  bool right = !testing::Test::HasFailure();
  each_element(out.region, type.size, [&](Index i, Index at) {
    if (!right) return;
    const Wide actual = load(&after_[at], type);
    const Wide expected = type.parts == 1 ? value(i).real() : value(i);
    const double allowed = 8 * rounding * (scale + std::fmax(magnitude(expected), 0));
    const auto agree = [&](double a, double b) {
      return std::isfinite(b) ? std::abs(a - b) <= allowed : a == b || (std::isnan(a) && std::isnan(b));
    };
    right = agree(actual.real(), expected.real()) && agree(actual.imag(), expected.imag());
    if (!right) {
      ADD_FAILURE() << "element " << i << " is " << actual << ", expected " << expected << ": off by "
                    << magnitude(actual - expected) << ", allowed " << allowed << describe();
    }
    std::memcpy(&before_[at], &after_[at], type.size);
  });
}

std::string Trial::describe() const {
  testing::Message text;
  text << "\n" << threads_ << " threads, scratch limit " << scratch_limit_;
  for (const Array& array : arrays_) {
    text << "\n"
         << (array.absent    ? "absent"
             : array.written ? "output"
                             : "input")
         << " of type " << array.raw.dtype << ", flags " << array.raw.flags << ", extents "
         << testing::PrintToString(array.region.extents) << ", strides "
         << testing::PrintToString(array.region.strides) << ", at byte " << array.region.first;
  }
  return text.GetString();
}

}  // namespace test
