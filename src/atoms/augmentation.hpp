// The plan of the augmentation functions of some atoms.
#pragma once

#include <optional>

#include "atoms/multipoles.hpp"

namespace psk::atoms {

class Augmentation {
 public:
  Augmentation(const Context& context, std::shared_ptr<const Plan> atoms, const double* cell,
               const Array& labels, int base, const std::optional<Array>& signs, const Array& tables,
               const Mesh& mesh);

  const Plan& atoms() const { return *atoms_; }
  // With the multipoles as channels.
  const Layout& layout() const { return layout_; }
  const Multipoles& multipoles() const { return multipoles_; }
  const CouplingLists& of_multipole() const { return of_multipole_; }
  const CouplingLists& of_pair() const { return of_pair_; }

 private:
  std::shared_ptr<const Plan> atoms_;
  Bundle bundle_;
  Channels channels_;
  Layout layout_ = {};
  Multipoles multipoles_ = {};
  CouplingLists of_multipole_ = {}, of_pair_ = {};
};

}  // namespace psk::atoms

struct psikern_augmentation : psk::atoms::Augmentation {
  using Augmentation::Augmentation;
};
