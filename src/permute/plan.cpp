#include "permute/plan.hpp"

#include <algorithm>
#include <utility>

#include "context/arguments.hpp"

namespace psk::permute {
namespace {

Array transposed(const Array& in, int rank, const Index* axes) {
  if (rank != in.rank)
    refuse(Fault::shape, piece::name("axes"), " has ", rank, " entries, but ", in, " has rank ", in.rank);
  if (rank > 0 && axes == nullptr) refuse_null("axes");
  Array result = in;
  bool taken[max_rank] = {};
  for (int k = 0; k < rank; ++k) {
    if (axes[k] < -rank || axes[k] >= rank) {
      refuse(piece::name("axes"), " ", tuple_text(rank, axes), " names axis ", axes[k], ", but ", in,
             " has rank ", rank);
    }
    const Index axis = axes[k] < 0 ? axes[k] + rank : axes[k];
    if (std::exchange(taken[axis], true))
      refuse(piece::name("axes"), " ", tuple_text(rank, axes), " repeats axis ", axis);
    result.extent[k] = in.extent[axis];
    result.stride[k] = in.stride[axis];
  }
  return result;
}

Layout joint_layout(const Array& in, const Array& out) {
  require_same_dtype(out, in);
  if (!std::equal(in.extent, in.extent + in.rank, out.extent, out.extent + out.rank)) {
    refuse(Fault::shape, out, " has shape ", piece::shape(out), ", but the permuted ", in, " has ",
           piece::shape(in));
  }
  return simplify({&out, &in});
}

Span relative_span(Array array) {
  array.data = nullptr;
  return span_of(array);
}

void require_element(const Context& context, const void* pointer, const Array& array) {
  const psikern_array element =
      psikern_make_array(pointer, static_cast<int>(array.dtype), 0, nullptr, nullptr);
  if (pointer == nullptr) refuse_null(array.name);
  (void)input(context, &element, array.name);
}

bool is_plain(psikern_scalar alpha, psikern_scalar beta) {
  return alpha.re == 1 && alpha.im == 0 && beta.re == 0 && beta.im == 0;
}

}  // namespace

Plan::Plan(const Array& in, int rank, const Index* axes, const Array& out)
    : in_(transposed(in, rank, axes)),
      out_(out),
      layout_(joint_layout(in_, out_)),
      in_span_(relative_span(in_)),
      out_span_(relative_span(out_)) {}

Array Plan::in_at(const void* data) const {
  Array array = in_;
  array.data = static_cast<char*>(const_cast<void*>(data));
  return array;
}

Array Plan::out_at(void* data) const {
  Array array = out_;
  array.data = static_cast<char*>(data);
  return array;
}

void Plan::require_factors(psikern_scalar alpha, psikern_scalar beta) const {
  if (is_plain(alpha, beta)) return;
  require_floating(in_);
  require_real(alpha, "alpha", out_);
  require_real(beta, "beta", out_);
}

void Plan::require_pointers(const Context& context, const void* in, void* out) const {
  if (empty()) return;
  require_element(context, in, in_);
  require_element(context, out, out_);
  if (in_span(in).meets(out_span(out))) require_disjoint(out_at(out), in_at(in));
}

Move Plan::move(const void* in, psikern_scalar alpha, psikern_scalar beta, void* out) const {
  Move result = {layout_,
                 in_.dtype,
                 is_plain(alpha, beta) && !in_.conjugated,
                 in_.conj_sign(),
                 {alpha.re, alpha.im},
                 {beta.re, beta.im}};
  result.layout.data[0] = static_cast<char*>(out) + (layout_.data[0] - out_.data);
  result.layout.data[1] = static_cast<char*>(const_cast<void*>(in)) + (layout_.data[1] - in_.data);
  return result;
}

}  // namespace psk::permute
