// The butterflies of a line, with an independent transform in each vector lane.
#include <type_traits>
#include <utility>

#include "cpu/prefetch.hpp"
#include "cpu/target.hpp"
#include "planewave/butterfly.hpp"
#include "planewave/cpu/line.hpp"
#include "planewave/pointwise.hpp"

namespace psk::planewave {
namespace {

template <class Real>
using Element = Complex<cpu::Vector<Real>>;

template <class Real>
PSK_FN Element<Real> times(Element<Real> x, Complex<Real> w) {
  return {x.re * w.re - x.im * w.im, x.re * w.im + x.im * w.re};
}

// Part by part: copying a whole element would go through memory in pieces of the wrong size.
template <class T>
PSK_FN void assign(Complex<T>& to, const Complex<T>& from) {
  to.re = from.re;
  to.im = from.im;
}

template <class T>
PSK_FN T& element_at(T* base, int steps) {
  using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return *reinterpret_cast<T*>(reinterpret_cast<Byte*>(base) + steps * Index{sizeof(T) / steps_per_element});
}

// What a stage reads.
template <class Real>
struct Inputs {
  const Element<Real>* elements;
  const int* reads;
};

// A first stage reads across a slab or a plane, and the next line's inputs lie beside this one's. Asking for
// them between butterflies gains 6 to 30%; asking for a whole line at once gains nothing.
template <class T>
PSK_FN void prefetch_neighbour(const T& element) {
  cpu::prefetch<sizeof(T)>(&element, sizeof(T));
}

template <class T>
PSK_FN Complex<T> fetch(const Complex<T>& element, bool prefetch) {
  if (prefetch) prefetch_neighbour(element);
  return {element.re, element.im};
}

// The legs that a narrow line fills in each butterfly of a twiddled first stage but the first.
constexpr unsigned narrow_legs(int radix) {
  unsigned legs = 0;
  for (int j = 0; 4 * j < radix; ++j) legs |= 1U << j | 1U << (radix - 1 - j);
  return legs;
}

// A butterfly in two steps, like those of butterfly(). Each part is loaded just before its use and stored
// just after, since few radices fit into the registers whole.
template <class Real, int Radix>
class Butterfly {
 public:
  // Legs whose bit is clear are zero.
  template <unsigned Legs = ~0U>
  PSK_FN void read(const Element<Real>* in, const int* reads, bool prefetch) {
    read_columns<Legs>(in, reads, prefetch, std::make_integer_sequence<int, rest>{});
  }

  // put(k, result k)
  template <class Put>
  PSK_FN void write(Put put) {
    PSK_UNROLL
    for (int a = 0; a < first; ++a) {
      butterfly<Real>(rows_[a]);
      PSK_UNROLL
      for (int b = 0; b < rest; ++b) put(order.output[a][b], rows_[a][b]);
    }
  }

 private:
  static constexpr Split split = Radix == 1 ? Split{1, 1} : split_of(Radix);
  static constexpr int first = split.first;
  static constexpr int rest = split.rest;

  // Loops over these tables compile in half the time of unrolled().
  struct Order {
    int input[rest][first];
    int output[first][rest];
  };
  static constexpr Order order = [] {
    Order tables = {};
    for (int a = 0; a < first; ++a) {
      for (int b = 0; b < rest; ++b) {
        tables.input[b][a] = split.input(b, a);
        tables.output[a][b] = split.output(a, b);
      }
    }
    return tables;
  }();

  template <unsigned Legs, int... K>
  PSK_FN void read_columns(const Element<Real>* in, const int* reads, bool prefetch,
                           std::integer_sequence<int, K...> /*columns*/) {
    (read_column<split.nonzero_inputs(Legs, K), K>(in, reads, prefetch,
                                                   std::make_integer_sequence<int, first>{}),
     ...);
  }

  template <unsigned Legs, int K, int... A>
  PSK_FN void read_column(const Element<Real>* in, const int* reads, bool prefetch,
                          std::integer_sequence<int, A...> /*rows*/) {
    Element<Real> part[first] = {((Legs >> A & 1U) != 0
                                      ? fetch(element_at(in, reads[order.input[K][A]]), prefetch)
                                      : Element<Real>{})...};
    butterfly<Real, Legs | ~0U << first>(part);
    (assign(rows_[A][K], rotated < Real, split.twiddled() ? A * K : 0, Radix > (part[A])), ...);
  }

