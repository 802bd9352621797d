"""Copies the licences of a conda environment's packages, each to a folder named after it."""

import argparse
import json
import shutil
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("environment", type=Path)
parser.add_argument("packages", nargs="+")
options = parser.parse_args()

for name in options.packages:
    (record,) = options.environment.glob(f"conda-meta/{name}-[0-9]*.json")
    unpacked = Path(json.loads(record.read_text())["extracted_package_dir"])
    shutil.copytree(unpacked / "info/licenses", options.folder / name)
