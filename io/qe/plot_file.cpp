#include "qe/plot_file.hpp"

#include <fstream>

#include "common/file_error.hpp"
#include "common/fortran_real.hpp"
#include "common/text.hpp"
#include "common/units.hpp"
#include "qe/input_file.hpp"

namespace io::qe {
namespace {

// The words that follow the line of the title.
class PlotWords {
 public:
  explicit PlotWords(const std::filesystem::path& path) : path_(path) {
    readable_size(path);
    stream_.open(path);
    std::string title;
    std::getline(stream_, title);
  }

  double number(const char* part) {
    const std::string word = next(part);
    const std::optional<double> value = fortran_real(word);
    if (!value) refuse(text("has {:?} in {}, which is not a finite number", word.substr(0, 40), part));
    return *value;
  }

  std::int64_t count(const char* part) {
    const double value = number(part);
    if (value < 1 || value > 1e8 || value != std::round(value))
      refuse(text("has {} in {}, which is not a count", value, part));
    return static_cast<std::int64_t>(value);
  }

  Box box() { return {count("the sizes"), count("the sizes"), count("the sizes")}; }

  void skip(std::int64_t words, const char* part) {
    while (words-- > 0) next(part);
  }

  void require_end() {
    if (std::string word; stream_ >> word) refuse("holds more values than its grid has points");
  }

  [[noreturn]] void refuse(const std::string& cause) const { throw FileError(path_, cause); }

 private:
  std::string next(const char* part) {
    std::string word;
    if (!(stream_ >> word)) refuse(text("truncated in {}", part));
    return word;
  }

  std::filesystem::path path_;
  std::ifstream stream_;
};

// Returns the extents of the stored array, which QE may have padded beyond the box.
Box read_plot_header(PlotWords& words, const Box& expected) {
  const Box stored = words.box();
  const Box box = words.box();
  if (box != expected) {
    words.refuse(text("is on a {} x {} x {} grid, and the run on {} x {} x {}", box[0], box[1], box[2],
                      expected[0], expected[1], expected[2]));
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (stored[axis] < box[axis]) words.refuse("stores an array that is smaller than its grid");
  }
  const std::int64_t atoms = words.count("the sizes");
  const std::int64_t species = words.count("the sizes");
  const bool has_lattice_vectors = words.number("the cell") == 0;  // ibrav
  words.skip(has_lattice_vectors ? 15 : 6, "the cell");
  words.skip(3, "the cutoffs");
  if (const double kind = words.number("plot_num"); kind != 1) {
    words.refuse(text("has plot_num = {}, and the total local potential has 1", kind));
  }
  words.skip(3 * species, "the species");
  words.skip(5 * atoms, "the atoms");
  return stored;
}

}  // namespace

std::vector<double> read_local_potential(const Run& run, const std::filesystem::path& path) {
  PlotWords words(path);
  const Box& box = run.dense_box;
  const Box stored = read_plot_header(words, box);
  std::vector<double> potential;
  // The padding along the last axis is not written.
  for (std::int64_t line = 0; line < stored[1] * box[2]; ++line) {
    for (std::int64_t i = 0; i < stored[0]; ++i) {
      const double value = words.number("the values");
      if (i < box[0] && line % stored[1] < box[1]) potential.push_back(value * hartree_per_rydberg);
    }
  }
  words.require_end();
  return potential;
}

}  // namespace io::qe
