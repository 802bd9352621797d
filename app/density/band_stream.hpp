#pragma once

#include <complex>
#include <cstdint>
#include <filesystem>
#include <future>
#include <optional>
#include <vector>

#include "density/selection.hpp"
#include "qe/data_files.hpp"

namespace app {

// Some bands of one file.
struct Block {
  std::int64_t first = 0;  // in the list of states
  std::int64_t count = 0;
  std::filesystem::path file;
  std::vector<Miller> miller;  // empty unless this is the file's first block

  // (band, spinor component, G), in the first `filled` elements. A number in single precision takes half
  // an element.
  std::vector<std::complex<double>> storage;
  std::int64_t filled = 0;
};

// Reads the bands of some states in blocks.
class BandStream {
 public:
  // `run` and `states` must outlive the stream. With std::launch::async another thread reads a block ahead
  // of the caller; with std::launch::deferred, next() reads it.
  BandStream(const qe::Run& run, const std::vector<State>& states, const DensityOptions& options,
             std::launch policy);

  // The most elements of storage that a block fills.
  std::int64_t capacity() const { return capacity_; }

  // Valid until the next call. Null after the last block.
  const Block* next();

 private:
  std::int64_t band_length(const State& state) const;
  std::int64_t elements(const State& state, std::int64_t bands) const;
  void start_reading();
  void read(Block& block);
  void read_band(std::int64_t position, Block& block);

  const qe::Run& run_;
  const std::vector<State>& states_;
  bool single_precision_;
  std::launch policy_;
  std::vector<std::int64_t> block_starts_;  // and the end of the last block
  std::int64_t capacity_ = 0;
  std::size_t started_ = 0;
  Block blocks_[2];

  // Of the reading thread.
  std::optional<qe::WavefunctionFile> file_;
  std::vector<std::complex<double>> wide_band_;

  std::future<void> reading_;  // last, so that it ends before anything that it uses is destroyed
};

}  // namespace app
