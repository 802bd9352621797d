// Damaged and unsupported input: a message that names the file and the cause, and nothing written.
#include <cmath>
#include <cstdint>

#include "sample.hpp"

namespace test {
namespace {

// Offsets in silicon's files. wfc2.dat has 180 plane waves.
constexpr std::size_t k_vector = 8;
constexpr std::size_t scale_factor = 40;
constexpr std::size_t plane_wave_count = 60;
constexpr std::size_t band_count = 68;
constexpr std::size_t reciprocal_lattice = 80;
constexpr std::size_t miller_indices = 160;
constexpr std::size_t band_record = 8 + 16 * 180;
constexpr std::size_t third_band = miller_indices + 12 * 180 + 8 + 2 * band_record;
constexpr std::size_t density_plane_wave_count = 8;

void expect_refused(const Sample& sample, const std::string& file, const std::string& cause) {
  write_file(sample / "rho.npy", "earlier result");
  const auto files = sample.file_count();
  EXPECT_TRUE(ended(sample.density({"-o", sample / "rho.npy", "--check"}), 1, {sample / file, cause}));
  EXPECT_EQ(read_file(sample / "rho.npy"), "earlier result");
  EXPECT_EQ(sample.file_count(), files);
}

template <class T>
void expect_refused_with(const std::string& file, std::size_t offset, const T& value,
                         const std::string& cause) {
  const Sample sample("si_dat");
  sample.overwrite(file, offset, value);
  expect_refused(sample, file, cause);
}

TEST(CpuBadInput, MissingFiles) {
  for (const std::string file : {"wfc8.dat", "charge-density.dat", "data-file-schema.xml"}) {
    const Sample sample("si_dat");
    std::filesystem::remove(sample / file);
    expect_refused(sample, file, "no such file");
  }
}

TEST(CpuBadInput, TruncatedFiles) {
  for (const std::string file : {"wfc2.dat", "charge-density.dat", "data-file-schema.xml"}) {
    const Sample sample("si_dat");
    const std::string whole = read_file(sample / file);
    for (const std::size_t length : {std::size_t{0}, std::size_t{30}, whole.size() / 2, whole.size() - 3}) {
      write_file(sample / file, whole.substr(0, length));
      expect_refused(sample, file, "truncated");
    }
  }
}

TEST(CpuBadInput, BytesAfterTheLastBand) {
  const Sample sample("si_dat");
  write_file(sample / "wfc2.dat", read_file(sample / "wfc2.dat") + "more");
  expect_refused(sample, "wfc2.dat", "too long");
}

TEST(CpuBadInput, FileOfAnotherKPointOrSpin) {
  const Sample silicon("si_dat");
  write_file(silicon / "wfc3.dat", read_file(silicon / "wfc2.dat"));
  expect_refused(silicon, "wfc3.dat", "the k-point's number is 2 here and 3 there");
  const Sample iron("fe_collinear");
  write_file(iron / "wfcdw1.dat", read_file(iron / "wfcup1.dat"));
  expect_refused(iron, "wfcdw1.dat", "the spin is 1 here and 2 there");
}

TEST(CpuBadInput, HeadersThatDisagreeWithTheXml) {
  expect_refused_with("wfc2.dat", k_vector, 0.5, "a component of k is 0.5 here");
  expect_refused_with("wfc2.dat", scale_factor, 2.0, "scale factor is 2");
  expect_refused_with("wfc2.dat", plane_wave_count, INT32_MAX,
                      "plane waves is 2147483647 here and 180 there");
  expect_refused_with("wfc2.dat", band_count, -4, "bands is -4 here and 4 there");
  expect_refused_with("wfc2.dat", reciprocal_lattice, std::nan(""), "reciprocal lattice is nan");
  expect_refused_with("charge-density.dat", density_plane_wave_count, INT32_MAX, "2147483647 plane waves");
  expect_refused_with("charge-density.dat", density_plane_wave_count, 1460, "truncated");
}

TEST(CpuBadInput, DamagedRecords) {
  expect_refused_with("wfc2.dat", 0, 44 << 24, "not in QE's format");
  expect_refused_with("wfc2.dat", third_band - 4, -1, "band 3 is marked as -1 bytes");
  expect_refused_with("wfc2.dat", third_band + band_record - 8, 7, "band 3 is marked as 7 bytes");
  expect_refused_with("wfc2.dat", miller_indices, INT32_MIN, "outside the 16 x 16 x 16 grid");
  const std::int32_t repeated[6] = {1, 1, 1, 1, 1, 1};
  expect_refused_with("wfc2.dat", miller_indices, repeated, "sphere");
}

// Found while earlier k-points are still being summed.
TEST(BadInput, NanCoefficient) {
  expect_refused_with("wfc2.dat", third_band + 8, std::nan(""), "band 3 holds NaN");
}

TEST(CpuBadInput, InfiniteCoefficient) {
  expect_refused_with("wfc2.dat", third_band, HUGE_VAL, "band 3 holds NaN, infinite");
}

TEST(CpuBadInput, DamagedXml) {
  const char* const cases[][3] = {
      // what is replaced, by what, and the cause that must be named
      {"output>", "result>", "has no <output>"},
      {"<nbnd>4", "<nbnd>5", "occupations holds 4 numbers instead of 5"},
      {"<nbnd>4", "<nbnd>4.5", "nbnd holds 4.5, which is not an integer"},
      {"<nbnd>4", "<nbnd>4</nbnd><nbnd>3", "more than one <nbnd>"},
      {"<nks>8", "<nks>7", "nks is 7, but there are 8"},
      {"<nsym>48", "<nsym>24", "nsym is 24, but 48"},
      {"<npw>169", "<npw>1e12", "not an integer from 1 to"},
      {"<lsda>false", "<lsda>no", "not true or false"},
      {"<ecutrho>2.4", "<ecutrho>2,4", "not a finite number"},
      {"<ecutrho>2.4", "<ecutrho>-2.4", "must be positive"},
      {"weight=\"3.125000000000e-2", "weight=\"NaN", "ks_energies[1]/k_point/@weight holds \"NaN\""},
      {"weight=\"3.125000000000e-2", "weight=\"1e308", "overflows"},
      {"<k_point weight", "<k_point mass", "has no attribute weight"},
      {"<a2>0.000000000000000e0 5.100000000000000e0", "<a2>-5.1 0", "volume of 0"},
      {"<fft_grid nr1=\"16\" nr2=\"16\" nr3=\"16", "<fft_grid nr1=\"4096\" nr2=\"4096\" nr3=\"4096",
       "the limit is"},
      {"<fft_smooth nr1=\"16", "<fft_smooth nr1=\"18", "fft_smooth larger than fft_grid"},
      {"<fractional_translation>0.0", "<fractional_translation>0.1", "does not take atom 1 to atom 1"},
  };
  for (const auto& [from, to, cause] : cases) {
    const Sample sample("si_dat");
    sample.edit_xml(from, to);
    expect_refused(sample, xml_name, cause);
  }
}

}  // namespace
}  // namespace test
