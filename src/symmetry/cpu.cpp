#include "cpu/target.hpp"
#include "cpu/threads.hpp"
#include "symmetry/average.hpp"

namespace psk::symmetry {
namespace {

template <class Form>
constexpr Index bytes_per_slot = sizeof(typename Form::Element) * (Form::components + (Form::phased ? 1 : 0));

// A class is scattered over x, where no hardware prefetcher can follow it.
template <class Form>
PSK_FN void prefetch_class(const Form& form, Index c) {
  for (Index j = 0; j < form.job.slots; ++j) {
    const int k = form.position(c, j);
    if (!form.inside(k)) continue;
    for (int a = 0; a < Form::components; ++a) __builtin_prefetch(form.address(a, k), 1, 2);
  }
}

template <class Form>
PSK_FN void run_class(const Form& form, Index c) {
  form.run_class(c);
}

// g++ would move the real and imaginary parts separately, and moves are nearly all of this form's work.
template <class Real>
PSK_FN void run_class(const Average<Complex<Real>, 1, false>& form, Index c) {
  using Pair = cpu::VectorOf<Real, 2 * sizeof(Real)>;
  typename Pair::Aligned sum = {};
#pragma GCC unroll 4
  for (Index j = 0; j < form.job.slots; ++j) {
    const int k = form.position(c, j);
    if (form.inside(k)) sum += *reinterpret_cast<const typename Pair::Unaligned*>(form.address(0, k));
  }
  sum /= form.count(c, 0);
#pragma GCC unroll 4
  for (Index j = 0; j < form.job.slots; ++j) {
    const int k = form.position(c, j);
    if (form.inside(k)) *reinterpret_cast<typename Pair::Unaligned*>(form.address(0, k)) = sum;
  }
}

template <class Form>
PSK_FN void run_range(const Form& form, cpu::Range range) {
  // Prefetching pays beyond the L2 cache, or beyond L3 where there is little arithmetic to hide it behind.
  constexpr Index cache_bytes = Index{Form::phased ? 2 : 8} << 20;
  const bool prefetch = (range.end - range.begin) * form.job.slots > cache_bytes / bytes_per_slot<Form>;
  for (Index c = range.begin; c < range.end; ++c) {
    if (prefetch && c + 1 < range.end) prefetch_class(form, c + 1);
    run_class(form, c);
  }
}

template <class Form>
void run_classes(const Form form, cpu::Range range) {
  bool dense = form.job.index.stride[1] == 1;
  for (int a = 0; a < Form::components; ++a) dense = dense && form.job.x_stride[a] == 1;
  if (!dense) return run_range(form, range);
  // The same job, but with strides that the compiler can see.
  Form constant = form;
  constant.job.index.stride[1] = 1;
  for (Index& stride : constant.job.x_stride) stride = 1;
  run_range(constant, range);
}

}  // namespace

template <cpu::Isa Set>
void run_on_cpu(const Job& job, int threads) {
  with_average(job, [&](const auto& form) {
    const Index slots = smaller(job.classes * job.slots, Index{1} << 40);
    const int parts = cpu::parts_for(threads, slots * bytes_per_slot<std::decay_t<decltype(form)>>);
    cpu::parallel(parts, [&](int part) { run_classes(form, cpu::share(job.classes, parts, part)); });
  });
}

template void run_on_cpu<cpu::this_isa>(const Job&, int);

}  // namespace psk::symmetry
