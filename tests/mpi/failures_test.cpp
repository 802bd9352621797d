#include "mpi/problem.hpp"
#include "mpi/thread_ranks.hpp"

namespace test {
namespace {

// Good arguments on three ranks, of which a test spoils one on rank 1.
struct Calls {
  explicit Calls(const Rank& rank) : me(rank) {}

  // The call fails on all ranks and writes nothing, and the next one works.
  void expect(psikern_status status, const std::string& words, const std::function<void()>& call) {
    EXPECT_TRUE(fails(status, words, call)) << "on rank " << me.index << ", expected: " << words;
    EXPECT_TRUE(same_bits(out.download(me.local), p.bands(2).download(me.local))) << words;
    EXPECT_TRUE(same_bits(rho.download(me.local), v.download(me.local))) << words;
    psikern::mpi::agree(me.all);
  }
  // The others are told where it happened.
  void expect_from_one(psikern_status status, const std::string& words, const std::function<void()>& call) {
    expect(status, (culprit ? ": " : ": on rank 1: ") + words, call);
  }

  const Rank& me;
  const bool culprit = me.index == 1;
  const psikern::grid grid = {me.local, Problem::box};
  const Problem p = {me.local, me.all, grid, {1, 1, 1}, me.index, {4, 1, false}};
  buffer<Wide> psi = p.bands(1), out = p.bands(2);
  buffer<double> v = p.random<double>(Problem::box, 3), rho = p.random<double>(Problem::box, 3);
  buffer<double> weights = p.random<double>({4}, 4);
};

constexpr psikern_status invalid = PSIKERN_INVALID_ARGUMENT;

TEST(Failures, ABadArgumentOnOneRankReachesAll) {
  ThreadRanks(3).run([](const Rank& me) {
    namespace mpi = psikern::mpi;
    Calls c(me);
    const auto psi = c.p.own(c.psi), out = c.p.own(c.out);
    const auto short_psi = psi.slice(2, 0, c.p.count - c.culprit);
    const auto short_v = c.v.view().slice(0, 0, 9 - c.culprit),
               short_rho = c.rho.view().slice(0, 0, 9 - c.culprit);
    c.expect_from_one(invalid, "psi has extent",
                      [&] { mpi::apply_potential(me.all, c.p.spread, c.v, short_psi, out); });
    c.expect_from_one(invalid, "v has extent 8",
                      [&] { mpi::apply_potential(me.all, c.p.spread, short_v, psi, out); });
    c.expect_from_one(invalid, "rho has extent 8",
                      [&] { mpi::accumulate_density(me.all, c.p.spread, psi, c.weights, short_rho); });
    c.expect_from_one(invalid, "kernel has extent 8", [&] {
      mpi::apply_exchange(me.all, c.p.spread, psi, c.p.spread, psi, c.weights, short_v, out);
    });
    c.expect_from_one(invalid, "out overlaps phi", [&] {
      mpi::apply_exchange(me.all, c.p.spread, psi, c.p.spread, c.culprit ? out : psi, c.weights, c.v, out);
    });
    c.expect_from_one(invalid, "out is on CUDA device 5", [&] {
      mpi::apply_potential(me.all, c.p.spread, c.v, psi, c.culprit ? out.on({PSIKERN_DEVICE_CUDA, 5}) : out);
    });
    c.expect_from_one(invalid, "whole has 4 bands from 1 on",
                      [&] { mpi::gather_bands(me.all, c.p.spread, psi, c.culprit ? 1 : 0, c.out); });
    c.expect_from_one(invalid, "sphere is null", [&] {
      psikern::detail::check(
          psikern_mpi_gather_bands(me.all.handle(), c.culprit ? nullptr : c.p.spread.handle(),
                                   &psi.descriptor(), 0, psikern::output(c.out).descriptor()));
    });
    if (c.culprit) {
      EXPECT_TRUE(blames("v", [&] { mpi::apply_potential(me.all, c.p.spread, short_v, psi, out); }));
      EXPECT_EQ(std::string(psikern_last_error()).find("psikern_mpi_apply_potential: v"), 0U);
    } else {
      EXPECT_THROW(mpi::apply_potential(me.all, c.p.spread, short_v, psi, out), psikern::error);
    }
  });
}

TEST(Failures, RanksThatDisagreeAreRefused) {
  ThreadRanks(3).run([](const Rank& me) {
    namespace mpi = psikern::mpi;
    Calls c(me);
    const auto psi = c.p.own(c.psi), out = c.p.own(c.out);
    c.expect(invalid, "ranks 0 and 1 differ in the number of bands: 4 and 3", [&] {
      mpi::apply_potential(me.all, c.p.spread, c.v, psi.slice(0, 0, 4 - c.culprit),
                           out.slice(0, 0, 4 - c.culprit));
    });
    c.expect(invalid, "differ in the function", [&] {
      c.culprit ? mpi::sum(me.all, c.rho) : mpi::apply_potential(me.all, c.p.spread, c.v, psi, out);
    });
    c.expect(invalid, "differ in the shape",
             [&] { mpi::sum(me.all, c.rho.view().slice(0, 0, 9 - c.culprit)); });
    buffer<double> kinetic(me.local, {c.p.count});
    c.expect(invalid, "which of them are given", [&] {
      c.culprit ? mpi::apply_potential(me.all, c.p.spread, c.v, psi, out, {kinetic})
                : mpi::apply_potential(me.all, c.p.spread, c.v, psi, out);
    });
    const Problem other(me.local, me.all, c.grid, {2, 1, 1}, me.index, c.p.shape);
    const Problem& chosen = c.culprit ? other : c.p;
    c.expect(invalid, "differ in their sphere",
             [&] { mpi::apply_potential(me.all, chosen.spread, c.v, chosen.own(c.psi), chosen.own(c.out)); });
    const std::vector<int> same_wave = {1, 0, 0};
    c.expect(invalid, "slot", [&] { mpi::sphere(me.all, c.grid, psikern::view(same_wave.data(), {1, 3})); });
  });
}

TEST(Failures, ALackOfMemoryOnOneRankReachesAll) {
  ThreadRanks(3).run([](const Rank& me) {
    namespace mpi = psikern::mpi;
    Calls c(me);
    const auto psi = c.p.own(c.psi), out = c.p.own(c.out);
    if (c.culprit) psikern::context::borrow(me.local.handle()).set_scratch_limit(64);
    c.expect_from_one(PSIKERN_OUT_OF_MEMORY, "",
                      [&] { mpi::apply_potential(me.all, c.p.spread, c.v, psi, out); });
    c.expect_from_one(PSIKERN_OUT_OF_MEMORY, "",
                      [&] { mpi::accumulate_density(me.all, c.p.spread, psi, c.weights, c.rho); });
    c.expect_from_one(PSIKERN_OUT_OF_MEMORY, "", [&] {
      mpi::apply_exchange(me.all, c.p.spread, psi, c.p.spread, psi, c.weights, c.v, out);
    });
  });
  ThreadRanks(3, 600).run([](const Rank& me) {
    Calls c(me);
    c.expect(PSIKERN_OUT_OF_MEMORY, "but the limit is 600",
             [&] { psikern::mpi::apply_potential(me.all, c.p.spread, c.v, c.p.own(c.psi), c.p.own(c.out)); });
  });
}

TEST(Failures, ARankReportsItsOwnInPlaceOfACall) {
  ThreadRanks(3).run([](const Rank& me) {
    Calls c(me);
    c.expect(invalid, "psikern_good_extent: ", [&] {
      if (c.culprit) return psikern::mpi::agree(me.all, psikern_good_extent(1, nullptr));
      psikern::mpi::apply_potential(me.all, c.p.spread, c.v, c.p.own(c.psi), c.p.own(c.out));
    });
  });
}

TEST(Failures, AContextChecksItsTransport) {
  const psikern::context local = make_context();
  psikern_mpi_transport transport = {sizeof transport, 2, 2, 0, nullptr, 0};
  EXPECT_TRUE(refused("has the rank 2 of 2", [&] { psikern::mpi::context(local, &transport); }));
  transport.rank = 0;
  EXPECT_TRUE(refused("all_to_all is null", [&] { psikern::mpi::context(local, &transport); }));
  transport.all_to_all = [](auto...) { return 17; };
  EXPECT_TRUE(
      fails(PSIKERN_INTERNAL_ERROR, "error code 17", [&] { psikern::mpi::context(local, &transport); }));
  EXPECT_TRUE(blames("buffer_limit", [&] { psikern::mpi::context(local, nullptr, {-1}); }));
}

}  // namespace
}  // namespace test
