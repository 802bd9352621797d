// Compiled kernels, kept in memory and in a folder that may be damaged, read-only or shared by many
// processes. The folder is PSIKERN_CACHE_DIR (empty: none), or psikern under XDG_CACHE_HOME or ~/.cache.
#pragma once

#include "gpu/compiler.hpp"

namespace psk::gpu {

// Nothing if it is in no cache and cannot be compiled here. A thread that asks while another compiles it
// waits.
std::optional<std::string> cached_cubin(const Program& program, int compute_capability);

// The same on a thread of its own, for which the calling one waits when it ends. A failure is left for the
// next caller to meet.
void start_caching(Program program, int compute_capability);

// The folder's part of that.
std::optional<std::string> read_cached(const std::string& key);
void write_cached(const std::string& key, const std::string& cubin);

}  // namespace psk::gpu
