#include "cli/commands.hpp"

int main(int argc, char** argv) {
  app::Team alone;
  return app::run_program("psikern", argc, argv, alone);
}
