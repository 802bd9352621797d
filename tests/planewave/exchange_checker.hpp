// Each form of exchange against its formula.
#pragma once

#include <optional>

#include "planewave/formulas.hpp"
#include "planewave/rig.hpp"
#include "psikern/exchange.hpp"

namespace test {

class ExchangeChecker : Rig {
 public:
  explicit ExchangeChecker(const Scenario& scenario);

  void from_spheres();
  void from_fields();
  void accumulated();
  void symmetric();
  void mutual();
  void pair_densities();
  void pair_potentials();

 private:
  // A sphere, or the grid.
  struct Space {
    std::optional<psikern::sphere> sphere;
    Waves waves;
    bool real;

    psikern::basis basis() const { return sphere ? psikern::basis(*sphere) : psikern::on_grid; }
    Values from_grid(const Values& fields) const { return sphere ? project_on_waves(waves, fields) : fields; }
  };

  struct Bands {
    Operand stored;
    psikern_array given;  // now and then conjugated
    Values on_grid;       // of what is given
  };

  Space own_sphere() const { return {sphere_, waves_, s_.gamma}; }
  Space other_sphere(bool gamma, Outline outline = Outline::ragged);
  static Space grid_space(bool real) { return {std::nullopt, {}, real}; }

  // With NaN in those to which `weights` gives zero.
  Bands random_bands(const Space& space, Index count, const Operand* weights = nullptr);
  Operand old_values(const Space& space, Index count, const psikern::factors& by);
  Operand random_kernel();

  // The kernel that acts on a result in this space.
  Values acting(const Space& result, const Values& kernel) const;

  void apply(const Space& sources, const psikern::factors& by);
  void accumulate(const Space& sources, const Space& result);
  void to_pairs(const Space& targets, const Space& sources, const Space& pairs);
  void from_pairs(const Space& pairs, const Space& sources, const Space& result, const psikern::factors& by);

  Formulas formulas_;
  Operand kernel_;
};

}  // namespace test
