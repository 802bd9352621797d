// The arithmetic of averaging a class.
#pragma once

#include "core/natural.hpp"
#include "symmetry/job.hpp"

namespace psk::symmetry {

// Over Components vectors of T. Only a Phased average has multiplicities and spin.
template <class T, int Components, bool Phased>
struct Average {
  using Element = T;
  using Real = RealOf<T>;
  static constexpr int components = Components;
  static constexpr bool phased = Phased;

  struct Values {
    T at[Components];
  };

  Job job;

  PSK_FN int position(Index c, Index j) const {
    return static_cast<int>(job.index.at<unsigned>(c, j) - job.base);
  }
  PSK_FN bool inside(int k) const { return static_cast<unsigned>(k) < job.length; }
  PSK_FN T* address(int a, int k) const { return static_cast<T*>(job.x[a]) + k * job.x_stride[a]; }

  PSK_FN Values load(int k) const {
    Values values;
    PSK_UNROLL
    for (int a = 0; a < Components; ++a) values.at[a] = read(address(a, k));
    return values;
  }

  PSK_FN void store(int k, const Values& values) const {
    PSK_UNROLL
    for (int a = 0; a < Components; ++a) {
      if (job.natural) {
        store_natural(address(a, k), values.at[a]);
      } else {
        *address(a, k) = values.at[a];
      }
    }
  }

  PSK_FN static void add(Values& sum, const Values& values) {
    PSK_UNROLL
    for (int a = 0; a < Components; ++a) sum.at[a] += values.at[a];
  }

  // As the table has it, before any conjugation.
  PSK_FN T phase(Index c, Index j) const { return Phased ? read(&job.phase.at<T>(c, j)) : T{}; }

  // What slot j adds to the sum of its class: phase S x.
  PSK_FN Values term([[maybe_unused]] Index j, [[maybe_unused]] T phi, const Values& x) const {
    if constexpr (Phased) {
      return times(conj_by(phi, static_cast<Real>(job.phase_sign)), rotated(job.spin_in, j, to_pauli(x)));
    } else {
      return x;
    }
  }

  // What the sum of component a is divided by; zero where that component vanishes.
  PSK_FN Real count(Index c, int a) const {
    const auto slots = static_cast<Real>(job.slots);
    if (!Phased) return slots;
    const Real all = slots * static_cast<Real>(job.multiplicity.at<int>(c));
    const int needed = a == 0 ? charge_survives : spin_survives;
    return job.survivors == nullptr || (job.survivors[c] & needed) != 0 ? all : 0;
  }

  PSK_FN static T mean(T sum, Real divisor) {
    if (divisor == 0) return {};
    if constexpr (is_complex_type<T>) {
      return {sum.re / divisor, sum.im / divisor};
    } else {
      return sum / divisor;
    }
  }

  // What slot j adds to its position: conj(phase) S^-1 mean.
  PSK_FN Values share(Index j, T phi, const Values& means) const {
    return from_pauli(
        times(conj_by(phi, static_cast<Real>(-job.phase_sign)), rotated(job.spin_out, j, means)));
  }

  // A whole class on one thread.
  PSK_FN void run_class(Index c) const {
    Values means = {};
    for (Index j = 0; j < job.slots; ++j) {
      if (const int k = position(c, j); inside(k)) add(means, term(j, phase(c, j), load(k)));
    }
    PSK_UNROLL
    for (int a = 0; a < Components; ++a) means.at[a] = mean(means.at[a], count(c, a));
    for (Index j = 0; j < job.slots; ++j) {
      if (const int k = position(c, j); inside(k)) store(k, Phased ? Values{} : means);
    }
    if constexpr (Phased) {
      for (Index j = 0; j < job.slots; ++j) {
        const int k = position(c, j);
        if (!inside(k)) continue;
        Values total = load(k);
        add(total, share(j, phase(c, j), means));
        store(k, total);
      }
    }
  }

 private:
  PSK_FN T read(const T* from) const { return job.natural ? load_natural(from) : *from; }

  PSK_FN static Values times(T factor, Values values) {
    PSK_UNROLL
    for (int a = 0; a < Components; ++a) values.at[a] = factor * values.at[a];
    return values;
  }

  PSK_FN static Values rotated(const Strided& matrices, Index j, const Values& values) {
    Values result = values;
    PSK_UNROLL
    for (int a = 1; a < Components; ++a) {
      result.at[a] = {};
      PSK_UNROLL
      for (int b = 1; b < Components; ++b) result.at[a] += matrices.at<Real>(j, a - 1, b - 1) * values.at[b];
    }
    return result;
  }

  PSK_FN Values to_pauli(const Values& values) const {
    [[maybe_unused]] const T* v = values.at;
    if constexpr (Components == 2) {
      if (job.up_down) return {{v[0] + v[1], v[0] - v[1]}};
    } else if constexpr (Components == 4) {
      if (job.up_down) return {{v[0] + v[1], Real{2} * v[2], Real{-2} * v[3], v[0] - v[1]}};
    }
    return values;
  }

  PSK_FN Values from_pauli(const Values& values) const {
    [[maybe_unused]] const T* v = values.at;
    [[maybe_unused]] constexpr Real half = 0.5;
    if constexpr (Components == 2) {
      if (job.up_down) return {{half * (v[0] + v[1]), half * (v[0] - v[1])}};
    } else if constexpr (Components == 4) {
      if (job.up_down) return {{half * (v[0] + v[3]), half * (v[0] - v[3]), half * v[1], -half * v[2]}};
    }
    return values;
  }
};

// visit(average), with the Average that does the job.
template <class Visit>
void with_average(const Job& job, Visit&& visit) {
  with_floating(job.dtype, [&](auto element) {
    using T = decltype(element);
    if constexpr (is_complex_type<T>) {
      if (job.components == 4) return visit(Average<T, 4, true>{job});
      if (job.components == 2) return visit(Average<T, 2, true>{job});
      if (job.phase.data != nullptr) return visit(Average<T, 1, true>{job});
    }
    return visit(Average<T, 1, false>{job});
  });
}

}  // namespace psk::symmetry
