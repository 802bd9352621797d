// Short ways to run psikern density.
#pragma once

#include <cmath>
#include <sstream>

#include "reference.hpp"
#include "sample.hpp"

namespace test {

using Words = std::vector<std::string>;

inline Words split(const std::string& line, Words words = {}) {
  std::istringstream stream(line);
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

// A `setup` for run_program that makes the program, with its arguments, the last words of `command`.
inline std::string under(const std::string& command) { return command + " env \\"; }

// Whether standard output is one JSON value, for which the jq expression `claim` is true.
inline testing::AssertionResult json_has(const Words& arguments, const std::string& claim) {
  const std::string filter = "length == 1 and (.[0] | " + claim + ") or error(tojson)";
  return ended(run_program("psikern", arguments,
                           under(R"(f() { "$@" 2>/dev/null | jq -es )" + shell_word(filter) + "; }; f")),
               0);
}

// The values of a .npy file, with all components in one.
inline Field npy_values(const std::string& path) { return elements<double>(read_file(path).substr(128)); }

// What the command writes to a .npy file with these options.
inline Field computed(const Sample& sample, const std::string& options) {
  EXPECT_TRUE(ended(sample.density(split(options, {"-o", sample / "rho.npy"})), 0)) << options;
  return npy_values(sample / "rho.npy");
}

// Every number that follows the first `marker` in a text, up to the next word.
inline Field numbers_after(const std::string& marker, const std::string& text) {
  std::istringstream stream(text.substr(text.find(marker) + marker.size()));
  Field numbers;
  for (double number = 0; stream >> number;) numbers.push_back(number);
  return numbers;
}

// Damages the last coefficient of a .dat file's last band.
inline void spoil_last_band(const Sample& sample, const std::string& file) {
  sample.overwrite(file, std::filesystem::file_size(sample / file) - 12, std::nan(""));
}

}  // namespace test
