#pragma once

#include <cstdlib>
#include <functional>
#include <thread>
#include <vector>

namespace test {

// body(0), ..., body(7), each on a thread of its own. With PSIKERN_TEST_TAKE_TURNS set, one after another.
inline void on_eight_threads(const std::function<void(int)>& body) {
  const bool take_turns = std::getenv("PSIKERN_TEST_TAKE_TURNS") != nullptr;
  std::vector<std::thread> threads(8);
  for (int i = 0; i < 8; ++i) {
    threads[i] = std::thread(body, i);
    if (take_turns) threads[i].join();
  }
  for (std::thread& thread : threads) {
    if (thread.joinable()) thread.join();
  }
}

}  // namespace test
