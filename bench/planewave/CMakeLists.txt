find_library(FFTW fftw3)
find_library(SpFFT spfft)
psikern_skip_unless("the planewave suite" FFTW SpFFT)

set(sources boxes.cpp corner.cpp cpu_pipelines.cpp forms.cpp operands.cpp peers.cpp prime_sides.cpp pruned_fftw.cpp
  scaling.cpp suite.cpp)
psikern_bench_sources(${sources} GPU cufft_pipeline.cu)
set_source_files_properties(${sources} TARGET_DIRECTORY psikern-bench PROPERTIES UNITY_GROUP planewave)
target_link_libraries(psikern-bench PRIVATE ${SpFFT} ${FFTW})
# Debian's SpFFT includes mpi.h, although no call here uses MPI.
find_package(MPI QUIET COMPONENTS C)
target_include_directories(psikern-bench SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
target_compile_definitions(psikern-bench PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
