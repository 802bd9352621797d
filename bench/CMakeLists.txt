find_package(CLI11 QUIET)
find_package(fmt QUIET)
find_package(nlohmann_json QUIET)
psikern_skip_unless(psikern-bench CLI11_FOUND fmt_FOUND nlohmann_json_FOUND)

add_executable(psikern-bench main.cpp report.cpp harness.cpp)
target_include_directories(psikern-bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(psikern-bench PRIVATE BENCH_WITH_CUDA=$<BOOL:${PSIKERN_CUDA}>)
target_link_libraries(psikern-bench PRIVATE
  psikern CLI11::CLI11 fmt::fmt-header-only nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
psikern_warnings(psikern-bench)
# Only the sources that a suite puts into a UNITY_GROUP are compiled as one.
set_target_properties(psikern-bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)

add_custom_target(psikern-bench-commit BYPRODUCTS commit.hpp
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/commit.cmake)
add_dependencies(psikern-bench psikern-bench-commit)
install(TARGETS psikern-bench COMPONENT bench)

# Adds a suite's sources; those after GPU are built only with CUDA.
function(psikern_bench_sources)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "GPU")
  target_sources(psikern-bench PRIVATE ${arg_UNPARSED_ARGUMENTS})
  if(PSIKERN_CUDA)
    target_sources(psikern-bench PRIVATE ${arg_GPU})
  endif()
endfunction()

psikern_bench_sources(GPU gpu.cu)
if(PSIKERN_CUDA)
  target_link_libraries(psikern-bench PRIVATE CUDA::cudart_static)
  set_source_files_properties(gpu.cu PROPERTIES COMPILE_DEFINITIONS BENCH_CUDA_VERSION="${CUDAToolkit_VERSION}")
endif()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
