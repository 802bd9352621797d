# libpsikern_mpi needs no MPI to build: the program that uses it supplies its own.
add_library(psikern_mpi collective.cpp local.cpp moves_api.cpp operators_api.cpp plans_api.cpp transpose.cpp)
add_library(psikern::mpi ALIAS psikern_mpi)
set_target_properties(psikern_mpi PROPERTIES EXPORT_NAME mpi UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(psikern_mpi PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(psikern_mpi PUBLIC psikern)
target_link_options(psikern_mpi PRIVATE $<$<CXX_COMPILER_ID:GNU>:LINKER:--no-undefined>)
psikern_quick_copies(psikern_mpi)
psikern_warnings(psikern_mpi)
psikern_install_library(psikern_mpi)
install(DIRECTORY include/psikern TYPE INCLUDE)

# It checks arrays with the main library's code, which a shared libpsikern hides.
if(BUILD_SHARED_LIBS)
  target_sources(psikern_mpi PRIVATE
    "$<FILTER:$<TARGET_OBJECTS:psikern_objects>,INCLUDE,/core/(array|failure|message|overlap)[.]cpp[.]o$>")
endif()

if(TARGET psikern_fortran)
  add_subdirectory(fortran)
endif()
