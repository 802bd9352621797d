// Complex numbers moved by one instruction.
#pragma once

#include "core/portable.hpp"

namespace psk {

// A value aligned to its whole size, which a GPU needs in order to load or store it at once.
template <class T>
struct alignas(sizeof(T)) Natural {
  T value;
};

template <class T>
PSK_FN bool is_natural(const T* address) {
  return reinterpret_cast<unsigned long>(address) % sizeof(T) == 0;
}

// For addresses that are known to be natural. A CPU gains nothing from knowing it.
template <class T>
PSK_FN T load_natural(const T* from) {
#if PSK_ON_DEVICE
  const Natural<T> whole = *reinterpret_cast<const Natural<T>*>(from);
  return whole.value;
#else
  return *from;
#endif
}

template <class T>
PSK_FN void store_natural(T* to, T value) {
#if PSK_ON_DEVICE
  *reinterpret_cast<Natural<T>*>(to) = Natural<T>{value};
#else
  *to = value;
#endif
}

}  // namespace psk
