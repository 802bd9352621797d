// Shares the bands of a call among teams of threads, each with a one-band pipeline of its own.
#pragma once

#include <algorithm>
#include <utility>

#include "planewave/problem.hpp"

namespace bench::planewave {

// The first team adds to the density itself, and each of the others to a copy.
template <class OneBand>
class Teams : public Pipeline {
 public:
  template <class... Settings>
  Teams(const Problem& problem, int teams, const Settings&... settings)
      : p_(problem), teams_(teams), copies_((teams - 1) * p_.points()) {
    members_.reserve(teams);
    for (int team = 0; team < teams; ++team) members_.emplace_back(problem, settings...);
  }

  void add_density(Index bands, double* rho) override {
    const Index points = p_.points();
    for_bands(bands, [&](int team, Index band) {
      members_[team].add_density(p_.psi + band * p_.plane_waves(), p_.weights[band],
                                 team == 0 ? rho : &copies_[(team - 1) * points]);
    });
    const Index copies = std::min<Index>(teams_, bands) - 1;
#pragma omp parallel for num_threads(teams_) if (copies > 0)
    for (Index i = 0; i < (copies > 0 ? points : 0); ++i) {
      for (Index copy = 0; copy < copies; ++copy) rho[i] += std::exchange(copies_[copy * points + i], 0);
    }
  }

  void apply_potential(Index bands, Complex* out) override {
    for_bands(bands, [&](int team, Index band) {
      members_[team].apply_potential(p_.psi + band * p_.plane_waves(), out + band * p_.plane_waves());
    });
  }

 private:
  template <class Body>
  void for_bands(Index bands, Body body) {
    const auto work = [&](int team) {
      for (Index band = team; band < bands; band += teams_) body(team, band);
    };
    if (teams_ == 1 || bands == 1) return work(0);
#pragma omp parallel for num_threads(teams_)
    for (int team = 0; team < teams_; ++team) work(team);
  }

  const Problem& p_;
  int teams_;
  std::vector<double> copies_;
  std::vector<OneBand> members_;
};

}  // namespace bench::planewave
