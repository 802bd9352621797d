#pragma once

#include <complex>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "psikern/c/core.h"
#include "psikern/error.hpp"

namespace psikern {

/// The element type code of T. Types without arithmetic here count as plain bytes of their size.
template <class T>
constexpr std::int32_t dtype_of() {
  using U = std::remove_cv_t<T>;
  constexpr bool integer = std::is_integral_v<U> && std::is_signed_v<U>;
  static_assert(std::is_trivially_copyable_v<U> && sizeof(U) <= 16 && (sizeof(U) & (sizeof(U) - 1)) == 0,
                "elements are trivially copyable and have 1, 2, 4, 8 or 16 bytes");
  if (std::is_same_v<U, float>) return PSIKERN_FLOAT32;
  if (std::is_same_v<U, double>) return PSIKERN_FLOAT64;
  if (std::is_same_v<U, std::complex<float>>) return PSIKERN_COMPLEX64;
  if (std::is_same_v<U, std::complex<double>>) return PSIKERN_COMPLEX128;
  if (sizeof(U) == 1) return PSIKERN_BYTES1;
  if (sizeof(U) == 2) return PSIKERN_BYTES2;
  if (sizeof(U) == 4) return integer ? PSIKERN_INT32 : PSIKERN_BYTES4;
  if (sizeof(U) == 8) return integer ? PSIKERN_INT64 : PSIKERN_BYTES8;
  return PSIKERN_BYTES16;
}

/// Extents, strides or axes: a braced list or a container of up to PSIKERN_MAX_RANK integers.
class shape {
 public:
  shape() = default;
  template <class... Integers, std::enable_if_t<(std::is_integral_v<Integers> && ...), int> = 0>
  shape(Integers... values) {
    (push_back(static_cast<std::int64_t>(values)), ...);
  }
  template <class Container, class = decltype(std::begin(std::declval<const Container&>()))>
  shape(const Container& values) {
    for (const auto value : values) push_back(static_cast<std::int64_t>(value));
  }

  void push_back(std::int64_t value) {
    if (size_ == PSIKERN_MAX_RANK) throw error(PSIKERN_INVALID_ARGUMENT, "psikern::shape: more than 32 axes");
    values_[size_++] = value;
  }
  int size() const noexcept { return size_; }
  const std::int64_t* data() const noexcept { return values_; }
  std::int64_t operator[](int axis) const noexcept { return values_[axis]; }

 private:
  int size_ = 0;
  std::int64_t values_[PSIKERN_MAX_RANK] = {};
};

/// Elements that someone else owns: a pointer, extents, and strides that count elements.
template <class T>
class view {
 public:
  /// Dense, with the last axis fastest.
  view(T* data, const shape& extents)
      : array_(psikern_make_array(data, dtype_of<T>(), extents.size(), extents.data(), nullptr)) {}

  view(T* data, const shape& extents, const shape& strides)
      : array_(psikern_make_array(data, dtype_of<T>(), extents.size(), extents.data(), strides.data())) {
    if (strides.size() != extents.size()) {
      refuse(std::to_string(strides.size()) + " strides for " + std::to_string(extents.size()) + " extents");
    }
  }

  template <class U, std::enable_if_t<std::is_same_v<const U, T>, int> = 0>
  view(const view<U>& other) : array_(other.descriptor()) {}

  T* data() const noexcept { return static_cast<T*>(array_.data); }
  int rank() const noexcept { return array_.rank; }
  std::int64_t extent(int axis) const { return array_.extents[checked(axis)]; }
  std::int64_t stride(int axis) const { return array_.strides[checked(axis)]; }
  const psikern_array& descriptor() const noexcept { return array_; }

  /// The indices first, ..., first + count - 1 of one axis.
  view slice(int axis, std::int64_t first, std::int64_t count) const {
    if (first < 0 || count < 0 || count > extent(axis) - first) {
      refuse(std::to_string(count) + " indices from " + std::to_string(first) + " on an axis of extent " +
             std::to_string(extent(axis)));
    }
    view result = *this;
    result.array_.data = const_cast<std::remove_cv_t<T>*>(data() + first * stride(axis));
    result.array_.extents[axis] = count;
    return result;
  }

