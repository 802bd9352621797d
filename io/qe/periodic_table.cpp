#include "qe/periodic_table.hpp"

#include <strings.h>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <string_view>

#include "qe/species.hpp"
#include "qe/upf.hpp"

namespace io::qe {
namespace {

constexpr std::string_view symbols =  // two characters each
    "X H HeLiBeB C N O F NeNaMgAlSiP S ClArK CaScTiV CrMnFeCoNiCuZnGaGeAsSeBrKrRbSrY ZrNbMoTcRuRhPdAgCdInSn"
    "SbTeI XeCsBaLaCePrNdPmSmEuGdTbDyHoErTmYbLuHfTaW ReOsIrPtAuHgTlPbBiPoAtRnFrRaAcThPaU NpPuAmCmBkCfEsFm"
    "MdNoLrRfDbSgBhHsMtDsRgCnNhFlMcLvTsOg";

// Only the generator's notes and input come before the header.
constexpr std::size_t most_bytes_before_header = std::size_t{1} << 18;

// 0 unless `symbol` is an element's, in either case.
int number_of_symbol(const std::string& symbol) {
  for (int number = 1; number < static_cast<int>(symbols.size() / 2); ++number) {
    if (strcasecmp(symbol.c_str(), element_symbol(number).c_str()) == 0) return number;
  }
  return 0;
}

// The letters that follow `start`, after any spaces, quotes and equals signs.
std::string letters_from(const std::string& content, std::size_t start) {
  std::string word;
  for (std::size_t at = content.find_first_not_of(" \t\r\n=\"'", start);
       at < content.size() && std::isalpha(static_cast<unsigned char>(content[at])) != 0; ++at) {
    word += content[at];
  }
  return word;
}

// Version 2 has an attribute. Version 1 has the format's number on one line, and the element on the next.
int number_in_header(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return 0;
  std::string content(most_bytes_before_header, '\0');
  std::ifstream(file, std::ios::binary).read(content.data(), static_cast<std::streamsize>(content.size()));
  const std::size_t header = upf::find_tag(content, "PP_HEADER");
  if (header == std::string::npos) return 0;
  const std::size_t tag_end = content.find('>', header);
  const std::string attribute = "element";
  const std::size_t named = content.find(attribute, header);
  const std::size_t start = named < tag_end
                                ? named + attribute.size()
                                : content.find('\n', content.find_first_of("0123456789", tag_end));
  return number_of_symbol(letters_from(content, start));
}

int number_in_label(const std::string& label) {
  const std::string word = letters_from(label, 0);
  if (word == "D" || word == "T") return 1;
  const int number = number_of_symbol(word.substr(0, 2));
  return number != 0 ? number : number_of_symbol(word.substr(0, 1));
}

}  // namespace

std::string element_symbol(int atomic_number) {
  const std::string_view symbol = symbols.substr(2 * static_cast<std::size_t>(atomic_number), 2);
  return std::string(symbol.substr(0, symbol.find(' ')));
}

void identify_elements(Run& run, const std::optional<std::filesystem::path>& pseudo_folder) {
  for (Species& species : run.ions.species) {
    const std::optional<std::filesystem::path> file = find_pseudo_file(run, species, pseudo_folder);
    const std::string name = std::filesystem::path(species.pseudo_file).filename();
    int& number = species.atomic_number;
    if (file) number = number_in_header(*file);
    if (number == 0) number = number_of_symbol(letters_from(name, 0));
    if (number == 0) number = number_in_label(species.name);
  }
  const std::vector<Species>& all = run.ions.species;
  for (Atom& atom : run.crystal.atoms) {
    const auto found =
        std::find_if(all.begin(), all.end(), [&](const Species& one) { return one.name == atom.species; });
    atom.atomic_number = found != all.end() ? found->atomic_number : number_in_label(atom.species);
  }
}

}  // namespace io::qe
