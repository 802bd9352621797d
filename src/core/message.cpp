#include "core/message.hpp"

#include <cstdio>

#include "core/array.hpp"

namespace psk {
namespace {

// "isa" of "options.isa", and "matrices" of "the diagonal of matrices".
std::string bare_name(const std::string& argument) {
  return argument.substr(argument.find_last_of(". ") + 1);
}

}  // namespace

std::string to_text(double value) {
  char text[32];
  (void)std::snprintf(text, sizeof text, "%.10g", value);
  return text;
}

std::string to_text(psikern_device device) {
  if (device.type == PSIKERN_DEVICE_CPU) return "the CPU";
  if (device.type == PSIKERN_DEVICE_CUDA) return "CUDA device " + std::to_string(device.index);
  return "a device of unknown type " + std::to_string(device.type);
}

std::string tuple_text(int count, const int64_t* values) {
  std::string text = "(";
  for (int i = 0; i < count; ++i) text += (i > 0 ? ", " : "") + to_text(values[i]);
  return text + ")";
}

void Message::add(const Piece& piece) {
  if (piece.text.empty()) return;
  if (piece.role == PSIKERN_PIECE_TEXT && !pieces_.empty() && pieces_.back().role == PSIKERN_PIECE_TEXT) {
    pieces_.back().text += piece.text;
  } else {
    pieces_.push_back(piece);
  }
}

void Message::add(const Message& other) {
  if (other.fault_ != Fault::value) fault_ = other.fault_;
  for (const Piece& piece : other.pieces_) add(piece);
}

void Message::add(const Array& array) { add(piece::name(array.name)); }

void Message::add(Dtype dtype) {
  add(Piece{PSIKERN_PIECE_DTYPE, to_text(dtype), "", {static_cast<int64_t>(dtype)}});
}

void Message::add(const char* words) { add(Piece{PSIKERN_PIECE_TEXT, words, "", {}}); }

std::string Message::text() const {
  std::string text;
  for (const Piece& piece : pieces_) text += piece.text;
  return text;
}

namespace piece {

Message name(const char* argument) {
  const std::string text = argument;
  const std::size_t start = text.rfind(' ') + 1;
  return Message::of(text.substr(0, start),
                     Piece{PSIKERN_PIECE_NAME, text.substr(start), bare_name(text), {}});
}

Piece axis(const char* argument, int number) {
  return {PSIKERN_PIECE_AXIS, "on axis " + to_text(number), bare_name(argument), {number}};
}

Piece shape(const char* argument, int rank, const int64_t* values) {
  return {PSIKERN_PIECE_SHAPE, tuple_text(rank, values), bare_name(argument), {values, values + rank}};
}

Piece shape(const Array& array) { return shape(array.name, array.rank, array.extent); }

Piece strides(const Array& array) { return shape(array.name, array.rank, array.stride); }

Piece element(const char* argument, std::initializer_list<int64_t> subscripts) {
  return {PSIKERN_PIECE_ELEMENT,
          argument + tuple_text(static_cast<int>(subscripts.size()), subscripts.begin()), bare_name(argument),
          subscripts};
}

Piece entry(const char* argument, int64_t index, int base) {
  return {
      PSIKERN_PIECE_ELEMENT, argument + ("[" + to_text(index + base) + "]"), bare_name(argument), {index}};
}

Piece item(int64_t index, const char* member) {
  return {
      PSIKERN_PIECE_ITEM, "items[" + to_text(index) + (*member != 0 ? "]." : "]") + member, member, {index}};
}

Piece position(int64_t index) { return {PSIKERN_PIECE_POSITION, to_text(index), "", {index}}; }

Piece row(const char* argument, int64_t index) {
  return {PSIKERN_PIECE_ROW, "row " + to_text(index), bare_name(argument), {index}};
}

Piece rows(const char* argument) { return {PSIKERN_PIECE_ROW, "rows", bare_name(argument), {}}; }

}  // namespace piece
}  // namespace psk
