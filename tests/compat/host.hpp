// Stands in for a host code's memory management, so that the tests of the drop-ins need no psikern header.
// On the CPU, a thread's first allocation also routes its drop-in calls there.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace host {

// Uninitialised. Null where there is no room.
std::shared_ptr<void> allocate(std::int64_t bytes);
void upload(const void* from, std::int64_t bytes, void* to);
void download(const void* from, std::int64_t bytes, void* to);

// body(0) to body(7), each on a thread of its own.
void on_eight_threads(const std::function<void(int)>& body);

// Device memory that is aligned no further than its elements need.
template <class T>
class Array {
 public:
  Array(const std::vector<T>& values) : size_(values.size()), block_(allocate(bytes() + alignof(T))) {
    upload(values.data(), bytes(), *this);
  }
  Array(std::initializer_list<T> values) : Array(std::vector<T>(values)) {}

  operator T*() const { return reinterpret_cast<T*>(static_cast<char*>(block_.get()) + alignof(T)); }

  std::vector<T> read() const {
    std::vector<T> values(size_);
    download(*this, bytes(), values.data());
    return values;
  }

 private:
  std::int64_t bytes() const { return static_cast<std::int64_t>(size_ * sizeof(T)); }

  std::size_t size_;
  std::shared_ptr<void> block_;
};

}  // namespace host
