# The archive that CPack makes: an installation, the silicon sample, and the libraries that the command needs.
# It leaves out psikern-bench, which links FFTW (GPL), and psikern-mpi, which must use the site's own MPI.

set(bundled_dir ${CMAKE_INSTALL_LIBDIR}/psikern)
set_property(TARGET psikern APPEND PROPERTY INSTALL_RPATH "$ORIGIN/psikern")
set_property(TARGET psikern-command APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}/psikern")
# An RPATH, unlike a RUNPATH, also serves the bundled libraries when they look for each other.
target_link_options(psikern-command PRIVATE LINKER:--disable-new-dtags)

set(only_here COMPONENT archive EXCLUDE_FROM_ALL)
install(DIRECTORY tests/data/qe/si_dat.save DESTINATION ${CMAKE_INSTALL_DATADIR}/psikern ${only_here})
install(DIRECTORY docs TYPE DOC ${only_here})
install(FILES README.md TYPE DOC ${only_here})
install(CODE "set(command [[$<TARGET_FILE:psikern-command>]])
              set(library_dir [[${bundled_dir}]])
              set(licence_dir [[${CMAKE_INSTALL_DOCDIR}/bundled]])
              include([[${CMAKE_CURRENT_LIST_DIR}/bundle.cmake]])" ${only_here})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME psikern-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} psikern Unspecified /
                                 ${PROJECT_BINARY_DIR} psikern archive /)
include(CPack)
