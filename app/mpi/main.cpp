#include "cli/commands.hpp"
#include "mpi/mpi_team.hpp"

int main(int argc, char** argv) {
  app::MpiTeam team(argc, argv);
  return app::run_program("psikern-mpi", argc, argv, team);
}
