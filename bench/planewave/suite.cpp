// The plane-wave list: the density and the potential on an ellipsoid that spans half of each axis.
#include "planewave/forms.hpp"
#include "planewave/peers.hpp"

namespace bench::planewave {
namespace {

constexpr const char* one_band = ", one band";

void measure_listed_box(Harness& harness, Plans& plans) {
  Peers peers;
  for (const Operator which : operators) {
    if (harness.wants(title_of(which), plans.sample.name())) peers.measure_all_bands(harness, plans, which);
    if (const std::string group = title_of(which) + one_band; harness.wants(group, plans.sample.name())) {
      Operands operands(harness, plans, which);
      peers.measure(operands, operands.begin(group, 1), 1);
    }
    measure_forms(harness, plans, which);
  }
}

void run_list(Harness& harness) {
  std::vector<std::string> groups;
  for (const Operator which : operators) {
    for (const char* form : {"", one_band, single_form, spinor_form, gamma_form})
      groups.push_back(title_of(which) + form);
  }
  for_each_sample(harness, listed_boxes(harness), groups, measure_listed_box);
}

const Suite list_suite("planewave", run_list);

}  // namespace
}  // namespace bench::planewave
