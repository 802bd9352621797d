// Ranks that are threads of one process, so that many splits can be tried quickly, and on every back end.
#pragma once

#include <condition_variable>
#include <cstring>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "psikern/mpi_operators.hpp"
#include "support/backend.hpp"

namespace test {

struct Rank {
  int index, count;
  const psikern::context& local;
  const psikern::mpi::context& all;
};

class ThreadRanks {
 public:
  explicit ThreadRanks(int count, std::int64_t buffer_limit = 0) : posts_(count), limit_(buffer_limit) {}

  void run(const std::function<void(const Rank&)>& body) {
    const int count = static_cast<int>(posts_.size());
    std::vector<std::thread> threads;
    for (int index = 0; index < count; ++index) {
      threads.emplace_back([&, index] {
        Seat seat = {this, index};
        const psikern_mpi_transport transport = {
            sizeof transport, index, count, 0, all_to_all, reinterpret_cast<std::int64_t>(&seat)};
        const psikern::context local = make_context({}, 1);
        EXPECT_NO_THROW(body({index, count, local, psikern::mpi::context(local, &transport, {limit_})}));
      });
    }
    for (std::thread& thread : threads) thread.join();
  }

  // The most bytes that a rank has received in one message.
  std::int64_t largest_message() const { return largest_; }

 private:
  struct Seat {
    ThreadRanks* ranks;
    int index;
  };
  struct Post {
    const char* data;
    const std::int32_t *bytes, *offsets;
  };

  // A rank that the others have left alone ends the program, which would otherwise hang.
  void meet(std::int64_t received) {
    std::unique_lock<std::mutex> lock(mutex_);
    largest_ = std::max(largest_, received);
    const std::size_t wanted = (arrivals_++ / posts_.size() + 1) * posts_.size();
    if (arrivals_ == wanted) met_.notify_all();
    if (!met_.wait_for(lock, std::chrono::minutes(3), [&] { return arrivals_ >= wanted; })) std::abort();
  }

  static std::int32_t all_to_all(std::int64_t handle, const void* send, const std::int32_t* send_bytes,
                                 const std::int32_t* send_offsets, void* receive,
                                 const std::int32_t* receive_bytes, const std::int32_t* receive_offsets) {
    const auto [ranks, self] = *reinterpret_cast<Seat*>(handle);
    ranks->posts_[self] = {static_cast<const char*>(send), send_bytes, send_offsets};
    ranks->meet(0);
    std::int64_t received = 0;
    for (std::size_t other = 0; other < ranks->posts_.size(); ++other) {
      const Post& post = ranks->posts_[other];
      EXPECT_EQ(post.bytes[self], receive_bytes[other]);
      if (const int bytes = std::min(post.bytes[self], receive_bytes[other]); bytes > 0)
        std::memcpy(static_cast<char*>(receive) + receive_offsets[other], post.data + post.offsets[self],
                    bytes);
      received += receive_bytes[other];
    }
    ranks->meet(received);
    return 0;
  }

  std::vector<Post> posts_;
  std::int64_t limit_;
  std::mutex mutex_;
  std::condition_variable met_;
  std::size_t arrivals_ = 0;
  std::int64_t largest_ = 0;
};

}  // namespace test
