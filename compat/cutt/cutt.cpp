// The functions of cuTT and LibreTT. They share one table of plans, and their results have the same values.
#include <cstdio>

#include "cutt/dense.hpp"
#include "cutt/handles.hpp"
#include "librett.h"
#include "psikern/thread.hpp"

namespace {

using compat::Plan;
using compat::refuse;

// Never destroyed: a host may destroy plans from its own static objects.
compat::Handles& handles() {
  static auto& table = *new compat::Handles;
  return table;
}

// The reason is printed, since a result cannot carry it and TiledArray's release builds ignore the result.
template <class Body>
cuttResult guarded(const char* routine, const Body& body) {
  const auto report = [&](const std::exception& error, cuttResult result) {
    (void)std::fprintf(stderr, "%s: %s\n", routine, error.what());
    return result;
  };
  try {
    return body();
  } catch (const psikern::error& error) {
    return report(error,
                  error.status() == PSIKERN_INVALID_ARGUMENT ? CUTT_INVALID_PARAMETER : CUTT_INTERNAL_ERROR);
  } catch (const std::exception& error) {
    return report(error, CUTT_INTERNAL_ERROR);
  }
}

// A route to a GPU is ignored, since a plan names its own stream.
std::optional<psikern::context> route_to_cpu() {
  psikern_context* const routed = psikern_route_drop_ins(nullptr);
  psikern_route_drop_ins(routed);
  if (routed == nullptr || psikern::context::borrow(routed).is_cuda()) return std::nullopt;
  return psikern::context::borrow(routed);
}

psikern_device current_device() {
  if (route_to_cpu()) return {PSIKERN_DEVICE_CPU, 0};
  return {PSIKERN_DEVICE_CUDA, psikern::cuda_current_device()};
}

psikern::context context_of(const Plan& plan) {
  if (plan.device.type == PSIKERN_DEVICE_CUDA) return psikern::thread_context(plan.device, plan.stream);
  std::optional<psikern::context> routed = route_to_cpu();
  return routed ? std::move(*routed) : psikern::thread_context(plan.device);
}

cuttResult make_plan(cuttHandle* handle, int rank, const int* dim, const int* permutation, size_t size,
                     cudaStream_t stream) {
  if (handle == nullptr) refuse("handle is null");
  *handle =
      handles().insert({compat::dense_permutation(rank, dim, permutation, size), current_device(), stream});
  return CUTT_SUCCESS;
}

void require_distinct(const void* idata, const void* odata) {
  if (idata == odata) refuse("idata and odata are the same buffer");
}

enum class Devices { must_match, may_differ };

cuttResult execute(cuttHandle handle, const void* idata, void* odata, Devices devices) {
  const std::optional<Plan> plan = handles().find(handle);
  if (!plan) return CUTT_INVALID_PLAN;
  require_distinct(idata, odata);
  if (devices == Devices::must_match) {
    const psikern_device current = current_device();
    if (current.type != plan->device.type || current.index != plan->device.index) return CUTT_INVALID_DEVICE;
  }
  psikern::context ctx = context_of(*plan);
  psikern::permute_planned(ctx, plan->permutation, idata, odata);
  return CUTT_SUCCESS;
}

librettResult renamed(cuttResult result) { return static_cast<librettResult>(result); }

}  // namespace

void cuttInitialize() {}
void cuttFinalize() {}

cuttResult cuttPlan(cuttHandle* handle, int rank, int* dim, int* permutation, size_t sizeofType,
                    cudaStream_t stream) {
  return guarded(__func__, [&] { return make_plan(handle, rank, dim, permutation, sizeofType, stream); });
}

cuttResult cuttPlanMeasure(cuttHandle* handle, int rank, int* dim, int* permutation, size_t sizeofType,
                           cudaStream_t stream, void* idata, void* odata) {
  return guarded(__func__, [&] {
    require_distinct(idata, odata);
    return make_plan(handle, rank, dim, permutation, sizeofType, stream);
  });
}

cuttResult cuttExecute(cuttHandle handle, void* idata, void* odata) {
  return guarded(__func__, [&] { return execute(handle, idata, odata, Devices::must_match); });
}

cuttResult cuttDestroy(cuttHandle handle) {
  return guarded(__func__, [&] { return handles().erase(handle) ? CUTT_SUCCESS : CUTT_INVALID_PLAN; });
}

void librettInitialize() {}
void librettFinalize() {}

librettResult librettPlan(librettHandle* handle, int rank, int* dim, int* permutation, size_t sizeofType,
                          librett_gpuStream_t& stream) {
  return renamed(
      guarded(__func__, [&] { return make_plan(handle, rank, dim, permutation, sizeofType, stream); }));
}

librettResult librettPlanMeasure(librettHandle* handle, int rank, int* dim, int* permutation,
                                 size_t sizeofType, librett_gpuStream_t& stream, void* idata, void* odata) {
  return renamed(guarded(__func__, [&] {
    require_distinct(idata, odata);
    return make_plan(handle, rank, dim, permutation, sizeofType, stream);
  }));
}

librettResult librettExecute(librettHandle handle, void* idata, void* odata) {
  return renamed(guarded(__func__, [&] { return execute(handle, idata, odata, Devices::may_differ); }));
}

librettResult librettDestroy(librettHandle handle) { return renamed(cuttDestroy(handle)); }
