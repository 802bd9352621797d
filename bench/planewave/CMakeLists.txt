find_library(FFTW fftw3)
find_library(SpFFT spfft)
psikern_skip_unless("the planewave suite" FFTW SpFFT)

psikern_bench_sources(cpu_pipelines.cpp suite.cpp GPU cufft_pipeline.cu)
target_link_libraries(psikern-bench PRIVATE ${SpFFT} ${FFTW})
# Debian's SpFFT includes mpi.h, although no call here uses MPI.
find_package(MPI QUIET COMPONENTS C)
target_include_directories(psikern-bench SYSTEM PRIVATE ${MPI_C_INCLUDE_DIRS})
target_compile_definitions(psikern-bench PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
