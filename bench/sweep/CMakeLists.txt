if(NOT PSIKERN_CUDA)
  return()
endif()

add_executable(psikern-sweep EXCLUDE_FROM_ALL main.cpp sampling.cpp timing.cpp)
psikern_use_internals(psikern-sweep)
# After the library's folders, which have headers of the same names.
target_include_directories(psikern-sweep PRIVATE ..)
target_link_libraries(psikern-sweep PRIVATE
  psikern_internal CLI11::CLI11 nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX CUDA::cudart_static)
psikern_warnings(psikern-sweep)
