// FFTW along z on the occupied columns, along y on the occupied lines, and along x on a few rows at a time.
// Only the result of the z pass leaves the caches. On the way in each transform is out of place, so its zeros
// stay.
#include <fftw3.h>

#include <algorithm>

#include "clones.hpp"
#include "planewave/corner.hpp"
#include "planewave/teams.hpp"

namespace bench::planewave {
namespace {

// Lines of one length: elements are `stride` apart, and lines `distance`.
struct Lines {
  Complex* data;
  Index stride, distance;
};

// From one array to another, and back to a third like the first.
class Transforms {
 public:
  // Overwrites the arrays.
  Transforms(int length, int count, Lines sparse, Lines dense, Complex* returned)
      : in_(plan(length, count, sparse, dense, FFTW_BACKWARD, FFTW_PRESERVE_INPUT)),
        out_(plan(length, count, dense, {returned, sparse.stride, sparse.distance}, FFTW_FORWARD,
                  FFTW_DESTROY_INPUT)) {}

  void in(Complex* from, Complex* to) const { fftw_execute_dft(in_.get(), raw(from), raw(to)); }
  void out(Complex* from, Complex* to) const { fftw_execute_dft(out_.get(), raw(from), raw(to)); }

 private:
  using Plan = std::unique_ptr<fftw_plan_s, decltype(&fftw_destroy_plan)>;

  static fftw_complex* raw(Complex* values) { return reinterpret_cast<fftw_complex*>(values); }
  static Plan plan(int length, int count, Lines from, Lines to, int sign, unsigned flags) {
    const fftw_iodim64 line = {length, from.stride, to.stride};
    const fftw_iodim64 lines = {count, from.distance, to.distance};
    return {
        fftw_plan_guru64_dft(1, &line, 1, &lines, raw(from.data), raw(to.data), sign, FFTW_PATIENT | flags),
        fftw_destroy_plan};
  }

  Plan in_, out_;
};

class AlignedArray {
 public:
  explicit AlignedArray(Index count) : count_(count), data_(fftw_alloc_complex(count), fftw_free) { clear(); }

  Complex* at(Index offset = 0) const { return reinterpret_cast<Complex*>(data_.get()) + offset; }
  void clear() const { std::fill_n(at(), count_, Complex{}); }

 private:
  Index count_;
  std::unique_ptr<fftw_complex, decltype(&fftw_free)> data_;
};

class PrunedFftw {
 public:
  PrunedFftw(const Problem& problem, const std::shared_ptr<const Corner>& corner)
      : p_(problem),
        corner_(corner),
        nz_(corner->lengths[0]),
        ny_(corner->lengths[1]),
        nx_(corner->lengths[2]),
        rows_(largest_divisor(ny_, most_rows)),
        z_pitch_(pitch_for(nz_)),
        y_pitch_(pitch_for(ny_)),
        x_pitch_(pitch_for(nx_)),
        slab_pitch_(pitch_for(static_cast<Index>(corner->columns.size()) + group)),
        columns_(group * z_pitch_),
        slab_(nz_ * slab_pitch_),
        lines_(corner->widths[2] * y_pitch_),
        plane_(ny_ * x_pitch_),
        real_rows_(Index{rows_} * nx_),
        returned_(std::max(group * z_pitch_, corner->widths[2] * y_pitch_)),
        returned_plane_(ny_ * x_pitch_),
        along_z_(nz_, group, {columns_.at(), 1, z_pitch_}, {slab_.at(), slab_pitch_, 1}, returned_.at()),
        along_y_(ny_, corner->widths[2], {lines_.at(), 1, y_pitch_}, {plane_.at(), x_pitch_, 1},
                 returned_.at()),
        along_x_(nx_, rows_, {plane_.at(), 1, x_pitch_}, {real_rows_.at(), 1, nx_}, returned_plane_.at()) {
    for (const AlignedArray* array : {&columns_, &slab_, &lines_, &plane_}) array->clear();
  }

  void add_density(const Complex* psi, double weight, double* rho) {
    fill_slab(psi);
    for (Index z = 0; z < nz_; ++z) {
      fill_plane(z);
      for (Index y = 0; y < ny_; y += rows_) {
        along_x_.in(plane_.at(y * x_pitch_), real_rows_.at());
        add_squares(real_rows_.at(), Index{rows_} * nx_, weight, rho + (z * ny_ + y) * nx_);
      }
    }
  }

