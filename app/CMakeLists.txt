find_package(CLI11 QUIET)
find_package(nlohmann_json QUIET)
psikern_skip_unless("the psikern command" CLI11_FOUND nlohmann_json_FOUND psikern_qe_FOUND)

# All that psikern and psikern-mpi share.
add_library(psikern_app STATIC
  cli/options.cpp cli/program.cpp cli/setup.cpp
  density/augmentation.cpp density/band_stream.cpp density/band_sum.cpp density/builder.cpp density/caveats.cpp
  density/charge.cpp density/command.cpp density/number_list.cpp density/planar_average.cpp density/projections.cpp
  density/selection.cpp density/spectrum.cpp density/sphere.cpp
  info/command.cpp
  orbitals/command.cpp orbitals/orbital.cpp
  output/atomic_file.cpp output/cube.cpp output/formats.cpp output/npy.cpp output/removal_on_signal.cpp
  output/xsf.cpp
  prepare/command.cpp
  report/json_report.cpp report/message.cpp report/progress_bar.cpp report/text_report.cpp)
target_include_directories(psikern_app PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(psikern_app PUBLIC psikern psikern_qe psikern_qe_atoms Threads::Threads
                      PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
psikern_warnings(psikern_app)

# Most of a small file's time, in the compiler and in the linter, goes into the standard headers. Files with
# options of their own stay apart: optimising these two would triple their compile time and gain nothing.
set_target_properties(psikern_app PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(cli/options.cpp report/json_report.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The target psikern is the library.
add_executable(psikern-command main.cpp)
set_target_properties(psikern-command PROPERTIES OUTPUT_NAME psikern)
target_link_libraries(psikern-command PRIVATE psikern_app)
psikern_warnings(psikern-command)
install(TARGETS psikern-command)

if(PSIKERN_BUILD_MPI)
  add_subdirectory(mpi)
endif()
