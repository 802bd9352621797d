# Installation of the headers and of the files that find_package(psikern) reads.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/psikern)

install(DIRECTORY include/psikern TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT psikern NAMESPACE psikern:: FILE psikern-targets.cmake DESTINATION ${package_dir})

configure_package_config_file(cmake/psikern-config.cmake.in psikern-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(psikern-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/psikern-config.cmake ${PROJECT_BINARY_DIR}/psikern-config-version.cmake
        DESTINATION ${package_dir})
