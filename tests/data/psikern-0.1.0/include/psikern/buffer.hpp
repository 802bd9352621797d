#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "psikern/context.hpp"
#include "psikern/view.hpp"

namespace psikern {

/// A dense array, last axis fastest, that owns its memory on a context's device.
template <class T>
class buffer {
 public:
  /// Filled with zeros.
  buffer(context& ctx, const shape& extents) : buffer(ctx, extents, uninitialised{}) { clear(ctx); }

  /// A copy of host values, which must be as many as the extents say.
  buffer(context& ctx, const shape& extents, const std::vector<T>& values)
      : buffer(ctx, extents, uninitialised{}) {
    if (static_cast<std::int64_t>(values.size()) != size_) {
      refuse(std::to_string(values.size()) + " values for " + std::to_string(size_) + " elements");
    }
    upload(ctx, values.data(), size_);
  }

  T* data() noexcept { return block_.get(); }
  const T* data() const noexcept { return block_.get(); }
  std::int64_t size() const noexcept { return size_; }

  psikern::view<T> view() { return psikern::view<T>(data(), extents_).on(block_.get_deleter().device); }
  psikern::view<const T> view() const { return const_cast<buffer*>(this)->view(); }

  void clear(context& ctx) { detail::check(psikern_clear(ctx.handle(), bytes(size_), data())); }

  /// Overwrites the first `count` elements with host values, and waits.
  void upload(context& ctx, const T* values, std::int64_t count) {
    require_within(count);
    detail::check(psikern_upload(ctx.handle(), values, bytes(count), data()));
  }

  /// Copies the first `count` elements to the host, once the context's queued work is done.
  void download(context& ctx, T* values, std::int64_t count) const {
    require_within(count);
    detail::check(psikern_download(ctx.handle(), data(), bytes(count), values));
  }

  /// A host copy, made once the context's queued work is done.
  std::vector<T> download(context& ctx) const {
    std::vector<T> values(size_);
    download(ctx, values.data(), size_);
    return values;
  }

 private:
  struct uninitialised {};
  struct releaser {
    psikern_device device;
    void operator()(T* block) const noexcept { psikern_free(device, block); }
  };

  buffer(context& ctx, const shape& extents, uninitialised /*tag*/)
      : extents_(extents),
        size_(element_count(extents)),
        block_(static_cast<T*>(detail::created<void>(psikern_allocate, ctx.handle(), bytes(size_))),
               releaser{ctx.info().device}) {}

  [[noreturn]] static void refuse(const std::string& what) {
    throw error(PSIKERN_INVALID_ARGUMENT, "psikern::buffer: " + what);
  }

  void require_within(std::int64_t count) const {
    if (count < 0 || count > size_) {
      refuse(std::to_string(count) + " values for " + std::to_string(size_) + " elements");
    }
  }

  static std::int64_t bytes(std::int64_t count) { return count * static_cast<std::int64_t>(sizeof(T)); }

  static std::int64_t element_count(const shape& extents) {
    std::int64_t count = 1;
    for (int axis = 0; axis < extents.size(); ++axis) {
      const std::int64_t extent = extents[axis];
      if (extent < 0 || (count > 0 && extent > std::numeric_limits<std::int64_t>::max() / bytes(count))) {
        refuse("extent " + std::to_string(extent) + " of axis " + std::to_string(axis) + " is out of range");
      }
      count *= extent;
    }
    return count;
  }

  shape extents_;
  std::int64_t size_;
  std::unique_ptr<T, releaser> block_;
};

template <class T>
view<T> as_view(buffer<T>& array) {
  return array.view();
}

template <class T>
view<const T> as_view(const buffer<T>& array) {
  return array.view();
}

}  // namespace psikern
