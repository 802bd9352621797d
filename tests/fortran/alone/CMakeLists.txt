# The Fortran module, its tests and its example, over a libpsikern.so that is built already (LIBRARY).
# tools/check-fortran builds this project with each compiler.
cmake_minimum_required(VERSION 3.25)
project(psikern_fortran LANGUAGES C Fortran)
get_filename_component(root ../../.. ABSOLUTE)
set(PSIKERN_REQUIRE_ALL ON)
include(GNUInstallDirs)
include(${root}/cmake/targets.cmake)
include(${root}/cmake/optional.cmake)
enable_testing()

add_library(psikern SHARED IMPORTED)
set_target_properties(psikern PROPERTIES IMPORTED_LOCATION ${LIBRARY}
                      INTERFACE_INCLUDE_DIRECTORIES ${root}/include)

function(psikern_add_backends name)
  add_test(NAME ${name}.host COMMAND test_${name} host)
endfunction()

add_subdirectory(${root}/bindings/fortran module)
add_subdirectory(.. tests)

add_executable(first ${root}/examples/first.f90)
target_link_libraries(first PRIVATE psikern::fortran)
add_test(NAME first.f90 COMMAND first)
