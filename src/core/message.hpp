// The message of a failure, as pieces that a binding can restate without reading the words.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

#include "psikern/c/core.h"

namespace psk {

struct Array;
enum class Dtype : int;

// What is wrong with an argument.
enum class Fault : int {
  value = PSIKERN_ERROR_KIND_VALUE,
  null = PSIKERN_ERROR_KIND_NULL,
  type = PSIKERN_ERROR_KIND_TYPE,  // Python's TypeError; all others are its ValueError
  shape = PSIKERN_ERROR_KIND_SHAPE,
  layout = PSIKERN_ERROR_KIND_LAYOUT,
  overlap = PSIKERN_ERROR_KIND_OVERLAP,
  device = PSIKERN_ERROR_KIND_DEVICE
};

// How a value is written as plain text. Other types add overloads next to their definitions.
inline std::string to_text(const char* text) { return text; }
inline std::string to_text(const std::string& text) { return text; }
std::string to_text(double value);
std::string to_text(psikern_device device);
template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
std::string to_text(Integer value) {
  return std::to_string(value);
}

// "(2, 3, 4)", for numbers that no binding reorders.
std::string tuple_text(int count, const int64_t* values);

// What stands behind a psikern_error_piece.
struct Piece {
  int role;
  std::string text;
  std::string name;
  std::vector<int64_t> values;
};

class Message {
 public:
  template <class... Parts>
  static Message of(const Parts&... parts) {
    Message message;
    (message.add(parts), ...);
    return message;
  }

  void add(Fault fault) { fault_ = fault; }
  void add(const Piece& piece);
  void add(const Message& other);  // its pieces, and its fault unless that is Fault::value
  void add(const Array& array);    // its name
  void add(Dtype dtype);
  void add(const char* words);
  template <class Value>
  void add(const Value& value) {
    add(to_text(value).c_str());
  }

  Fault fault() const { return fault_; }
  const std::vector<Piece>& pieces() const { return pieces_; }
  std::string text() const;

 private:
  Fault fault_ = Fault::value;
  std::vector<Piece> pieces_;
};

// Positions count from 0. An argument is named as in C: "psi", "options.isa". Words may come before the
// name, as in "the diagonal of matrices".
namespace piece {

Message name(const char* argument);
// "on axis 1"
Piece axis(const char* argument, int number);
// "(2, 3)", in the order of the argument's axes.
Piece shape(const char* argument, int rank, const int64_t* values);
Piece shape(const Array& array);
Piece strides(const Array& array);
// "rotations(4, 0)": an array at its first subscripts.
Piece element(const char* argument, std::initializer_list<int64_t> subscripts);
// "extents[2]", for a caller who counts from `base`.
Piece entry(const char* argument, int64_t index, int base = 0);
// "items[2].x", or "items[2]"
Piece item(int64_t index, const char* member = "");
// "2": a place in a list, which Fortran counts from 1.
Piece position(int64_t index);
// "row 2" and "rows" of a matrix that Fortran transposes.
Piece row(const char* argument, int64_t index);
Piece rows(const char* argument);

}  // namespace piece
}  // namespace psk
