// Version 1: tags around lines that Fortran reads in free format, so a comment may follow the values.
#include <algorithm>

#include "common/text.hpp"
#include "qe/upf.hpp"

namespace io::qe::upf {
namespace {

// What is still to be read of the text between two tags.
class Section {
 public:
  Section(std::string_view content, std::string origin) : rest_(content), origin_(std::move(origin)) {}

  bool has(const std::string& name) const { return find_tag(rest_, name) != std::string_view::npos; }

  // The next section of this name, after which reading goes on.
  Section next(const std::string& name) {
    const std::size_t opening = find_tag(rest_, name);
    if (opening == std::string_view::npos) refuse(text("lacks a <{}>", name));
    const std::size_t first = rest_.find_first_of("\r\n", opening);
    const std::size_t closing = rest_.find("</" + name + ">", first);
    if (closing == std::string_view::npos) refuse(text("is truncated: <{}> is not closed", name));
    const Section inner(rest_.substr(first, closing - first), origin_ + "/" + name);
    rest_.remove_prefix(closing);
    skip_to_line_end();
    return inner;
  }

  // The first section of this name, wherever it is.
  Section find(const std::string& name) const { return Section(*this).next(name); }

  Value word(const std::string& what) { return words(1, what); }

  // These and the rest of their last line.
  Value line(std::int64_t count, const std::string& what) {
    Value value = words(count, what);
    skip_to_line_end();
    return value;
  }

  Value all() const { return {std::string(rest_), origin_}; }

  void require_end() const {
    if (rest_.find_first_not_of(separators) != std::string_view::npos) refuse("holds more than it should");
  }

  [[noreturn]] void refuse(const std::string& cause) const { Value("", origin_).refuse(cause); }

 private:
  static constexpr const char* separators = " \t\r\n";

  Value words(std::int64_t count, const std::string& what) {
    std::size_t end = 0;
    for (std::int64_t i = 0; i < count; ++i) {
      const std::size_t start = rest_.find_first_not_of(separators, end);
      if (start == std::string_view::npos) refuse("ends before the end of " + what);
      end = std::min(rest_.find_first_of(separators, start), rest_.size());
    }
    const std::string found(rest_.substr(0, end));
    rest_.remove_prefix(end);
    return {found, origin_ + ": " + what};
  }

  void skip_to_line_end() { rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size())); }

  std::string_view rest_;
  std::string origin_;
};

struct Counts {
  std::int64_t l_max;
  std::int64_t points;
  std::int64_t wavefunctions;
  int projectors;
};

Pseudopotential::Kind read_kind(const Value& type) {
  const std::string name = type.trimmed();
  if (name == "US" || name == "USPP") return Pseudopotential::Kind::ultrasoft;
  if (name == "PAW") return Pseudopotential::Kind::paw;
  if (name != "NC" && name != "1/r") type.refuse(text("is {:?}, not NC, US or PAW", name.substr(0, 40)));
  return Pseudopotential::Kind::norm_conserving;
}

Counts read_header_lines(Section header, Pseudopotential& pseudo) {
  header.line(1, "the version");
  pseudo.element = header.line(1, "the element").trimmed();
  pseudo.kind = read_kind(header.line(1, "the type"));
  header.line(1, "the core correction");
  header.line(1, "the functional");
  pseudo.valence = header.line(1, "the valence").positive();
  header.line(1, "the energy");
  header.line(1, "the cutoffs");
  Counts counts = {};
  counts.l_max = header.line(1, "the largest l").integer(-1, most_l);
  counts.points = header.line(1, "the number of points").integer(1, most_mesh_points);
  counts.wavefunctions = header.word("the number of wavefunctions").integer(0, most_projectors);
  counts.projectors = static_cast<int>(header.word("the number of projectors").integer(0, most_projectors));
  return counts;
}

RadialProjector read_beta(Section beta, int number, std::int64_t points) {
  const std::string of = text(" of projector {}", number);
  beta.word("the number" + of);
  const auto l = static_cast<int>(beta.line(1, "l" + of).integer(0, most_l));
  const std::int64_t count = beta.line(1, "the length" + of).integer(1, points);
  return {l, 0, beta.line(count, "the values" + of).reals(count)};
}

std::vector<double> read_dij(Section dij, int projectors) {
  std::vector<double> d(projectors * projectors);
  for (auto left = dij.line(1, "the count").integer(0, projectors * projectors); left > 0; --left) {
    const std::int64_t first = dij.word("an index").integer(1, projectors) - 1;
    const std::int64_t second = dij.word("an index").integer(1, projectors) - 1;
    d[first * projectors + second] = d[second * projectors + first] = dij.line(1, "a value").real();
  }
  dij.require_end();
  return d;
}

