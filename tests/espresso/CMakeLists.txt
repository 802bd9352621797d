find_package(Python3 QUIET COMPONENTS Interpreter)
set(link_command ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/psikern-link-pw)
if(NOT Python3_FOUND OR NOT EXISTS ${link_command} OR NOT TARGET psikern_mpi_fortran)
  return()
endif()

set(relinked ${CMAKE_CURRENT_BINARY_DIR}/pw.x)
foreach(part IN ITEMS link refusals program cases)
  add_test(NAME espresso.${part} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/suite.py ${part}
                                         ${link_command} ${relinked})
  set_tests_properties(espresso.${part} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
set_tests_properties(espresso.link PROPERTIES FIXTURES_SETUP relinked_pw)
set_tests_properties(espresso.program espresso.cases PROPERTIES FIXTURES_REQUIRED relinked_pw)
