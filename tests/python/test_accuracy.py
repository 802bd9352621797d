"""The script that measures the manual's table of rounding errors."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from backends import need

SCRIPT = Path(__file__).parents[2] / "bench/accuracy/errors.py"
# The lower bounds show that each column is measured in the precision that it names.
BOUNDS = {"double": (1e-18, 1e-14), "single transforms": (1e-9, 1e-6), "single": (1e-9, 1e-6)}


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_errors_are_those_of_the_precision(device, tmp_path):
    pytest.importorskip("numpy", "2")
    if device == "cuda":
        need("cupy", gpu=True)
    path = tmp_path / "errors.json"
    subprocess.run([sys.executable, "-B", SCRIPT, "--quick", "--device", device, "--json", path], check=True)
    rows = json.loads(path.read_text())["rows"]
    assert len(rows) == 13
    for row in rows:
        for precision in BOUNDS.keys() & row["errors"].keys():
            least, most = BOUNDS[precision]
            assert least < row["errors"][precision] < most, row
