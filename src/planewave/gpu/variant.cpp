#include "planewave/gpu/variant.hpp"

#include "planewave/butterfly.hpp"
#include "planewave/constants.hpp"

namespace psk::planewave {
namespace {

// In the order that GpuLine::twiddle_start describes.
void add_twiddles(const GpuLine& line, int fold, std::vector<Complex<double>>& table) {
  for (int stage = 0; stage < line.stages; ++stage) {
    const Index span = line.span(stage);
    const Index folds = stage == 0 ? line.folds : 1;
    for (Index k = 0; k < span && span > 1; ++k) {
      for (Index a = 0; a < line.radix[stage]; ++a) {
        table.push_back(unit_root((line.origin % span + k) * (fold % folds + folds * a),
                                  folds * line.radix[stage] * span));
      }
    }
  }
  for (Index j = 0; j < line.inputs(0) && line.folds > 1; ++j) {
    table.push_back(unit_root((line.origin / line.span(0) + j) * fold, Index{line.folds} * line.radix[0]));
  }
}

}  // namespace

Variant::Variant(const Context& context, const Shape& chosen) : shape(chosen) {
  std::vector<Complex<double>> table;
  for (const auto& side : shape.line) {
    outward_bytes_ = static_cast<Index>(table.size()) * 2 * shape.real_bytes;
    for (const GpuLine& line : side) {
      for (int fold = 0; fold < line.folds; ++fold) add_twiddles(line, fold, table);
    }
  }
  twiddles_ = {context, in_precision(table, shape.real_bytes == 4)};
}

void Variant::start_loading(const Device& device, EntrySet wanted) const {
  for (int i = 0; i < entry_count; ++i) {
    if ((wanted & ~tried_ & only(Entry{i})) != 0) device.start_loading(shape, Entry{i});
  }
}

bool Variant::load(const Context& context, const Device& device, EntrySet wanted) {
  if ((wanted & ~tried_) != 0) {
    const std::lock_guard<std::mutex> lock(mutex_);
    std::vector<Entry> missing;
    for (int i = 0; i < entry_count; ++i) {
      if ((wanted & ~tried_ & only(Entry{i})) != 0) missing.push_back(Entry{i});
    }
    auto results = device.load(context, shape, missing);
    for (std::size_t i = 0; i < missing.size(); ++i) {
      if ((entries_[static_cast<int>(missing[i])] = std::move(results[i]))) loaded_ |= only(missing[i]);
    }
    tried_ |= wanted;
  }
  return (wanted & ~loaded_) == 0;
}

}  // namespace psk::planewave
