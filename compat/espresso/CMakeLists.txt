# The glue is compiled by psikern-link-pw, against the modules of the user's QE. Here it is only installed.
if(NOT TARGET psikern_mpi_fortran OR NOT CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  message(STATUS "Leaving out psikern-link-pw, which needs the Fortran module, built by gfortran.")
  return()
endif()

# Each file comes after the modules that it uses.
set(glue_files settings engines tally staging spheres fields sites local_potential band_sum augmentation
               real_transforms field_routines projector_plan projectors exchange_plan exchange_sources exchange_setup
               exchange_blocks exchange_augmentation exchange exchange_stress compressed_exchange main)
list(TRANSFORM glue_files APPEND .f90)
list(JOIN glue_files " " glue_files)

set(link_flags -lpsikern_mpi_fortran -lpsikern_fortran -lpsikern_mpi -lpsikern)
if(NOT BUILD_SHARED_LIBS)
  if(PSIKERN_CUDA)
    list(APPEND link_flags ${CUDA_cudart_static_LIBRARY} -lrt)
  endif()
  find_package(BLAS REQUIRED QUIET)
  list(APPEND link_flags ${BLAS_LIBRARIES} -lstdc++ -lpthread -ldl)
endif()
list(JOIN link_flags " " link_flags)

# One script for the build folder, and one whose paths are relative, so that the prefix can be moved.
set(glue_dir ${CMAKE_CURRENT_SOURCE_DIR}/glue)
set(library_dir ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
get_target_property(module_dir psikern_fortran Fortran_MODULE_DIRECTORY)
configure_file(link-pw ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/psikern-link-pw @ONLY)

file(RELATIVE_PATH glue_dir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/psikern/espresso)
file(RELATIVE_PATH library_dir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH module_dir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR}/psikern/fortran)
configure_file(link-pw psikern-link-pw @ONLY)
install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/psikern-link-pw TYPE BIN)
install(DIRECTORY glue/ DESTINATION ${CMAKE_INSTALL_DATADIR}/psikern/espresso)
