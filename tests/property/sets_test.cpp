// The density and the potential on sets of spheres.
#include "planewave/formulas.hpp"
#include "property/setting.hpp"
#include "psikern/sphere_set.hpp"

namespace test {
namespace {

// Up to five k-points, whose bands have room for the longest sphere or a little more.
struct Members {
  explicit Members(Setting& setting) : s(setting) {
    Trial& t = s.t;
    const Index count = t.one_in(20) ? 0 : t.random.integer(1, 5);
    std::vector<Index> counts;
    for (Index k = 0; k < count; ++k) {
      Waves& waves = spheres.emplace_back(s.waves(false));
      if (t.one_in(4)) waves.miller.resize(t.random.integer(0, waves.count()));
      counts.push_back(waves.count());
      room = std::max(room, waves.count());
    }
    room += t.either(0, 3);
    // Unused rows repeat G = 0, which a sphere would refuse.
    std::vector<Triple> miller(count * room);
    for (Index k = 0; k < count; ++k)
      std::copy_n(spheres[k].miller.begin(), counts[k], &miller.data()[k * room]);
    set.emplace(*s.grid, psikern::view(reinterpret_cast<Index*>(miller.data()), {count, room, 3}), counts);
    extents = s.spins == 2 ? Extents{count, s.bands, 2, room} : Extents{count, s.bands, room};
  }

  Index count() const { return extents[0]; }
  Index rows() const { return s.bands * s.spins; }
  bool is_padding(Index i) const { return i % room >= spheres[i / room / rows()].count(); }

  // Where the element i of one k-point's bands lies among all.
  Index place(Index k, Index i) const {
    return (k * rows() + i / spheres[k].count()) * room + i % spheres[k].count();
  }

  Values bands_of(Index k, const Array& all) const {
    Values own(rows() * spheres[k].count());
    for (Index i = 0; i < static_cast<Index>(own.size()); ++i) own[i] = all[place(k, i)];
    return own;
  }

  Setting& s;
  std::vector<Waves> spheres;
  Index room = 0;
  Extents extents;
  std::optional<psikern::sphere_set> set;
};

constexpr Index most_set_bands = 40;

void check_density_on_set(Trial& t, Setting& s) {
  const Members all(s);
  const Array& w = t.input_of(t.either(t.real_dtype, PSIKERN_FLOAT64), {all.count(), s.bands},
                              [&](Index) { return t.one_in(4) ? 0 : t.random.value<double>(); });
  const Array& psi =
      t.one_in(2) ? t.input(t.dtype, all.extents) : t.input_of(t.dtype, all.extents, [&](Index i) {
        return all.is_padding(i) || w[i / (s.spins * all.room)] == 0.0 ? nan<Wide>() : t.random.value<Wide>();
      });
  const Array& rho =
      t.output(t.either(t.real_dtype, PSIKERN_FLOAT64), s.field(s.spins == 2 ? t.either(1, 4) : 1));
  t.run([&](psikern_context* c) {
    return psikern_accumulate_density_on_set(c, all.set->handle(), psi, w, rho);
  });

  Values expected = rho.values;
  double largest = 1;
  for (Index k = 0; k < all.count(); ++k) {
    if (all.spheres[k].count() == 0) continue;
    const Values u = sum_waves(all.spheres[k], all.bands_of(k, psi));
    const auto weights = w.values.begin() + k * s.bands;
    expected = Formulas{s.box, s.spins}.plus_density(expected, {weights, weights + s.bands}, u);
    largest = std::max(largest, Setting::largest(u));
  }
  s.expect(rho, expected, largest * largest * std::sqrt(w.size() + 1));
}

void check_potential_on_set(Trial& t, Setting& s) {
  const Members all(s);
  const Wide alpha = t.factor();
  const Wide beta = t.factor();
  const Index components = s.spins == 2 ? t.either(1, 4) : 1;
  const Array& v =
      t.input(components == 4 ? t.real_dtype : t.either(t.real_dtype, t.dtype), s.field(components));
  const Array& out = t.output(t.dtype, all.extents, beta);
  const Array& psi = t.input_or(out, t.dtype);
  const Array& kinetic =
      t.optional_input(t.either(t.real_dtype, PSIKERN_FLOAT64), {all.count(), all.room}, 0, 0);
  t.run([&](psikern_context* c) {
    return psikern_apply_potential_on_set(c, all.set->handle(), scalar(alpha), v, kinetic, psi, scalar(beta),
                                          out);
  });

  Values expected = out.blank ? Values(out.size(), nan<Wide>()) : out.values;
  for (Index k = 0; k < all.count(); ++k) {
    const Waves& waves = all.spheres[k];
    if (waves.count() == 0) continue;
    const Values u = sum_waves(waves, all.bands_of(k, psi));
    const Values local = project_on_waves(waves, Formulas{s.box, s.spins}.times_potential(v.values, u));
    for (Index i = 0; i < static_cast<Index>(local.size()); ++i) {
      const Index at = all.place(k, i);
      expected[at] = beta * out[at] + alpha * (local[i] + kinetic[k * all.room + at % all.room] * psi[at]);
    }
  }
  s.expect(out, expected, Setting::largest(expected));
}

TEST(SphereSetProperty, Density) { each_setting(3, check_density_on_set, most_set_bands); }
TEST(SphereSetProperty, Potential) { each_setting(3, check_potential_on_set, most_set_bands); }

}  // namespace
}  // namespace test
