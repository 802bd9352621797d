#include "io.hpp"
#include "output/formats.hpp"

namespace app {
namespace {

std::string in_angstrom(const Vector& bohr) {
  const Vector v = scaled(bohr, angstrom_per_bohr);
  return text(" {:14.9f} {:14.9f} {:14.9f}\n", v[0], v[1], v[2]);
}

}  // namespace

void write_xsf(AtomicFile& file, const Crystal& crystal, const Field& field) {
  const std::string cell =
      in_angstrom(crystal.cell[0]) + in_angstrom(crystal.cell[1]) + in_angstrom(crystal.cell[2]);
  file.write(text("# {}\n# {}\nCRYSTAL\nPRIMVEC\n{}PRIMCOORD\n{} 1\n", field.title, field.subtitle, cell,
                  crystal.atoms.size()));
  for (const Atom& atom : crystal.atoms) {
    file.write(text("{:3}{}", atom.atomic_number, in_angstrom(atom.position)));
  }

  // The grid spans the whole cell, so the first plane along each axis comes again at its end.
  const auto [n1, n2, n3] = field.box;
  file.write(text("BEGIN_BLOCK_DATAGRID_3D\npsikern\nBEGIN_DATAGRID_3D_density\n{} {} {}\n{}{}", n1 + 1,
                  n2 + 1, n3 + 1, in_angstrom({0, 0, 0}), cell));
  for (std::int64_t i3 = 0; i3 <= n3; ++i3) {
    std::string lines;
    for (std::int64_t i2 = 0; i2 <= n2; ++i2) {
      for (std::int64_t i1 = 0; i1 <= n1; ++i1) {
        const std::int64_t point = (i1 % n1 * n2 + i2 % n2) * n3 + i3 % n3;
        const Miller shift = {i1 == n1 ? 1 : 0, i2 == n2 ? 1 : 0, i3 == n3 ? 1 : 0};
        const bool differs = field.in_cell && shift != Miller{};
        lines += text(" {:13.6e}", differs ? field.in_cell(point, shift) : field.values[point]);
        if (i1 % 6 == 5 || i1 == n1) lines += '\n';
      }
    }
    file.write(lines);
  }
  file.write("END_DATAGRID_3D\nEND_BLOCK_DATAGRID_3D\n");
}

}  // namespace app
