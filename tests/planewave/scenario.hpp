// A grid, a sphere and a way of laying out arrays, on which each operator can be checked.
#pragma once

#include <functional>
#include <map>
#include <ostream>

#include "planewave/reference.hpp"
#include "psikern/planewave.hpp"
#include "support/backend.hpp"
#include "support/placed.hpp"

namespace test {

// Hands out scratch memory that is full of NaN.
struct DirtyMemory {
  psikern::context ctx = make_context();
  std::map<void*, psikern::buffer<char>> blocks;
  int requests = 0;

  psikern::context_options added_to(psikern::context_options options) {
    const auto allocate = [](void* user, Index bytes) -> void* {
      auto& self = *static_cast<DirtyMemory*>(user);
      ++self.requests;
      psikern::buffer<char> block(self.ctx, bytes, std::vector<char>(bytes, -1));
      void* const address = block.data();
      return self.blocks.emplace(address, std::move(block)).first->first;
    };
    const auto release = [](void* user, void* block, Index) {
      static_cast<DirtyMemory*>(user)->blocks.erase(block);
    };
    options.allocator = {allocate, release, this};
    return options;
  }
};

// How the last axes of a field are given. The padding is that of the grid's options.
enum class Fields { box, padded, flat };

// Where an exchange kernel is not zero.
enum class Support { whole_box, inscribed_ball, small_ball, one_sided, origin, nowhere };

struct Scenario {
  Triple box = {12, 15, 20};
  Outline outline = Outline::ball;
  bool gamma = false;
  Index bands = 3;
  Index spins = 1;
  Index sources = 4;
  Support support = Support::whole_box;
  Layout layout = Layout::dense;
  Fields fields = Fields::box;
  psikern::grid_options grid;
  psikern::context_options context;
  int threads = 3;
  int seed = 1;
  // Lets a test put another implementation behind the grid.
  std::function<void(const psikern::grid&)> adapt_grid;
};

std::ostream& operator<<(std::ostream& stream, const Scenario& scenario);

psikern::sphere make_sphere(const psikern::grid& grid, const Waves& waves);

// Runs the kernel through its public call, with every form that the scenario allows, against the reference.
// Scratch memory starts as NaN.
void check(psikern::kernel which, const Scenario& scenario);

// Every kernel that the scenario's number of spins allows.
void check_all(const Scenario& scenario);

// The calls that take a factor, wavevectors or an exchange kernel.
enum class CallForm {
  scaled_to_grid,
  scaled_to_sphere,
  scaled_potential,
  kinetic_density,
  kinetic_potential,
  exchange,
  exchange_from_fields,
  accumulated_exchange,
  symmetric_exchange,
  mutual_exchange,
  pair_densities,
  pair_potentials
};

// As for a kernel.
void check(CallForm form, const Scenario& scenario);

// The density and the potential on a set of the scenario's sphere, a ragged one and an empty one.
void check_set(const Scenario& scenario);

}  // namespace test
