// The two products of a subspace step, beside a direct call of the library that does the work.
#include "harness.hpp"
#include "psikern/blas.hpp"

#if BENCH_WITH_CUDA
#include "cublas.hpp"
#endif

namespace bench::blas {
namespace {

using Z = std::complex<double>;

extern "C" void zgemm_(const char*, const char*, const int*, const int*, const int*, const Z*, const Z*,
                       const int*, const Z*, const int*, const Z*, Z*, const int*, std::size_t, std::size_t);

// c = a b, or adjoint(a) b. All three are dense and column-major.
struct Shape {
  bool adjoint;
  int m, n, k;
};

void direct([[maybe_unused]] const Harness& harness, const Shape& s, const Z* a, const Z* b, Z* c) {
  alignas(16) const Z factors[] = {1, 0};
  const int lda = s.adjoint ? s.k : s.m;
#if BENCH_WITH_CUDA
  if (harness.on_gpu()) {
    const auto cast = [](const Z* z) { return reinterpret_cast<cuDoubleComplex*>(const_cast<Z*>(z)); };
    BENCH_CALL(gpu::cublas(), cublasZgemm_v2, gpu::cublas_handle(), s.adjoint ? CUBLAS_OP_C : CUBLAS_OP_N,
               CUBLAS_OP_N, s.m, s.n, s.k, cast(factors), cast(a), lda, cast(b), s.k, cast(factors + 1),
               cast(c), s.m);
    return;
  }
#endif
  zgemm_(s.adjoint ? "C" : "N", "N", &s.m, &s.n, &s.k, factors, a, &lda, b, &s.k, factors + 1, c, &s.m, 1, 1);
}

// Of the first and the last element.
double error_of(Harness& harness, const Shape& s, psikern::buffer<Z>& c, const Work& work) {
  c.clear(harness.context());
  work();
  double error = 0;
  for (const auto& [i, j] : {std::pair<Index, Index>{0, 0}, {s.m - 1, s.n - 1}}) {
    Z rest;
    psikern::detail::check(
        psikern_download(harness.context().handle(), c.data() + i + j * s.m, sizeof rest, &rest));
    for (Index l = 0; l < s.k; ++l) {
      const Z left =
          s.adjoint ? std::conj(random_element<Z>(1, l + i * s.k)) : random_element<Z>(1, i + l * s.m);
      rest -= left * random_element<Z>(2, l + j * s.k);
    }
    error += std::abs(rest) / s.k;
  }
  return error;
}

// With `packed`, psikern gets b backwards along its rows and a backwards along its columns: the same product,
// in a form that BLAS cannot address.
void measure(Harness& harness, const Shape& s, bool packed) {
  Case subject;
  subject.group = std::string(s.adjoint ? "overlap" : "rotation") + (packed ? " packed" : "");
  subject.name = std::to_string(s.m) + " x " + std::to_string(s.n) + " x " + std::to_string(s.k);
  if (!harness.wants(subject.group, subject.name)) return;
  const psikern::buffer<Z> a = harness.random<Z>(1, Index{s.m} * s.k);
  const psikern::buffer<Z> b = harness.random<Z>(2, Index{s.k} * s.n);
  psikern::buffer<Z> c(harness.context(), {s.n, s.m});
  const Index first = packed ? s.k - 1 : 0;
  const Index step = packed ? -1 : 1;
  const auto left = s.adjoint ? psikern::view(a.data() + first, {s.m, s.k}, {s.k, step}).conjugated()
                              : psikern::view(a.data() + first * s.m, {s.m, s.k}, {1, step * s.m});
  const psikern::view right(b.data() + first, {s.k, s.n}, {step, s.k});
  subject.ours = [&] { psikern::gemm(harness.context(), 1, left, right, 0, psikern::transposed(c)); };
  const Work theirs = [&] { direct(harness, s, a.data(), b.data(), c.data()); };
  subject.baselines = {{harness.on_gpu() ? "cuBLAS" : "BLAS", theirs}};
  subject.error = error_of(harness, s, c, subject.ours) + error_of(harness, s, c, theirs);
  subject.tolerance = 1e-15;
  harness.measure(subject);
}

void run_suite(Harness& harness) {
  using Sizes = std::vector<std::pair<int, int>>;
  const Sizes sizes = harness.quick()    ? Sizes{{300, 8}}
                      : harness.on_gpu() ? Sizes{{2300, 16}, {37000, 128}, {95000, 800}}
                                         : Sizes{{2300, 16}, {37000, 128}};
  for (const auto& [plane_waves, bands] : sizes) {
    for (const bool packed : {false, true}) {
      measure(harness, {true, bands, bands, plane_waves}, packed);
      measure(harness, {false, plane_waves, bands, bands}, packed);
    }
  }
}

const Suite suite("blas", run_suite);

}  // namespace
}  // namespace bench::blas
