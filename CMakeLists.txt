cmake_minimum_required(VERSION 3.25)
project(psikern VERSION 0.0.1 LANGUAGES C CXX
        DESCRIPTION "The kernels that BLAS lacks, for electronic-structure codes")

option(BUILD_SHARED_LIBS "Build shared libraries" ON)
option(PSIKERN_BUILD_APP "Build the psikern command" ${PROJECT_IS_TOP_LEVEL})
option(PSIKERN_BUILD_BENCH "Build psikern-bench" ${PROJECT_IS_TOP_LEVEL})
option(PSIKERN_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PSIKERN_REQUIRE_ALL "Fail, rather than leave a part out, when its dependencies are missing" OFF)
option(PSIKERN_WERROR "Treat warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/toolchain.cmake)
include(cmake/targets.cmake)
include(cmake/optional.cmake)

add_subdirectory(src)
add_subdirectory(compat)
if(PSIKERN_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(PSIKERN_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/package.cmake)
