#!/usr/bin/env bash
# Usage: vendor_names.sh COMPILER, from the repository's root
# Fails if a port to another device compiler would have to change a file outside src/gpu.
set -euo pipefail
compiler=$1

vendor='__(CUDA|NV|HIP)\w*|(cuda|cu|hip|nvtx)[A-Z]\w*|(cublas|cufft|nvrtc|CUDA|CUBLAS|CUFFT|NVRTC)\w*|CU[a-z_]\w+'
vendor+='|<(cuda|nvtx)\w*|atomic[A-Z]\w*|asm( volatile)?\("[^"]|dim3|__[a-z]\w*'
# The language of kernels, which CUDA and HIP share, and the extensions of host compilers.
shared='__(global|device|shared|forceinline|launch_bounds|align)__|__syncthreads(_or)?'
shared+='|__(attribute|func|restrict|clang|x86_64|aarch64)__|__restrict|__builtin_\w+|__m[0-9]+\w?'

status=0
while IFS= read -r file; do
  # Comments and messages may name the vendor.
  if sed -E 's,//.*,,; s/"[^"]+"/"text"/g' "$file" | grep -noP "(?<!\w)($vendor)" |
    grep -vE ":($shared)$" | sed "s,^,$file:," | grep .; then
    status=1
  fi
done < <(find src -path src/gpu -prune -o \
  \( -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh' \) -print)
((status == 0)) || echo "These names belong in src/gpu; see gpu/dialect.hpp and gpu/intrinsics.hpp."

for unknown in __HIP__ __SYCL_DEVICE_ONLY__ __CUDACC__; do
  said=$("$compiler" -E -x c++ -I src -D$unknown src/core/portable.hpp 2>&1 >/dev/null || true)
  if [[ $said != *"needs a branch of its own"* ]]; then
    echo "A compiler that defines $unknown would take the host's branches."
    status=1
  fi
done
exit $status
