# The test abi.<name> compares an interface with <name>.txt; see check.py.
function(psikern_add_abi_test name interpreter)
  add_test(NAME abi.${name} COMMAND ${interpreter} ${CMAKE_CURRENT_SOURCE_DIR}/check.py
                                    ${CMAKE_CURRENT_SOURCE_DIR}/${name}.txt ${ARGN})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  psikern_add_abi_test(c python3 c ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR}/include)
  psikern_add_abi_test(mpi_c python3 c ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR}/mpi/include ${PROJECT_SOURCE_DIR}/include)
endif()

get_property(libraries GLOBAL PROPERTY PSIKERN_SHARED_LIBRARIES)
foreach(library IN LISTS libraries)
  psikern_add_abi_test(${library} python3 library $<TARGET_FILE:${library}>)
endforeach()

if(TARGET psikern_fortran AND CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  set(folder ${PROJECT_BINARY_DIR}/bindings/fortran)
  psikern_add_abi_test(fortran python3 fortran ${folder}/psikern.f90 ${folder}/modules/psikern.mod)
  psikern_add_abi_test(fortran_symbols python3 fortran_symbols ${folder}/psikern.f90
                       $<TARGET_FILE:psikern_fortran>)
  set(sources ${PROJECT_SOURCE_DIR}/mpi/fortran)
  psikern_add_abi_test(mpi_fortran python3 fortran ${sources} ${folder}/modules/psikern_mpi.mod)
  psikern_add_abi_test(mpi_fortran_symbols python3 fortran_symbols ${sources} $<TARGET_FILE:psikern_mpi_fortran>)
endif()

if(PSIKERN_BUILD_PYTHON)
  psikern_add_abi_test(python ${Python_EXECUTABLE} python)
  set_tests_properties(abi.python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
