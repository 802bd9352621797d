#include "density/band_stream.hpp"

#include <algorithm>

namespace app {
namespace {

// A block is small beside any machine's memory, yet has enough bands to keep many threads busy.
constexpr std::int64_t block_bytes = std::int64_t{32} << 20;
constexpr std::int64_t fewest_block_bands = 16;

std::int64_t bands_that_fit(std::int64_t band_elements) {
  const std::int64_t group_bytes =
      fewest_block_bands * band_elements * std::int64_t{sizeof(std::complex<double>)};
  return fewest_block_bands * std::max<std::int64_t>(1, block_bytes / group_bytes);
}

}  // namespace

BandStream::BandStream(const qe::Run& run, const std::vector<State>& states, const DensityOptions& options,
                       std::launch policy)
    : run_(run),
      states_(states),
      single_precision_(options.single_precision()),
      policy_(policy),
      block_starts_{0} {
  const auto total = static_cast<std::int64_t>(states.size());
  for (std::int64_t first = 0; first < total; first = block_starts_.back()) {
    const State& state = states[first];
    const std::int64_t most =
        options.block_bands > 0 ? options.block_bands : bands_that_fit(elements(state, 1));
    std::int64_t count = 1;
    while (count < std::min(most, total - first) && states[first + count].in_file_of(state)) ++count;
    block_starts_.push_back(first + count);
    capacity_ = std::max(capacity_, elements(state, count));
  }
  start_reading();
}

std::int64_t BandStream::band_length(const State& state) const {
  return run_.k_points[state.k_point].plane_waves * run_.spinor_components();
}

std::int64_t BandStream::elements(const State& state, std::int64_t bands) const {
  const std::int64_t numbers = bands * band_length(state);
  return single_precision_ ? (numbers + 1) / 2 : numbers;
}

const Block* BandStream::next() {
  if (!reading_.valid()) return nullptr;
  reading_.get();
  const Block* const ready = &blocks_[(started_ - 1) % 2];
  start_reading();
  return ready;
}

void BandStream::start_reading() {
  if (started_ + 1 == block_starts_.size()) return;
  Block& block = blocks_[started_ % 2];
  block.first = block_starts_[started_];
  block.count = block_starts_[++started_] - block.first;
  reading_ = std::async(policy_, [this, &block] { read(block); });
}

void BandStream::read(Block& block) {
  const State& state = states_[block.first];
  block.miller.clear();
  if (block.first == 0 || !state.in_file_of(states_[block.first - 1])) {
    file_.emplace(run_, state.k_point, state.spin);
    block.miller = file_->read_miller();
  }
  block.file = file_->path();
  block.storage.resize(capacity_);
  block.filled = elements(state, block.count);
  for (std::int64_t i = 0; i < block.count; ++i) read_band(i, block);
}

void BandStream::read_band(std::int64_t position, Block& block) {
  const State& state = states_[block.first + position];
  const std::int64_t length = band_length(state);
  if (!single_precision_) return file_->read_bands(state.band, 1, block.storage.data() + position * length);
  wide_band_.resize(length);
  file_->read_bands(state.band, 1, wide_band_.data());
  std::copy(wide_band_.begin(), wide_band_.end(),
            reinterpret_cast<std::complex<float>*>(block.storage.data()) + position * length);
}

}  // namespace app
