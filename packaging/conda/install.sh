#!/usr/bin/env bash
# The recipe's build script. rattler-build and the compilers' packages set the variables.
set -euo pipefail

# conda's flags end in -O2, and CMake's for a release come after them. CMAKE_ARGS is a list of words.
# shellcheck disable=SC2086
cmake -S . -B objects -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DPSIKERN_REQUIRE_ALL=ON \
  -DPSIKERN_BUILD_BENCH=OFF -DPSIKERN_BUILD_MPI=OFF -DPSIKERN_BUILD_TESTS=OFF -DBLA_VENDOR=Generic \
  -DPSIKERN_CUDA=ON -DCMAKE_CUDA_ARCHITECTURES='75-virtual;80-real;90' -DPSIKERN_CUDA_LIBRARY_DIR=/usr/local/cuda/lib64 \
  -DPSIKERN_BUILD_PYTHON=ON -DPSIKERN_STABLE_ABI=ON -DPython_EXECUTABLE="$PYTHON"
cmake --build objects --parallel "$CPU_COUNT"
cmake --install objects --strip
cp --recursive objects/python/psikern "$SP_DIR"

# The compiler that built the package is gone by the time that pw.x is linked.
compiler=$(sed -n 's/^CMAKE_Fortran_COMPILER:[A-Z]*=//p' objects/CMakeCache.txt)
sed --in-place "s|$compiler|$PREFIX/bin/gfortran|" "$PREFIX/bin/psikern-link-pw"

"$PYTHON" packaging/copy_licences.py bundled "$PREFIX" cli11 cuda-cudart-static_linux-64 fmt nanobind nlohmann_json