  void apply_potential(const Complex* psi, Complex* out) {
    fill_slab(psi);
    for (Index z = 0; z < nz_; ++z) {
      fill_plane(z);
      for (Index y = 0; y < ny_; y += rows_) {
        along_x_.in(plane_.at(y * x_pitch_), real_rows_.at());
        multiply(p_.v + (z * ny_ + y) * nx_, Index{rows_} * nx_, real_rows_.at());
        along_x_.out(real_rows_.at(), returned_plane_.at(y * x_pitch_));
      }
      empty_plane(z);
    }
    empty_slab(out);
  }

 private:
  // Columns and rows that are transformed together, so that they stay in the first cache.
  static constexpr int group = 8;
  static constexpr int most_rows = 8;

  static int largest_divisor(int n, int most) {
    while (n % most != 0) --most;
    return most;
  }
  // An odd number of cache lines spreads strided accesses over the sets of the caches.
  static Index pitch_for(Index length) { return ((length + 3) / 4 | 1) * 4; }

  BENCH_FOR_EACH_ISA static void add_squares(const Complex* psi, Index count, double weight, double* rho) {
#pragma omp simd
    for (Index i = 0; i < count; ++i)
      rho[i] += weight * (psi[i].real() * psi[i].real() + psi[i].imag() * psi[i].imag());
  }

  BENCH_FOR_EACH_ISA static void multiply(const double* v, Index count, Complex* psi) {
    auto* const parts = reinterpret_cast<double*>(psi);
#pragma omp simd
    for (Index i = 0; i < count; ++i) {
      parts[2 * i] *= v[i];
      parts[2 * i + 1] *= v[i];
    }
  }

  Index column_count() const { return static_cast<Index>(corner_->columns.size()); }

  // visit(wave, place in a group of lines)
  template <class Visit>
  void for_entries(Index first, Visit visit) const {
    for (Index column = first; column < std::min(first + group, column_count()); ++column) {
      const Span span = corner_->columns[column];
      const int* const waves = corner_->waves.data() + span.start;
      for (int i = 0; i < span.count; ++i) visit(waves[i], (column - first) * z_pitch_ + span.first + i);
    }
  }

  void fill_slab(const Complex* psi) {
    Complex* const columns = columns_.at();
    for (Index first = 0; first < column_count(); first += group) {
      for (Index i = 0; i < group; ++i) std::fill_n(columns + i * z_pitch_, corner_->widths[0], Complex{});
      for_entries(first, [&](int wave, Index place) { columns[place] = psi[wave]; });
      along_z_.in(columns, slab_.at(first));
    }
  }

  void empty_slab(Complex* out) {
    const double scale = 1 / static_cast<double>(p_.points());
    Complex* const columns = returned_.at();
    for (Index first = 0; first < column_count(); first += group) {
      along_z_.out(slab_.at(first), columns);
      for_entries(first, [&](int wave, Index place) { out[wave] = scale * columns[place]; });
    }
  }

  void fill_plane(Index z) {
    for (Index x = 0; x < corner_->widths[2]; ++x) {
      const Span span = corner_->lines[x];
      std::copy_n(slab_.at(z * slab_pitch_ + span.start), span.count, lines_.at(x * y_pitch_ + span.first));
    }
    along_y_.in(lines_.at(), plane_.at());
  }

  void empty_plane(Index z) {
    along_y_.out(returned_plane_.at(), returned_.at());
    for (Index x = 0; x < corner_->widths[2]; ++x) {
      const Span span = corner_->lines[x];
      std::copy_n(returned_.at(x * y_pitch_ + span.first), span.count,
                  slab_.at(z * slab_pitch_ + span.start));
    }
  }

  const Problem& p_;
  std::shared_ptr<const Corner> corner_;
  int nz_, ny_, nx_, rows_;
  Index z_pitch_, y_pitch_, x_pitch_, slab_pitch_;
  AlignedArray columns_;    // (column of a group, z)
  AlignedArray slab_;       // (z, column)
  AlignedArray lines_;      // (occupied x, y)
  AlignedArray plane_;      // (y, x)
  AlignedArray real_rows_;  // (row, x)
  AlignedArray returned_, returned_plane_;
  Transforms along_z_, along_y_, along_x_;
};

}  // namespace

std::unique_ptr<Pipeline> pruned_fftw_pipeline(const Problem& problem, int threads) {
  return std::make_unique<Teams<PrunedFftw>>(problem, threads,
                                             std::make_shared<const Corner>(problem, std::array{0, 1, 2}));
}

}  // namespace bench::planewave
