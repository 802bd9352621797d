#include "gpu/fft.hpp"

#include <cufft.h>

#include <atomic>
#include <cstdlib>

#include "core/error.hpp"
#include "gpu/library.hpp"
#include "gpu/shortage.hpp"
#include "gpu/vendor.hpp"

namespace psk::gpu {
namespace {

// Exit destroys cuFFT's static objects before those that the program made earlier, which may hold plans.
std::atomic<bool> exiting{false};

struct Functions {
  Functions() {
    (void)std::atexit([] { exiting = true; });
  }

  Library library{"libcufft.so." + to_text(CUFFT_VER_MAJOR)};  // 11 in CUDA 12, and 12 in CUDA 13
  decltype(&cufftCreate) create = PSK_LOAD(library, cufftCreate);
  decltype(&cufftDestroy) destroy = PSK_LOAD(library, cufftDestroy);
  decltype(&cufftSetAutoAllocation) set_auto_allocation = PSK_LOAD(library, cufftSetAutoAllocation);
  decltype(&cufftMakePlanMany64) make_plan = PSK_LOAD(library, cufftMakePlanMany64);
  decltype(&cufftSetStream) set_stream = PSK_LOAD(library, cufftSetStream);
  decltype(&cufftSetWorkArea) set_work_area = PSK_LOAD(library, cufftSetWorkArea);
  decltype(&cufftExecC2C) run_single = PSK_LOAD(library, cufftExecC2C);
  decltype(&cufftExecZ2Z) run_double = PSK_LOAD(library, cufftExecZ2Z);
};

const Functions& cufft() {
  static const auto& functions = *new Functions;  // never destroyed: plans may outlive static objects
  return functions;
}

Shortage shortage_of(cufftResult result) {
  switch (result) {
    case CUFFT_ALLOC_FAILED:
      return Shortage::certain;
    case CUFFT_SETUP_FAILED:
    case CUFFT_EXEC_FAILED:
    case CUFFT_INTERNAL_ERROR:
      return Shortage::possible;
    default:
      return Shortage::unrelated;
  }
}

void check(cufftResult result, const char* action) {
  if (result != CUFFT_SUCCESS)
    fail_in(shortage_of(result), "cuFFT", action, "status " + to_text(static_cast<int>(result)));
}

}  // namespace

Fft::Fft(const Queue& queue, FftShape shape, bool single)
    : fence_(queue), device_(queue.device), single_(single) {
  const RelaxedCapture relaxed;
  long long* const sizes = shape.extents.data();
  long long* const layout = shape.interleaved ? sizes : nullptr;  // without one, cuFFT ignores the steps
  std::size_t bytes = 0;
  check(cufft().create(&plan_), "creating a plan");
  cufftResult result = cufft().set_auto_allocation(plan_, 0);
  if (result == CUFFT_SUCCESS) {
    result = cufft().make_plan(plan_, static_cast<int>(shape.extents.size()), sizes, layout, shape.count, 1,
                               layout, shape.count, 1, single ? CUFFT_C2C : CUFFT_Z2Z, shape.count, &bytes);
  }
  if (result != CUFFT_SUCCESS) (void)cufft().destroy(plan_);
  check(result, "planning a transform");
  work_bytes_ = static_cast<Index>(bytes);
}

Fft::~Fft() {
  if (exiting) return;
  fence_.wait();
  // Fails only when the device has failed.
  (void)guard("destroying a cuFFT plan", [&] {
    const CurrentDevice current(device_);
    const RelaxedCapture relaxed;
    (void)cufft().destroy(plan_);
  });
}

void Fft::run(const Queue& queue, int sign, void* work, void* data) const {
  check(cufft().set_stream(plan_, stream_of(queue)), "choosing the stream");
  // Giving a work area to a plan that needs none can make it fail.
  if (work_bytes_ > 0) check(cufft().set_work_area(plan_, work), "setting the work area");
  auto* const narrow = static_cast<cufftComplex*>(data);
  auto* const wide = static_cast<cufftDoubleComplex*>(data);
  check(
      single_ ? cufft().run_single(plan_, narrow, narrow, sign) : cufft().run_double(plan_, wide, wide, sign),
      "transforming");
}

}  // namespace psk::gpu
