find_package(CLI11 QUIET)
find_package(fmt QUIET)
find_package(HDF5 1.10.7 QUIET COMPONENTS C)
find_package(pugixml QUIET)
psikern_skip_unless("the psikern command" CLI11_FOUND fmt_FOUND HDF5_FOUND pugixml_FOUND)

# The target psikern is the library.
add_executable(psikern-command
  main.cpp density_command.cpp info_command.cpp text.cpp
  band_sum.cpp density_builder.cpp density_sphere.cpp
  output/atomic_file.cpp output/cube.cpp output/formats.cpp output/npy.cpp
  qe/data_files.cpp qe/element.cpp qe/hdf5_file.cpp qe/record_file.cpp qe/run.cpp qe/storage.cpp)
set_target_properties(psikern-command PROPERTIES OUTPUT_NAME psikern)
target_include_directories(psikern-command PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(psikern-command PRIVATE psikern CLI11::CLI11 fmt::fmt-header-only pugixml::pugixml)
target_link_libraries(psikern-command PRIVATE HDF5::HDF5)
psikern_warnings(psikern-command)
install(TARGETS psikern-command)

# Optimising the argument parser would triple its compile time and gain nothing.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
