#include "gpu/kernel_cache.hpp"

#include <cuda_runtime_api.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <future>
#include <list>
#include <map>
#include <mutex>
#include <random>
#include <sstream>
#include <string_view>

#include "core/log.hpp"

namespace psk::gpu {
namespace {

namespace fs = std::filesystem;

std::string digest(std::string_view bytes) { return std::to_string(std::hash<std::string_view>{}(bytes)); }

fs::path cache_folder() {
  if (const char* const own = std::getenv("PSIKERN_CACHE_DIR")) return own;
  if (const char* const all = std::getenv("XDG_CACHE_HOME"); all != nullptr && *all != '\0')
    return fs::path(all) / "psikern";
  if (const char* const home = std::getenv("HOME"); home != nullptr && *home != '\0')
    return fs::path(home) / ".cache" / "psikern";
  return {};
}

fs::path file_of(const std::string& key) {
  const fs::path folder = cache_folder();
  return folder.empty() ? folder : folder / (digest(key) + ".kernel");
}

std::string key_of(const Program& program, int compute_capability) {
  // Our version stands for NVRTC's options.
  std::string key = "psikern, CUDA and GPU:";
  for (const int number : {PSIKERN_VERSION_MAJOR, PSIKERN_VERSION_MINOR, PSIKERN_VERSION_PATCH,
                           CUDART_VERSION, compute_capability})
    key += " " + std::to_string(number);
  for (const Header& header : program.headers) key += " " + digest(header.text);
  return key + "\n" + program.source;
}

struct Kept {
  std::mutex mutex;
  std::optional<std::string> cubin;
};

Kept& kept_for(const std::string& key) {
  static std::mutex mutex;
  // Never destroyed: plans may outlive static objects.
  static auto& all = *new std::map<std::string, Kept>;
  const std::lock_guard<std::mutex> lock(mutex);
  return all[key];
}

}  // namespace

// A file is a line with the digest of the rest, then the key, then the cubin.
std::optional<std::string> read_cached(const std::string& key) {
  std::ifstream file(file_of(key), std::ios::binary);
  std::string expected;
  std::ostringstream rest;
  if (!std::getline(file, expected) || !(rest << file.rdbuf())) return std::nullopt;
  const std::string body = rest.str();
  if (digest(body) != expected || body.compare(0, key.size(), key) != 0) return std::nullopt;
  return body.substr(key.size());
}

// Failures are ignored: they only cost a later compilation.
void write_cached(const std::string& key, const std::string& cubin) {
  const fs::path path = file_of(key);
  if (path.empty()) return;
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  const fs::path partial = path.string() + "." + std::to_string(std::random_device{}());
  std::ofstream file(partial, std::ios::binary);
  file << digest(key + cubin) << '\n' << key << cubin;
  file.close();
  if (file) fs::rename(partial, path, error);
  fs::remove(partial, error);
}

std::optional<std::string> cached_cubin(const Program& program, int compute_capability) {
  const std::string key = key_of(program, compute_capability);
  Kept& kept = kept_for(key);
  const std::lock_guard<std::mutex> lock(kept.mutex);
  if (!kept.cubin && (kept.cubin = read_cached(key)))
    log_line("loaded ", program.title, " from ", file_of(key).string());
  if (kept.cubin) return kept.cubin;
  const auto start = std::chrono::steady_clock::now();
  std::optional<Compiled> compiled = compile(program, compute_capability);
  if (!compiled) return std::nullopt;
  const auto time = std::chrono::steady_clock::now() - start;
  log_line("compiled ", program.title, " in ", time / std::chrono::milliseconds(1), " ms");
  // Only within one major version of CUDA does every driver load what any NVRTC makes.
  if (compiled->cuda_major == CUDART_VERSION / 1000) write_cached(key, compiled->cubin);
  return kept.cubin = std::move(compiled->cubin);
}

void start_caching(Program program, int compute_capability) {
  // Their destructors wait. At exit, a thread's own objects go before all static ones, NVRTC's among them.
  thread_local std::list<std::future<void>> started;
  started.remove_if(
      [](const auto& work) { return work.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  started.push_back(std::async(std::launch::async, [program = std::move(program), compute_capability] {
    cached_cubin(program, compute_capability);
  }));
}

}  // namespace psk::gpu
