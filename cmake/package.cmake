# Installation of the headers and of the files that find_package and pkg-config read.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/psikern)

install(DIRECTORY include/psikern TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

# What a static psikern leaves to the program that links it. These are files and names, not imported targets,
# because CMake cannot find OpenMP for C++ in a project that is in C or Fortran alone.
find_package(BLAS REQUIRED QUIET)
set(private_libraries ${BLAS_LIBRARIES} ${OpenMP_CXX_LIBRARIES})
if(PSIKERN_CUDA)
  list(APPEND private_libraries ${CUDA_cudart_static_LIBRARY} rt)
endif()
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "c\\+\\+")
list(APPEND private_libraries ${cxx_runtime} m pthread ${CMAKE_DL_LIBS})
if(NOT BUILD_SHARED_LIBS)
  foreach(library IN LISTS private_libraries)
    target_link_libraries(psikern INTERFACE $<INSTALL_INTERFACE:${library}>)
  endforeach()
  # Under a parent without C++, CMake would not add the runtime by itself.
  target_link_libraries(psikern INTERFACE "$<BUILD_INTERFACE:${cxx_runtime};m>")
endif()

install(EXPORT psikern NAMESPACE psikern:: FILE psikern-targets.cmake DESTINATION ${package_dir})
set(fortran_source_dir ${CMAKE_INSTALL_DATADIR}/psikern/fortran)
configure_package_config_file(cmake/psikern-config.cmake.in psikern-config.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS fortran_source_dir)
write_basic_package_version_file(psikern-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/psikern-config.cmake ${PROJECT_BINARY_DIR}/psikern-config-version.cmake
        DESTINATION ${package_dir})

# Paths are relative to the .pc file, so that the prefix can be moved.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM private_libraries PREPEND -l REGEX "^[^/-]" OUTPUT_VARIABLE pc_libraries)
list(JOIN pc_libraries " " pc_libraries)
if(BUILD_SHARED_LIBS)
  set(pc_libraries "")
endif()
function(psikern_install_pc name)
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
psikern_install_pc(psikern)
psikern_install_pc(psikern-mpi)
if(TARGET psikern_fortran)
  psikern_install_pc(psikern-fortran)
  psikern_install_pc(psikern-mpi-fortran)
endif()

if(PROJECT_IS_TOP_LEVEL AND TARGET psikern-command)
  include(cmake/archive.cmake)
endif()
