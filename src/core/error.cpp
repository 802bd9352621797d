#include "core/error.hpp"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <new>
#include <utility>

#include "core/sized_struct.hpp"

namespace psk {
namespace {

// Fixed buffers, so that running out of memory can be reported too, and so can a failure while a thread ends.
class LastError {
 public:
  const char* text() const { return text_; }

  psikern_error_info info() const {
    if (info_.status != PSIKERN_SUCCESS) return info_;
    return {0, PSIKERN_SUCCESS, PSIKERN_ERROR_KIND_NONE, -1, "", "", pieces_, 0};
  }

  psikern_status set(psikern_status status, const char* function, const char* reason) noexcept {
    const int start = std::snprintf(text_, sizeof text_, "%.100s: ", function);
    (void)std::snprintf(text_ + start, sizeof text_ - start, "%s", reason);
    pieces_[0] = {PSIKERN_PIECE_TEXT, 0, text_ + start, "", values_};
    info_ = {0, status, PSIKERN_ERROR_KIND_NONE, -1, function, "", pieces_, 1};
    return status;
  }

  psikern_status set(const Failure& failure, const char* function) noexcept {
    set(failure.status, function, failure.what());
    if (failure.status == PSIKERN_INVALID_ARGUMENT) info_.kind = static_cast<int>(failure.message->fault());
    if (has_room_for(failure.message->pieces())) {
      keep(failure.message->pieces());
      find_fault();
    }
    return failure.status;
  }

 private:
  // Only a compiler's log or a long path does not fit. It stays one piece of text.
  bool has_room_for(const std::vector<Piece>& pieces) const {
    std::size_t letters = 0;
    std::size_t values = 0;
    for (const Piece& piece : pieces) {
      letters += piece.text.size() + piece.name.size() + 2;
      values += piece.values.size();
    }
    return pieces.size() <= std::size(pieces_) && letters <= sizeof letters_ && values <= std::size(values_);
  }

  void keep(const std::vector<Piece>& pieces) {
    char* letters = letters_;
    int64_t* values = values_;
    const auto kept = [&](const std::string& words) {
      return std::exchange(letters, std::copy_n(words.c_str(), words.size() + 1, letters));
    };
    info_.piece_count = 0;
    for (const Piece& piece : pieces) {
      pieces_[info_.piece_count++] = {piece.role, static_cast<int32_t>(piece.values.size()), kept(piece.text),
                                      kept(piece.name), values};
      values = std::copy(piece.values.begin(), piece.values.end(), values);
    }
  }

  void find_fault() {
    // Backwards, so that the first mention wins.
    for (int64_t i = info_.piece_count - 1; i >= 0; --i) {
      const psikern_error_piece& piece = pieces_[i];
      if (*piece.name != 0) info_.argument = piece.name;
      if (piece.role == PSIKERN_PIECE_ITEM) info_.argument = "items";
      if (piece.role == PSIKERN_PIECE_AXIS) info_.axis = static_cast<int32_t>(piece.values[0]);
    }
  }

  char text_[2048];
  psikern_error_info info_;
  psikern_error_piece pieces_[24];
  char letters_[2048];
  int64_t values_[2 * PSIKERN_MAX_RANK + 8];  // two shapes, and a few positions
};

thread_local LastError last_error;

}  // namespace

psikern_status report_exception(const char* function) noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return last_error.set(failure, function);
  } catch (const std::bad_alloc&) {
    return last_error.set(PSIKERN_OUT_OF_MEMORY, function, "out of host memory");
  } catch (const std::exception& exception) {
    return last_error.set(PSIKERN_INTERNAL_ERROR, function, exception.what());
  } catch (...) {
    return last_error.set(PSIKERN_INTERNAL_ERROR, function, "unknown exception");
  }
}

}  // namespace psk

const char* psikern_last_error(void) { return psk::last_error.text(); }

psikern_status psikern_last_error_info(psikern_error_info* info) {
  return psk::guard(__func__, [&] { psk::write_info(psk::last_error.info(), info); });
}

psikern_status psikern_set_last_error(const psikern_error_info* info) {
  using namespace psk;
  const psikern_status checked = guard(__func__, [&] {
    if (dereference(info, "info").size != sizeof *info)
      refuse(piece::name("info"), ".size is ", info->size, ", expected ", sizeof *info);
    if (info->status == PSIKERN_SUCCESS) refuse(piece::name("info"), ".status is PSIKERN_SUCCESS");
    dereference(info->function, "info.function");
    if (info->piece_count > 0) dereference(info->pieces, "info.pieces");
  });
  if (checked != PSIKERN_SUCCESS) return checked;
  return guard(info->function, [&] {
    Message message;
    if (info->kind != PSIKERN_ERROR_KIND_NONE) message.add(static_cast<Fault>(info->kind));
    for (int64_t i = 0; i < info->piece_count; ++i) {
      const psikern_error_piece& given = info->pieces[i];
      message.add(Piece{given.role, given.text, given.name, {given.values, given.values + given.count}});
    }
    throw Failure(info->status, message);
  });
}
