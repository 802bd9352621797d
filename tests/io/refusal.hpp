#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <stdexcept>
#include <string>

namespace test {

inline std::string refusal(const std::function<void()>& read) try {
  read();
  return "no refusal";
} catch (const std::runtime_error& error) {
  return error.what();
}

}  // namespace test

#define EXPECT_REFUSAL(words, call) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words, test::refusal([&] { call; }))
