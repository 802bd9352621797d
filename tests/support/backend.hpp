// The back end that this process tests.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "psikern/context.hpp"

namespace test {

bool on_cuda();

// Three threads divide few sizes evenly.
psikern::context make_context(psikern::context_options options = {}, int threads = 3);

// Whether `call` fails with this status and a message that contains `words`.
inline testing::AssertionResult fails(psikern_status status, const std::string& words,
                                      const std::function<void()>& call) {
  try {
    call();
  } catch (const psikern::error& error) {
    if (error.status() == status && std::string(error.what()).find(words) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "status " << error.status() << ", " << error.what();
  }
  return testing::AssertionFailure() << "the call succeeded";
}

inline testing::AssertionResult refused(const std::string& words, const std::function<void()>& call) {
  return fails(PSIKERN_INVALID_ARGUMENT, words, call);
}

// Whether `call` is refused for this argument, which the message names too.
inline testing::AssertionResult blames(const std::string& argument, const std::function<void()>& call) {
  std::string blamed;
  testing::AssertionResult result = refused(argument, [&] {
    try {
      call();
    } catch (const psikern::error& error) {
      blamed = error.argument();
      throw;
    }
  });
  if (result && blamed != argument)
    return testing::AssertionFailure() << "the error blames '" << blamed << "'";
  return result;
}

}  // namespace test
