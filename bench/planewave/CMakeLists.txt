find_library(FFTW fftw3)
find_library(SpFFT spfft)
psikern_skip_unless("the planewave suite" FFTW SpFFT)

set(sources best_settings.cpp boxes.cpp corner.cpp cpu_pipelines.cpp forms.cpp operands.cpp other_boxes.cpp peers.cpp
  prime_sides.cpp pruned_fftw.cpp scaling.cpp suite.cpp wide_spheres.cpp)
psikern_bench_sources(${sources} GPU cufft_pipeline.cu)
set_source_files_properties(${sources} TARGET_DIRECTORY psikern-bench PROPERTIES UNITY_GROUP planewave)
target_link_libraries(psikern-bench PRIVATE ${SpFFT} ${FFTW})
# Debian's SpFFT includes mpi.h, although no call here uses MPI.
find_package(MPI QUIET COMPONENTS C)
target_include_directories(psikern-bench SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
target_compile_definitions(psikern-bench PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

# cuFFTDx is NVIDIA's, in the wheel nvidia-mathdx. Its kernels take minutes to compile, for one architecture.
find_path(CUFFTDX_INCLUDE_DIR cufftdx.hpp)
set(CUFFTDX_ARCHITECTURE 90 CACHE STRING "The compute capability for the benchmark's cuFFTDx baseline")
if(PSIKERN_CUDA AND CUFFTDX_INCLUDE_DIR)
  add_library(bench_cufftdx OBJECT cufftdx_kernels.cu cufftdx_pipeline.cu)
  set_target_properties(bench_cufftdx PROPERTIES CUDA_ARCHITECTURES ${CUFFTDX_ARCHITECTURE}-real)
  target_include_directories(bench_cufftdx PRIVATE ${PROJECT_SOURCE_DIR}/bench)
  target_include_directories(bench_cufftdx SYSTEM PRIVATE ${CUFFTDX_INCLUDE_DIR})
  target_compile_definitions(bench_cufftdx PRIVATE BENCH_WITH_CUDA=1 BENCH_CUFFTDX_ARCHITECTURE=${CUFFTDX_ARCHITECTURE}
    CUFFTDX_DISABLE_CUTLASS_DEPENDENCY CUFFTDX_DETAIL_MANUAL_IMPL_FILTER CUFFTDX_DETAIL_INCLUDE_PRECISION_FP64)
  target_sources(psikern-bench PRIVATE $<TARGET_OBJECTS:bench_cufftdx>)
  set_source_files_properties(peers.cpp TARGET_DIRECTORY psikern-bench PROPERTIES COMPILE_DEFINITIONS BENCH_WITH_CUFFTDX)
endif()
