// Version 2: XML, but for some sections of free text.
#include <algorithm>

#include "common/text.hpp"
#include "qe/upf.hpp"

namespace io::qe::upf {
namespace {

// These need not be well formed, and are not read. Blanks keep the offsets in the parser's messages right.
void blank_unread_sections(std::string& content) {
  for (const std::string name : {"PP_INFO", "PP_INPUTFILE", "PP_FULL_WFC", "PP_GIPAW"}) {
    const std::size_t first = find_tag(content, name);
    const std::size_t last = content.find('>', content.rfind("</" + name));
    if (first < last && last != std::string::npos) std::fill(&content[first], &content[last] + 1, ' ');
  }
}

// As Fortran reads one: T, true, .TRUE. and so on. It is false if absent.
bool logical(const Element& element, const char* name) {
  if (!element.has_attribute(name)) return false;
  const std::string word = element.attribute(name).trimmed();
  const std::string letter = word.substr(word.rfind('.', 0) == 0 ? 1 : 0, 1);
  if (letter.find_first_of("TtFf") != 0) {
    element.attribute(name).refuse(text("is {:?}, not true or false", word.substr(0, 40)));
  }
  return letter == "T" || letter == "t";
}

std::int64_t integer_or(std::int64_t absent, const Element& element, const char* name, std::int64_t lowest,
                        std::int64_t highest) {
  return element.has_attribute(name) ? element.attribute(name).integer(lowest, highest) : absent;
}

// The functions Q of a file.
class Augmentation {
 public:
  Augmentation(const Element& header, Element section, Pseudopotential& pseudo)
      : section_(std::move(section)),
        pseudo_(pseudo),
        points_(static_cast<std::int64_t>(pseudo.r.size())),
        count_(static_cast<int>(pseudo.projectors.size())),
        with_l_(logical(section_, "q_with_l")),
        l_count_(integer_or(0, section_, "nqlc", 0, 4 * most_l + 1)) {
    if (l_count_ == 0) l_count_ = 2 * header.attribute("l_max").integer(0, most_l) + 1;
    series_.terms = with_l_ ? 0 : integer_or(0, section_, "nqf", 0, most_terms);
    if (series_.terms > 0) {
      series_.inner_radii = section_.value("PP_RINNER").reals(l_count_);
      coefficients_ = section_.value("PP_QFCOEF").reals(series_.terms * l_count_ * count_ * count_);
    }
    if (pseudo.kind != Pseudopotential::Kind::paw) return;
    reach_ = integer_or(points_, section_, "cutoff_r_index", 1, points_);
    if (section_.has_attribute("augmentation_epsilon")) {
      negligible_ = section_.attribute("augmentation_epsilon").real();
    }
    moments_ = section_.value(with_l_ ? "PP_MULTIPOLES" : "PP_Q").reals();
  }

  // Beyond this, a PAW file's functions are zero. It is 0 for other files.
  std::size_t reach() const { return reach_; }

  void read_pair(int first, int second) {
    if (!with_l_) {
      if (series_.terms > 0) {
        series_.coefficients = &coefficients_[(second * count_ + first) * l_count_ * series_.terms];
      }
      const std::vector<double> r2_q =
          function(text("PP_QIJ.{}.{}", first + 1, second + 1), first, second, 0);
      return add_for_each_l(pseudo_, first, second, l_count_, r2_q, series_);
    }
    const int l1 = pseudo_.projectors[first].l;
    const int l2 = pseudo_.projectors[second].l;
    for (int l = std::abs(l1 - l2); l <= l1 + l2 && l < l_count_; l += 2) {
      std::vector<double> r2_q =
          function(text("PP_QIJL.{}.{}.{}", first + 1, second + 1, l), first, second, l);
      if (reach_ > 0 && r2_q.size() > reach_) r2_q.resize(reach_);
      pseudo_.augmentation.push_back({first, second, l, std::move(r2_q)});
    }
  }

