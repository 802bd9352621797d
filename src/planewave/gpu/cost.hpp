// What a shape is expected to need and to cost, without compiling it.
#pragma once

#include <array>

#include "gpu/runtime.hpp"
#include "planewave/gpu/shape.hpp"

namespace psk::planewave {

constexpr int max_gpu_radix = 20;

// A multiprocessor divides its warps and registers among its schedulers.
constexpr int schedulers = 4;
constexpr int registers_per_scheduler = 16384;

// The complex numbers that a merged butterfly holds between its halves.
int merged_values(const Shape& shape);

// The fewest that a thread can do with.
int plane_registers(const Shape& shape);
int lone_registers(const Shape& shape, const GpuLine& line);  // of a pass along this line alone
int turn_registers(const Shape& shape);

// What is planned on its own: the planes with the z passes that they affect, and the turn.
enum class Part { planes, turn };

// The parts whose times are fitted together.
enum class Model { one_way, both_ways, pairs, turn };
Model model_of(const Shape& shape, Part part);

// A time is a weighted sum of these. Those that a model does not use are zero.
using Terms = std::array<double, 21>;
Terms terms_of(const Shape& shape, Part part);

// Picoseconds for each point of one unit, with the weights of the most similar GPU.
double predicted_time(const Shape& shape, Part part, const gpu::Limits& limits);

}  // namespace psk::planewave
