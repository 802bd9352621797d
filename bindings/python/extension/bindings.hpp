// The parts of the module psikern._core.
#pragma once

#include "call.hpp"

namespace psk::python {

void bind_operations(nb::module_& module);
void bind_plans(nb::module_& module);

}  // namespace psk::python
