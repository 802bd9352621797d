// The butterflies of a line, with an independent transform in each vector lane.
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
template <class Real>
PSK_FN void assign(Element<Real>& to, const Element<Real>& from) {
  to.re = from.re;
  to.im = from.im;
}

// A first stage reads across a slab or a plane, and the next line's inputs lie beside this one's. Asking for
// them between butterflies gains 6 to 30%; asking for a whole line at once gains nothing.
template <int Radix, class T>
PSK_FN void prefetch_neighbours(const T* in, const int* from) {
  PSK_UNROLL
  for (int j = 0; j < Radix; ++j) {
    for (std::size_t byte = 0; byte < sizeof(T); byte += 64) {
      __builtin_prefetch(reinterpret_cast<const char*>(in + from[j] + 1) + byte);
    }
  }
}

template <class Real, int Radix, bool Twiddled>
__attribute__((noinline)) void fixed_stage(const Stage& stage, const Element<Real>* in, const int* from,
                                           Element<Real>* out, const int* to) {
  const auto* twiddles = static_cast<const Complex<Real>*>(stage.twiddles);
  for (int left = stage.butterflies; left > 0; --left, from += Radix, to += Radix) {
    Element<Real> x[Radix];
    PSK_UNROLL
    for (int j = 0; j < Radix; ++j) assign<Real>(x[j], in[from[j]]);
    if (in != out) prefetch_neighbours<Radix>(in, from);
    butterfly<Real>(x);
    assign<Real>(out[to[0]], x[0]);
    PSK_UNROLL
    for (int j = 1; j < Radix; ++j) assign<Real>(out[to[j]], Twiddled ? times(x[j], *twiddles++) : x[j]);
  }
}

// An odd prime, by the sums of odd_prime_transform.
template <class Real>
void general_stage(const Stage& stage, const Element<Real>* in, const int* from, Element<Real>* x,
                   Element<Real>* out, const int* to) {
  const int n = stage.radix;
  const auto* roots = static_cast<const Complex<Real>*>(stage.roots);
  const auto* twiddles = static_cast<const Complex<Real>*>(stage.twiddles);
  for (Index i = 0; i < stage.butterflies; ++i, from += n, to += n) {
    const auto put = [&](int k, Element<Real> value) {
      out[to[k]] = twiddles == nullptr ? value : times(value, twiddles[i * (n - 1) + k - 1]);
    };
    Element<Real> total = x[0] = in[from[0]];
    for (int j = 1; 2 * j < n; ++j) {
      x[j] = in[from[j]] + in[from[n - j]];
      x[n - j] = in[from[j]] - in[from[n - j]];
      total += x[j];
    }
    out[to[0]] = total;
    for (int k = 1; 2 * k < n; ++k) {
      Element<Real> even = x[0];
      Element<Real> odd = {};
      for (int j = 1, turn = k; 2 * j < n; ++j, turn += turn + k < n ? k : k - n) {
        even += Element<Real>{x[j].re * roots[turn].re, x[j].im * roots[turn].re};
        odd += Element<Real>{-x[n - j].im * roots[turn].im, x[n - j].re * roots[turn].im};
      }
      put(k, even + odd);
      put(n - k, even - odd);
    }
  }
}

template <class Real, int Radix>
__attribute__((noinline)) void squaring_stage(const Stage& stage, const Element<Real>* in, const int* from,
                                              Complex<Real> weight, cpu::Vector<Real>* sums, const int* to) {
  const Element<Real> weights = {cpu::splat(weight.re), cpu::splat(weight.im)};
  for (int left = stage.butterflies; left > 0; --left, from += Radix, to += Radix) {
    Element<Real> x[Radix];
    PSK_UNROLL
    for (int j = 0; j < Radix; ++j) assign<Real>(x[j], in[from[j]]);
    butterfly<Real>(x);
    PSK_UNROLL
    for (int j = 0; j < Radix; ++j) at_point<Kernel::density>(&x[j], &sums[to[j]], weights);
  }
}

// visit(Constant<radix>{})
template <int Radix = 1, class Visit>
PSK_FN void with_radix(int radix, Visit visit) {
  if constexpr (Radix <= max_cpu_radix) {
    if (radix == Radix) return visit(Constant<Radix>{});
    with_radix<Radix + 1>(radix, visit);
  }
}

// The first `count` stages. Only the line's last one writes to `out`.
template <class Real>
void run_stages(const Stages& stages, int count, const Element<Real>* in, const int* from,
                Element<Real>* work, Element<Real>* out, const int* to) {
  for (int i = 0; i < count; ++i, in = work) {
    const Stage& stage = stages.list[i];
    const bool last = i == stages.count - 1;
    Element<Real>* const target = last ? out : work;
    const int* const reads = i == 0 ? from : stage.places;
    const int* const writes = last ? to : stage.places;
    if (stage.radix > max_cpu_radix) {
      general_stage<Real>(stage, in, reads, work + Index{stage.radix} * stage.butterflies, target, writes);
    }
    with_radix(stage.radix, [&](auto radix) {
      constexpr int r = decltype(radix)::value;
      (stage.twiddles != nullptr ? fixed_stage<Real, r, true> : fixed_stage<Real, r, false>)(stage, in, reads,
                                                                                             target, writes);
    });
  }
}

}  // namespace

template <cpu::Isa, class Real>
void run_line(const Stages& stages, const void* in, const int* from, void* work, void* out, const int* to) {
  run_stages<Real>(stages, stages.count, static_cast<const Element<Real>*>(in), from,
                   static_cast<Element<Real>*>(work), static_cast<Element<Real>*>(out), to);
}

template <cpu::Isa, class Real>
void add_squared_line(const Stages& stages, const void* in, const int* from, void* work, Complex<Real> weight,
                      void* sums) {
  const Stage& last = stages.list[stages.count - 1];
  const bool alone = stages.count == 1;
  run_stages<Real>(stages, stages.count - 1, static_cast<const Element<Real>*>(in), from,
                   static_cast<Element<Real>*>(work), nullptr, nullptr);
  with_radix(last.radix, [&](auto radix) {
    squaring_stage<Real, decltype(radix)::value>(last, static_cast<const Element<Real>*>(alone ? in : work),
                                                 alone ? from : last.places, weight,
                                                 static_cast<cpu::Vector<Real>*>(sums), stages.outputs);
  });
}

#define PSK_INSTANTIATE(Real)                                                                       \
  template void run_line<cpu::this_isa, Real>(const Stages&, const void*, const int*, void*, void*, \
                                              const int*);                                          \
  template void add_squared_line<cpu::this_isa>(const Stages&, const void*, const int*, void*,      \
                                                Complex<Real>, void*)
PSK_INSTANTIATE(float);
PSK_INSTANTIATE(double);

}  // namespace psk::planewave
