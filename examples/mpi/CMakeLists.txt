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

add_executable(mpi-plane-waves plane_waves.c)
target_link_libraries(mpi-plane-waves PRIVATE psikern::mpi MPI::MPI_C)
psikern_warnings(mpi-plane-waves)
add_test(NAME mpi-plane-waves COMMAND ${PROJECT_SOURCE_DIR}/tests/support/mpiexec -n 3 $<TARGET_FILE:mpi-plane-waves>)
set_tests_properties(mpi-plane-waves PROPERTIES LABELS mpi ENVIRONMENT "${environment}")

# The second test shows that the first can see a thread.
if(TARGET mpi_level)
  foreach(level IN ITEMS single funneled)
    add_test(NAME mpi-density.${level}
             COMMAND ${PROJECT_SOURCE_DIR}/tests/support/mpiexec -n 1 env LD_PRELOAD=$<TARGET_FILE:mpi_level>
                     PSIKERN_TEST_MPI_LEVEL=${level} OMP_NUM_THREADS=2 CUDA_VISIBLE_DEVICES= $<TARGET_FILE:mpi-density>)
    set_tests_properties(mpi-density.${level} PROPERTIES LABELS mpi ENVIRONMENT "${environment}")
  endforeach()
  set_tests_properties(mpi-density.single PROPERTIES FAIL_REGULAR_EXPRESSION "started a thread")
  set_tests_properties(mpi-density.funneled PROPERTIES PASS_REGULAR_EXPRESSION "started a thread.*image 1")
endif()
