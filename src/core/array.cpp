#include "core/array.hpp"

#include <algorithm>
#include <cstdint>

namespace psk {
namespace {

// Far beyond any memory, and small enough that sums of a few offsets cannot overflow.
constexpr Index max_bytes = Index{1} << 60;

bool product_fits(Index a, Index b, Index& product) {
  return !__builtin_mul_overflow(a, b, &product) && -max_bytes <= product && product <= max_bytes;
}

void require_addressable(const Array& array) {
  Index dense_bytes = array.element_size();
  Index span_bytes = 0;
  for (int axis = 0; axis < array.rank; ++axis) {
    const Index extent = larger<Index>(array.extent[axis], 1);
    if (!product_fits(dense_bytes, extent, dense_bytes)) {
      refuse(Fault::shape, "the extents ", piece::shape(array), " of ", array, " overflow");
    }
    Index reach = 0;
    if (!product_fits(array.stride[axis], extent - 1, reach) ||
        !product_fits(reach, array.element_size(), reach) || (span_bytes += magnitude(reach)) > max_bytes) {
      refuse(Fault::layout, "the strides ", piece::strides(array), " of ", array, " overflow");
    }
  }
}

}  // namespace

Index Array::size() const {
  Index count = 1;
  for (int axis = 0; axis < rank; ++axis) count *= extent[axis];
  return count;
}

Array Array::slice(int axis, Index first, Index count) const {
  Array result = *this;
  result.data += first * stride[axis] * element_size();
  result.extent[axis] = count;
  return result;
}

Array Array::select(int axis, Index index) const {
  Array result = slice(axis, index, 1);
  --result.rank;
  std::copy(extent + axis + 1, extent + rank, result.extent + axis);
  std::copy(stride + axis + 1, stride + rank, result.stride + axis);
  return result;
}

Array Array::part(int which) const {
  Array parts = *this;
  parts.dtype = real_of(dtype);
  parts.data += which * parts.element_size();
  for (int axis = 0; axis < rank; ++axis) parts.stride[axis] *= 2;
  return parts;
}

Array Array::broadcast(int axis, Index count) const {
  if (rank == max_rank)
    refuse(Fault::shape, *this, " has rank ", rank, ", which leaves no room for another axis");
  Array result = *this;
  ++result.rank;
  std::copy(extent + axis, extent + rank, result.extent + axis + 1);
  std::copy(stride + axis, stride + rank, result.stride + axis + 1);
  result.extent[axis] = count;
  result.stride[axis] = 0;
  return result;
}

Array checked_array(const psikern_array* descriptor, const char* name) {
  const psikern_array& given = dereference(descriptor, name);
  if (given.dtype < PSIKERN_FLOAT32 || given.dtype > PSIKERN_BYTES16) {
    refuse(Fault::type, piece::name(name), " has the unknown element type ", given.dtype);
  }
  if (given.rank < 0 || given.rank > max_rank) {
    refuse(Fault::shape, piece::name(name), " has rank ", given.rank, "; ranks go from 0 to ", max_rank);
  }
  if (given.flags > (PSIKERN_CONJUGATED | PSIKERN_READ_ONLY))
    refuse(piece::name(name), " has unknown flags ", given.flags);

  if (given.reserved != 0) refuse(piece::name(name), ".reserved is ", given.reserved, ", expected 0");

  Array array;
  array.name = name;
  array.data = static_cast<char*>(given.data);
  array.dtype = static_cast<Dtype>(given.dtype);
  array.conjugated = (given.flags & PSIKERN_CONJUGATED) != 0 && is_complex(array.dtype);
  array.rank = given.rank;
  for (int axis = 0; axis < array.rank; ++axis) {
    if (given.extents[axis] < 0) {
      refuse(Fault::shape, array, " has extent ", given.extents[axis], " ", piece::axis(name, axis));
    }
    array.extent[axis] = given.extents[axis];
    // The stride of an axis with one index means nothing, and frameworks leave anything there.
    array.stride[axis] = given.extents[axis] > 1 ? given.strides[axis] : 0;
  }
  require_addressable(array);
  if (array.empty()) return array;
  if (array.data == nullptr)
    refuse(Fault::null, array, " has ", array.size(), " elements but a null pointer");
  const int alignment = facts(array.dtype).alignment;
  if ((reinterpret_cast<std::uintptr_t>(array.data) & (alignment - 1)) != 0) {
    refuse(Fault::layout, array, " is not aligned to ", alignment, " bytes, as ", array.dtype, " must be");
  }
  return array;
}

void require_rank(const Array& array, int rank) {
  if (array.rank != rank) refuse(Fault::shape, array, " has rank ", array.rank, ", expected ", rank);
}

void require_rank(const Array& array, int lowest, int highest) {
  if (array.rank < lowest || array.rank > highest) {
    refuse(Fault::shape, array, " has rank ", array.rank, ", expected ", lowest, " to ", highest);
  }
}

void require_extent(const Array& array, int axis, Index extent, Meaning meaning) {
  if (array.extent[axis] != extent) {
    refuse(Fault::shape, array, " has extent ", array.extent[axis], " ", piece::axis(array.name, axis),
           ", expected ", extent, " (", meaning.words, piece::name(meaning.argument), ")");
  }
}

void require_same_shape(const Array& array, const Array& model) {
  if (!std::equal(array.extent, array.extent + array.rank, model.extent, model.extent + model.rank)) {
    refuse(Fault::shape, array, " has shape ", piece::shape(array), ", but ", model, " has ",
           piece::shape(model));
  }
}

void require_dtype(const Array& array, std::initializer_list<Dtype> allowed) {
  if (std::find(allowed.begin(), allowed.end(), array.dtype) != allowed.end()) return;
  Message names;
  for (const Dtype* dtype = allowed.begin(); dtype != allowed.end(); ++dtype) {
    const bool repeated = std::find(allowed.begin(), dtype, *dtype) != dtype;
    if (!repeated) names.add(Message::of(dtype == allowed.begin() ? "" : " or ", *dtype));
  }
  refuse(Fault::type, array, " has type ", array.dtype, ", expected ", names);
}

void require_floating(const Array& array) {
  require_dtype(array, {Dtype::f32, Dtype::f64, Dtype::c64, Dtype::c128});
}

void require_same_dtype(const Array& array, const Array& model) {
  if (array.dtype != model.dtype) {
    refuse(Fault::type, array, " has type ", array.dtype, ", but ", model, " has ", model.dtype);
  }
}

void require_base(int base) {
  if (base != 0 && base != 1) refuse(piece::name("base"), " is ", base, ", expected 0 or 1");
}

void require_real(psikern_scalar value, const char* name, const Array& array) {
  if (value.im != 0 && !is_complex(array.dtype)) {
    refuse(Fault::type, piece::name(name), " has the imaginary part ", value.im, ", but ", array,
           " has type ", array.dtype);
  }
}

}  // namespace psk

psikern_array psikern_make_array(const void* data, int32_t dtype, int32_t rank, const int64_t* extents,
                                 const int64_t* strides) {
  psikern_array array = {};
  array.data = const_cast<void*>(data);
  array.dtype = dtype;
  array.rank = rank;
  uint64_t dense = 1;  // may wrap; such extents are refused when the descriptor is used
  for (int axis = std::min(rank, psk::max_rank) - 1; axis >= 0; --axis) {
    array.extents[axis] = extents != nullptr ? extents[axis] : -1;
    array.strides[axis] = strides != nullptr ? strides[axis] : static_cast<int64_t>(dense);
    dense *= static_cast<uint64_t>(array.extents[axis]);
  }
  return array;
}
