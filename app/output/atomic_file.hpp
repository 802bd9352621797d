#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

#include "output/removal_on_signal.hpp"

namespace app {

// Writes beside the target and renames on commit(), so that a failure leaves an existing file whole.
// A signal that ends the process leaves no temporary file. Only one object may exist at a time.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& target);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path target_;
  std::filesystem::path temporary_;
  RemovalOnSignal removal_;
  std::FILE* stream_ = nullptr;
  bool unnamed_ = false;
};

}  // namespace app
