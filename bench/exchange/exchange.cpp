// Exact exchange of as many sources as targets, with a kernel that vanishes outside the inscribed ellipsoid.
// Times are for one pair of bands.
#include "psikern/exchange.hpp"

#include "exchange/boxes.hpp"
#include "planewave/real_bands.hpp"

namespace bench::exchange {
namespace {

using psikern::buffer;

constexpr const char* against_peer = "exchange";
constexpr const char* against_potentials = "exchange, two potentials";
constexpr const char* symmetric = "exchange, symmetric";
constexpr const char* gamma_point = "exchange, gamma";
constexpr const char* single_transforms = "exchange, single transforms";

// Screened Coulomb, on the plane waves of a density.
std::vector<double> screened_kernel(const Problem& density) {
  std::vector<double> values;
  for (std::size_t i = 0; i < density.miller.size(); i += 3) {
    const int* const h = &density.miller[i];
    values.push_back(1 / (1 + 0.01 * (h[0] * h[0] + h[1] * h[1] + h[2] * h[2])));
  }
  return values;
}

std::vector<double> by_slot(const Problem& density, const std::vector<double>& values) {
  std::vector<double> field(density.points());
  for (std::size_t g = 0; g < values.size(); ++g) field[density.slots[g]] = values[g];
  return field;
}

// All rows of a box share the timing of our plain call, so everything takes turns with it.
class ExchangeRows {
 public:
  ExchangeRows(Harness& harness, const Plans& plans)
      : harness_(harness),
        ctx_(harness.context()),
        p_(plans),
        bands_(harness.quick()    ? 4
               : harness.on_gpu() ? 32
                                  : 16),
        on_sphere_(bands_, p_.waves.plane_waves()),
        psi_(harness.random<Complex>(1, on_sphere_)),
        phi_(harness.random<Complex>(1, on_sphere_)),
        ours_(ctx_, on_sphere_),
        other_(ctx_, on_sphere_),
        weights_(harness.random<double>(2, bands_)),
        listed_kernel_(ctx_, p_.density_waves.plane_waves(), screened_kernel(p_.density_waves)),
        kernel_(ctx_, p_.extents, by_slot(p_.density_waves, screened_kernel(p_.density_waves))) {}

  void measure() {
    const Work plain = [&] { apply(p_.sphere, psi_, phi_, ours_); };
    plain();
    if (wants(against_peer)) {
      const Contender peer = harness_.alone() ? Contender{"", two_potentials()} : library_pipeline();
      add(against_peer, peer, Role::baseline, tolerance);
    }
    if (wants(against_potentials) && !harness_.alone())
      add(against_potentials, {"two potentials", two_potentials()}, Role::baseline, tolerance);
    if (wants(symmetric)) {
      const Work work = [&] {
        psikern::apply_symmetric_exchange(ctx_, p_.sphere, psi_, weights_, kernel_, other_);
      };
      add(symmetric, {"", work}, Role::form, tolerance);
    }
    if (wants(gamma_point)) add_real_bands();
    if (wants(single_transforms))
      add(single_transforms, {"", [&] { apply(p_.rough, psi_, phi_, other_); }}, Role::form,
          single_tolerance);
    time_beside(plain);
  }

 private:
  // What a work is to our plain call.
  enum class Role { baseline, form };

  struct Entry {
    std::string group;
    Contender contender;
    Role role;
    double error, allowed;
  };

  bool wants(const char* group) const { return harness_.wants(group, p_.name); }

  void apply(const psikern::sphere& sphere, const psikern::input& psi, const psikern::input& phi,
             const psikern::output& out) {
    psikern::apply_exchange(ctx_, sphere, psi, sphere, phi, weights_, kernel_, out);
  }

  std::shared_ptr<buffer<Complex>> make(const psikern::shape& extents) {
    return std::make_shared<buffer<Complex>>(ctx_, extents);
  }
  std::shared_ptr<buffer<Complex>> make_fields() {
    return make({bands_, p_.extents[0], p_.extents[1], p_.extents[2]});
  }

  // The work writes `other_`.
  void add(const char* group, const Contender& contender, Role role, double allowed) {
    other_.clear(ctx_);
    contender.work();
    entries_.push_back({group, contender, role, harness_.distance(other_, ours_), allowed});
  }

