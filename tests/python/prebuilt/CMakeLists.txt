# The Python package alone, over the shared library PSIKERN_LIBRARY that was built elsewhere; see tools/gpu-check.
cmake_minimum_required(VERSION 3.25)
project(psikern_prebuilt LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
include(${root}/cmake/targets.cmake)
find_package(OpenMP REQUIRED)

add_library(psikern SHARED IMPORTED)
set_target_properties(psikern PROPERTIES IMPORTED_LOCATION ${PSIKERN_LIBRARY}
                      INTERFACE_INCLUDE_DIRECTORIES ${root}/include)
add_subdirectory(${root}/bindings/python bindings)
