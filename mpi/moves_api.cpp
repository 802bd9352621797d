// The C interface of the functions that only move data.
#include "core/overlap.hpp"
#include "transpose.hpp"

using namespace psk;
using namespace psk::mpi;

namespace {

// The rounds in which each rank gets or gives the bands that it has chosen.
class Chosen {
 public:
  Chosen(Collective& all, psikern_mpi_context& context) : all_(all), context_(context), buffers(context) {}

  void check(const psikern_mpi_sphere* sphere, const Array& part, Index first, const Array& given) {
    spread = checked_spread(all_, sphere, "sphere", part);
    expect_bands(all_, spread);
    whole_ = with_band_and_spin(given);
    require_same_dtype(given, part);
    require_extent(given, given.rank - 1, sphere->count(), "the number of plane waves on all ranks");
    if (whole_.extent[1] != spread.spins())
      refuse(Fault::shape, given, " has ", whole_.extent[1], " spins, but ", part, " has ", spread.spins());
    const Index count = whole_.extent[0];
    if (count > 0 && (first < 0 || first > spread.bands() - count)) {
      refuse(given, " has ", count, " bands from ", piece::position(first), " on, but ", part, " has only ",
             spread.bands());
    }
    require_disjoint(given, part);
    all_.announce({count > 0 ? first : 0, count});
  }

  void prepare() {
    all_.agree();
    for (int other = 0; other < all_.ranks(); ++other) most_ = larger(most_, all_.announced_by(other).count);
    all_.attempt([&] {
      const Index each = larger<Index>(spread.message_bytes(), 1);
      step_ = larger<Index>(smaller(most_, buffers.budget(each) / each), 1);
      buffers.reserve(0, step_ * each);
    });
    all_.agree();
  }

  template <class Move>
  void in_rounds(Move&& move) {
    for (Index done = 0; done < most_; done += step_) {
      for (int other = 0; other < all_.ranks(); ++other) {
        const Range chosen = all_.announced_by(other);
        const Index skipped = smaller(done, chosen.count);
        context_.bands[other] = {chosen.first + skipped, smaller(step_, chosen.count - skipped)};
      }
      move(whole_.slice(0, smaller(done, whole_.extent[0]), context_.bands[all_.rank()].count));
    }
  }

 private:
  Collective& all_;
  psikern_mpi_context& context_;
  Array whole_ = {};
  Index most_ = 0, step_ = 1;

 public:
  Buffers buffers;
  Spread spread = {};
};

// Visits `x` in pieces of at most `most` elements.
template <class Visit>
void in_pieces(const Array& x, Index most, const Visit& visit) {
  if (x.size() <= most) return visit(x);
  const Index rows = most / (x.size() / x.extent[0]);
  for (Index row = 0; row < x.extent[0]; row += larger<Index>(rows, 1)) {
    rows > 0 ? visit(x.slice(0, row, smaller(rows, x.extent[0] - row)))
             : in_pieces(x.select(0, row), most, visit);
  }
}

// Each rank adds up one share, in the order of the ranks, and hands it to all.
void sum_piece(Collective& all, const Local& local, const Buffers& buffers, const Array& x) {
  const Index element = x.element_size();
  const Array packed = dense(buffers.messages(), x.dtype, x.rank, x.extent);
  const Range own = share_of(x.size(), all.ranks(), all.rank());
  char* const terms = packed.data + bytes_of(x);
  const auto own_share = [&](char* data, Index first) {
    return dense(data + first * element, x.dtype, {own.count});
  };
  const auto lay_out = [&](Parts& shares, Parts& own_shares, Index own_stride) {
    for (int other = 0; other < all.ranks(); ++other) {
      const Range share = share_of(x.size(), all.ranks(), other);
      const Index bytes = other == all.rank() ? 0 : element;
      shares.set(other, share.first * element, share.count * bytes);
      own_shares.set(other, other * own_stride * element, own.count * bytes);
    }
  };

  all.attempt([&] { local.copy(x, packed); });
  lay_out(all.sent(), all.received(), own.count);
  buffers.all_to_all(all, packed.data, terms);
  all.attempt([&] {
    for (int other = 0; other < all.ranks(); ++other) {
      if (other == 0 && all.rank() != 0) continue;
      local.add(other == all.rank() ? own_share(packed.data, own.first) : own_share(terms, other * own.count),
                {other == 0 ? 0.0 : 1.0, 0}, own_share(terms, 0));
    }
  });
  lay_out(all.received(), all.sent(), 0);
  buffers.all_to_all(all, terms, packed.data);
  all.attempt([&] {
    local.copy(own_share(terms, 0), own_share(packed.data, own.first));
    local.copy(packed, x);
  });
}

}  // namespace

psikern_status psikern_mpi_gather_bands(psikern_mpi_context* context, const psikern_mpi_sphere* sphere,
                                        const psikern_array* psi, int64_t first, const psikern_array* whole) {
  return collectively(__func__, context, [&](Collective& all, psikern_mpi_context& ctx) {
    Chosen chosen(all, ctx);
    all.attempt([&] {
      const Array part = ctx.local.input(psi, "psi");
      chosen.check(sphere, part, first, ctx.local.output(whole, "whole"));
    });
    chosen.prepare();
    chosen.in_rounds([&](const Array& bands) { chosen.buffers.gather(all, chosen.spread, bands); });
  });
}

psikern_status psikern_mpi_scatter_bands(psikern_mpi_context* context, const psikern_mpi_sphere* sphere,
                                         int64_t first, const psikern_array* whole, psikern_scalar beta,
                                         const psikern_array* out) {
  return collectively(__func__, context, [&](Collective& all, psikern_mpi_context& ctx) {
    Chosen chosen(all, ctx);
    all.attempt([&] {
      const Array part = ctx.local.output(out, "out");
      require_real(beta, "beta", part);
      chosen.check(sphere, part, first, ctx.local.input(whole, "whole"));
    });
    chosen.prepare();
    all.attempt([&] { ctx.local.scale(chosen.spread.array, beta); });
    chosen.in_rounds([&](const Array& bands) { chosen.buffers.scatter(all, bands, {1, 0}, chosen.spread); });
  });
}

psikern_status psikern_mpi_sum(psikern_mpi_context* context, const psikern_array* x) {
  return collectively(__func__, context, [&](Collective& all, psikern_mpi_context& ctx) {
    Buffers buffers(ctx);
    Array values = {};
    Index most = 0;
    all.attempt([&] {
      values = ctx.local.output(x, "x");
      Digest shape;
      for (int axis = 0; axis < values.rank; ++axis) shape << values.extent[axis];
      all.expect(Common::shape, shape.value());
      all.expect(Common::types, static_cast<Index>(values.dtype));
      if (all.ranks() == 1) return;
      // A piece, and the terms of one share, which is rounded up.
      const Index element = values.element_size();
      most =
          smaller(values.size(), (buffers.budget((2 + all.ranks()) * element) / element - all.ranks()) / 2);
      buffers.reserve(0, (2 * most + all.ranks()) * element);
    });
    all.agree();
    if (most > 0)
      in_pieces(values, most, [&](const Array& piece) { sum_piece(all, ctx.local, buffers, piece); });
  });
}
