#include "planewave/formulas.hpp"
#include "planewave/rig.hpp"
#include "psikern/sphere_set.hpp"

namespace test {
namespace {

class SetChecker : Rig {
 public:
  explicit SetChecker(const Scenario& scenario)
      : Rig(scenario),
        formulas_{s_.box, s_.spins},
        members_{make_waves(s_.box, Outline::ragged, false, random_), Waves{s_.box, {}}, waves_},
        room_(std::max(members_[0].count(), waves_.count()) + 2),
        set_(make_set()),
        psi_(bands(nan<Wide>())) {}

  void density(Index components) {
    const Operand weights =
        array(Kind::real, {count, s_.bands}, random_weights(count * s_.bands, false).values);
    const Operand rho = random_field(Kind::real, {components});
    Values expected = rho.values;
    for (Index k = 0; k < count; ++k) {
      if (members_[k].count() == 0) continue;
      const auto own = weights.values.begin() + k * s_.bands;
      expected = formulas_.plus_density(expected, {own, own + s_.bands},
                                        sum_waves(members_[k], of_member(psi_, k, rows())));
    }
    psikern::accumulate_density_on_set(ctx_, set_, psi_.descriptor, weights.descriptor, rho.descriptor);
    expect(rho, expected);
  }

  void potential(Kind kind, Index components, bool scaled) {
    const Operand v = random_field(kind, {components});
    const Operand kinetic = random_array(Kind::real, {count, room_});
    const Operand out = bands(3);
    const Wide alpha(-0.75, scaled ? 0.5 : 0), beta(0.5, -0.25);
    Values expected = out.values;
    for (Index k = 0; k < count; ++k) {
      if (members_[k].count() == 0) continue;
      const Values psi = of_member(psi_, k, rows());
      const Values diagonal = times_diagonal(of_member(kinetic, k, 1), psi);
      const Values local =
          project_on_waves(members_[k], formulas_.times_potential(v.values, sum_waves(members_[k], psi)));
      for (std::size_t i = 0; i < psi.size(); ++i) {
        Wide& place = expected[(k * rows() + i / members_[k].count()) * room_ + i % members_[k].count()];
        place = beta * place + alpha * (diagonal[i] + local[i]);
      }
    }
    psikern::apply_potential_on_set(ctx_, set_, v.descriptor, psi_.descriptor, out.descriptor,
                                    {kinetic.descriptor, beta, alpha});
    expect(out, expected);
  }

 private:
  static constexpr Index count = 3;

  Index rows() const { return s_.bands * s_.spins; }

  // The rows beyond a member's own repeat one slot, which a sphere would refuse.
  psikern::sphere_set make_set() const {
    std::vector<Triple> miller(count * room_);
    std::vector<Index> counts(count);
    for (Index k = 0; k < count; ++k) {
      counts[k] = members_[k].count();
      std::copy(members_[k].miller.begin(), members_[k].miller.end(), miller.begin() + k * room_);
    }
    return {grid_, psikern::view(miller[0].data(), {count, room_, 3}), counts};
  }

  Operand bands(Wide padding) {
    Values values = random_.values<Wide>(count * rows() * room_);
    for (Index row = 0; row < count * rows(); ++row)
      std::fill(values.begin() + row * room_ + members_[row / rows()].count(),
                values.begin() + (row + 1) * room_, padding);
    return array(
        Kind::complex,
        s_.spins == 2 ? psikern::shape{count, s_.bands, 2, room_} : psikern::shape{count, s_.bands, room_},
        values);
  }

  Values of_member(const Operand& all, Index k, Index rows_each) const {
    Values own;
    for (Index row = k * rows_each; row < (k + 1) * rows_each; ++row)
      own.insert(own.end(), all.values.begin() + row * room_,
                 all.values.begin() + row * room_ + members_[k].count());
    return own;
  }

  Formulas formulas_;
  std::array<Waves, count> members_;
  Index room_;
  psikern::sphere_set set_;
  Operand psi_;
};

}  // namespace

void check_set(const Scenario& scenario) {
  SCOPED_TRACE(scenario);
  SetChecker checker(scenario);
  checker.density(1);
  checker.potential(Kind::real, 1, false);
  if (scenario.spins == 1) return;
  checker.density(4);
  checker.potential(Kind::real, 4, true);
  checker.potential(Kind::complex, 1, true);
}

}  // namespace test
