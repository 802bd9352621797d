// Public structs start with their size, so that fields can be added without breaking callers.
#pragma once

#include <cstring>

#include "core/error.hpp"

namespace psk {

template <class Struct>
void require_known_size(const Struct& given, const char* name) {
  if (given.size < sizeof given.size || given.size > sizeof given) {
    refuse(piece::name(name), ".size is ", given.size,
           "; set it to the size of the struct, which is at most ", sizeof given,
           " in this version of the library");
  }
}

// Fields that the caller's struct lacks are zero, as are all of them when there is no struct.
template <class Options>
Options read_options(const Options* given) {
  Options options = {};
  if (given != nullptr) {
    require_known_size(*given, "options");
    if (given->size % alignof(Options) != 0)
      refuse(piece::name("options"), ".size is ", given->size, ", which no version of the struct has");
    std::memcpy(&options, given, given->size);
  }
  return options;
}

template <class Info>
void write_info(Info value, Info* wanted) {
  require_known_size(dereference(wanted, "info"), "info");
  value.size = wanted->size;
  std::memcpy(wanted, &value, value.size);
}

}  // namespace psk
