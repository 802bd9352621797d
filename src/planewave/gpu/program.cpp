#include "planewave/gpu/program.hpp"

#include <cstring>
#include <type_traits>

namespace psk::planewave {
namespace {

Shape used_by(const Shape& shape, Entry entry) {
  if (is_lines(entry)) {
    Shape used = shape;
    used.kernel = {};
    used.planes = used.columns = {};
    for (auto& side : used.line) side[along_x] = {0, 0, 0, side[along_x].width, 0, {}};
    return used;
  }
  if (!is_columns(entry) && entry != Entry::turn) return shape;
  const int side = entry == Entry::columns_in || entry == Entry::scaled_columns_in ? inward : outward;
  Shape used = {};
  used.real_bytes = shape.real_bytes;
  used.stored_bytes = shape.stored_bytes;
  used.line[side][along_z] = shape.line[side][along_z];
  if (side == outward) used.line[side][along_y] = shape.line[side][along_y];
  for (const int axis : {along_y, along_x}) used.line[side][axis].width = shape.line[side][axis].width;
  if (entry == Entry::turn) {
    used.turn_columns = shape.turn_columns;
    used.turn = shape.turn;
  } else {
    used.tile_columns = shape.tile_columns;
    used.columns = shape.columns;
  }
  return used;
}

const char* type_of(int bytes) { return bytes == 4 ? "float" : "double"; }

}  // namespace

const char* name_of(Entry entry) {
#define PSK_NAME(name) #name,
  static constexpr const char* names[entry_count] = {PSK_ENTRIES(PSK_NAME)};
#undef PSK_NAME
  return names[static_cast<int>(entry)];
}

// Every number of the struct, in order, so that a new member cannot be forgotten.
std::string initializer_of(const Shape& shape, Entry entry) {
  static_assert(std::has_unique_object_representations_v<Shape> && alignof(Shape) == alignof(int));
  const Shape used = used_by(shape, entry);
  int numbers[sizeof(Shape) / sizeof(int)];
  std::memcpy(numbers, &used, sizeof used);
  std::string text = "Kernel{" + std::to_string(numbers[0]) + "}";
  for (std::size_t i = 1; i < std::size(numbers); ++i) text += "," + std::to_string(numbers[i]);
  return text;
}

gpu::Program program_of(const Shape& shape, Entry entry, std::vector<gpu::Header> headers) {
  std::string source = "#include \"planewave/gpu/shape.hpp\"\nnamespace psk::planewave {\nstruct Config {\n";
  source += std::string("  using Real = ") + type_of(shape.real_bytes) + ";\n";
  source += std::string("  using Stored = ") + type_of(shape.stored_bytes) + ";\n";
  source += "  static constexpr Shape shape() { return {" + initializer_of(shape, entry) + "}; }\n};\n}\n";
  source +=
      std::string("#define PSK_ENTRY ") + name_of(entry) + "\n#include \"planewave/gpu/entry_points.cuh\"\n";
  const auto extent = [&](int axis) { return std::to_string(shape.line[inward][axis].extent()); };
  return {source, std::move(headers),
          std::string(name_of(entry)) + " of " + traits_of(shape.kernel).name + " on " + extent(along_z) +
              "x" + extent(along_y) + "x" + extent(along_x)};
}

}  // namespace psk::planewave
