// A device that runs the GPU's kernels on the host, a phase at a time.
#pragma once

#include "planewave/gpu/device.hpp"

namespace test {

constexpr psk::gpu::Limits hopper = {90, 132, 232448, 233472};

// Of the planes. The device takes the planner's best shape of that form.
enum class Form { plain, merged, split };

// Its kernels are those of planned_shapes.inc. Asking for another fails the test, with the line to add.
// So does the general path, unless the device has no shared memory.
std::unique_ptr<psk::planewave::Device> make_host_device(const psk::planewave::Box& box,
                                                         const psk::gpu::Limits& limits, Form form);

}  // namespace test
