# A project of its own, which tools/check-install builds against an installed psikern.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)
find_package(psikern REQUIRED)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
# Warnings from system headers would be hidden.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Werror -pedantic-errors)
link_libraries(psikern::psikern)

add_executable(from_c from_c.c)
add_executable(from_cpp from_cpp.cpp)
