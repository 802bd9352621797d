"""Usage: suite.py PART LINK_COMMAND RELINKED

The tests of psikern-link-pw and of the program that it writes, which the part `link` leaves in RELINKED.
They need Quantum ESPRESSO 7.5 in PSIKERN_QE_PREFIX, by default build/qe.
"""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from difflib import unified_diff
from pathlib import Path

from inputs import DIAMOND_US, METAL, MIXTURE, NICKEL, Input, mesh
from running import PSEUDO, parts, results, run

HERE = Path(__file__).resolve().parent
QE = Path(os.environ.get("PSIKERN_QE_PREFIX", HERE.parents[1] / "build" / "qe")).resolve()
STOCK = QE / "bin" / "pw.x"
PART, LINK, RELINKED = sys.argv[1:]
# gfortran takes the descriptor of an array that is not allocated yet for an uninitialised variable.
WARNINGS = "-Wall -Wextra -Werror -Wno-maybe-uninitialized -Wno-uninitialized"


def link(*arguments, **environment):
    return subprocess.run([LINK, *arguments], env=os.environ | environment, capture_output=True, text=True)


def listing(folder):
    return {path: (path.lstat().st_size, path.lstat().st_mtime_ns) for path in folder.rglob("*")}


class InFolder(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="with space ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def imitation(self):
        """QE's files, as links in a CMake build folder, with one static library that only its cache names."""
        root = self.folder / "build"
        places = {root / "bin" / "pw.x": STOCK, self.folder / "libother.a": QE / "lib" / "libmbd.a"}
        for path in (QE / "lib").glob("libqe_*.a"):
            places[root / path.stem / path.name] = path
        for path in (QE / "include" / "qe").glob("qe_*/*.mod"):
            places[root / f"lib{path.parent.name}" / "mod" / path.parent.name / path.name] = path
        for place, path in places.items():
            place.parent.mkdir(parents=True, exist_ok=True)
            place.symlink_to(path)
        (root / "CMakeCache.txt").write_text(f"OTHER_LIBRARIES:STRING=m;{self.folder}/libother.a;/absent.a\n")
        return root


class Link(InFolder):
    def test_an_installation_stays_as_it_was(self):
        Path(RELINKED).unlink(missing_ok=True)
        before = listing(QE)
        done = link(QE, RELINKED, FFLAGS=WARNINGS)
        assert done.returncode == 0, done.stderr
        assert listing(QE) == before


class Refusals(InFolder):
    def refuses(self, words, prefix, output=None, **environment):
        """The earlier output survives, and nothing else appears."""
        earlier = self.folder / "pw.x"
        earlier.write_text("earlier")
        before = listing(self.folder)
        done = link(prefix, output or earlier, **environment)
        assert done.returncode == 1, done.stderr
        assert words in done.stderr, done.stderr
        assert listing(self.folder) == before

    def test_arguments(self):
        assert link(QE).returncode == 2
        assert link("--help").stdout.startswith("Usage")
        self.refuses("is not a folder", self.folder / "absent")
        self.refuses("has no bin/pw.x", self.folder)
        self.refuses("cannot write to", QE, self.folder / "absent" / "pw.x")
        self.refuses("is not a file", QE, self.folder)

    def test_the_stock_program_is_not_replaced(self):
        root = self.imitation()
        self.refuses("is a file of the installation", root, root / "CMakeCache.txt")
        self.refuses("is a file of the installation", root, root / "bin" / "pw.x")

    def test_missing_parts(self):
        root = self.imitation()
        next(root.rglob("global_version.mod")).unlink()
        self.refuses("none of QE's .mod files", root)
        next(root.rglob("libqe_pw.a")).unlink()
        self.refuses("has no libqe_pw.a", root)

    def test_other_compilers(self):
        self.refuses("is not gfortran", QE, FC="cc")
        self.refuses("there is no compiler", QE, FC="no-such-compiler")
        root = self.imitation()
        module = next(root.rglob("global_version.mod"))
        module.unlink()
        module.write_text("V34 :0x24 global_version\n")
        self.refuses("was not built by gfortran", root)

    def test_another_version(self):
        root = self.imitation()
        module = next(root.rglob("global_version.mod"))
        module.unlink()
        source = "module global_version; character(6), parameter :: version_number = '7.4.1'; end"
        compiler = [os.environ.get("FC", "gfortran"), "-fsyntax-only", "-ffree-form", "-xf95", "-"]
        subprocess.run(compiler, input=source, text=True, cwd=module.parent, check=True)
        self.refuses("has version 7.4.1", root)


class Program(InFolder):
    SHORT = DIAMOND_US.but(ecutwfc=12, ecutrho=60, conv_thr=1e-6)

    def pw(self, program=RELINKED, job=SHORT, **environment):
        return run([program], job.text(), self.folder, environment)

    def stops(self, words, **environment):
        status, output = self.pw(**environment)
        assert status != 0
        assert words in output, output
        assert "JOB DONE" not in output

    def test_the_output_only_gains_lines(self):
        def wording(output):
            """Without the numbers, and without the timers, of which some routines no longer have one."""
            lines = [
                line for line in output.splitlines() if not re.search(r"psikern:|calls\)|WALL|^ *$", line)
            ]
            return [re.sub(r"[-\d .]+(E[-+]\d+)?", " ", line) for line in lines]

        stock = self.pw(STOCK)[1]
        expected = results(self.folder)
        assert not (changes := list(unified_diff(wording(stock), wording(self.pw()[1])))), changes
        output = self.pw(PSIKERN_SKIP="all")[1]
        assert not parts(output, "taken over")
        assert results(self.folder) == expected

    def test_parts_can_be_skipped(self):
        output = self.pw(PSIKERN_SKIP="newd, fft")[1]
        assert parts(output, "left to QE: PSIKERN_SKIP") == {"newd", "fft"}
        assert parts(output, "taken over") == {"vloc_psi", "sum_band", "addusdens"}

    def test_the_checking_mode_sees_rounding_in_each_part(self):
        names = ["vloc_psi", "sum_band", "addusdens", "newd", "projectors", "fft"]
        for name in names:
            others = ",".join(other for other in names if other != name)
            settings = {"PSIKERN_CHECK": "1", "PSIKERN_TOLERANCE": "0", "PSIKERN_SKIP": others}
            self.stops(f"{name} differs from QE's own", job=MIXTURE.but("gamma"), **settings)

    def test_f_projectors(self):
        """The package has no ultrasoft atom with any, so nickel's d channels stand in."""
        name = NICKEL.species["Ni"]
        text = (PSEUDO / name).read_text().replace('nqlc="5"', 'nqlc="7"')
        (self.folder / name).write_text(re.sub('(angular_momentum|l_max)="2"', r'\1="3"', text))
        job = NICKEL.but(electron_maxstep=1, scf_must_converge=False, tstress=False, nosym=True)
        output = self.pw(job=job, PSIKERN_CHECK="1", ESPRESSO_PSEUDO=str(self.folder))[1]
        assert re.search(r"l\(6\) = +3", output)
        assert {"addusdens", "newd", "projectors"} <= parts(output, "taken over, and checked")

    def test_bands_extrapolated_into_a_new_cell(self):
        """QE's phases are then the old cell's. A strain along one axis leaves some of them right."""
        atoms = "Si 0 0 0, Si 0.5 0.5 0, Si 0.5 0 0.5, Si 0 0.5 0.5"
        job = Input("7 0 0, 0 7.2 0, 0 0 7.4", {"Si": "Si.pbe-nl-rrkjus_psl.1.0.0.UPF"}, atoms, mesh(1, 1, 1))
        job = job.but(calculation="vc-md", cell_dynamics="pr", nstep=3, wfc_extrapolation="second_order")
        for axis in "xyz":
            strained = job.but(cell_dofree=axis, ecutwfc=10, ecutrho=50, conv_thr=1e-6, **METAL)
            output = self.pw(job=strained, PSIKERN_CHECK="1")[1]
            assert "wave-functions extrapolation" in output, output
            assert "projectors" in parts(output, "taken over, and checked"), output

    def test_bad_settings(self):
        self.stops("expected cpu or cuda", PSIKERN_DEVICE="gpu")
        self.stops("PSIKERN_DEVICE is cuda, but", PSIKERN_DEVICE="cuda", CUDA_VISIBLE_DEVICES="")
        self.stops("PSIKERN_SKIP names 'vloc'", PSIKERN_SKIP="vloc")
        self.stops("expected 0 or 1", PSIKERN_CHECK="yes")
        self.stops("expected a number", PSIKERN_TOLERANCE="tight")

    def test_a_build_folder(self):
        program = self.folder / "relinked.x"
        done = link(self.imitation(), program, FFLAGS="-O0")
        assert done.returncode == 0, done.stderr
        assert "vloc_psi" in parts(self.pw(program, PSIKERN_CHECK="1")[1], "taken over, and checked")


def main():
    for needed in STOCK, PSEUDO:
        if not needed.exists():
            print(f"{needed} is absent; see docs/testing.md")
            sys.exit(1 if "PSIKERN_REQUIRE_QE" in os.environ else 77)
    if PART == "cases":
        sys.exit(
            subprocess.call([sys.executable, "-B", HERE / "against_stock.py", STOCK, RELINKED, "--quick"])
        )
    unittest.main(argv=[sys.argv[0], PART.title()])


main()
