#include "qe/save_folder.hpp"

#include <strings.h>

#include <algorithm>

#include "common/file_error.hpp"
#include "common/text.hpp"
#include "qe/input_file.hpp"

namespace io::qe {
namespace {

constexpr const char* xml_name = "data-file-schema.xml";
constexpr const char* give_the_folder = "give the PREFIX.save folder that pw.x wrote";

bool is_folder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

// What the name of a file shows it to be, if that is not the XML.
const char* kind_by_name(const std::filesystem::path& file) {
  const std::string name = file.filename();
  const std::string extension = file.extension();
  const auto starts = [](const std::string& word, const char* start) { return word.rfind(start, 0) == 0; };
  if (extension == ".dat" || extension == ".hdf5") {
    if (starts(name, "charge-density") || starts(name, "ekin-density")) return "a density file";
    if (starts(name, "wfc")) return "a wavefunction file";
  }
  if (starts(extension, ".wfc")) return "a wavefunction file of one process";
  if (strcasecmp(extension.c_str(), ".upf") == 0) return "a pseudopotential";
  if (extension == ".in" || extension == ".pwi") return "an input file";
  if (extension == ".out" || extension == ".pwo") return "printed output";
  return nullptr;
}

[[noreturn]] void refuse_file(const std::filesystem::path& file, const std::string& kind) {
  const std::filesystem::path folder = file.has_parent_path() ? file.parent_path() : ".";
  std::string advice =
      is_present(folder / xml_name) ? "give its folder, " + folder.string() : give_the_folder;
  if (file.stem() == "charge-density") advice += ", and --stored to write this density";
  throw FileError(file, text("is {}, not a save folder; {}", kind, advice));
}

[[noreturn]] void refuse_folder(const std::filesystem::path& folder) {
  if (is_present(folder / "data-file.xml")) {
    throw FileError(folder / "data-file.xml", "is in QE's old format; run again with a current pw.x");
  }
  std::vector<std::string> saves;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (entry.path().extension() == ".save" && is_folder(entry.path())) saves.push_back(entry.path());
  }
  if (saves.empty()) throw FileError(folder / xml_name, text("no such file; {}", give_the_folder));
  std::sort(saves.begin(), saves.end());
  throw FileError(folder, text("is an outdir, not a save folder; give {}{}",
                               saves.size() > 1 ? "one of " : "", joined(saves, ", ")));
}

}  // namespace

std::filesystem::path find_xml(const std::filesystem::path& path) {
  if (!is_present(path)) {
    const std::string save = path.string() + ".save";
    throw FileError(path, "no such file or folder" + (is_folder(save) ? "; give " + save : ""));
  }
  if (is_folder(path)) {
    if (!is_present(path / xml_name)) refuse_folder(path);
    return path / xml_name;
  }
  if (const char* const kind = kind_by_name(path)) refuse_file(path, kind);
  // pw.x also writes the XML as PREFIX.xml, beside PREFIX.save and so away from the wavefunctions.
  const std::filesystem::path folder = std::filesystem::path(path).replace_extension(".save");
  return path.extension() == ".xml" && is_folder(folder) ? find_xml(folder) : path;
}

}  // namespace io::qe
