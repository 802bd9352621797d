// Ordinary sequences of runs, after which the files are not what they seem.
#include "command_line.hpp"
#include "support/espresso.hpp"

namespace test {
namespace {

Words on_workflow(const char* command, const std::string& name, const std::string& options) {
  Words words = {command, made_run(name + (name.find('/') == std::string::npos ? "/run.save" : ""))};
  if (words[0] != "info") words = split("--device " + device_name(), words);
  return split(options, words);
}

Outcome workflow_density(const std::string& name, const std::string& options = "") {
  return run_program("psikern", on_workflow("density", name, options));
}

// The jq expression `claim` holds, and the JSON has a warning with each of the phrases and no others.
testing::AssertionResult reports(const Words& arguments, const Words& phrases, std::string claim = "true") {
  claim = "(" + claim + ") and (.warnings | length) == " + std::to_string(phrases.size());
  for (const std::string& phrase : phrases) claim += " and any(.warnings[]; contains(\"" + phrase + "\"))";
  return json_has(split("--json", arguments), claim);
}

// The file that a command with `-o` writes in a folder of its own.
Field written(const Words& arguments, const std::string& name = "result.npy") {
  const Sample scratch("h_atom");
  Words words = split("-o", arguments);
  words.push_back(scratch / "result.npy");
  EXPECT_TRUE(ended(run_program("psikern", words), 0));
  return npy_values(scratch / name);
}

// The filplot file of pp.x starts with its grid and ends with the values, to 10 digits and first axis
// fastest.
Field plotted(const std::string& file) {
  const std::string text = read_file(made_run(file));
  const Field sizes = numbers_after("\n", text);
  const auto n1 = static_cast<std::size_t>(sizes.at(0)), n2 = static_cast<std::size_t>(sizes.at(1)),
             n3 = static_cast<std::size_t>(sizes.at(2));
  const Words words = split(text);
  Field values(n1 * n2 * n3);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[(i % n1 * n2 + i / n1 % n2) * n3 + i / (n1 * n2)] =
        std::stod(words.at(words.size() - values.size() + i));
  }
  return values;
}

constexpr double plot_digits = 1e-9;

TEST(CpuWorkflowRuns, ABandPathIsNoDensityAndItsTopIsTheZero) {
  NEEDS_RUN("insulator_path");
  const Words warnings = {"no sample of the zone", "lies below this run's highest occupied level"};
  EXPECT_TRUE(ended(workflow_density("insulator_path"), 0, warnings));
  EXPECT_TRUE(reports(on_workflow("density", "insulator_path", "--energy-window -0.1 0 --no-occupations"),
                      warnings,
                      R"(.states == 3 and .energy_zero.kind == "highest_occupied" and
                         .energy_zero.ev[0] > .run.fermi_levels_ev[0] + 0.1)"));
  EXPECT_TRUE(
      reports(on_workflow("density", "insulator_path", "--stored"), {}, "(.electrons - 8 | fabs) < 1e-9"));
}

// Magnesium has the electrons to fill one band, and pw.x fills it.
TEST(CpuWorkflowRuns, AMetalsBandPathKeepsTheFermiLevel) {
  NEEDS_RUN("metal_path");
  EXPECT_TRUE(reports(on_workflow("info", "metal_path", ""), {"no sample of the zone", "is no insulator"},
                      R"(.energy_zero == {ev: .run.fermi_levels_ev, kind: "fermi_level"} and
                         .band_edges.gap_ev == 0 and .energy_zero.ev[0] as $zero
                         | all(.k_points[]; .homo[0] == (.eigenvalues_ev[0] | map(select(. < $zero)) | length)))"));
  EXPECT_TRUE(ended(workflow_density("metal_path", "--bands homo"), 0, {"this run is a metal"}));
}

TEST(WorkflowRuns, AnAbsoluteWindowIsThatOfPp) {
  NEEDS_RUN("two_fermi_levels");
  const Words arguments =
      on_workflow("density", "two_fermi_levels", "--absolute-window 1 4 --no-occupations --component n");
  EXPECT_LE(relative_error(written(arguments), plotted("two_fermi_levels/window")), plot_digits);
}

TEST(CpuWorkflowRuns, TheFilesOfAnEarlierRunAreRefused) {
  NEEDS_RUN("stale_files");
  for (const char* options : {"", "--check", "--stored"}) {
    EXPECT_TRUE(ended(workflow_density("stale_files", options), 1, {"disk_io was 'minimal'", "earlier run"}));
  }
  EXPECT_TRUE(reports(on_workflow("info", "stale_files", ""), {"earlier run"},
                      ".exit_status == 0 and (.has_wavefunctions or .has_stored_density | not)"));
}

// The second atom's x in the XML's last <step>, or in its <output>.
std::string x_after(const std::string& tag, const std::string& name) {
  const std::string xml = read_file(made_run(name + "/run.save/" + xml_name));
  return std::to_string(numbers_after(" index=\"2\">", xml.substr(xml.rfind(tag))).at(0));
}

std::string has_x(const std::string& x) { return "(.atoms[1].position_bohr[0] - " + x + " | fabs) < 1e-6"; }

TEST(CpuWorkflowRuns, AStoppedRelaxationHasTwoGeometries) {
  const std::string name = "stopped_relaxation";
  NEEDS_RUN(name);
  ASSERT_NE(x_after("<step", name), x_after("<output>", name));
  EXPECT_TRUE(reports(on_workflow("density", name, ""), {"stopped early"}, has_x(x_after("<step", name))));
  EXPECT_TRUE(
      reports(on_workflow("density", name, "--stored"), {"extrapolated"}, has_x(x_after("<output>", name))));
}

TEST(CpuWorkflowRuns, DynamicsTakesTheAtomsAndTheCellOfTheBands) {
  NEEDS_RUN("dynamics");
  const std::string x = x_after("<step", "dynamics");
  ASSERT_NE(x, x_after("<output>", "dynamics"));
  EXPECT_TRUE(reports(on_workflow("density", "dynamics", "--check"), {"last <step>"},
                      ".check.passed and " + has_x(x)));
  EXPECT_TRUE(reports(on_workflow("density", "dynamics", "--stored"), {"last <step>"},
                      "(.electrons - 8 | fabs) < 1e-9 and " + has_x(x)));
}

TEST(CpuWorkflowRuns, AnOpenedGridHasAllItsElectrons) {
  NEEDS_RUN("open_grid");
  EXPECT_TRUE(reports(on_workflow("density", "open_grid/run_open.save", "--check"), {}, ".check.passed"));
  EXPECT_TRUE(
      reports(on_workflow("density", "open_spin_grid/run_open.save", "--check"), {}, ".check.passed"));
}

TEST(CpuWorkflowRuns, TheStoredDensityNeedsNoWavefunctions) {
  NEEDS_RUN("no_wavefunctions");
  EXPECT_TRUE(ended(workflow_density("no_wavefunctions"), 1, {"'nowf'", "--stored"}));
  EXPECT_LE(relative_error(written(on_workflow("density", "no_wavefunctions", "--stored")),
                           plotted("no_wavefunctions/density")),
            plot_digits);
  EXPECT_TRUE(
      reports(on_workflow("density", "unconverged", "--stored"), {"did not converge"}, ".exit_status == 0"));
}

TEST(CpuWorkflowRuns, AGammaOnlyDensityMayOutliveItsBands) {
  NEEDS_RUN("gamma_then_mesh");
  const Field values = written(on_workflow("density", "gamma_then_mesh", "--stored"));
  EXPECT_LE(relative_error(
                values,
                stored_density(made_run("gamma_then_mesh/run.save/charge-density.hdf5"), {15, 15, 15}).at(0)),
            1e-13);
}

TEST(WorkflowRuns, ASignedOrbitalIsThatOfPp) {
  NEEDS_RUN("labelled_molecule");
  Field values =
      written(on_workflow("orbitals", "labelled_molecule", "--bands homo --part signed"), "result_k1_b3.npy");
  const Field expected = plotted("labelled_molecule/signed");
  if (relative_error(values, expected) > 1) {
    for (double& value : values) value = -value;
  }
  EXPECT_LE(relative_error(values, expected), plot_digits);
  EXPECT_TRUE(ended(run_program("psikern", on_workflow("info", "labelled_molecule", "")), 0,
                    {"CA is C,", "HO is H,", "D is H,"}));
}

TEST(WorkflowRuns, TheKineticDensityOfTwoSpinsIsThatOfQe) {
  NEEDS_RUN("spin_meta_gga");
  EXPECT_TRUE(
      ended(workflow_density("spin_meta_gga", "--kinetic --check"), 0, {"did not converge", "error "}));
  EXPECT_LE(relative_error(written(on_workflow("density", "spin_meta_gga", "--kinetic --component n")),
                           plotted("spin_meta_gga/kinetic")),
            plot_digits);
}

// The rest need no pw.x.

TEST(CpuWorkflows, WarningsNeedNoCheck) {
  EXPECT_TRUE(ended(Sample("si_nscf").density(), 0, {"warning: this run has calculation = 'nscf'"}));
  EXPECT_TRUE(reports(split("density tests/data/qe/alas_stopped.save"), {"stopped early"}));
}

TEST(CpuWorkflows, AWindowFromZeroCatchesTheHomo) {
  const std::string water = "density tests/data/qe/water_gamma.save --energy-window 0 6 ";
  EXPECT_TRUE(reports(split(water + "--no-occupations"), {"holds 1 occupied state"}, ".states == 2"));
  EXPECT_TRUE(reports(split("density tests/data/qe/water_gamma.save --empty --energy-window 0 30"),
                      {"beyond the last band"}));
  EXPECT_TRUE(reports(split(water + "--empty"), {}, ".states == 1 and (.electrons - 2 | fabs) < 1e-9"));
  EXPECT_TRUE(
      reports(split("density tests/data/qe/fe_collinear.save --energy-window 0 2 --no-occupations"), {}));
}

TEST(CpuWorkflows, WhatDiskIoWritesDependsOnTheVersion) {
  const Sample sample("si_hdf5");
  sample.edit_xml("<disk_io>low", "<disk_io>minimal", "<input>");
  EXPECT_TRUE(ended(sample.density(), 1, {"'minimal'"}));
  sample.edit_xml("VERSION=\"7.5\"", "VERSION=\"7.3.1\"", "<creator");
  EXPECT_TRUE(ended(sample.density(), 0, {"may write only the XML"}));
  sample.edit_xml("VERSION=\"7.3.1\"", "VERSION=\"7.2\"", "<creator");
  EXPECT_TRUE(reports({"density", sample / "", "--check"}, {}, ".check.passed"));
  sample.edit_xml("<disk_io>minimal", "<disk_io>nowf", "<input>");
  EXPECT_TRUE(ended(sample.density({"--stored"}), 1, {"without its density"}));
  sample.edit_xml("VERSION=\"7.2\"", "VERSION=\"7.1\"", "<creator");
  EXPECT_TRUE(ended(sample.density({"--stored"}), 0, {"QE 7.1 may write only the XML"}));
}

TEST(CpuWorkflows, TheElementIsThePseudopotentialsAndOnlyThenTheLabels) {
  const Sample sample("si_dat");
  const auto atom_line_starts = [&](const std::string& start) {
    EXPECT_TRUE(ended(sample.density({"-o", sample / "rho.xsf"}), 0));
    return ended({0, read_file(sample / "rho.xsf")}, 0, {"PRIMCOORD\n2 1\n" + start + " "});
  };
  sample.edit_xml("name=\"Si\"", "name=\"CA\"");
  EXPECT_TRUE(atom_line_starts(" 14"));
  sample.edit_xml("Si.pz-vbc.UPF", "own.UPF");
  EXPECT_TRUE(atom_line_starts(" 20"));
  write_file(sample / "own.UPF", read_file("tests/data/pseudo/N.paw.UPF"));
  EXPECT_TRUE(atom_line_starts("  7"));
  write_file(sample / "own.UPF", "<PP_HEADER>\n   0   Version Number\n  Rh   Element\n");
  EXPECT_TRUE(atom_line_starts(" 45"));
  sample.edit_xml("own.UPF", "absent.UPF");
  sample.edit_xml("name=\"CA\"", "name=\"Q1\"");
  EXPECT_TRUE(ended(sample.density(), 0, {"names the element of Q1"}));
}

TEST(CpuWorkflows, MessagesNameWhatWasPassed) {
  const Sample sample("si_dat");
  std::filesystem::create_directories(sample / "out/si.save");
  const char* const cases[][2] = {{"out", "is an outdir"},
                                  {"out", "out/si.save"},
                                  {"out/si", "out/si.save"},
                                  {"charge-density.dat", "is a density file"},
                                  {"wfc2.dat", "is a wavefunction file"}};
  for (const auto& [path, message] : cases) {
    EXPECT_TRUE(ended(run_program("psikern", {"density", sample / path}), 1, {message}));
  }
  sample.edit_xml("NAME=\"PWSCF\"", "NAME=\"CP\"", "<creator");
  EXPECT_TRUE(ended(sample.density(), 1, {"written by cp.x"}));
}

TEST(CpuWorkflows, AnExponentMayLackItsLetter) {
  const Sample sample("h_atom");
  sample.edit_xml("</two_fermi_energies>", "-->1.581010066691989-322</two_fermi_energies>");
  sample.edit_xml("<two_fermi_energies>", "<two_fermi_energies>-2.5D-1 <!--");
  EXPECT_TRUE(ended(sample.density({"--check"}), 0));
}

}  // namespace
}  // namespace test
