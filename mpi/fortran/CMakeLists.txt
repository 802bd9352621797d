# As for the module psikern, the source is one file in each of two forms. Only communicator.f90 calls MPI, and
# it is an object of its own, so that a program without MPI can link the rest.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS operators.f90)
file(READ operators.f90 text)
set(assumed_source ${CMAKE_CURRENT_SOURCE_DIR}/operators.f90)
set(polymorphic_source ${CMAKE_CURRENT_BINARY_DIR}/operators_polymorphic.f90)
psikern_make_polymorphic(text)
file(CONFIGURE OUTPUT ${polymorphic_source} CONTENT "@text@" @ONLY)

add_library(psikern_mpi_fortran STATIC ${${PSIKERN_FORTRAN_FORM}_source} communicator.f90)
add_library(psikern::mpi_fortran ALIAS psikern_mpi_fortran)
get_target_property(modules psikern_fortran Fortran_MODULE_DIRECTORY)
set_target_properties(psikern_mpi_fortran PROPERTIES EXPORT_NAME mpi_fortran Fortran_MODULE_DIRECTORY ${modules}
                      Fortran_PREPROCESS OFF)
target_link_libraries(psikern_mpi_fortran PUBLIC psikern_fortran psikern_mpi)
target_compile_options(psikern_mpi_fortran PRIVATE $<$<Fortran_COMPILER_ID:GNU>:-O1> ${PSIKERN_FORTRAN_FLAGS})
psikern_warnings(psikern_mpi_fortran)

install(TARGETS psikern_mpi_fortran EXPORT psikern)
install(FILES ${assumed_source} ${polymorphic_source} communicator.f90
        DESTINATION ${CMAKE_INSTALL_DATADIR}/psikern/fortran/mpi)
