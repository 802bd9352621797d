// What a shape is expected to need and to cost, without compiling it.
#pragma once

#include "planewave/gpu/shape.hpp"

namespace psk::planewave {

constexpr int max_gpu_radix = 20;

// A multiprocessor divides its warps and registers among its schedulers.
constexpr int schedulers = 4;
constexpr int registers_per_scheduler = 16384;

int longest_radix(const GpuLine& line);

// The fewest that a thread can do with.
int plane_registers(const Shape& shape);
int column_registers(const Shape& shape);
int turn_registers(const Shape& shape);

// Picoseconds on an H100 for each point of one unit, of the parts that the shape of the planes decides.
double predicted_time(const Shape& shape);

}  // namespace psk::planewave
