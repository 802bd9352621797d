// The ranges that a profiler sees. This program is its own NVTX tool.
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

#include <cstdlib>

#include "psikern/buffer.hpp"
#include "psikern/elementwise.hpp"
#include "support/backend.hpp"

namespace {

std::string trace;

int push_range(const char* name) {
  trace += std::string(name) + "(";
  return 0;
}

int pop_range() {
  trace += ")";
  return 0;
}

// To dlopen, the empty path is the program itself.
[[maybe_unused]] const int tool_is_named = setenv("NVTX_INJECTION64_PATH", "", 1);

TEST(CudaRanges, NameEachCallAndEndWithItEvenIfItFails) {
  psikern::context ctx = test::make_context();
  psikern::buffer<double> x(ctx, 2), longer(ctx, 3);
  trace.clear();
  psikern::fill(ctx, x, 1.0);
  EXPECT_THROW(psikern::axpy(ctx, 1.0, x, longer), psikern::error);
  EXPECT_EQ(trace, "psikern_fill()psikern_axpy()");
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): NVTX asks for this name.
extern "C" [[gnu::visibility("default")]] int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t table_of) {
  const auto* callbacks = static_cast<const NvtxExportTableCallbacks*>(table_of(NVTX_ETID_CALLBACKS));
  NvtxFunctionTable functions = nullptr;
  unsigned count = 0;
  if (callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &functions, &count) == 0) return 0;
  *functions[NVTX_CBID_CORE_RangePushA] = reinterpret_cast<NvtxFunctionPointer>(push_range);
  *functions[NVTX_CBID_CORE_RangePop] = reinterpret_cast<NvtxFunctionPointer>(pop_range);
  return 1;
}
