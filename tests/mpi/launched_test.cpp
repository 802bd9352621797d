// Runs under mpiexec.
#include "mpi/problem.hpp"
#include "psikern/mpi.hpp"
#include "support/backend.hpp"

namespace test {
namespace {

TEST(Launched, OperatorsMatchOneProcess) {
  MPI_Init(nullptr, nullptr);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  // The order is reversed, to show that the ranks are those of the communicator.
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  Split split(ranks);
  std::iota(split.begin(), split.end(), 0);
  const psikern::context local = make_context({}, 1);
  for (const Index limit : {0, 16000}) {
    const psikern::mpi::context all = psikern::mpi::make_context(local, reversed, {limit});
    for (const Shape shape : {Shape{11, 1, false}, Shape{5, 1, true}, Shape{2, 2, false}})
      expect_operators_match(local, all, split, ranks - 1 - rank, shape);
    EXPECT_TRUE(refused("psikern_good_extent", [&] {
      psikern::mpi::agree(all, rank == 1 ? psikern_good_extent(1, nullptr) : PSIKERN_SUCCESS);
    }));
  }
  // Between two groups, an all-to-all has as many parts as the other group has ranks.
  MPI_Comm group = MPI_COMM_NULL, between = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank == 0, 0, &group);
  MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, rank == 0 ? 1 : 0, 0, &between);
  for (MPI_Comm unfit : {MPI_COMM_NULL, between})
    EXPECT_TRUE(refused("null, or an intercommunicator", [&] { psikern::mpi::make_context(local, unfit); }));
  for (MPI_Comm made : {between, group, reversed}) MPI_Comm_free(&made);
  MPI_Finalize();
}

}  // namespace
}  // namespace test
