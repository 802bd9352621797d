// The CPU's path: shares a job out among the threads, and lays out their workspaces.
#pragma once

#include "planewave/cpu/passes.hpp"

namespace psk::planewave {

// visit(isa, Real{}, Stored{}), where decltype(isa)::value is the context's instruction set.
template <class Visit>
void with_types(const Context& context, const Box& box, Visit&& visit) {
  cpu::with_isa(context.isa(), [&](auto isa) {
    with_precisions(box, [&](auto real, auto stored) { visit(isa, real, stored); });
  });
}

class CpuPath final : public Path {
 public:
  // `geometry` has the extents and the stages.
  CpuPath(const Context& context, const Box& box, const CpuPass& geometry, const Job& job);

  const char* name() const override { return box_.smooth() ? "pruned" : "general"; }
  Index slab_bytes(Side side, int function) const override;
  bool in_place() const override { return job_.out_sphere == job_.in_sphere[0]; }
  Needs needs(Index unit_bytes) const override;
  Batching choose_batching(Index unit_bytes, Index budget) override;

  void begin(const Team& team) const override;
  void columns_in(const Team& team, const ColumnWork& work) const override {
    run(team, work, ColumnPhase::in);
  }
  void planes(const Team& team) const override;
  void columns_out(const Team& team, const ColumnWork& work) const override {
    run(team, work, ColumnPhase::out);
  }
  void unpack(const Team& team, const ColumnWork& work) const override {
    run(team, work, ColumnPhase::unpack);
  }
  void pairs_out(const Team& team) const override { run(team, PairPhase::out); }
  void turn(const Team& team) const override { run(team, PairPhase::turn); }
  void pairs_in(const Team& team) const override { run(team, PairPhase::in); }
  void end(char* shared) const override;

 private:
  void lay_out_workspace();
  Index bytes_for(Index parts) const;
  Index field_bytes() const;
  Index copy_bytes() const;
  Index best_batch(Index unit_bytes, Index parts) const;
  bool suits_team_per_thread() const;
  char* copy_of_team(char* shared, int team) const;
  CpuPass pass_of(const Team& team) const;
  void run(const Team& team, const ColumnWork& work, ColumnPhase phase) const;
  void run(const Team& team, PairPhase phase) const;
  template <class Stored>
  void add_source_copies(char* shared, int part) const;

  const Context& context_;
  const Box& box_;
  const Job& job_;
  KernelTraits traits_;
  CpuPass model_;  // what the passes of all teams share
  Index element_bytes_;
  Index bundles_;
  int threads_;
  int teams_ = 1;
};

}  // namespace psk::planewave
