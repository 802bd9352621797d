#include "gpu/compiler.hpp"

#include <cuda_runtime_api.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "core/error.hpp"
#include "gpu/library.hpp"

namespace psk::gpu {
namespace {

std::optional<Library> load_nvrtc() try {
  const char* const named = std::getenv("PSIKERN_NVRTC");
  return Library(named != nullptr ? named : "libnvrtc.so." + to_text(CUDART_VERSION / 1000));
} catch (const Failure&) {
  return std::nullopt;
}

// NVRTC opens this library by name, and the copy in NVIDIA's wheels does not look in its own folder.
void load_builtins(int major, int minor) try {
  (void)Library("libnvrtc-builtins.so." + to_text(major) + "." + to_text(minor));
} catch (const Failure&) {
  return;  // NVRTC may know where it is, and says so if not
}

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS)
    fail(PSIKERN_DEVICE_ERROR, "NVRTC failed with status ", static_cast<int>(result));
}

bool knows(const Library& nvrtc, int compute_capability) {
  int count = 0;
  check(PSK_LOAD(nvrtc, nvrtcGetNumSupportedArchs)(&count));
  std::vector<int> known(count);
  check(PSK_LOAD(nvrtc, nvrtcGetSupportedArchs)(known.data()));
  return std::find(known.begin(), known.end(), compute_capability) != known.end();
}

template <class GetSize, class Get>
std::string fetched(nvrtcProgram program, GetSize get_size, Get get) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string bytes(size, '\0');
  check(get(program, bytes.data()));
  return bytes;
}

}  // namespace

std::optional<Compiled> compile(const Program& program, int compute_capability) {
  const std::optional<Library> nvrtc = load_nvrtc();
  if (!nvrtc || !knows(*nvrtc, compute_capability)) return std::nullopt;

  std::vector<const char*> names;
  std::vector<const char*> texts;
  for (const Header& header : program.headers) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  nvrtcProgram handle = nullptr;
  const auto destroy = PSK_LOAD(*nvrtc, nvrtcDestroyProgram);
  check(PSK_LOAD(*nvrtc, nvrtcCreateProgram)(&handle, program.source.c_str(), "psikern.cu",
                                             static_cast<int>(names.size()), texts.data(), names.data()));
  const std::unique_ptr<nvrtcProgram, decltype(destroy)> owner(&handle, destroy);

  const std::string architecture = "--gpu-architecture=sm_" + to_text(compute_capability);
  std::vector<const char*> options = {architecture.c_str(), "--std=c++17",
                                      "--device-as-default-execution-space", "--ptxas-options=-v"};
  int major = 0;
  int minor = 0;
  check(PSK_LOAD(*nvrtc, nvrtcVersion)(&major, &minor));
  load_builtins(major, minor);
  // From 12.9 on NVRTC has a cache of its own, which would only repeat ours.
  if (100 * major + minor >= 1209) options.push_back("--no-cache");
  const nvrtcResult result =
      PSK_LOAD(*nvrtc, nvrtcCompileProgram)(handle, static_cast<int>(options.size()), options.data());
  // NVRTC loads a second library by itself, and an installation may lack it.
  if (result == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE) return std::nullopt;
  Compiled compiled;
  compiled.cuda_major = major;
  compiled.log =
      fetched(handle, PSK_LOAD(*nvrtc, nvrtcGetProgramLogSize), PSK_LOAD(*nvrtc, nvrtcGetProgramLog));
  if (result != NVRTC_SUCCESS) fail(PSIKERN_INTERNAL_ERROR, "a kernel did not compile: ", compiled.log);
  compiled.cubin = fetched(handle, PSK_LOAD(*nvrtc, nvrtcGetCUBINSize), PSK_LOAD(*nvrtc, nvrtcGetCUBIN));
  return compiled;
}

}  // namespace psk::gpu
