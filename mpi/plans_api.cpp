// The C interface of contexts and spheres.
#include <climits>

#include "core/sized_struct.hpp"
#include "plans.hpp"

using namespace psk;
using namespace psk::mpi;

namespace {

psikern_mpi_transport checked_transport(const psikern_mpi_transport* given) {
  if (given == nullptr) return {sizeof(psikern_mpi_transport), 0, 1, 0, nullptr, 0};
  if (given->size != sizeof *given)
    refuse(piece::name("transport"), ".size is ", given->size, ", expected ", sizeof *given);
  if (given->ranks == 0)
    refuse(piece::name("transport"), " has no ranks: the communicator is null, or an intercommunicator");
  if (given->rank < 0 || given->rank >= given->ranks)
    refuse(piece::name("transport"), " has the rank ", given->rank, " of ", given->ranks);
  if (given->all_to_all == nullptr) refuse_null("transport.all_to_all");
  return *given;
}

std::vector<Index> checked_miller(const psikern_array* descriptor) {
  const Array miller = checked_array(descriptor, "miller");
  if (descriptor->device.type == PSIKERN_DEVICE_CUDA)
    refuse(Fault::device, miller, " is on ", descriptor->device, ", but must be on the host");
  require_dtype(miller, {Dtype::i32, Dtype::i64});
  require_rank(miller, 2);
  require_extent(miller, 1, 3, "the three Miller indices");
  std::vector<Index> indices(miller.size());
  for (Index i = 0; i < miller.size(); ++i)
    indices[i] = miller.integer_at(i / 3 * miller.stride[0] + i % 3 * miller.stride[1]);
  return indices;
}

}  // namespace

psikern_status psikern_mpi_context_create_from_transport(psikern_context* local,
                                                         const psikern_mpi_transport* transport,
                                                         const psikern_mpi_context_options* options,
                                                         psikern_mpi_context** context) {
  const char* const function = "psikern_mpi_context_create";
  return guarded(function, [&] {
    Ranks ranks(checked_transport(transport));
    Collective all(function, ranks);
    std::unique_ptr<psikern_mpi_context> made;
    all.attempt([&] {
      dereference(context, "context");
      const Index limit = read_options(options).buffer_limit;
      if (limit < 0) refuse(piece::name("options.buffer_limit"), " is ", limit, ", expected 0 or more");
      all.announce({0, limit});
      made = std::make_unique<psikern_mpi_context>(&dereference(local, "local"), ranks);
    });
    all.agree();
    for (int other = 0; other < all.ranks(); ++other) {
      const Index limit = all.announced_by(other).count;
      if (limit > 0 && (made->limit == 0 || limit < made->limit)) made->limit = limit;
    }
    *context = made.release();
  });
}

void psikern_mpi_context_destroy(psikern_mpi_context* context) { delete context; }

psikern_status psikern_mpi_agree(psikern_mpi_context* context, psikern_status status) {
  return collectively(__func__, context, [&](Collective& all, psikern_mpi_context&) { all.adopt(status); });
}

psikern_status psikern_mpi_sphere_create(psikern_mpi_context* context, const psikern_grid* grid,
                                         const psikern_array* miller, const psikern_sphere_options* options,
                                         psikern_mpi_sphere** sphere) {
  std::unique_ptr<psikern_mpi_sphere> made;
  const psikern_status status = collectively(__func__, context, [&](Collective& all, psikern_mpi_context&) {
    constexpr Index wave_bytes = 3 * sizeof(Index);
    std::vector<Index> own, whole;
    all.attempt([&] {
      dereference(sphere, "sphere");
      dereference(grid, "grid");
      own = checked_miller(miller);
      made = std::make_unique<psikern_mpi_sphere>();
      made->rank = all.rank();
      made->gamma = read_options(options).gamma != 0;
      all.expect(Common::sphere, made->gamma);
      all.announce({0, static_cast<Index>(own.size() / 3)});
    });
    all.agree();

    all.attempt([&] {
      for (int other = 0; other < all.ranks(); ++other)
        made->waves.push_back({other == 0 ? 0 : made->count(), all.announced_by(other).count});
      if (made->count() > INT32_MAX / wave_bytes)
        refuse("the ranks have ", made->count(), " plane waves, but at most ", INT32_MAX / wave_bytes,
               " fit");
      whole.resize(3 * made->count());
    });
    all.agree();

    for (int other = 0; other < all.ranks(); ++other) {
      const Index bytes = other == all.rank() ? 0 : wave_bytes;
      all.sent().set(other, 0, made->waves[all.rank()].count * bytes);
      all.received().set(other, made->waves[other].first * bytes, made->waves[other].count * bytes);
    }
    all.all_to_all(own.data(), whole.data());
    std::copy(own.begin(), own.end(), whole.begin() + 3 * made->waves[all.rank()].first);

    all.attempt([&] {
      Digest digest;
      digest << made->gamma;
      for (const Range waves : made->waves) digest << waves.count;
      for (const Index index : whole) digest << index;
      made->digest = digest.value();
      const Described list = dense(reinterpret_cast<char*>(whole.data()), Dtype::i64, {made->count(), 3});
      psikern_sphere* plan = nullptr;
      check(psikern_sphere_create(grid, list, options, &plan));
      made->whole.reset(plan);
    });
  });
  if (status == PSIKERN_SUCCESS) *sphere = made.release();
  return status;
}

void psikern_mpi_sphere_destroy(psikern_mpi_sphere* sphere) { delete sphere; }

psikern_status psikern_mpi_sphere_get_whole(const psikern_mpi_sphere* sphere, const psikern_sphere** whole,
                                            int64_t* count, int64_t* offset) {
  return guarded(__func__, [&] {
    const psikern_mpi_sphere& given = dereference(sphere, "sphere");
    if (whole != nullptr) *whole = given.whole.get();
    if (count != nullptr) *count = given.count();
    if (offset != nullptr) *offset = given.waves[given.rank].first;
  });
}
