// The reader of UPF. The command's tests compare what follows from it with QE's densities.
#include <strings.h>
#include <unistd.h>

#include "qe/pseudopotential.hpp"
#include "refusal.hpp"
#include "support/espresso.hpp"
#include "support/records.hpp"

namespace {

using io::qe::Pseudopotential;
using io::qe::read_pseudopotential;
using Reals = std::vector<double>;

class CpuUpf : public testing::Test {
 protected:
  ~CpuUpf() override { std::filesystem::remove(path_); }

  static std::string content_of(const std::string& name) {
    return test::read_file("tests/data/pseudo/" + name);
  }

  Pseudopotential read(const std::string& content) {
    std::ofstream(path_, std::ios::binary) << content;
    return read_pseudopotential(path_).value();
  }

  // With every `from` replaced.
  Pseudopotential read_edited(const std::string& name, const std::string& from, const std::string& to) {
    std::string content = content_of(name);
    EXPECT_NE(content.find(from), std::string::npos) << from;
    for (std::size_t at = 0; (at = content.find(from, at)) != std::string::npos; at += to.size()) {
      content.replace(at, from.size(), to);
    }
    return read(content);
  }

  const std::string path_ = testing::TempDir() + "psikern-" + std::to_string(getpid()) + ".upf";
};

void expect_model(const Pseudopotential& pseudo) {
  EXPECT_EQ(pseudo.element, "Xe");
  EXPECT_EQ(pseudo.kind, Pseudopotential::Kind::ultrasoft);
  EXPECT_EQ(pseudo.valence, 8);
  EXPECT_EQ(pseudo.r, (Reals{0, 0.5, 1, 1.5, 2}));
  EXPECT_EQ(pseudo.dr, Reals(5, 0.5));
  EXPECT_EQ(pseudo.d, (Reals{1, 0.5, 0.5, -3}));
  std::vector<std::tuple<int, double, Reals>> projectors;
  for (const auto& [l, j, r_beta] : pseudo.projectors) projectors.emplace_back(l, j, r_beta);
  EXPECT_EQ(projectors, (decltype(projectors){{0, 0.5, {0, 1, 2, 0, 0}}, {1, 1.5, {0, 3, 4, 5, 6e-100}}}));
  // Inside the inner radius of each l, the series has taken the place of the values.
  std::vector<std::tuple<int, int, int, Reals>> parts;
  for (const auto& [first, second, l, r2_q] : pseudo.augmentation) parts.emplace_back(first, second, l, r2_q);
  EXPECT_EQ(parts, (decltype(parts){{0, 0, 0, {0, 2, 13, 14, 15}},
                                    {0, 1, 1, {0, 22, 23, 24, 25}},
                                    {1, 1, 0, {0, 2, 33, 34, 35}},
                                    {1, 1, 2, {0, 2, 80, 34, 35}}}));
}

TEST_F(CpuUpf, BothVersionsGiveWhatWasTyped) {
  for (const char* name : {"model1.UPF", "model2.UPF"}) {
    SCOPED_TRACE(name);
    expect_model(read(content_of(name)));
    expect_model(read("\xEF\xBB\xBF" + content_of(name)));
    expect_model(read_edited(name, "\n", "\r\n"));
    expect_model(read_edited(name, "\n", "\r"));
  }
}

TEST_F(CpuUpf, NumbersThatAreNoJMeanNoSpinOrbitCoupling) {
  EXPECT_FALSE(read_edited("model1.UPF", "1  1.50", "1  0.00").has_spin_orbit());
}

TEST_F(CpuUpf, APawFileLeavesOutOnlyWhatVanishes) {
  const Pseudopotential pseudo = read(content_of("N.paw.UPF"));
  EXPECT_EQ(pseudo.kind, Pseudopotential::Kind::paw);
  EXPECT_EQ(pseudo.augmentation.size(), 4U);
  EXPECT_REFUSAL("has no <PP_QIJL.2.2.2>", read_edited("N.paw.UPF", "PP_QIJL.2.2.2", "PP_OTHER"));
  EXPECT_EQ(read_edited("N.paw.UPF", "augmentation_epsilon=", "augmentation_epsilon='1e9' was=")
                .augmentation.size(),
            0U);
}

TEST_F(CpuUpf, TruncatedFilesAreRefused) {
  for (const std::string name : {"model1.UPF", "model2.UPF"}) {
    const std::string content = content_of(name);
    // Version 1 has no closing tag, and its last section is optional.
    const std::size_t complete = std::min(content.find("</PP_RHOATOM>"), content.find("</UPF>"));
    for (std::size_t length = 0; length < complete; length += 7) {
      EXPECT_REFUSAL(path_ + ": ", read(content.substr(0, length))) << name << " cut to " << length;
    }
  }
}

TEST_F(CpuUpf, RefusalsNameTheCause) {
  const std::array<const char*, 4> cases[] = {
      {"model1.UPF", "   US  ", "   XY  ", "the type is \"XY\", not NC, US or PAW"},
      {"model1.UPF", "  6     ", "2000000000 ",
       "the number of points holds 2000000000, which is not an integer"},
      {"model1.UPF", "  6     ", "  7 ", "PP_R holds 6 numbers instead of 7"},
      {"model1.UPF", "1    2             Number", "1 1", "has more than 1 <PP_BETA>"},
      {"model1.UPF", "1    2             Number", "1 3", "lacks a <PP_BETA>"},
      {"model1.UPF", "2    1             Beta", "2 9", "l of projector 2 holds 9"},
      {"model1.UPF", "2    2 -6.0", "2    3 -6.0", "PP_DIJ: an index holds 3"},
      {"model1.UPF", "21 22", "21 NaN", "Q(1, 2) holds \"NaN\", which is not a finite number"},
      {"model1.UPF", "2     nqf", "1000000000", "nqf holds 1000000000"},
      {"model1.UPF", "16 64", "16", "PP_QFCOEF holds 5 numbers instead of 6"},
      {"model2.UPF", "mesh_size=\"6", "mesh_size=\"-6", "@mesh_size holds -6"},
      {"model2.UPF", "proj=\"2", "proj=\"100000", "@number_of_proj holds 100000"},
      {"model2.UPF", "proj=\"2", "proj=\"1", "has more than the header's 1 projectors"},
      {"model2.UPF", "index=\"5", "index=\"7", "PP_BETA.2/@cutoff_radius_index holds 7"},
      {"model2.UPF", "1.0 1.5", "1.5 1.0", "PP_R does not increase"},
      {"model2.UPF", "\".true.", "\"yes", "@is_ultrasoft is \"yes\", not true or false"},
      {"model2.UPF", "PP_QIJ.1.2", "PP_QIJ.2.1", "has no <PP_QIJ.1.2>"},
      {"model2.UPF", "24 25", "1e300 25", "an augmentation function reaches 1e+300"},
      {"model2.UPF", "jjj=\"1.5", "jjj=\"2.5", "@jjj is 2.5, but the projector has l = 1"},
      {"model2.UPF", "<", "[", "is not a UPF file"}};
  for (const auto& edit : cases) EXPECT_REFUSAL(edit[3], read_edited(edit[0], edit[1], edit[2]));
}

void expect_real_file(const Pseudopotential& pseudo, const std::string& name) {
  EXPECT_EQ(strncasecmp(name.c_str(), pseudo.element.c_str(), pseudo.element.size()), 0) << name;
  EXPECT_EQ(pseudo.augmentation.empty(), pseudo.kind == Pseudopotential::Kind::norm_conserving) << name;
  for (const char* mark : {"rrkjus", "kjpaw", "van", "US"}) {
    EXPECT_TRUE(name.find(mark) == std::string::npos || !pseudo.augmentation.empty()) << name;
  }
  EXPECT_TRUE(name.find("rel") == std::string::npos || pseudo.has_spin_orbit()) << name;
}

TEST_F(CpuUpf, EveryFileOfDebianIsRead) {
  NEEDS_PSEUDOPOTENTIALS();
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(test::pseudo_folder())) {
    const std::optional<Pseudopotential> pseudo = read_pseudopotential(entry);
    ASSERT_EQ(pseudo.has_value(), strcasecmp(entry.path().extension().c_str(), ".upf") == 0) << entry;
    if (pseudo) expect_real_file(*pseudo, entry.path().filename());
    count += pseudo ? 1 : 0;
  }
  EXPECT_GE(count, 60);
}

// Small installations of Debian leave out the examples.
TEST_F(CpuUpf, EveryFileOfDebiansExamplesIsRead) {
  const std::string examples = "/usr/share/doc/quantum-espresso/examples";
  if (!std::filesystem::exists(examples + "/atomic/pseudo-gen/pt.in"))
    GTEST_SKIP() << examples << " is absent";
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(examples)) {
    const std::filesystem::path name = entry.path().stem();
    if (entry.path().extension() != ".gz" || strcasecmp(name.extension().c_str(), ".upf") != 0) continue;
    ASSERT_EQ(std::system(("gzip -dc " + entry.path().string() + " >" + path_).c_str()), 0);
    expect_real_file(read_pseudopotential(path_).value(), name);
    ++count;
  }
  EXPECT_GE(count, 20);
}

}  // namespace
