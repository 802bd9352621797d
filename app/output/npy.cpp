#include "io.hpp"
#include "output/formats.hpp"

namespace app {

// Version 1.0: a magic string, the header's length, and a header padded so that the data start at byte 128.
void write_npy(AtomicFile& file, const Crystal& /*crystal*/, const Field& field) {
  using namespace std::string_view_literals;
  constexpr std::string_view magic = "\x93NUMPY\x01\x00"sv;
  constexpr char header_length = 128 - magic.size() - 2;
  const std::string header = text("{{'descr': '<f8', 'fortran_order': False, 'shape': ({}, {}, {}, {}), }}",
                                  field.components, field.box[0], field.box[1], field.box[2]);
  file.write(text("{}{}{}{:{}}\n", magic, header_length, '\0', header, header_length - 1));
  file.write({reinterpret_cast<const char*>(field.values),
              field.components * point_count(field.box) * sizeof(double)});
}

}  // namespace app