  Element<Real> rows_[first][rest];
};

template <class Real, int Radix, bool Prefetch>
void plain_stage(int count, const Element<Real>* in, const int* reads, Element<Real>* out) {
  for (; count > 0; --count, reads += Radix, out += Radix) {
    Butterfly<Real, Radix> legs;
    legs.read(in, reads, Prefetch);
    legs.write([out](int k, const Element<Real>& x) PSK_INLINED { assign(out[k], x); });
  }
}

template <class Real, int Radix, unsigned Legs>
void twiddled_stage(int count, const Element<Real>* in, const int* reads, Element<Real>* out,
                    const Complex<Real>* twiddles) {
  for (; count > 0; --count, reads += Radix, out += Radix, twiddles += Radix - 1) {
    Butterfly<Real, Radix> legs;
    legs.template read<Legs>(in, reads, true);
    legs.write([out, twiddles](int k, const Element<Real>& x)
                   PSK_INLINED { assign(out[k], k == 0 ? x : times(x, twiddles[k - 1])); });
  }
}

// Only the results whose bit in Legs is set are wanted.
template <class Real, int Radix, unsigned Legs>
void scattering_stage(int count, const Element<Real>* in, const int* reads, Element<Real>* out,
                      const int* writes) {
  for (; count > 0; --count, reads += Radix, writes += Radix) {
    Butterfly<Real, Radix> legs;
    legs.read(in, reads, false);
    legs.write([out, writes](int k, const Element<Real>& x) PSK_INLINED {
      if ((Legs >> k & 1U) == 0) return;
      Element<Real>& to = element_at(out, writes[k]);
      assign(to, x);
      prefetch_neighbour(to);
    });
  }
}

template <class Real, int Radix>
void squaring_stage(int count, const Element<Real>* in, const int* reads, Complex<Real> weight,
                    cpu::Vector<Real>* sums) {
  const Element<Real> weights = {cpu::splat(weight.re), cpu::splat(weight.im)};
  for (; count > 0; --count, reads += Radix, sums += Radix) {
    Butterfly<Real, Radix> legs;
    legs.read(in, reads, false);
    legs.write([&weights, sums](int k, Element<Real>& x)
                   PSK_INLINED { at_point<Kernel::density>(&x, &sums[k], weights); });
  }
}

// The second of two stages, the factors, and the transpose of that stage and of the twiddles before it, in
// place.
template <class Real, int Radix>
void multiplying_stage(int count, Element<Real>* line, const int* reads, const cpu::Vector<Real>* factors,
                       const Complex<Real>* twiddles) {
  for (int a = 0; a < count; ++a, reads += Radix, factors += Radix) {
    Butterfly<Real, Radix> legs;
    Element<Real> x[Radix];
    legs.read(line, reads, false);
    legs.write([&x, factors](int k, Element<Real>& psi) PSK_INLINED {
      cpu::Vector<Real> factor = factors[k];
      at_point<Kernel::potential>(&psi, &factor, Element<Real>{});
      assign(x[k], psi);
    });
    butterfly<Real>(x);
    const bool twiddled = twiddles != nullptr && a > 0;
    PSK_UNROLL
    for (int k = 0; k < Radix; ++k) {
      assign(element_at(line, reads[k]),
             twiddled && k > 0 ? times(x[k], twiddles[k * (count - 1) + a - 1]) : x[k]);
    }
  }
}

// `x` is work memory.
template <class Real>
__attribute__((noinline)) void prime_stage(const Stage& stage, const Element<Real>* in, const int* reads,
                                           Element<Real>* x, Element<Real>* out, const int* writes) {
  const int n = stage.radix;
  const Convolution& by = *stage.convolution;
  const auto* const factors = static_cast<const Complex<Real>*>(by.spectrum);
  const auto* const twiddles = static_cast<const Complex<Real>*>(stage.twiddles);
  Element<Real>* const spectrum = x + n + 2;
  Element<Real>* const work = spectrum + by.length;
  assign(x[n], Element<Real>{});
  for (Index i = 0; i < stage.butterflies; ++i, reads += n) {
    for (int j = 0; j < n; ++j) assign(x[j], element_at(in, reads[j]));
    run_line<cpu::this_isa, Real>(by.stages, {x, by.reads, by.length > n}, work, spectrum, nullptr);
    const Element<Real> total = x[0] + spectrum[0];
    for (int k = 0, length = by.length; k < length; ++k) assign(spectrum[k], times(spectrum[k], factors[k]));
    assign(spectrum[0], spectrum[0] + x[0]);
    run_line<cpu::this_isa, Real>(by.stages, {spectrum, by.stages.back_reads}, work, x, by.writes);
    assign(x[0], total);
    for (int k = 0; k < n; ++k) {
      assign(writes == nullptr ? out[i * n + k] : element_at(out, writes[i * n + k]),
             twiddles == nullptr || k == 0 ? x[k] : times(x[k], twiddles[i * (n - 1) + k - 1]));
    }
  }
}

// The stages of one radix.
template <class Real>
struct Versions {
  decltype(&plain_stage<Real, 1, false>) plain, plain_first;
  decltype(&twiddled_stage<Real, 1, ~0U>) twiddled, pruned;
  decltype(&scattering_stage<Real, 1, ~0U>) scattering, pruned_scattering;
  decltype(&squaring_stage<Real, 1>) squaring;
  decltype(&multiplying_stage<Real, 1>) multiplying;
};

// The rare radices above 10 make do with one plain version, which saves compile time.
template <class Real, int Radix>
constexpr Versions<Real> versions_of = {
    plain_stage<Real, Radix, (Radix > 10 && Radix % 4 != 0)>,
    plain_stage<Real, Radix, true>,
    twiddled_stage<Real, Radix, ~0U>,
    twiddled_stage<Real, Radix, prunes(Radix) ? narrow_legs(Radix) : ~0U>,
    scattering_stage<Real, Radix, ~0U>,
    scattering_stage<Real, Radix, prunes(Radix) ? narrow_legs(Radix) : ~0U>,
    squaring_stage<Real, Radix>,
    multiplying_stage<Real, multiplies(Radix) ? Radix : 1>};

template <class Real, int... Below>
PSK_FN const Versions<Real>& versions(int radix, std::integer_sequence<int, Below...> /*radices*/) {
  static constexpr Versions<Real> all[] = {versions_of<Real, Below + 1>...};
  return all[radix - 1];
}

template <class Real>
PSK_FN const Versions<Real>& versions(int radix) {
  return versions<Real>(radix, std::make_integer_sequence<int, max_cpu_radix>{});
}

// Runs all stages but the last, and returns what that one reads.
template <class Real>
PSK_FN Inputs<Real> run_to_last(const Stages& stages, const LineSource& source, Element<Real>* work) {
  Inputs<Real> in = {static_cast<const Element<Real>*>(source.elements), source.reads};
  for (int i = 0; i < stages.count - 1; ++i) {
    const Stage& stage = stages.list[i];
    const int radix = stage.radix;
    const int count = stage.butterflies;
    const auto* twiddles = static_cast<const Complex<Real>*>(stage.twiddles);
    const Index length = Index{radix} * count;
    Element<Real>* const out = work + (i & 1) * length;
    if (radix > max_cpu_radix) {
      prime_stage<Real>(stage, in.elements, in.reads, work + 2 * length, out, nullptr);
    } else if (const Versions<Real>& run = versions<Real>(radix); twiddles == nullptr) {
      (i == 0 ? run.plain_first : run.plain)(count, in.elements, in.reads, out);
    } else if (i == 0) {
      run.plain_first(1, in.elements, in.reads, out);  // its twiddles are all 1
      (source.narrow ? run.pruned : run.twiddled)(count - 1, in.elements, in.reads + radix, out + radix,
                                                  twiddles + radix - 1);
    } else {
      run.twiddled(count, in.elements, in.reads, out, twiddles);
    }
    in = {out, stages.list[i + 1].reads};
  }
  return in;
}

}  // namespace

template <cpu::Isa, class Real>
void run_line(const Stages& stages, const LineSource& source, void* work, void* out, const int* writes) {
  auto* const spare = static_cast<Element<Real>*>(work);
  auto* const results = static_cast<Element<Real>*>(out);
  const Inputs<Real> in = run_to_last<Real>(stages, source, spare);
  const Stage& last = stages.list[stages.count - 1];
  if (last.radix > max_cpu_radix) {
    prime_stage<Real>(last, in.elements, in.reads, spare + Index{2} * last.radix * last.butterflies, results,
                      writes);
  } else if (writes == nullptr) {
    versions<Real>(last.radix).plain(last.butterflies, in.elements, in.reads, results);
  } else {
    versions<Real>(last.radix).scattering(last.butterflies, in.elements, in.reads, results, writes);
  }
}

template <cpu::Isa, class Real>
void add_squared_line(const Stages& stages, const LineSource& source, void* work, Complex<Real> weight,
                      void* sums) {
  const Inputs<Real> in = run_to_last<Real>(stages, source, static_cast<Element<Real>*>(work));
  const Stage& last = stages.list[stages.count - 1];
  versions<Real>(last.radix)
      .squaring(last.butterflies, in.elements, in.reads, weight, static_cast<cpu::Vector<Real>*>(sums));
}

template <cpu::Isa, class Real>
void multiply_line(const Stages& stages, const LineSource& source, void* work, const void* factors,
                   const LineTarget& target) {
  auto* const line = static_cast<Element<Real>*>(work);
  auto* const out = static_cast<Element<Real>*>(target.elements);
  const Stage& first = stages.list[0];
  const Stage& second = stages.list[1];
  run_to_last<Real>(stages, source, line);
  versions<Real>(second.radix)
      .multiplying(second.butterflies, line, second.reads, static_cast<const cpu::Vector<Real>*>(factors),
                   static_cast<const Complex<Real>*>(first.twiddles));
  const Versions<Real>& back = versions<Real>(first.radix);
  const int whole = target.narrow && first.twiddles != nullptr ? 1 : first.butterflies;
  const Index done = Index{whole} * first.radix;
  back.scattering(whole, line, stages.in_order, out, target.writes);
  back.pruned_scattering(first.butterflies - whole, line, stages.in_order + done, out, target.writes + done);
}

#define PSK_INSTANTIATE(Real)                                                                              \
  template void run_line<cpu::this_isa, Real>(const Stages&, const LineSource&, void*, void*, const int*); \
  template void multiply_line<cpu::this_isa, Real>(const Stages&, const LineSource&, void*, const void*,   \
                                                   const LineTarget&);                                     \
  template void add_squared_line<cpu::this_isa>(const Stages&, const LineSource&, void*, Complex<Real>, void*)
PSK_INSTANTIATE(float);
PSK_INSTANTIATE(double);

}  // namespace psk::planewave