 private:
  // Empty if it vanishes. A PAW file leaves out the functions whose moment is negligible.
  std::vector<double> function(const std::string& name, int first, int second, int l) const {
    const std::size_t at = (l * count_ + second) * count_ + first;
    if (pseudo_.kind == Pseudopotential::Kind::paw) {
      if (at >= moments_.size()) section_.refuse("holds too few moments for its projectors");
      if (std::abs(moments_[at]) < negligible_ || (moments_[at] == 0 && !section_.has(name.c_str())))
        return {};
    }
    const Element values = section_.child(name.c_str());
    return logical(values, "is_null") ? std::vector<double>() : values.value().reals(points_);
  }

  Element section_;
  Pseudopotential& pseudo_;
  std::int64_t points_;
  int count_;
  bool with_l_;
  std::int64_t l_count_;
  Series series_;
  std::vector<double> coefficients_;  // (second, first, l, term)
  std::size_t reach_ = 0;
  double negligible_ = 0;
  std::vector<double> moments_;  // (l, second, first)
};

void read_total_momenta(const Element& section, Pseudopotential& pseudo) {
  int number = 0;
  for (RadialProjector& projector : pseudo.projectors) {
    const Value j = section.child(text("PP_RELBETA.{}", ++number).c_str()).attribute("jjj");
    projector.j = j.real();
    if (!is_total_momentum(projector.j, projector.l)) {
      j.refuse(text("is {}, but the projector has l = {}", projector.j, projector.l));
    }
  }
}

}  // namespace

std::size_t read_version2(std::string content, Pseudopotential& pseudo) {
  blank_unread_sections(content);
  pugi::xml_document document;
  const Element root(pseudo.file, content, document);
  const Element header = root.child("PP_HEADER");
  pseudo.element = header.attribute("element").trimmed();
  pseudo.kind = logical(header, "is_paw")         ? Pseudopotential::Kind::paw
                : logical(header, "is_ultrasoft") ? Pseudopotential::Kind::ultrasoft
                                                  : Pseudopotential::Kind::norm_conserving;
  pseudo.valence = header.attribute("z_valence").positive();

  // Where the two differ, pw.x believes the mesh.
  const Element mesh = root.child("PP_MESH");
  const Value size = mesh.has_attribute("mesh") ? mesh.attribute("mesh") : header.attribute("mesh_size");
  const std::int64_t points = size.integer(1, most_mesh_points);
  pseudo.r = read_radii(mesh.value("PP_R"), points);
  pseudo.dr = mesh.value("PP_RAB").reals(points);

  const auto count = static_cast<int>(header.attribute("number_of_proj").integer(0, most_projectors));
  if (count == 0) return 0;
  const Element nonlocal = root.child("PP_NONLOCAL");
  if (nonlocal.has(text("PP_BETA.{}", count + 1).c_str())) {
    nonlocal.refuse(text("has more than the header's {} projectors", count));
  }
  std::size_t reach = 0;
  for (int number = 1; number <= count; ++number) {
    const Element beta = nonlocal.child(text("PP_BETA.{}", number).c_str());
    const auto l = static_cast<int>(beta.attribute("angular_momentum").integer(0, most_l));
    pseudo.projectors.push_back({l, 0, beta.value().reals(points)});
    reach = std::max<std::size_t>(reach, integer_or(points, beta, "cutoff_radius_index", 0, points));
  }
  pseudo.d = nonlocal.value("PP_DIJ").reals(count * count);
  if (logical(header, "has_so")) read_total_momenta(root.child("PP_SPIN_ORB"), pseudo);
  if (pseudo.kind == Pseudopotential::Kind::norm_conserving) return reach;

  Augmentation augmentation(header, nonlocal.child("PP_AUGMENTATION"), pseudo);
  for (int first = 0; first < count; ++first) {
    for (int second = first; second < count; ++second) augmentation.read_pair(first, second);
  }
  return std::max(reach, augmentation.reach());
}

}  // namespace io::qe::upf
