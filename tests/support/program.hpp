// Runs the project's programs as a user would.
#pragma once

#include <sys/wait.h>

#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/backend.hpp"

namespace test {

struct Outcome {
  int status;          // 128 and above, or -1: killed by a signal
  std::string output;  // standard output and standard error
};

// The value of --device for this process's back end.
inline std::string device_name() { return on_cuda() ? "cuda" : "cpu"; }

inline std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

// Runs `name`, which lies beside the test program, with this process's instruction set. `setup` is shell
// code that comes first. Where the tests run on an emulator, PSIKERN_EMULATOR is its command.
inline Outcome run_program(const std::string& name, const std::vector<std::string>& arguments,
                           const std::string& setup = "") {
  std::string command = setup + "\n";
  if (!on_cuda()) command += std::string("PSIKERN_ISA=") + psikern_isa_name(make_context().info().isa) + " ";
  command += "$PSIKERN_EMULATOR " +
             shell_word(std::filesystem::read_symlink("/proc/self/exe").replace_filename(name));
  for (const std::string& argument : arguments) command += " " + shell_word(argument);

  std::FILE* const pipe = popen((command + " 2>&1").c_str(), "r");
  if (pipe == nullptr) throw std::runtime_error("cannot run " + command);
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  const int status = pclose(pipe);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, output};
}

// Whether the program ended with this status and printed each of `phrases`.
inline testing::AssertionResult ended(const Outcome& outcome, int status,
                                      const std::vector<std::string>& phrases = {}) {
  if (outcome.status != status) {
    return testing::AssertionFailure() << "exit status " << outcome.status << " after:\n" << outcome.output;
  }
  for (const std::string& phrase : phrases) {
    if (outcome.output.find(phrase) == std::string::npos) {
      return testing::AssertionFailure() << '"' << phrase << "\" is not in:\n" << outcome.output;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace test
