#include <fftw3.h>

#include <algorithm>
#include <spfft/spfft.hpp>
#include <utility>

#include "clones.hpp"
#include "planewave/teams.hpp"

namespace bench::planewave {
namespace {

// One band's way to a box of its own and back.
class Fftw {
 public:
  explicit Fftw(const Problem& problem)
      : p_(problem),
        box_(fftw_alloc_complex(p_.points()), fftw_free),
        to_grid_(plan(FFTW_BACKWARD)),
        back_(plan(FFTW_FORWARD)) {}

  Complex* to_grid(const Complex* psi) {
    std::fill_n(box(), p_.points(), Complex{});
    for (Index i = 0; i < p_.plane_waves(); ++i) box()[p_.slots[i]] = psi[i];
    fftw_execute(to_grid_.get());
    return box();
  }

  void to_sphere(Complex* out) {
    const double scale = 1 / static_cast<double>(p_.points());
    fftw_execute(back_.get());
    for (Index i = 0; i < p_.plane_waves(); ++i) out[i] = scale * box()[p_.slots[i]];
  }

 private:
  using Plan = std::unique_ptr<fftw_plan_s, decltype(&fftw_destroy_plan)>;

  Complex* box() { return reinterpret_cast<Complex*>(box_.get()); }
  Plan plan(int sign) {
    const auto n = [&](int axis) { return static_cast<int>(p_.extents[axis]); };
    return {fftw_plan_dft_3d(n(0), n(1), n(2), box_.get(), box_.get(), sign, FFTW_MEASURE),
            fftw_destroy_plan};
  }

  const Problem& p_;
  std::unique_ptr<fftw_complex, decltype(&fftw_free)> box_;
  Plan to_grid_, back_;
};

class Spfft {
 public:
  Spfft(const Problem& problem, int threads) : transform_(plan(problem, threads)) {}

  Complex* to_grid(const Complex* psi) {
    transform_.backward(reinterpret_cast<const double*>(psi), SPFFT_PU_HOST);
    return reinterpret_cast<Complex*>(transform_.space_domain_data(SPFFT_PU_HOST));
  }

  void to_sphere(Complex* out) {
    transform_.forward(SPFFT_PU_HOST, reinterpret_cast<double*>(out), SPFFT_FULL_SCALING);
  }

 private:
  // SpFFT's first axis is the fastest.
  static spfft::Transform plan(const Problem& problem, int threads) {
    std::vector<int> miller = problem.miller;
    for (std::size_t i = 0; i < miller.size(); i += 3) std::swap(miller[i], miller[i + 2]);
    const auto n = [&](int axis) { return static_cast<int>(problem.extents[axis]); };
    return {threads,
            SPFFT_PU_HOST,
            SPFFT_TRANS_C2C,
            n(2),
            n(1),
            n(0),
            static_cast<int>(problem.plane_waves()),
            SPFFT_INDEX_TRIPLETS,
            miller.data()};
  }

  spfft::Transform transform_;
};

// The steps in real space on a transform's whole box.
template <class Transform>
class WholeBox {
 public:
  template <class... Settings>
  WholeBox(const Problem& problem, int threads, Settings... settings)
      : p_(problem), threads_(threads), transform_(problem, settings...) {}

  void add_density(const Complex* psi, double weight, double* rho) {
    const Complex* const box = transform_.to_grid(psi);
    for_points(
        [&](Index i) { rho[i] += weight * (box[i].real() * box[i].real() + box[i].imag() * box[i].imag()); });
  }

  void apply_potential(const Complex* psi, Complex* out) {
    Complex* const box = transform_.to_grid(psi);
    for_points([&](Index i) { box[i] *= p_.v[i]; });
    transform_.to_sphere(out);
  }

 private:
  template <class Body>
  BENCH_FOR_EACH_ISA void for_points(Body body) const {
    const Index points = p_.points();
#pragma omp parallel for simd num_threads(threads_)
    for (Index i = 0; i < points; ++i) body(i);
  }

  const Problem& p_;
  int threads_;
  Transform transform_;
};

}  // namespace

std::unique_ptr<Pipeline> fftw_pipeline(const Problem& problem, int threads) {
  return std::make_unique<Teams<WholeBox<Fftw>>>(problem, threads, 1);
}

std::unique_ptr<Pipeline> spfft_pipeline(const Problem& problem, int teams, int threads) {
  return std::make_unique<Teams<WholeBox<Spfft>>>(problem, teams, threads, threads);
}

}  // namespace bench::planewave
