// Compiled kernels, kept in memory and in a folder that may be damaged, read-only or shared by many
// processes. The folder is PSIKERN_CACHE_DIR (empty: none), or psikern under XDG_CACHE_HOME or ~/.cache.
#pragma once

#include "gpu/compiler.hpp"

namespace psk::gpu {

// Nothing if it is in no cache and cannot be compiled here.
std::optional<std::string> cached_cubin(const Program& program, int compute_capability);

// The folder's part of that.
std::optional<std::string> read_cached(const std::string& key);
void write_cached(const std::string& key, const std::string& cubin);

}  // namespace psk::gpu
