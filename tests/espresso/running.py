"""Runs a pw.x, and reads what it leaves."""

import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

PSEUDO = Path(os.environ.get("PSIKERN_PSEUDO_DIR", "/usr/share/espresso/pseudo"))
SETTINGS = {"PSIKERN_CHECK", "PSIKERN_DEVICE", "PSIKERN_SKIP", "PSIKERN_TOLERANCE"}
# Open MPI stays on this machine's shared memory, and accepts root and more ranks than cores.
ENVIRONMENT = {
    "ESPRESSO_PSEUDO": str(PSEUDO),
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_WAIT_POLICY": "passive",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,sm",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
}


def run(command, text, folder, environment):
    """Gives the exit status and the output."""
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "input").write_text(text)
    inherited = {name: value for name, value in os.environ.items() if name not in SETTINGS}
    done = subprocess.run(
        [*command, "-in", "input"],
        cwd=folder,
        env=inherited | ENVIRONMENT | environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    Path(folder, "output").write_text(done.stdout)
    return done.returncode, done.stdout


def results(folder):
    """Lists of numbers in Hartree atomic units, which are empty for what the run did not compute."""
    output = ElementTree.parse(Path(folder, "pwscf.xml")).find("output")
    paths = {
        "energy": "total_energy/etot",
        "forces": "forces",
        "stress": "stress",
        "levels": "band_structure/ks_energies/eigenvalues",
        "geometry": "atomic_structure/*/*",
    }
    return {
        name: [float(word) for element in output.findall(path) for word in element.text.split()]
        for name, path in paths.items()
    }


def parts(output, outcome):
    """Those that psikern's last lines give with this outcome."""
    return set(re.findall(rf"psikern: (\w+) +\d+ calls {outcome}", output))
