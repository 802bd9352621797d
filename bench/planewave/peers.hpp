// The libraries that the density and the potential are timed beside, each at its best settings.
#pragma once

#include "planewave/operands.hpp"

namespace bench::planewave {

// For one box, and both operators. A library that fails, or whose result differs, marks its row as wrong.
class Peers {
 public:
  // Times a case of the first `bands` bands beside every library that is wanted. If it already has a
  // baseline, the row notes its share of that time.
  void measure(Operands& operands, Case subject, Index bands);
  // The row of an operator's plain call.
  void measure_all_bands(Harness& harness, Plans& plans, Operator which);
  // Only checks the case, against one library.
  void check(Operands& operands, Case& subject, Index bands);

 private:
  struct Peer {
    std::string name;
    std::function<std::unique_ptr<Pipeline>()> make;
  };

  // The dense one comes first.
  static std::vector<Peer> list(const Operands& operands, Index bands);
  Pipeline& pipeline(const Peer& peer);

  std::map<std::string, std::unique_ptr<Pipeline>> pipelines_;
};

}  // namespace bench::planewave
