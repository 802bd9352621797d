if(TARGET psikern-command)
  psikern_add_tests(app SOURCES bad_input_test.cpp density_test.cpp reference.cpp sample.cpp usage_test.cpp)
  add_dependencies(test_app psikern-command)
  find_package(HDF5 REQUIRED QUIET COMPONENTS C)
  target_link_libraries(test_app PRIVATE HDF5::HDF5)
endif()

if(TARGET test_app)
  target_sources(test_app PRIVATE augmentation_test.cpp hamiltonian_test.cpp partial_test.cpp
                 products_test.cpp workflow_test.cpp
                 ${PROJECT_SOURCE_DIR}/app/output/removal_on_signal.cpp)
  target_link_libraries(test_app PRIVATE psikern_qe_atoms)
  target_include_directories(test_app PRIVATE ${PROJECT_SOURCE_DIR}/app)
  # These do not depend on the instruction set, so they run once, on the best one.
  set(once "*Usage.*:*Json.*:*Report.*:*Text.*:*Output.*:*Partial.*:Blocks.*:*BadInput.*:CpuDensity.*:CpuCube.*")
  string(APPEND once ":PartialAugmentation.*:CpuPseudoFiles.*:*Runs.*:*Products.*:*Orbitals.*:*Workflows.*")
  foreach(isa IN LISTS PSIKERN_INSTRUCTION_SETS)
    set_property(TEST app.${isa} APPEND PROPERTY ENVIRONMENT "GTEST_FILTER=-${once}:Mpi.*:*Large*")
  endforeach()
  # The one Large test measures the command's memory. Having no label, it is left out of the runs on an emulator or
  # under a sanitiser, which take memory of their own.
  add_test(NAME app.memory COMMAND test_app host --gtest_filter=*Large* WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  add_test(NAME app.host COMMAND test_app host --gtest_filter=${once} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # Threads that spin between small blocks would take the cores from tests that run alongside.
  set_tests_properties(app.host PROPERTIES LABELS host ENVIRONMENT OMP_WAIT_POLICY=passive)
endif()

if(TARGET psikern-mpi)
  target_sources(test_app PRIVATE mpi_test.cpp)
  find_package(MPI REQUIRED QUIET COMPONENTS C)
  add_library(mpi_level MODULE ../support/mpi_level.c)
  target_link_libraries(mpi_level PRIVATE MPI::MPI_C ${CMAKE_DL_LIBS})
  psikern_warnings(mpi_level)
  add_dependencies(test_app psikern-mpi mpi_level)
  add_test(NAME app.mpi COMMAND test_app host --gtest_filter=Mpi.* WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_property(TEST app.mpi PROPERTY LABELS mpi)
  set_property(TEST app.mpi app.cuda APPEND PROPERTY ENVIRONMENT MPIEXEC=${MPIEXEC_EXECUTABLE})
endif()
