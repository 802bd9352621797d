#include "atoms/plan.hpp"

#include <algorithm>
#include <climits>

#include "atoms/special.hpp"

namespace psk::atoms {
namespace {

constexpr Index miller_limit = Index{1} << 15;

std::vector<Index> counts_of(const Array& channels) {
  std::vector<Index> counts(channels.extent[0]);
  for (Index s = 0; s < channels.extent[0]; ++s) {
    counts[s] = channels.integer_at(s * channels.stride[0]);
    if (counts[s] < 0 || counts[s] > INT_MAX)
      refuse(piece::element(channels.name, {s}), " is ", counts[s], ", expected 0 to ", INT_MAX);
  }
  return counts;
}

std::vector<std::vector<int>> members_of(const Array& species, int base, Index kinds) {
  if (species.extent[0] > INT_MAX)
    refuse(Fault::shape, species, " has ", species.extent[0], " atoms, beyond ", INT_MAX);
  std::vector<std::vector<int>> members(kinds);
  for (int a = 0; a < species.extent[0]; ++a) {
    const Index s = species.integer_at(a * species.stride[0]);
    if (s < base || s - base >= kinds) {
      refuse(piece::element(species.name, {a}), " is ", s, ", but ", piece::name("channels"), " has ", kinds,
             " species, counted from ", base);
    }
    members[s - base].push_back(a);
  }
  return members;
}

// Refuses a list that holds some G twice, or with -G. Returns where G = 0 is, or -1.
Index origin_of_half(const Array& miller) {
  std::vector<std::pair<Index, Index>> keys(miller.extent[0]);
  for (Index g = 0; g < miller.extent[0]; ++g) {
    Index key = 0;
    for (int axis = 0; axis < 3; ++axis)
      key = key * 2 * miller_limit + miller.integer_at(g * miller.stride[0] + axis * miller.stride[1]);
    keys[g] = {magnitude(key), g};
  }
  std::sort(keys.begin(), keys.end());
  const auto twice = std::adjacent_find(keys.begin(), keys.end(),
                                        [](const auto& a, const auto& b) { return a.first == b.first; });
  if (twice != keys.end()) {
    refuse("in ", miller, ", ", piece::row(miller.name, twice[0].second), " and ",
           piece::row(miller.name, twice[1].second),
           " are equal or opposite, but gamma atoms take one of each pair G, -G");
  }
  return !keys.empty() && keys[0].first == 0 ? keys[0].second : -1;
}

// exp(-2 pi i h x), with the whole turns taken out before any rounding.
Complex<double> phase_of(double h, double x) {
  const double angle = -2 * pi * std::fma(h, x, -std::rint(h * x));
  return {std::cos(angle), std::sin(angle)};
}

}  // namespace

Channels::Channels(const std::vector<std::vector<int>>& members, const std::vector<Index>& counts,
                   bool by_species, Bundle& bundle) {
  std::vector<Atom> atoms;
  for (std::size_t s = 0; s < counts.size(); ++s) {
    const auto count = static_cast<Index>(members[s].size());
    if (larger(sizes_.forms + counts[s], sizes_.projectors + count * counts[s]) > INT_MAX / 2)
      refuse(piece::name("channels"), " gives the atoms more than ", INT_MAX / 2, " projectors");
    const auto channels = static_cast<int>(counts[s]);
    species_.push_back({static_cast<int>(atoms.size()), static_cast<int>(count), sizes_.forms, channels});
    for (const int place : members[s]) {
      atoms.push_back({place, sizes_.forms, channels, sizes_.projectors});
      sizes_.projectors += channels;
    }
    sizes_.forms += channels;
    sizes_.most_channels = larger(sizes_.most_channels, count > 0 ? channels : 0);
  }
  if (!by_species) {
    std::vector<Atom*> in_order(atoms.size());
    for (Atom& atom : atoms) in_order[atom.place] = &atom;
    int next = 0;
    for (Atom* atom : in_order) atom->first_projector = std::exchange(next, next + atom->channels);
  }
  std::vector<Strip> strips;
  for (const Species& kind : species_) {
    for (int first = 0; kind.atoms > 0 && first < kind.channels; first += Strip::most_channels) {
      const int count = smaller(kind.channels - first, Strip::most_channels);
      for (int a = kind.first_atom; a < kind.first_atom + kind.atoms; ++a)
        strips.push_back({a, kind.first_form + first, count, atoms[a].first_projector + first});
    }
  }
  sizes_.species_count = static_cast<int>(species_.size());
  sizes_.atom_count = static_cast<int>(atoms.size());
  sizes_.strip_count = static_cast<int>(strips.size());
  species_at_ = bundle.add(species_);
  atoms_at_ = bundle.add(atoms);
  strips_at_ = bundle.add(strips);
}

Layout Channels::layout(const Bundle& bundle) const {
  Layout layout = sizes_;
  layout.species_on_host = species_.data();
  layout.species = bundle.at<Species>(species_at_);
  layout.atoms = bundle.at<Atom>(atoms_at_);
  layout.strips = bundle.at<Strip>(strips_at_);
  return layout;
}

Plan::Plan(const Context& context, const Array& positions, const Array& species, int base,
           const Array& channels, const Array& miller, const std::array<double, 3>& k, bool gamma,
           bool by_species)
    : device_(context.device()), gamma_(gamma), members_(members_of(species, base, channels.extent[0])) {
  channels_ = Channels(members_, counts_of(channels), by_species, bundle_);
  take_waves(miller, k);
  tabulate_phases(positions);
  bundle_.upload(context);
  layout_ = channels_.layout(bundle_);
}

void Plan::take_waves(const Array& miller, const std::array<double, 3>& k) {
  const Index count = miller.extent[0];
  steps_.resize(count);
  for (int axis = 0; axis < 3; ++axis) {
    if (!(std::abs(k[axis]) < miller_limit))
      refuse(piece::entry("k", axis), " is ", k[axis], ", expected a fractional coordinate");
    if (gamma_ && k[axis] != 0)
      refuse(piece::entry("k", axis), " is ", k[axis], ", but gamma atoms need k = 0");
    const auto index = [&](Index g) {
      return miller.integer_at(g * miller.stride[0] + axis * miller.stride[1]);
    };
    Index lowest = 0;
    Index highest = 0;
    for (Index g = 0; g < count; ++g) {
      const Index h = index(g);
      if (h <= -miller_limit || h >= miller_limit)
        refuse(piece::element(miller.name, {g, axis}), " is ", h, ", which is not below ", miller_limit,
               " in magnitude");
      lowest = smaller(lowest, h);
      highest = larger(highest, h);
    }
    for (Index g = 0; g < count; ++g) steps_[g].along[axis] = static_cast<unsigned short>(index(g) - lowest);
    first_wave_[axis] = static_cast<double>(lowest) + k[axis];
    range_[axis] = static_cast<int>(highest - lowest + 1);
  }
  if (gamma_) origin_ = origin_of_half(miller);
  steps_at_ = bundle_.add(steps_);
}

void Plan::tabulate_phases(const Array& positions) {
  const Index atoms = positions.extent[0];
  const Index length = range_[0] + range_[1] + range_[2];
  std::vector<Complex<double>> tables[2];  // by atom, and by step
  tables[0].reserve(atoms * length);
  for (const std::vector<int>& places : members_) {
    for (const int place : places) {
      for (int axis = 0; axis < 3; ++axis) {
        const double x = positions.as<double>()[place * positions.stride[0] + axis * positions.stride[1]];
        if (!(std::abs(x) < 0x1p30))
          refuse(piece::element(positions.name, {place, axis}), " is ", x,
                 ", expected a fractional coordinate");
        for (int step = 0; step < range_[axis]; ++step)
          tables[0].push_back(phase_of(first_wave_[axis] + step, x));
      }
    }
  }
  tables[1].reserve(atoms * length);
  for (Index step = 0; step < length; ++step) {
    for (Index a = 0; a < atoms; ++a) tables[1].push_back(tables[0][a * length + step]);
  }
  for (int order = 0; order < 2; ++order) {
    std::vector<Complex<float>> single;
    single.reserve(atoms * length);
    for (const Complex<double>& phase : tables[order]) single.push_back(convert<Complex<float>>(phase));
    double_at_[order] = bundle_.add(tables[order]);
    single_at_[order] = bundle_.add(single);
  }
}

}  // namespace psk::atoms
