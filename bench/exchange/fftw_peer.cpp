#include <fftw3.h>

#include <algorithm>
#include <utility>

#include "clones.hpp"
#include "exchange/peer.hpp"

namespace bench::exchange {
namespace {

// Without the standard product's care for infinities, which would keep the loops from being vectorised.
Complex times(const Complex& a, const Complex& b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

BENCH_FOR_EACH_ISA void conjugate_product(Index count, const Complex* __restrict a,
                                          const Complex* __restrict b, Complex* __restrict product) {
  for (Index i = 0; i < count; ++i) product[i] = times(std::conj(a[i]), b[i]);
}

BENCH_FOR_EACH_ISA void multiply(Index count, const double* __restrict factors, Complex* __restrict values) {
  for (Index i = 0; i < count; ++i)
    values[i] = {factors[i] * values[i].real(), factors[i] * values[i].imag()};
}

// sum += weight a b, with the imaginary part of b multiplied by `sign`.
BENCH_FOR_EACH_ISA void add_product(Index count, double weight, const Complex* __restrict a, double sign,
                                    const Complex* __restrict b, Complex* __restrict sum) {
  for (Index i = 0; i < count; ++i) {
    const Complex term = times(a[i], {weight * b[i].real(), sign * weight * b[i].imag()});
    sum[i] = {sum[i].real() + term.real(), sum[i].imag() + term.imag()};
  }
}

struct FreeBox {
  void operator()(Complex* box) const { fftw_free(box); }
};
using Box = std::unique_ptr<Complex, FreeBox>;

fftw_complex* raw(const Complex* values) {
  return reinterpret_cast<fftw_complex*>(const_cast<Complex*>(values));
}

// Serves any arrays on any thread, in place if it was made so.
class Plan {
 public:
  Plan(const Extents& n, int sign, Complex* from, Complex* to)
      : plan_(fftw_plan_dft_3d(static_cast<int>(n[0]), static_cast<int>(n[1]), static_cast<int>(n[2]),
                               raw(from), raw(to), sign, FFTW_MEASURE),
              fftw_destroy_plan) {}

  void operator()(const Complex* from, Complex* to) const {
    fftw_execute_dft(plan_.get(), raw(from), raw(to));
  }

 private:
  std::unique_ptr<fftw_plan_s, decltype(&fftw_destroy_plan)> plan_;
};

class FftwPeer : public Peer {
 public:
  FftwPeer(const Problem& waves, int threads, bool in_place)
      : p_(waves),
        points_(waves.points()),
        in_place_(in_place),
        rooms_(make_rooms(threads)),
        forward_(p_.extents, FFTW_FORWARD, rooms_[0].first.get(), other_side(rooms_[0])),
        backward_(p_.extents, FFTW_BACKWARD, other_side(rooms_[0]), rooms_[0].first.get()),
        forward_apart_(p_.extents, FFTW_FORWARD, rooms_[0].second.get(), rooms_[0].first.get()) {}

  void to_grid(Index bands, const Complex* psi, Complex* fields) override {
    share(bands, [&](Room& room, Index band) { to_grid(room, psi, band, fields + band * points_); });
  }

  void to_sphere(Index bands, const Complex* fields, Complex* psi) override {
    const double scale = 1 / static_cast<double>(points_);
    share(bands, [&](Room& room, Index band) {
      Complex* const box = room.first.get();
      forward_apart_(fields + band * points_, box);
      for (Index g = 0; g < p_.plane_waves(); ++g)
        psi[band * p_.plane_waves() + g] = scale * box[p_.slots[g]];
    });
  }

  void add_pair_density(Index bands, const Complex* a, const Complex* b, const double* weights,
                        Complex* rho) override {
    share(bands, [&](Room& room, Index band) {
      to_grid(room, a, band, room.first.get());
      to_grid(room, b, band, room.second.get());
      add_product(points_, weights[band], room.first.get(), -1, room.second.get(),
                  &room == rooms_.data() ? rho : room.sum.get());
    });
#pragma omp parallel for num_threads(threads()) if (threads() > 1)
    for (Index i = 0; i < (threads() > 1 ? points_ : 0); ++i) {
      for (int thread = 1; thread < threads(); ++thread)
        rho[i] += std::exchange(rooms_[thread].sum.get()[i], 0);
    }
  }

  void sum_pairs(Index bands, const Complex* psi, const Complex* phi, const double* weights,
                 const double* kernel, Complex* sums) override {
    share(bands, [&](Room& room, Index i) {
      Complex* const pair = room.first.get();
      Complex* const spectrum = other_side(room);
      std::fill_n(sums + i * points_, points_, Complex{});
      for (Index j = 0; j < bands; ++j) {
        conjugate_product(points_, phi + j * points_, psi + i * points_, pair);
        forward_(pair, spectrum);
        multiply(points_, kernel, spectrum);
        backward_(spectrum, pair);
        add_product(points_, weights[j] / static_cast<double>(points_), phi + j * points_, 1, pair,
                    sums + i * points_);
      }
    });
  }

 private:
  // A thread's boxes. `sparse` is zero off the sphere, and `sum` is zero between calls.
  struct Room {
    Box first, second, sparse, sum;
  };

  int threads() const { return static_cast<int>(rooms_.size()); }
  Complex* other_side(const Room& room) const { return (in_place_ ? room.first : room.second).get(); }

  std::vector<Room> make_rooms(int count) const {
    std::vector<Room> rooms(count);
    for (Room& room : rooms) {
      for (Box* box : {&room.first, &room.second, &room.sparse, &room.sum}) {
        box->reset(reinterpret_cast<Complex*>(fftw_alloc_complex(points_)));
        std::fill_n(box->get(), points_, Complex{});
      }
    }
    return rooms;
  }

  template <class Body>
  void share(Index count, Body body) {
#pragma omp parallel for num_threads(threads())
    for (int thread = 0; thread < threads(); ++thread) {
      for (Index item = thread; item < count; item += threads()) body(rooms_[thread], item);
    }
  }

  void to_grid(Room& room, const Complex* psi, Index band, Complex* field) const {
    Complex* const box = in_place_ ? field : room.sparse.get();
    if (in_place_) std::fill_n(box, points_, Complex{});
    for (Index g = 0; g < p_.plane_waves(); ++g) box[p_.slots[g]] = psi[band * p_.plane_waves() + g];
    backward_(box, field);
  }

  const Problem& p_;
  Index points_;
  bool in_place_;
  std::vector<Room> rooms_;
  Plan forward_, backward_, forward_apart_;
};

}  // namespace

std::unique_ptr<Peer> fftw_peer(const Problem& waves, int threads, bool in_place) {
  return std::make_unique<FftwPeer>(waves, threads, in_place);
}

}  // namespace bench::exchange