  // Each band goes to the grid once, and each sum comes back once. Bands and pairs have their own batches.
  Contender library_pipeline() {
    const auto psi = make_fields();
    const auto phi = make_fields();
    const auto sums = make_fields();
    const NamedPeer for_bands = best_peer(harness_, p_.waves, std::min<Index>(bands_, 16), [&](Peer& peer) {
      peer.to_grid(bands_, psi_.data(), psi->data());
      peer.to_grid(bands_, phi_.data(), phi->data());
    });
    const Index side = std::min<Index>(bands_, harness_.on_gpu() ? 8 : std::max(4, harness_.threads()));
    const NamedPeer for_pairs = best_peer(harness_, p_.waves, side * side, [&](Peer& peer) {
      peer.sum_pairs(side, psi->data(), phi->data(), weights_.data(), kernel_.data(), sums->data());
    });
    return {for_pairs.name, [this, for_bands, for_pairs, psi, phi, sums] {
              for_bands.peer->to_grid(bands_, psi_.data(), psi->data());
              for_bands.peer->to_grid(bands_, phi_.data(), phi->data());
              for_pairs.peer->sum_pairs(bands_, psi->data(), phi->data(), weights_.data(), kernel_.data(),
                                        sums->data());
              for_bands.peer->to_sphere(bands_, sums->data(), other_.data());
            }};
  }

  // Each source is a potential that takes all targets to the density's sphere, and then one that brings them
  // back.
  Work two_potentials() {
    return [this, sources = make_fields(), pairs = make({bands_, p_.density_waves.plane_waves()}),
            weights = weights_.download(ctx_)] {
      psikern::to_grid(ctx_, p_.sphere, phi_, *sources);
      for (Index j = 0; j < bands_; ++j) {
        const psikern::view source = sources->view().select(0, j);
        psikern::apply_potential(ctx_, p_.sphere, source.conjugated(), psi_, *pairs,
                                 {std::nullopt, 0.0, p_.density});
        psikern::scale_columns(ctx_, *pairs, listed_kernel_);
        psikern::apply_potential(ctx_, p_.density, source, *pairs, other_,
                                 {std::nullopt, j == 0 ? 0.0 : 1.0, p_.sphere, weights[j]});
      }
    };
  }

  // Checked against the plain call on the whole sphere.
  void add_real_bands() {
    const auto psi = std::make_shared<buffer<Complex>>(harness_.random<Complex>(3, on_sphere_));
    const auto phi = std::make_shared<buffer<Complex>>(harness_.random<Complex>(4, on_sphere_));
    const psikern::view targets = planewave::make_real(ctx_, psi->view());
    const psikern::view sources = planewave::make_real(ctx_, phi->view());
    const auto stored = [&](buffer<Complex>& bands) {
      return bands.view().slice(1, targets.extent(1) - 1, targets.extent(1));
    };
    buffer<Complex> expected(ctx_, on_sphere_);
    apply(p_.sphere, *psi, *phi, expected);
    const Work work = [this, psi, phi, targets, sources, out = stored(other_)] {
      apply(p_.half, targets, sources, out);
    };
    other_.clear(ctx_);
    work();
    entries_.push_back({gamma_point,
                        {"", work},
                        Role::form,
                        harness_.distance(stored(other_), stored(expected)),
                        tolerance});
  }

  void time_beside(const Work& plain) {
    const auto timed = [&](const Entry& entry) { return entry.role == Role::form || !harness_.alone(); };
    std::vector<Work> works = {plain};
    for (const Entry& entry : entries_) {
      if (timed(entry)) works.push_back(entry.contender.work);
    }
    std::vector<double> seconds = harness_.time_together(works);
    for (double& time : seconds) time /= static_cast<double>(bands_ * bands_);
    auto next = seconds.begin() + 1;
    for (const Entry& entry : entries_) {
      Row row = {"", entry.group, p_.name, seconds[0], {}, {}, entry.error, entry.error <= entry.allowed, {}};
      if (entry.role == Role::form) {
        row.seconds = *next++;
        row.baselines = {{"complex double", seconds[0]}};
        row.notes[share_note] = row.seconds / seconds[0];
        if (entry.group == single_transforms) row.notes["error"] = entry.error;
      } else if (timed(entry)) {
        row.baselines = {{entry.contender.name, *next++}};
      }
      harness_.keep(row);
    }
  }

  Harness& harness_;
  psikern::context& ctx_;
  const Plans& p_;
  Index bands_;
  psikern::shape on_sphere_;
  buffer<Complex> psi_, phi_;  // equal, so that the symmetric form has the same result
  buffer<Complex> ours_, other_;
  buffer<double> weights_, listed_kernel_, kernel_;
  std::vector<Entry> entries_;
};

void run_exchange(Harness& harness) {
  for_each_box(harness, {against_peer, against_potentials, symmetric, gamma_point, single_transforms},
               [](Harness& on, const Plans& plans) { ExchangeRows(on, plans).measure(); });
}

const Suite exchange_suite("exchange", run_exchange);

}  // namespace
}  // namespace bench::exchange
