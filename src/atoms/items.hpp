// Runs a functor for each of some items, on either back end. gpu.cu names the functors.
//
// For each_item the functor is called with the item. For sum_items a team of 1, 2, 4, ... 32 members shares
// each item's terms: part(item, member, team) returns a member's Sums, and finish(item, sums) gets their
// total. The CPU adds up a team as a GPU does, so the tests can run a GPU's plans on it.
#pragma once

#include "context/context.hpp"
#include "core/complex.hpp"
#include "cpu/threads.hpp"

namespace psk::atoms {

template <class T, int Count>
struct Sums {
  T of[Count];

  PSK_FN void add(const Sums& other) {
    PSK_UNROLL
    for (int i = 0; i < Count; ++i) of[i] += other.of[i];
  }
};

template <class Functor>
void each_item_on_gpu(const gpu::Queue& queue, const Functor& functor, Index items);
template <class Functor>
void sum_items_on_gpu(const gpu::Queue& queue, const Functor& functor, Index items, int team);

// Enough threads to hide the latency of a GPU's memory.
constexpr Index busy_threads(int multiprocessors) { return Index{512} * multiprocessors; }

// The smallest team that keeps so many multiprocessors busy, if there are enough terms.
inline int team_for(int multiprocessors, Index items, Index terms) {
  int team = 1;
  while (team < gpu::warp_size && 2 * team <= terms && items * team < busy_threads(multiprocessors))
    team *= 2;
  return team;
}

inline int multiprocessors_of(const Context& context) {
  return context.on_gpu() ? context.queue().limits->multiprocessors : 0;
}

template <class Body>
void each_item_on_cpu(const Context& context, Index items, Index terms, const Body& body) {
  constexpr Index bytes_per_term = 32;  // that a core would move in a term's time
  const int parts =
      cpu::parts_for(context.threads(), smaller(items, Index{1} << 24) * terms * bytes_per_term);
  cpu::parallel(parts, [&](int part) {
    const cpu::Range range = cpu::share(items, parts, part);
    for (Index item = range.begin; item < range.end; ++item) body(item);
  });
}

// `terms` is about how much work an item is.
template <class Functor>
void each_item(const Context& context, const Functor& functor, Index items, Index terms = 1) {
  if (items == 0) return;
  if constexpr (gpu::built) {
    if (context.on_gpu()) return each_item_on_gpu(context.queue(), functor, items);
  }
  each_item_on_cpu(context, items, terms, functor);
}

template <class Functor>
auto team_total(const Functor& functor, Index item, int team, int first, int step) {
  if (step == team) return functor.part(item, first, team);
  auto total = team_total(functor, item, team, first, 2 * step);
  total.add(team_total(functor, item, team, first + step, 2 * step));
  return total;
}

template <class Functor>
void sum_items(const Context& context, const Functor& functor, Index items, Index terms, int team) {
  if (items == 0) return;
  if constexpr (gpu::built) {
    if (context.on_gpu()) return sum_items_on_gpu(context.queue(), functor, items, team);
  }
  each_item_on_cpu(context, items, terms, [&](Index item) {
    functor.finish(item, team == 1 ? functor.part(item, 0, 1) : team_total(functor, item, team, 0, 1));
  });
}

template <class Functor>
void sum_items(const Context& context, const Functor& functor, Index items, Index terms) {
  sum_items(context, functor, items, terms, team_for(multiprocessors_of(context), items, terms));
}

}  // namespace psk::atoms
