"""Times psikern density as a whole program, checks each result, and prints a table of medians.

sizes: a generated run of 3.8 GB and one a tenth of it, from the page cache and from the disk.
grids: one band of silicon on large grids, with and without symmetrising.
pp:    the same partial densities from pp.x and from psikern, of a run that pw.x makes first.

The files go in a temporary folder under TMPDIR, and are removed at the end.
"""

import argparse
import json
import math
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from generate import generate

SAMPLE = Path(__file__).resolve().parents[2] / "tests/data/qe/si_dat.save"

# One step is enough: the wavefunctions need not be converged to be timed.
SILICON = """&control
  prefix = 'si', outdir = '.', pseudo_dir = '{pseudo_dir}'
/
&system
  ibrav = 2, celldm(1) = 20.4, nat = 16, ntyp = 1, ecutwfc = 40, nbnd = 64
/
&electrons
  electron_maxstep = 1, scf_must_converge = .false., diago_thr_init = 0.1
/
ATOMIC_SPECIES
Si 28.086 Si.pz-vbc.UPF
ATOMIC_POSITIONS crystal
{atoms}
K_POINTS automatic
6 6 6 0 0 0
"""


class Table:
    """Wall time, CPU time and peak memory of programs, by the name of the case."""

    def __init__(self) -> None:
        self.samples: dict[str, list[tuple[float, float, float]]] = defaultdict(list)

    def run(self, case: str, command: list[str], keep_output: bool = True) -> str:
        with open("output" if keep_output else os.devnull, "w+") as output:
            start = time.perf_counter()
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output)
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            output.seek(0)
            printed = output.read()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise SystemExit(f"{' '.join(command)} failed:\n{printed}")
        self.samples[case].append((wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
        return printed

    def print(self) -> None:
        print("| Case | Wall, s (least to most) | CPU, s | Peak memory, MiB |\n|---|---|---|---|")
        for case, samples in self.samples.items():
            wall, cpu, memory = zip(*samples, strict=True)
            print(
                f"| {case} | {statistics.median(wall):.2f} ({min(wall):.2f} to {max(wall):.2f}) "
                f"| {statistics.median(cpu):.2f} | {max(memory):.0f} |"
            )


def drop_from_cache(files: list[str]) -> None:
    for path in files:
        with open(path, "rb") as file:
            os.fsync(file)
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def require_electrons(report: str, electrons: int) -> None:
    if not math.isclose(json.loads(report)["electrons"], electrons, rel_tol=1e-6):
        raise SystemExit(f"wrong number of electrons:\n{report}")


def time_sizes(table: Table, psikern: list[str], samples: int) -> None:
    for k_points, bands in ((5, 200), (10, 1000)):
        folder = Path(f"{bands}.save")
        generate(folder, k_points, bands)
        files = [str(path) for path in folder.iterdir()]
        size = f"{sum(map(os.path.getsize, files)) / 1e9:.2f} GB"

        def density(case: str, *options: str) -> None:
            report = table.run(f"{size}, {case}", [*psikern, str(folder), "-o", "n.npy", "--json", *options])
            require_electrons(report, 2 * bands)

        for _ in range(samples):
            drop_from_cache(files)
            table.run(f"{size}, from disk, `cat` alone", ["cat", *files], keep_output=False)
            drop_from_cache(files)
            density("from disk")
            density("cached")
            density("cached, single precision", "--precision", "single")


def time_grids(table: Table, psikern: list[str], samples: int) -> None:
    shutil.copytree(SAMPLE, "si.save")
    xml = Path("si.save/data-file-schema.xml")
    original = xml.read_text()
    for points in (256, 512):
        # The sample has 16 points and 24 Ha, and its density's plane waves just fit.
        edited = original.replace('"16" nr2="16" nr3="16"', f'"{points}" nr2="{points}" nr3="{points}"')
        xml.write_text(edited.replace("<ecutrho>2.4", f"<ecutrho>{2.4 * (points / 16) ** 2}"))
        command = [
            *psikern,
            "si.save",
            "-o",
            "n.npy",
            "--json",
            "--kpoints",
            "2",
            "--bands",
            "1",
            "--no-k-weights",
        ]
        for case, options in {"symmetrised": [], "not symmetrised": ["--no-symmetrize"]}.items():
            for _ in range(samples):
                report = table.run(f"{points}^3, {points**3 >> 17} MiB of output, {case}", command + options)
                require_electrons(report, 1)


def cube_values(path: str) -> list[float]:
    lines = Path(path).read_text().splitlines()
    atoms = int(lines[2].split()[0])
    return [float(word) for line in lines[6 + atoms :] for word in line.split()]


def time_pp(table: Table, psikern: list[str], samples: int, pseudo_dir: Path) -> None:
    atoms = [
        f"Si {x + shift} {y + shift} {z + shift}"
        for x in (0, 0.5)
        for y in (0, 0.5)
        for z in (0, 0.5)
        for shift in (0, 0.125)
    ]
    Path("pw.in").write_text(SILICON.format(pseudo_dir=pseudo_dir, atoms="\n".join(atoms)))
    Table().run("pw.x", ["pw.x", "-in", "pw.in"])
    fermi = json.loads(Table().run("", [*psikern, "si.save", "--json"]))["run"]["fermi_levels_ev"][0]
    densities = {
        "energy window": (
            f"plot_num = 10, emin = {fermi - 8}, emax = {fermi + 4}",
            "--energy-window -8 4 --no-occupations",
        ),
        "one state": (
            "plot_num = 7, kpoint = 2, kband = 32",
            "--kpoints 2 --bands 32 --no-occupations --no-k-weights --no-symmetrize",
        ),
    }
    for density, (namelist, options) in densities.items():
        Path("pp.in").write_text(
            f"&inputpp\n prefix = 'si', outdir = '.', {namelist}\n/\n"
            "&plot\n iflag = 3, output_format = 6, fileout = 'pp.cube'\n/\n"
        )
        for _ in range(samples):
            table.run(f"{density}, `pp.x`", ["pp.x", "-in", "pp.in"])
            table.run(f"{density}, psikern", [*psikern, "si.save", "-o", "ours.cube", *options.split()])
        theirs = cube_values("pp.cube")
        if math.dist(cube_values("ours.cube"), theirs) > 1e-5 * math.hypot(*theirs):
            raise SystemExit(f"{density}: the two cube files differ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suite", choices=["sizes", "grids", "pp"])
    parser.add_argument("psikern", type=Path, help="the program")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", default="1")
    parser.add_argument("--samples", type=int, default=5)
    parser.add_argument("--pseudo-dir", type=Path, default=Path("/usr/share/espresso/pseudo"))
    arguments = parser.parse_args()
    psikern = [str(arguments.psikern.resolve()), "density", "--device", arguments.device]
    pseudo_dir = arguments.pseudo_dir.resolve()
    os.environ["OMP_NUM_THREADS"] = arguments.threads

    table = Table()
    with tempfile.TemporaryDirectory(prefix="psikern-") as scratch:
        os.chdir(scratch)
        if arguments.suite == "sizes":
            time_sizes(table, psikern, arguments.samples)
        elif arguments.suite == "grids":
            time_grids(table, psikern, arguments.samples)
        else:
            time_pp(table, psikern, arguments.samples, pseudo_dir)
    table.print()


if __name__ == "__main__":
    main()
