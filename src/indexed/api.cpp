// The C interface of scatter-add and gather-add.
#include "context/arguments.hpp"
#include "indexed/index_map.hpp"
#include "psikern/c/indexed.h"

using namespace psk;
using namespace psk::indexed;

namespace {

enum class Direction { scatter, gather };

// What the four calls share.
struct Arguments {
  Direction direction;
  psikern_scalar alpha;
  const psikern_array* x;
  const psikern_array* weights;
  const psikern_array* y;
};

// The stride is the descriptor's, since an axis of unknown length is given the extent 1.
Bands bands_of(const Array& array, const psikern_array& descriptor) {
  return {array.data, array.rank == 2 ? array.stride[0] : 0, descriptor.strides[array.rank - 1]};
}

// A call, checked in everything but its indices.
class Call {
 public:
  Call(const Context& context, const Arguments& given, Index count)
      : x_(input(context, given.x, "x")), y_(output(context, given.y, "y")) {
    require_floating(x_);
    require_same_dtype(y_, x_);
    require_real(given.alpha, "alpha", y_);
    require_rank(x_, 1, 2);
    require_rank(y_, x_.rank);
    if (x_.rank == 2) require_extent(y_, 0, x_.extent[0], {"the number of bands in ", "x"});
    job_.scatter = given.direction == Direction::scatter;
    require_extent(job_.scatter ? x_ : y_, last_axis(), count, "the number of indices");
    require_disjoint(y_, x_);
    job_.dtype = x_.dtype;
    job_.conjugated = x_.conjugated;
    job_.bands = x_.rank == 2 ? x_.extent[0] : 1;
    job_.count = count;
    job_.alpha = given.alpha;
    job_.x = bands_of(x_, *given.x);
    job_.y = bands_of(y_, *given.y);
    if (given.weights != nullptr) add_weights(input(context, given.weights, "weights"));
  }

  const Array& y() const { return y_; }
  const Array& indexed() const { return job_.scatter ? y_ : x_; }
  int last_axis() const { return x_.rank - 1; }

  // Moves the origin of the indexed axis, so that the kernels need not subtract from every index.
  void count_from(int base) {
    require_base(base);
    if (indexed().empty()) return;
    Bands& side = job_.scatter ? job_.y : job_.x;
    side.data -= base * side.stride * indexed().element_size();
  }

  void run(const Context& context, const IndexList& indices, const Groups& groups) {
    if (job_.bands == 0 || job_.count == 0) return;
    if (indexed().empty())
      refuse(Fault::shape, indexed(), " is empty, but there are ", job_.count, " indices into it");
    job_.indices = indices;
    if (job_.scatter) job_.groups = groups;
    if constexpr (gpu::built) {
      if (context.on_gpu()) return run_on_gpu(context.queue(), job_);
    }
    run_on_cpu(context.threads(), job_);
  }

 private:
  void add_weights(const Array& weights) {
    require_dtype(weights, {x_.dtype, real_of(x_.dtype)});
    require_rank(weights, 1);
    require_extent(weights, 0, job_.count, "the number of indices");
    require_disjoint(y_, weights);
    job_.weights = {weights.data, weights.stride[0], is_complex(weights.dtype), weights.conjugated};
  }

  Array x_, y_;
  Transfer job_ = {};
};

psikern_status with_map(const char* function, psikern_context* context, const psikern_index_map* handle,
                        const Arguments& arguments) {
  return call(function, context, [&](const Context& ctx) {
    const IndexMap& map = dereference(handle, "index_map");
    require_device(ctx, map.device(), "index_map");
    Call checked(ctx, arguments, map.count());
    require_extent(checked.indexed(), checked.last_axis(), map.length(), "the length of the map");
    checked.run(ctx, map.indices(), map.groups());
  });
}

psikern_status with_indices(const char* function, psikern_context* context, const psikern_array* descriptor,
                            int base, const Arguments& arguments) {
  return call(function, context, [&](const Context& ctx) {
    const Array indices = input(ctx, descriptor, "indices");
    const IndexList list = index_list(indices);
    Call checked(ctx, arguments, indices.extent[0]);
    require_disjoint(checked.y(), indices);
    checked.count_from(base);
    checked.run(ctx, list, {});
  });
}

}  // namespace

psikern_status psikern_index_map_create(psikern_context* context, const psikern_array* indices,
                                        int64_t length, int32_t base, psikern_index_map** index_map) {
  return shared_call(__func__, context, [&](const Context& ctx) {
    psikern_index_map*& result = dereference(index_map, "index_map");
    result = new psikern_index_map(ctx, host_input(indices, "indices"), length, base);
  });
}

void psikern_index_map_destroy(psikern_index_map* index_map) { delete index_map; }

psikern_status psikern_scatter_add(psikern_context* context, const psikern_index_map* index_map,
                                   psikern_scalar alpha, const psikern_array* x, const psikern_array* weights,
                                   const psikern_array* y) {
  return with_map(__func__, context, index_map, {Direction::scatter, alpha, x, weights, y});
}

psikern_status psikern_gather_add(psikern_context* context, const psikern_index_map* index_map,
                                  psikern_scalar alpha, const psikern_array* x, const psikern_array* weights,
                                  const psikern_array* y) {
  return with_map(__func__, context, index_map, {Direction::gather, alpha, x, weights, y});
}

psikern_status psikern_scatter_add_unchecked(psikern_context* context, const psikern_array* indices,
                                             int32_t base, psikern_scalar alpha, const psikern_array* x,
                                             const psikern_array* weights, const psikern_array* y) {
  return with_indices(__func__, context, indices, base, {Direction::scatter, alpha, x, weights, y});
}

psikern_status psikern_gather_add_unchecked(psikern_context* context, const psikern_array* indices,
                                            int32_t base, psikern_scalar alpha, const psikern_array* x,
                                            const psikern_array* weights, const psikern_array* y) {
  return with_indices(__func__, context, indices, base, {Direction::gather, alpha, x, weights, y});
}
