#include "planewave/gpu/program.hpp"

#include <initializer_list>

namespace psk::planewave {
namespace {

std::string listed(std::initializer_list<int> values) {
  std::string text;
  for (const int value : values) text += std::to_string(value) + ", ";
  return text;
}

std::string initializer_of(const GpuLine& line) {
  const auto [a, b, c, d] = line.radix;
  return "{" + listed({line.length, line.folds, line.origin, line.width, line.stages}) + "{" +
         listed({a, b, c, d}) + "}}, ";
}

}  // namespace

gpu::Program program_of(const Shape& shape, Pass pass) {
  std::string source = "#include \"planewave/gpu/shape.hpp\"\nstruct Config {\n  using Real = ";
  source += shape.real_bytes == 4 ? "float" : "double";
  source += ";\n  static constexpr psk::planewave::Shape shape() {\n    return {psk::planewave::Kernel{";
  source += std::to_string(static_cast<int>(shape.kernel)) + "}, " + listed({shape.real_bytes}) + "{";
  for (const GpuLine& line : shape.line) source += initializer_of(line);
  source += "}, " + listed({shape.pitch, shape.plane_threads, shape.plane_blocks, shape.tile_columns,
                            shape.column_threads, shape.column_blocks});
  source += pass == Pass::planes ? "};\n  }\n};\n#define PSK_PLANES\n" : "};\n  }\n};\n";
  source += "#include \"planewave/gpu/entry_points.cuh\"\n";
  return {source, kernel_headers()};
}

}  // namespace psk::planewave
