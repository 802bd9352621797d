if(NOT PSIKERN_BUILD_MPI)
  return()
endif()
find_package(MPI 3 QUIET COMPONENTS C)
psikern_skip_unless("the MPI example" MPI_FOUND)

add_executable(mpi-density main.cpp)
target_compile_definitions(mpi-density PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(mpi-density PRIVATE psikern::psikern MPI::MPI_C)
psikern_warnings(mpi-density)

set(environment MPIEXEC=${MPIEXEC_EXECUTABLE} OMP_NUM_THREADS=1 PSIKERN_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
foreach(ranks IN ITEMS 1 2 3)
  add_test(NAME mpi-density.${ranks}
           COMMAND ${PROJECT_SOURCE_DIR}/tests/support/mpiexec -n ${ranks} $<TARGET_FILE:mpi-density>)
  set_tests_properties(mpi-density.${ranks} PROPERTIES LABELS mpi ENVIRONMENT "${environment}")
endforeach()