void read_pair(Section& qij, int first, int second, const Counts& counts, bool with_l, Series series,
               Pseudopotential& pseudo) {
  const std::string name = text("Q({}, {})", first + 1, second + 1);
  const int l1 = pseudo.projectors[first].l;
  const int l2 = pseudo.projectors[second].l;
  qij.word("the heading of " + name).real();
  qij.word("the heading of " + name).real();
  qij.line(1, "l in the heading of " + name).integer(l2, l2);
  qij.line(1, "the integral of " + name).real();

  const std::int64_t l_count = 2 * counts.l_max + 1;
  std::vector<double> r2_q;
  for (int l = std::abs(l1 - l2); l <= (with_l ? l1 + l2 : std::abs(l1 - l2)); ++l) {
    r2_q = qij.line(counts.points, name).reals(counts.points);
    if (with_l && (l1 + l2 + l) % 2 == 0 && l < l_count)
      pseudo.augmentation.push_back({first, second, l, r2_q});
  }
  std::vector<double> coefficients;
  if (series.terms > 0) coefficients = qij.next("PP_QFCOEF").all().reals(series.terms * l_count);
  series.coefficients = coefficients.data();
  if (!with_l) add_for_each_l(pseudo, first, second, l_count, r2_q, series);
}

void read_qij(Section qij, const Counts& counts, bool with_l, Pseudopotential& pseudo) {
  if (counts.l_max < 0) qij.refuse("belongs to a header whose largest l is negative");
  Series series;
  series.terms = qij.line(1, "nqf").integer(0, most_terms);
  if (series.terms > 0) {
    Section radii = qij.next("PP_RINNER");
    for (std::int64_t l = 0; l <= 2 * counts.l_max; ++l) {
      radii.word("an index");
      series.inner_radii.push_back(radii.word("a radius").real());
    }
  }
  for (int first = 0; first < counts.projectors; ++first) {
    for (int second = first; second < counts.projectors; ++second) {
      read_pair(qij, first, second, counts, with_l, series, pseudo);
    }
  }
  qij.require_end();
}

// Some scalar-relativistic files have this section too, with numbers that are no j.
void read_addinfo(Section info, const Counts& counts, Pseudopotential& pseudo) {
  for (std::int64_t i = 0; i < counts.wavefunctions; ++i) info.line(1, "a wavefunction");
  bool spin_orbit = true;
  for (RadialProjector& projector : pseudo.projectors) {
    info.word("l of a projector").real();
    projector.j = info.line(1, "j of a projector").real();
    spin_orbit = spin_orbit && is_total_momentum(projector.j, projector.l);
  }
  if (spin_orbit) return;
  for (RadialProjector& projector : pseudo.projectors) projector.j = 0;
}

}  // namespace

std::size_t read_version1(std::string_view content, Pseudopotential& pseudo) {
  const Section file(content, pseudo.file.string() + ": UPF");
  const Counts counts = read_header_lines(file.find("PP_HEADER"), pseudo);
  const Section mesh = file.find("PP_MESH");
  pseudo.r = read_radii(mesh.find("PP_R").all(), counts.points);
  pseudo.dr = mesh.find("PP_RAB").all().reals(counts.points);

  std::size_t reach = 0;
  if (counts.projectors > 0) {
    Section nonlocal = file.find("PP_NONLOCAL");
    for (int number = 1; number <= counts.projectors; ++number) {
      pseudo.projectors.push_back(read_beta(nonlocal.next("PP_BETA"), number, counts.points));
      reach = std::max(reach, pseudo.projectors.back().r_beta.size());
    }
    if (nonlocal.has("PP_BETA")) nonlocal.refuse(text("has more than {} <PP_BETA>", counts.projectors));
    pseudo.d = read_dij(nonlocal.next("PP_DIJ"), counts.projectors);
    if (pseudo.kind != Pseudopotential::Kind::norm_conserving) {
      const bool with_l = pseudo.kind == Pseudopotential::Kind::paw || file.has("PP_QIJ_WITH_L");
      read_qij(nonlocal.next("PP_QIJ"), counts, with_l, pseudo);
    }
  }
  file.find("PP_RHOATOM");  // the last section that every file has
  if (file.has("PP_ADDINFO")) read_addinfo(file.find("PP_ADDINFO"), counts, pseudo);
  return reach;
}

}  // namespace io::qe::upf
