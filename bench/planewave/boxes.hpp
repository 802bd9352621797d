// The boxes on which the density and the potential are timed, and their plans.
#pragma once

#include "harness.hpp"
#include "planewave/problem.hpp"
#include "psikern/planewave.hpp"

namespace bench::planewave {

struct Sample {
  Extents extents;
  Index bands;
  double radius = 0.25;  // of the ellipsoid, as a part of each axis
  psikern::grid_options options = {};
  std::string remark = {};

  std::string name() const;
};

// The plane-wave list.
std::vector<Sample> listed_boxes(const Harness& harness);

inline psikern::view<const int> miller_view(const std::vector<int>& miller) {
  return {miller.data(), {static_cast<Index>(miller.size()) / 3, 3}};
}

// What is kept from a box's rehearsal.
class Plans {
 public:
  Plans(psikern::context& ctx, const Sample& of);

  // Another sphere than the box's own, made at its first use.
  const psikern::sphere& kept(const std::string& key, const std::function<psikern::sphere()>& make);
  // Runs `work`, and returns the seconds that it took the first time.
  double first_time(Harness& harness, const std::string& key, const Work& work);

  Sample sample;
  Problem problem;  // by rising |G|^2, as Quantum ESPRESSO has its plane waves
  psikern::grid grid;
  psikern::sphere sphere;

 private:
  std::map<std::string, psikern::sphere> spheres_;
  std::map<std::string, double> first_times_;
};

// For each sample on which any of the groups is wanted. On a GPU all are first planned and rehearsed side by
// side, which compiles their kernels.
void for_each_sample(Harness& harness, const std::vector<Sample>& samples,
                     const std::vector<std::string>& groups,
                     const std::function<void(Harness&, Plans&)>& body);

}  // namespace bench::planewave
