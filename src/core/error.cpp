#include "core/error.hpp"

#include <cstdio>
#include <new>

namespace psk {
namespace {

// A fixed buffer, so that running out of memory can be reported too.
thread_local char last_error[2048] = "";

psikern_status report(psikern_status status, const char* function, const char* message) noexcept {
  (void)std::snprintf(last_error, sizeof last_error, "%s: %s", function, message);
  return status;
}

}  // namespace

std::string to_text(double value) {
  char text[32];
  (void)std::snprintf(text, sizeof text, "%.10g", value);
  return text;
}

std::string to_text(psikern_device device) {
  if (device.type == PSIKERN_DEVICE_CPU) return "the CPU";
  if (device.type == PSIKERN_DEVICE_CUDA) return "CUDA device " + std::to_string(device.index);
  return "a device of unknown type " + std::to_string(device.type);
}

psikern_status report_exception(const char* function) noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return report(failure.status, function, failure.what());
  } catch (const std::bad_alloc&) {
    return report(PSIKERN_OUT_OF_MEMORY, function, "out of host memory");
  } catch (const std::exception& exception) {
    return report(PSIKERN_INTERNAL_ERROR, function, exception.what());
  } catch (...) {
    return report(PSIKERN_INTERNAL_ERROR, function, "unknown exception");
  }
}

}  // namespace psk

const char* psikern_last_error(void) { return psk::last_error; }
