#include "gpu/capture.hpp"

#include <cstdint>
#include <vector>

#include "gpu/vendor.hpp"

namespace psk::gpu {

bool allocated_by_capture(const Queue& queue, const void* pointer) {
  if (!capturing(queue)) return false;
  const char* const action = "looking through the captured graph";
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = nullptr;
  check(cudaStreamGetCaptureInfo(stream_of(queue), &status, nullptr, &graph), action);
  if (status != cudaStreamCaptureStatusActive) return false;
  std::size_t count = 0;
  check(cudaGraphGetNodes(graph, nullptr, &count), action);
  if (count == 0) return false;
  std::vector<cudaGraphNode_t> nodes(count);
  check(cudaGraphGetNodes(graph, nodes.data(), &count), action);
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
    check(cudaGraphNodeGetType(node, &type), action);
    if (type != cudaGraphNodeTypeMemAlloc) continue;
    cudaMemAllocNodeParams block;
    check(cudaGraphMemAllocNodeGetParams(node, &block), action);
    const auto offset =
        reinterpret_cast<std::uintptr_t>(pointer) - reinterpret_cast<std::uintptr_t>(block.dptr);
    if (offset < block.bytesize && block.poolProps.location.id == queue.device) return true;
  }
  return false;
}

}  // namespace psk::gpu
