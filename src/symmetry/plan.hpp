// A symmetry plan: the tables of a group's orbits, on a device.
#pragma once

#include "context/memory.hpp"
#include "symmetry/job.hpp"
#include "symmetry/orbits.hpp"

namespace psk::symmetry {

class Plan {
 public:
  Plan(const Context& context, const Group& group, const Orbits& orbits, Index size);

  psikern_device device() const { return device_; }
  Index size() const { return size_; }

  // A job that has its tables, but no vectors yet.
  Job job(Dtype dtype, int components) const;

 private:
  template <class Real>
  struct Factors {
    Factors(const Context& context, const Group& group, const Orbits& orbits);
    void lend_to(Job& job, int components) const;

    Table<Complex<Real>> phase;
    Table<Real> spin;  // for each slot: the sign of mz alone, the spin rotation, and its inverse
  };

  psikern_device device_;
  Index size_;
  Index classes_;
  Index slots_;
  Table<int> index_;
  Table<int> multiplicity_;
  Table<unsigned char> survivors_;
  Factors<float> single_;
  Factors<double> double_;
};

}  // namespace psk::symmetry

struct psikern_symmetry : psk::symmetry::Plan {
  using Plan::Plan;
};
