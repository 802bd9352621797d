// Array arguments of a call: checked, and on the device where the call needs them.
#pragma once

#include <optional>

#include "context/context.hpp"
#include "core/array.hpp"
#include "core/overlap.hpp"

namespace psk {

Array input(const Context& context, const psikern_array* descriptor, const char* name);

// An argument that may be NULL.
std::optional<Array> optional_input(const Context& context, const psikern_array* descriptor,
                                    const char* name);

// Also writable, not conjugated, and with distinct elements.
Array output(const Context& context, const psikern_array* descriptor, const char* name);
void require_writable(const Array& array, const psikern_array& descriptor);

// What a plan is made from lives on the host, whatever the context.
Array host_input(const psikern_array* descriptor, const char* name);

// Refuses a bare pointer that the context's device cannot reach.
void require_reachable(const Context& context, const void* pointer, const char* name);

}  // namespace psk
