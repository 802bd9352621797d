#include "local.hpp"

#include <algorithm>
#include <new>
#include <vector>

#include "core/overlap.hpp"
#include "psikern/c/elementwise.h"

namespace psk::mpi {
namespace {

constexpr Index element_room = 16;

psikern_error_info last_error() {
  psikern_error_info info = {};
  info.size = sizeof info;
  (void)psikern_last_error_info(&info);
  return info;
}

psikern_status report_pieces(const char* function, psikern_status status, int kind,
                             const psikern_error_piece* pieces, std::size_t count) {
  const psikern_error_info info = {sizeof info, status, kind,   -1,
                                   function,    "",     pieces, static_cast<Index>(count)};
  return psikern_set_last_error(&info);
}

psikern_status report_text(const char* function, psikern_status status, const char* text) {
  const psikern_error_piece whole = {PSIKERN_PIECE_TEXT, 0, text, "", nullptr};
  return report_pieces(function, status, PSIKERN_ERROR_KIND_NONE, &whole, 1);
}

psikern_status report_own(const char* function, const Failure& failure) {
  std::vector<psikern_error_piece> pieces;
  for (const Piece& each : failure.message->pieces()) {
    pieces.push_back({each.role, static_cast<int32_t>(each.values.size()), each.text.c_str(),
                      each.name.c_str(), each.values.data()});
  }
  return report_pieces(function, failure.status, static_cast<int>(failure.message->fault()), pieces.data(),
                       pieces.size());
}

// Throws the last error again, with another name for its array.
[[noreturn]] void fail_about(const char* name) {
  const psikern_error_info info = last_error();
  Message message = Message::of(static_cast<Fault>(info.kind));
  for (Index i = 0; i < info.piece_count; ++i) {
    const psikern_error_piece& each = info.pieces[i];
    message.add(each.role == PSIKERN_PIECE_NAME ? piece::name(name) : Message::of(each.text));
  }
  throw Failure(info.status, message);
}

psikern_device device_of(const psikern_context* context) {
  psikern_context_info info = {};
  info.size = sizeof info;
  check(psikern_context_get_info(context, &info));
  return info.device;
}

}  // namespace

psikern_status report(const char* function) noexcept {
  try {
    try {
      throw;
    } catch (const Failure& failure) {
      return report_own(function, failure);
    }
  } catch (const Reported&) {
    psikern_error_info info = last_error();
    info.function = function;
    return psikern_set_last_error(&info);
  } catch (const std::bad_alloc&) {
    return report_text(function, PSIKERN_OUT_OF_MEMORY, "out of host memory");
  } catch (const std::exception& exception) {
    return report_text(function, PSIKERN_INTERNAL_ERROR, exception.what());
  }
}

Described::Described(const Array& array)
    : descriptor_(psikern_make_array(array.data, static_cast<int32_t>(array.dtype), array.rank, array.extent,
                                     array.stride)) {
  if (array.conjugated) descriptor_.flags = PSIKERN_CONJUGATED;
}

Array dense(char* data, Dtype dtype, int rank, const Index* extents) {
  Array array = {"the buffer", data, dtype, false, rank, {}, {}};
  Index stride = 1;
  for (int axis = rank - 1; axis >= 0; --axis) {
    array.extent[axis] = extents[axis];
    array.stride[axis] = stride;
    stride *= extents[axis];
  }
  return array;
}

void Block::reserve(psikern_context* context, Index bytes) {
  if (bytes <= bytes_) return;
  psikern_free(device_, data_);
  data_ = nullptr;
  bytes_ = 0;
  check(psikern_allocate(context, bytes, &data_));
  bytes_ = bytes;
}

Local::Local(psikern_context* borrowed) : context(borrowed), device(device_of(borrowed)), spare_(device) {
  spare_.reserve(context, 2 * element_room);
  check(psikern_clear(context, element_room, spare_.data()));
}

Array Local::input(const psikern_array* descriptor, const char* name) const {
  Array array = checked_array(descriptor, name);
  require_floating(array);
  if (array.empty()) {
    std::fill_n(array.stride, array.rank, 0);  // its pointer may be null, and slices must not move it
    return array;
  }
  // Only the main library can tell where a pointer lies, so it is made to copy one element.
  psikern_array element = *descriptor;
  element.rank = 0;
  const Described spare = dense(spare_.data() + element_room, array.dtype, {});
  if (psikern_copy(context, &element, spare) != PSIKERN_SUCCESS) fail_about(name);
  return array;
}

Array Local::output(const psikern_array* descriptor, const char* name) const {
  const Array array = input(descriptor, name);
  if ((descriptor->flags & PSIKERN_READ_ONLY) != 0)
    refuse(Fault::layout, "the output ", array, " is read-only");
  if (array.conjugated) refuse(Fault::layout, "the output ", array, " is a conjugated view");
  require_distinct_elements(array);
  return array;
}

void Local::copy(const Array& x, const Array& out) const {
  if (!out.empty()) check(psikern_copy(context, Described(x), Described(out)));
}

void Local::add(const Array& x, psikern_scalar beta, const Array& out) const {
  if (beta.re == 0 && beta.im == 0) return copy(x, out);
  if (out.empty()) return;
  check(beta.re == 1 && beta.im == 0 ? psikern_axpy(context, {1, 0}, Described(x), Described(out))
                                     : psikern_axpby(context, {1, 0}, Described(x), beta, Described(out)));
}

void Local::scale(const Array& x, psikern_scalar beta) const {
  if (beta.re == 1 && beta.im == 0) return;
  check((beta.re == 0 && beta.im == 0 ? psikern_fill : psikern_scale)(context, Described(x), beta));
}

}  // namespace psk::mpi
