if(NOT TARGET psikern_fortran)
  return()
endif()

# `errmsg` stands for the last error, and the rest belong to C's descriptors.
set(c_only psikern_last_error psikern_last_error_info psikern_set_last_error
           PSIKERN_CONJUGATED PSIKERN_READ_ONLY PSIKERN_DEVICE_OF_CALL)
get_filename_component(root ../.. ABSOLUTE)
file(GLOB headers CONFIGURE_DEPENDS ${root}/include/psikern/c/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX REPLACE "PSIKERN_(ERROR_KIND|PIECE)_" "" text "${text}")
  string(REGEX MATCHALL " psikern_[a-z_]+\\(|PSIKERN_[A-Z0-9_]+ = -?[0-9]+" declarations "${text}")
  foreach(declaration IN LISTS declarations)
    string(REGEX MATCH "([A-Za-z0-9_]+)( = (.*))?" _ "${declaration}")
    if(CMAKE_MATCH_1 IN_LIST c_only)
      continue()
    elseif(CMAKE_MATCH_2)
      string(APPEND checks "    call check('${CMAKE_MATCH_1}', ${CMAKE_MATCH_1} == ${CMAKE_MATCH_3})\n")
    else()
      string(APPEND uses "  use psikern, only: ${CMAKE_MATCH_1}\n")
    endif()
  endforeach()
endforeach()
configure_file(names_test.f90.in names_test.f90 @ONLY)

set(sources main.f90 support.f90 arrays_test.f90 atoms_test.f90 bands_test.f90 context_test.f90
            exchange_test.f90 fields_test.f90 planewave_test.f90 refusal_test.f90 symmetry_test.f90 vector_test.f90
            ${CMAKE_CURRENT_BINARY_DIR}/names_test.f90)
add_executable(test_fortran ${sources})
target_link_libraries(test_fortran PRIVATE psikern::fortran)
target_compile_options(test_fortran PRIVATE -O0 ${PSIKERN_FORTRAN_FLAGS})
psikern_warnings(test_fortran)
psikern_add_backends(fortran "host;cuda")

add_test(NAME fortran.stop COMMAND sh -c [[message=$("$0" stop 2>&1) && exit 1; echo "$message" | grep "$1"]]
                                   $<TARGET_FILE:test_fortran> "psikern_context_create_cpu: threads is -1")

add_subdirectory(toy)

find_package(OpenMP QUIET COMPONENTS Fortran)
if(OpenMP_Fortran_FOUND)
  add_executable(test_fortran_threads threads_test.f90)
  target_link_libraries(test_fortran_threads PRIVATE psikern::fortran OpenMP::OpenMP_Fortran)
  psikern_warnings(test_fortran_threads)
  add_test(NAME fortran.threads COMMAND test_fortran_threads)
else()
  add_test(NAME fortran.threads COMMAND sh -c "echo 'SKIPPED: the Fortran compiler has no OpenMP'; exit 77")
endif()
set_tests_properties(fortran.threads PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120)
