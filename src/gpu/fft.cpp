#include "gpu/fft.hpp"

#include <cufft.h>

#include "core/error.hpp"
#include "gpu/library.hpp"
#include "gpu/vendor.hpp"

namespace psk::gpu {
namespace {

const Library& cufft() {
  static const Library& loaded =
      *new Library("libcufft.so." + to_text(CUFFT_VER_MAJOR));  // plans may outlive statics
  return loaded;
}

void check(cufftResult result, const char* action) {
  if (result == CUFFT_SUCCESS) return;
  fail(result == CUFFT_ALLOC_FAILED ? PSIKERN_OUT_OF_MEMORY : PSIKERN_DEVICE_ERROR, "cuFFT failed while ",
       action, ": status ", static_cast<int>(result));
}

}  // namespace

Fft::Fft(const Queue& queue, const std::array<int, 3>& extents, bool single)
    : fence_(queue), device_(queue.device), single_(single) {
  const RelaxedCapture relaxed;
  long long sizes[] = {extents[0], extents[1], extents[2]};
  std::size_t bytes = 0;
  check(PSK_LOAD(cufft(), cufftCreate)(&plan_), "creating a plan");
  cufftResult result = PSK_LOAD(cufft(), cufftSetAutoAllocation)(plan_, 0);
  if (result == CUFFT_SUCCESS) {
    result = PSK_LOAD(cufft(), cufftMakePlanMany64)(plan_, 3, sizes, nullptr, 1, 0, nullptr, 1, 0,
                                                    single ? CUFFT_C2C : CUFFT_Z2Z, 1, &bytes);
  }
  if (result != CUFFT_SUCCESS) (void)PSK_LOAD(cufft(), cufftDestroy)(plan_);
  check(result, "planning a transform");
  work_bytes_ = static_cast<Index>(bytes);
}

Fft::~Fft() {
  fence_.wait();
  // Fails only when the process is ending or the device has failed.
  (void)guard("destroying a cuFFT plan", [&] {
    const CurrentDevice current(device_);
    const RelaxedCapture relaxed;
    (void)PSK_LOAD(cufft(), cufftDestroy)(plan_);
  });
}

void Fft::run(const Queue& queue, int sign, void* work, void* box) const {
  static auto* const set_stream = PSK_LOAD(cufft(), cufftSetStream);
  static auto* const set_work_area = PSK_LOAD(cufft(), cufftSetWorkArea);
  static auto* const run_single = PSK_LOAD(cufft(), cufftExecC2C);
  static auto* const run_double = PSK_LOAD(cufft(), cufftExecZ2Z);
  check(set_stream(plan_, stream_of(queue)), "choosing the stream");
  // Giving a work area to a plan that needs none can make it fail.
  if (work_bytes_ > 0) check(set_work_area(plan_, work), "setting the work area");
  auto* const narrow = static_cast<cufftComplex*>(box);
  auto* const wide = static_cast<cufftDoubleComplex*>(box);
  check(single_ ? run_single(plan_, narrow, narrow, sign) : run_double(plan_, wide, wide, sign),
        "transforming");
}

}  // namespace psk::gpu
