// What a shape is expected to need and to cost, without compiling it.
#pragma once

#include "planewave/gpu/shape.hpp"

namespace psk::planewave {

// For each thread.
int plane_registers(const Shape& shape);
int column_registers(const Shape& shape);

// Multiprocessor cycles for each point of one unit: the plane pass, and what folding adds to the way back.
double predicted_cycles(const Shape& shape);

}  // namespace psk::planewave
