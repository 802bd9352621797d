// Checked array arguments, and the requirements that operations put on them.
#pragma once

#include <initializer_list>
#include <string>

#include "core/dtype.hpp"
#include "core/error.hpp"

namespace psk {

constexpr int max_rank = PSIKERN_MAX_RANK;

// Its size and every byte offset fit an Index, and its pointer is aligned.
struct Array {
  const char* name;
  char* data;
  Dtype dtype;
  bool conjugated;  // never set on a real array
  int rank;
  Index extent[max_rank];
  Index stride[max_rank];

  template <class T>
  PSK_FN T* as() const {
    return reinterpret_cast<T*>(data);
  }
  PSK_FN Index element_size() const { return facts(dtype).size; }
  // For conj_by.
  PSK_FN int conj_sign() const { return conjugated ? -1 : 1; }

  Index size() const;
  bool empty() const { return size() == 0; }

  Array slice(int axis, Index first, Index count) const;
  // One index of an axis, with that axis left out.
  Array select(int axis, Index index) const;
  // A new axis at position `axis` along which the values repeat.
  Array broadcast(int axis, Index count) const;
  // The real (0) or imaginary (1) parts of a complex array.
  Array part(int which) const;

  // The element of an int32 or int64 host array at an offset.
  Index integer_at(Index offset) const {
    return dtype == Dtype::i32 ? as<int>()[offset] : as<Index>()[offset];
  }
};

// Checks everything about a descriptor that does not depend on a context.
Array checked_array(const psikern_array* descriptor, const char* name);

// Where an expected number comes from: "the components of a spinor", or {"the number of bands in ", "psi"}.
struct Meaning {
  Meaning(const char* phrase, const char* name = "") : words(phrase), argument(name) {}
  const char* words;
  const char* argument;
};

void require_rank(const Array& array, int rank);
void require_rank(const Array& array, int lowest, int highest);
void require_extent(const Array& array, int axis, Index extent, Meaning meaning);
void require_same_shape(const Array& array, const Array& model);
void require_dtype(const Array& array, std::initializer_list<Dtype> allowed);
void require_floating(const Array& array);
void require_same_dtype(const Array& array, const Array& model);
// A factor of a real array has no imaginary part.
void require_real(psikern_scalar value, const char* name, const Array& array);
// The number from which the caller counts indices.
void require_base(int base);

}  // namespace psk
