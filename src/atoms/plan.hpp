// The plan of some atoms on a list of plane waves: their phases, and where their channels lie.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "context/memory.hpp"
#include "core/array.hpp"
#include "core/natural.hpp"

namespace psk::atoms {

// The plan numbers the atoms by species.
struct Species {
  int first_atom, atoms;
  int first_form, channels;
};

struct Atom {
  int place;  // in the caller's positions and matrices
  int first_form, channels;
  int first_projector;
};

// Some channels of one atom: as many as a GPU thread keeps in registers.
struct alignas(16) Strip {
  static constexpr int most_channels = 9;
  int atom;
  int first_form, channels;
  int first_projector;
};

// Where the channels lie among the forms and the projections. The tables are on the plan's device.
struct Layout {
  const Species* species_on_host;
  const Species* species;
  const Atom* atoms;
  const Strip* strips;  // by species, then by channel, then by atom
  int species_count, atom_count, strip_count;
  int forms, projectors;
  int most_channels;
};

// A Miller index, less the lowest one of each axis.
struct alignas(8) Steps {
  unsigned short along[3];
};

// exp(-i (k + G).tau) is a product of three factors, each from the table of an axis. The three tables, one
// after the other, are `length` long.
template <class R>
struct Phases {
  const Steps* steps;
  const Complex<R>* by_atom;  // (atom, length)
  const Complex<R>* by_step;  // (length, atom)
  int second_axis, third_axis, length, atoms;

  // For neighbouring threads on different plane waves.
  PSK_FN Complex<R> of(int atom, Steps h) const { return product(by_atom + Index{atom} * length, 1, h); }
  // For neighbouring threads on different atoms.
  PSK_FN Complex<R> across(int atom, Steps h) const { return product(by_step + atom, atoms, h); }

 private:
  PSK_FN Complex<R> product(const Complex<R>* table, Index stride, Steps h) const {
    return load_natural(table + h.along[0] * stride) *
           load_natural(table + (second_axis + h.along[1]) * stride) *
           load_natural(table + (third_axis + h.along[2]) * stride);
  }
};

// A Layout on the host.
class Channels {
 public:
  Channels() = default;
  // `members` has the caller's atoms of each species.
  Channels(const std::vector<std::vector<int>>& members, const std::vector<Index>& counts, bool by_species,
           Bundle& bundle);

  // Valid for as long as both exist.
  Layout layout(const Bundle& bundle) const;
  const std::vector<Species>& species() const { return species_; }

 private:
  std::vector<Species> species_;
  Layout sizes_ = {};
  Index species_at_ = 0, atoms_at_ = 0, strips_at_ = 0;
};

class Plan {
 public:
  Plan(const Context& context, const Array& positions, const Array& species, int base, const Array& channels,
       const Array& miller, const std::array<double, 3>& k, bool gamma, bool by_species);

  psikern_device device() const { return device_; }
  Index waves() const { return static_cast<Index>(steps_.size()); }
  bool gamma() const { return gamma_; }
  // Where a gamma list has G = 0; otherwise -1.
  Index origin() const { return origin_; }

  const Layout& layout() const { return layout_; }
  template <class R>
  Phases<R> phases() const {
    const Index* const at = sizeof(R) == sizeof(float) ? single_at_ : double_at_;
    return {bundle_.at<Steps>(steps_at_),
            bundle_.at<Complex<R>>(at[0]),
            bundle_.at<Complex<R>>(at[1]),
            range_[0],
            range_[0] + range_[1],
            range_[0] + range_[1] + range_[2],
            layout_.atom_count};
  }

  // On the host. k + G is first_wave() + steps, in units of the reciprocal lattice vectors.
  const std::vector<Steps>& steps() const { return steps_; }
  const std::array<double, 3>& first_wave() const { return first_wave_; }
  const std::vector<std::vector<int>>& members() const { return members_; }
  const std::vector<Species>& species() const { return channels_.species(); }

 private:
  void take_waves(const Array& miller, const std::array<double, 3>& k);
  void tabulate_phases(const Array& positions);

  psikern_device device_;
  bool gamma_;
  Index origin_ = -1;
  std::vector<Steps> steps_;
  std::array<double, 3> first_wave_ = {};
  std::array<int, 3> range_ = {};
  std::vector<std::vector<int>> members_;
  Bundle bundle_;
  Channels channels_;
  Layout layout_ = {};
  Index steps_at_ = 0;
  Index single_at_[2] = {}, double_at_[2] = {};
};

}  // namespace psk::atoms

struct psikern_atoms {
  std::shared_ptr<const psk::atoms::Plan> plan;
};
