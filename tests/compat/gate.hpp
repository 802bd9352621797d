#pragma once

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <chrono>
#include <future>

namespace host {

// Holds up a stream until it is opened, or for `patience`.
class Gate {
 public:
  Gate(cudaStream_t stream, std::chrono::milliseconds patience) : stream_(stream), patience_(patience) {
    const auto wait = [](void* self) {
      const auto* gate = static_cast<Gate*>(self);
      (void)gate->opened_.wait_for(gate->patience_);
    };
    EXPECT_EQ(cudaLaunchHostFunc(stream, wait, this), cudaSuccess);
  }
  ~Gate() {
    open_.set_value();
    EXPECT_EQ(cudaStreamSynchronize(stream_), cudaSuccess);
  }

  bool holds() const { return cudaStreamQuery(stream_) == cudaErrorNotReady; }

 private:
  cudaStream_t stream_;
  std::chrono::milliseconds patience_;
  std::promise<void> open_;
  std::future<void> opened_ = open_.get_future();
};

}  // namespace host