  /// One index of an axis, with that axis left out.
  view select(int axis, std::int64_t index) const {
    view result = slice(axis, index, 1);
    for (int later = axis + 1; later < rank(); ++later) result.swap_axes(later - 1, later);
    --result.array_.rank;
    return result;
  }

  /// States where the memory is, so that a context elsewhere refuses it.
  view on(psikern_device device) const noexcept {
    view result = *this;
    result.array_.device = device;
    return result;
  }

  /// The same memory with the axes in reverse order: row-major becomes column-major.
  view transposed() const noexcept {
    view result = *this;
    for (int axis = 0; axis < rank() / 2; ++axis) result.swap_axes(axis, rank() - 1 - axis);
    return result;
  }

  /// The same memory, read as its complex conjugate.
  view<const T> conjugated() const noexcept {
    view<const T> result = *this;
    result.array_.flags ^= PSIKERN_CONJUGATED;
    return result;
  }

 private:
  template <class>
  friend class view;

  [[noreturn]] static void refuse(const std::string& what) {
    throw error(PSIKERN_INVALID_ARGUMENT, "psikern::view: " + what);
  }

  int checked(int axis) const {
    if (axis < 0 || axis >= rank())
      refuse("axis " + std::to_string(axis) + " at rank " + std::to_string(rank()));
    return axis;
  }

  void swap_axes(int a, int b) noexcept {
    std::swap(array_.extents[a], array_.extents[b]);
    std::swap(array_.strides[a], array_.strides[b]);
  }

  psikern_array array_;
};

template <class T>
view<T> as_view(const view<T>& array) {
  return array;
}

template <class T, class Allocator>
view<T> as_view(std::vector<T, Allocator>& values) {
  return {values.data(), values.size()};
}

template <class T, class Allocator>
view<const T> as_view(const std::vector<T, Allocator>& values) {
  return {values.data(), values.size()};
}

/// Anything shaped like std::mdspan, with a strided layout and plain access through a pointer.
template <class Mdspan, class Pointer = std::decay_t<decltype(std::declval<const Mdspan&>().data_handle())>>
view<std::remove_pointer_t<Pointer>> as_view(const Mdspan& array) {
  static_assert(std::is_pointer_v<Pointer>, "the data handle must be a pointer");
  static_assert(std::is_lvalue_reference_v<typename Mdspan::reference>,
                "an accessor that computes its values would be bypassed; see psikern::conjugated");
  shape extents;
  shape strides;
  for (decltype(array.rank()) axis = 0; axis != array.rank(); ++axis) {
    extents.push_back(static_cast<std::int64_t>(array.extent(axis)));
    strides.push_back(static_cast<std::int64_t>(array.stride(axis)));
  }
  return {array.data_handle(), extents, strides};
}

template <class Array>
auto conjugated(Array&& array) -> decltype(as_view(array).conjugated()) {
  return as_view(array).conjugated();
}

template <class Array>
auto transposed(Array&& array) -> decltype(as_view(array)) {
  return as_view(array).transposed();
}

namespace detail {

template <bool Written>
class argument {
 public:
  template <class Array,
            class Element = std::remove_pointer_t<decltype(as_view(std::declval<Array&>()).data())>,
            std::enable_if_t<!(Written && std::is_const_v<Element>), int> = 0>
  argument(Array&& array) : array_(as_view(array).descriptor()) {}
  argument(const psikern_array& array) : array_(array) {}

  const psikern_array* descriptor() const noexcept { return &array_; }

 private:
  psikern_array array_;
};

}  // namespace detail

/// An array argument: a view, a buffer, a std::vector, an mdspan, or your own type with an as_view.
using input = detail::argument<false>;
using output = detail::argument<true>;

/// A real or complex factor given by value.
struct scalar : psikern_scalar {
  scalar(double value) : psikern_scalar{value, 0} {}
  template <class Real>
  scalar(std::complex<Real> value) : psikern_scalar{value.real(), value.imag()} {}
};

}  // namespace psikern
