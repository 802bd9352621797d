"""psikern.gpaw. The tests that need GPAW start the interpreter that PSIKERN_GPAW_PYTHON names."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import psikern

SCRIPTS = Path(__file__).parents[1] / "gpaw"
# For Open MPI 4 and 5: through shared memory only, as root, and on fewer cores than ranks.
LAUNCH = "--mca pml ob1 --mca btl self,vader --mca mpi_yield_when_idle 1 --allow-run-as-root --oversubscribe"


def test_gpaw_is_neither_imported_nor_hidden():
    script = """
import sys
class Spy:
    def find_spec(self, name, *rest):
        assert name not in ("gpaw", "ase"), name
sys.meta_path.insert(0, Spy())
gpaw = "the real one"
from psikern import *
import psikern.gpaw
psikern.gpaw.uninstall()
assert gpaw == "the real one"
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("version", ["25.1.0", "25.7.1b1", "26.11.0"])
def test_an_unknown_version_is_left_alone(monkeypatch, version):
    # It has no submodules, so looking for a routine would fail.
    monkeypatch.setitem(sys.modules, "gpaw", SimpleNamespace(__version__=version))
    with pytest.warns(UserWarning, match=f"not {version}, and has changed nothing"):
        assert psikern.gpaw.install() is False
    assert psikern.gpaw.usage() == {}
    assert psikern.gpaw.report() == "psikern: no call has been taken over"


def in_gpaw(script, *arguments, ranks=1):
    python = os.environ.get("PSIKERN_GPAW_PYTHON")
    if not python:
        pytest.skip("PSIKERN_GPAW_PYTHON does not name a Python that has GPAW")
    path = f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "OPENBLAS_NUM_THREADS": "1"}
    command = [python, "-B", SCRIPTS / script, *arguments]
    if ranks > 1:
        command = [
            shutil.which("mpiexec", path=path),
            "-n",
            str(ranks),
            "--bind-to",
            "none",
            *LAUNCH.split(),
            *command,
        ]
        environment["GPAW_MPI_BACKEND"] = "cgpaw"
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def agree(cases, *options, ranks=1):
    lines = in_gpaw("compare.py", *cases, *options, ranks=ranks).splitlines()
    assert [line.split()[:3] for line in lines] == [["ok", *case.split(":")] for case in cases]


def test_switching_on_and_off_and_the_checking_mode():
    assert "local potential, in PWHamiltonian.apply_local_potential: differs" in in_gpaw("switching.py")


def test_results_agree_in_one_process():
    new = ["new:moving_atoms_and_cell", "new:spinors", "new:unscreened_hybrid"]
    agree([*new, "old:supercell", "old:prime_grid"], "--steps", "2")


def test_results_agree_when_ranks_share_the_plane_waves():
    agree(["new:meta_gga", "old:hybrid_with_time_reversal"], "--steps", "2", "--split", "domain", ranks=2)
