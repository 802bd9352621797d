#pragma once

#include <cctype>
#include <string>
#include <string_view>

namespace app {

// The element that a species label such as "Fe", "Fe2" or "C_h" starts with, in either case; 0 if none.
inline int atomic_number(const std::string& label) {
  constexpr std::string_view symbols =  // two characters each
      "H HeLiBeB C N O F NeNaMgAlSiP S ClArK CaScTiV CrMnFeCoNiCuZnGaGeAsSeBrKrRbSrY ZrNbMoTcRuRhPdAgCdInSn"
      "SbTeI XeCsBaLaCePrNdPmSmEuGdTbDyHoErTmYbLuHfTaW ReOsIrPtAuHgTlPbBiPoAtRnFrRaAcThPaU NpPuAmCmBkCfEsFm"
      "MdNoLrRfDbSgBhHsMtDsRgCnNhFlMcLvTsOg";
  if (label.empty()) return 0;
  const int first = std::toupper(static_cast<unsigned char>(label[0]));
  const int second = std::tolower(static_cast<unsigned char>(label[1]));
  int one_letter = 0;
  for (int number = 1; number <= static_cast<int>(symbols.size() / 2); ++number) {
    const std::string_view symbol = symbols.substr(2 * number - 2, 2);
    if (symbol[0] != first) continue;
    if (symbol[1] == second) return number;
    if (symbol[1] == ' ') one_letter = number;
  }
  return one_letter;
}

}  // namespace app
