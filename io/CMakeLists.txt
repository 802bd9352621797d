find_package(fmt 9 QUIET)
find_package(HDF5 1.10.7 QUIET COMPONENTS C)
find_package(pugixml QUIET)
psikern_skip_unless("the reader of Quantum ESPRESSO's files" fmt_FOUND HDF5_FOUND pugixml_FOUND)

# It is not installed, and needs nothing of the library.
add_library(psikern_qe STATIC
  common/text.cpp qe/data_files.cpp qe/element.cpp qe/hdf5_file.cpp qe/history.cpp qe/levels.cpp
  qe/operations.cpp qe/periodic_table.cpp qe/plot_file.cpp qe/pseudopotential.cpp qe/record_file.cpp qe/run.cpp
  qe/save_folder.cpp qe/species.cpp qe/storage.cpp qe/upf.cpp qe/upf_version1.cpp qe/upf_version2.cpp)
target_include_directories(psikern_qe PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(psikern_qe PUBLIC fmt::fmt-header-only PRIVATE HDF5::HDF5 pugixml::pugixml Threads::Threads)
psikern_warnings(psikern_qe)
# Most of a small file's time, in the compiler and in the linter, goes into the standard headers.
set_target_properties(psikern_qe PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_subdirectory(atoms)

set(psikern_qe_FOUND ON PARENT_SCOPE)
