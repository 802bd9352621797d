// One rank's work: calls of the main library on checked arrays.
#pragma once

#include <initializer_list>

#include "core/array.hpp"
#include "psikern/c/core.h"

namespace psk::mpi {

// Thrown when the thread's last error already describes the failure.
struct Reported {
  psikern_status status;
};

inline void check(psikern_status status) {
  if (status != PSIKERN_SUCCESS) throw Reported{status};
}

// Makes the exception being handled the thread's last error, under the name of `function`.
psikern_status report(const char* function) noexcept;

// An array as an argument of a C function.
class Described {
 public:
  Described(const Array& array);
  operator const psikern_array*() const { return &descriptor_; }

 private:
  psikern_array descriptor_;
};

// Dense, with the last axis fastest.
Array dense(char* data, Dtype dtype, int rank, const Index* extents);
inline Array dense(char* data, Dtype dtype, std::initializer_list<Index> extents) {
  return dense(data, dtype, static_cast<int>(extents.size()), extents.begin());
}
inline Index bytes_of(const Array& array) { return array.size() * array.element_size(); }

// Memory on a context's device, which grows and is kept.
class Block {
 public:
  explicit Block(psikern_device device) : device_(device) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() { psikern_free(device_, data_); }

  void reserve(psikern_context* context, Index bytes);
  char* data() const { return static_cast<char*>(data_); }

 private:
  psikern_device device_;
  void* data_ = nullptr;
  Index bytes_ = 0;
};

class Local {
 public:
  explicit Local(psikern_context* borrowed);

  // Checked arguments, which are on the context's device.
  Array input(const psikern_array* descriptor, const char* name) const;
  Array output(const psikern_array* descriptor, const char* name) const;

  void copy(const Array& x, const Array& out) const;
  // out = beta out + x
  void add(const Array& x, psikern_scalar beta, const Array& out) const;
  // x = beta x, where a beta of zero does not read x.
  void scale(const Array& x, psikern_scalar beta) const;

  // A float64 zero on the device.
  Array zero() const { return dense(spare_.data(), Dtype::f64, {}); }
  bool on_gpu() const { return device.type == PSIKERN_DEVICE_CUDA; }

  psikern_context* const context;
  const psikern_device device;

 private:
  Block spare_;
};

}  // namespace psk::mpi
