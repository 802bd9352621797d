// CODATA 2018, as in Quantum ESPRESSO.
#pragma once

namespace io {

constexpr double hartree_per_rydberg = 0.5;
constexpr double ev_per_hartree = 27.211386245988;
constexpr double angstrom_per_bohr = 0.529177210903;

}  // namespace io
