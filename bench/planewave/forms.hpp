#pragma once

#include "planewave/operands.hpp"

namespace bench::planewave {

// What follows the operator's title in the group of each form.
constexpr const char* single_form = ", single";
constexpr const char* spinor_form = ", spinors";
constexpr const char* gamma_form = ", gamma";

// Those that are wanted, each beside our complex double-precision call.
void measure_forms(Harness& harness, Plans& plans, Operator which);

}  // namespace bench::planewave
