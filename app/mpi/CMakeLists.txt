find_package(MPI 3 QUIET COMPONENTS C)
psikern_skip_unless(psikern-mpi MPI_FOUND)

add_executable(psikern-mpi main.cpp mpi_team.cpp)
# MPI's C interface alone; the C++ one was withdrawn.
target_compile_definitions(psikern-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(psikern-mpi PRIVATE psikern_app MPI::MPI_C)
psikern_warnings(psikern-mpi)
install(TARGETS psikern-mpi COMPONENT mpi)
