find_package(GTest QUIET)
psikern_skip_unless("the tests" GTest_FOUND)

add_library(test_support STATIC support/main.cpp support/region.cpp support/sweep.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(test_support PUBLIC GTest::gtest Threads::Threads)
# The references are plain loops, and full optimisation would only slow the build.
target_compile_options(test_support PUBLIC $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O1>)
psikern_warnings(test_support)

# Makes the program test_<name> and one CTest entry for each back end (see support/main.cpp).
#   SOURCES    tests of the public interface
#   GPU        more of them, which call CUDA and are built only with it
#   INTERNAL   tests that include headers under src/; they form the program test_<name>_internal
#   BACKENDS   where SOURCES run; by default every instruction set and cuda
function(psikern_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;GPU;INTERNAL;LIBRARIES;BACKENDS")
  if(NOT arg_BACKENDS)
    set(arg_BACKENDS ${PSIKERN_INSTRUCTION_SETS} cuda)
  endif()
  if(arg_SOURCES)
    psikern_test_program(${name} "${arg_SOURCES}" "psikern;${arg_LIBRARIES}" "${arg_BACKENDS}")
    if(PSIKERN_CUDA AND arg_GPU)
      target_sources(test_${name} PRIVATE ${arg_GPU})
      target_link_libraries(test_${name} PRIVATE CUDA::cudart_static)
    endif()
  endif()
  if(arg_INTERNAL)
    psikern_test_program(${name}_internal "${arg_INTERNAL}" psikern_internal host)
    psikern_use_internals(test_${name}_internal)
  endif()
endfunction()

function(psikern_test_program name sources libraries backends)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE test_support ${libraries})
  psikern_warnings(test_${name})
  # Most of a test file's time, in the compiler and in the linter, goes into GoogleTest's headers.
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  psikern_add_backends(${name} "${backends}")
endfunction()

function(psikern_add_backends name backends)
  foreach(backend IN LISTS backends)
    add_test(NAME ${name}.${backend} COMMAND test_${name} ${backend} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name}.${backend} PROPERTIES SKIP_RETURN_CODE 77 LABELS ${backend} TIMEOUT 600
                         ENVIRONMENT PSIKERN_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
  endforeach()
endfunction()

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
