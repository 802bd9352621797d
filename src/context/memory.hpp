// Memory on a context's device, other than its scratch.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "context/context.hpp"

namespace psk {

void* allocate(const Context& context, Index bytes);
void release(psikern_device device, void* block) noexcept;

// Between the host and the context's device, in either direction.
void copy_and_wait(const Context& context, const void* from, Index bytes, void* to);
void clear(const Context& context, Index bytes, void* block);

// Constant values that a plan keeps on its device. Any stream may use them once they are made, and their
// release waits for queued work.
template <class T>
class Table {
 public:
  Table() = default;
  Table(const Context& context, const std::vector<T>& values) {
    const auto bytes = static_cast<Index>(values.size() * sizeof(T));
    block_ = {static_cast<T*>(allocate(context, bytes)), Releaser{context.device()}};
    copy_and_wait(context, values.data(), bytes, block_.get());
  }

  const T* data() const { return block_.get(); }

 private:
  struct Releaser {
    psikern_device device;
    void operator()(T* block) const noexcept { release(device, block); }
  };

  std::unique_ptr<T, Releaser> block_;
};

// Tables in one block of a device's memory, since each allocation and upload there is slow.
class Bundle {
 public:
  // Returns the table's offset.
  template <class T>
  Index add(const std::vector<T>& table) {
    const auto offset = static_cast<Index>(staged_.size());
    const char* const bytes = reinterpret_cast<const char*>(table.data());
    staged_.insert(staged_.end(), bytes, bytes + table.size() * sizeof(T));
    staged_.resize(round_up(staged_.size(), memory_alignment));
    return offset;
  }

  void upload(const Context& context) { block_ = Table<char>(context, std::exchange(staged_, {})); }

  template <class T>
  const T* at(Index offset) const {
    return reinterpret_cast<const T*>(block_.data() + offset);
  }

 private:
  std::vector<char> staged_;
  Table<char> block_;
};

}  // namespace psk
