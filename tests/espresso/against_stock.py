#!/usr/bin/env python3
"""Runs many kinds of input with the stock pw.x and the relinked one, and compares their results."""

import argparse
import fnmatch
import re
import shlex
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from cases import CASES
from running import parts, results, run

# In Hartree atomic units. The runs converge the energy to 5e-12, and so the rest to about its root.
TOLERANCES = {"energy": 5e-9, "forces": 5e-6, "stress": 5e-8, "levels": 5e-6, "geometry": 5e-5}


class MismatchError(Exception):
    pass


def run_steps(program, case, folder, options, extra):
    command = [str(program.absolute()), *case.flags.split()]
    if case.ranks > 1:
        command[:0] = [*shlex.split(options.mpirun), "-n", str(case.ranks)]
    environment = case.environment | extra
    if options.cuda:
        environment["PSIKERN_DEVICE"] = "cuda"
    statuses = []
    for step in case.steps if isinstance(case.steps, list) else [case.steps]:
        status, output = run(command, step.text(), folder, environment)
        if "JOB DONE" not in output or "convergence NOT achieved" in output:
            trouble = re.search(
                "Error in routine|convergence NOT|Program received|.{0,500}$", output, re.DOTALL
            )
            raise MismatchError(f"{folder.name} did not finish: {output[trouble.start() :][:500]}")
        statuses.append(status)
    return statuses, output


def differences(case, folder, options):
    """The largest for each quantity, over the plain run and that in the checking mode."""
    stock_case = replace(case, flags=case.stock_flags or case.flags)
    expected_statuses, _ = run_steps(options.stock, stock_case, folder / "stock", options, {})
    expected = results(folder / "stock")
    largest = dict.fromkeys(TOLERANCES, 0.0)
    for check in "01" if options.check else "0":
        place = folder / f"check={check}"
        statuses, output = run_steps(options.relinked, case, place, options, {"PSIKERN_CHECK": check})
        if statuses != expected_statuses:
            raise MismatchError(f"the exit statuses are {statuses}, expected {expected_statuses}")
        for outcome, wanted in ("taken over", case.taken), ("left to QE", case.left):
            if missing := set(wanted.split()) - parts(output, outcome):
                raise MismatchError(f"not {outcome}: {', '.join(sorted(missing))}")
        for name, values in results(place).items():
            if len(values) != len(expected[name]):
                raise MismatchError(f"{name} has {len(values)} numbers, expected {len(expected[name])}")
            errors = [abs(a - b) for a, b in zip(values, expected[name], strict=True)]
            if not all(error <= TOLERANCES[name] for error in errors):
                raise MismatchError(f"{name} differs by {max(errors):.1e}")
            largest[name] = max([largest[name], *errors])
    return largest


def try_case(name, root, options):
    folder = Path(root, name)
    folder.mkdir(parents=True)
    try:
        largest = differences(CASES[name], folder, options)
    except MismatchError as error:
        print(f"{name:32} FAILED: {error}", flush=True)
        return None
    print(f"{name:32}", *(f"{value:9.0e}" for value in largest.values()), flush=True)
    return largest


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stock", type=Path)
    parser.add_argument("relinked", type=Path)
    parser.add_argument("patterns", nargs="*", default=["*"], help="of the names in cases.py")
    parser.add_argument("--quick", action="store_true", help="only the cases of the test suite")
    parser.add_argument("--check", action="store_true", help="run each in the checking mode too")
    parser.add_argument("--cuda", action="store_true", help="with PSIKERN_DEVICE=cuda")
    parser.add_argument("--mpirun", help="by default the one beside the stock program, or else on the path")
    parser.add_argument("--jobs", type=int, default=1, help="how many cases run at a time")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the runs")
    options = parser.parse_args()
    if not options.mpirun:
        beside = options.stock.absolute().with_name("mpirun")
        options.mpirun = shlex.quote(str(beside)) if beside.exists() else "mpirun"
    names = [
        name
        for name, case in CASES.items()
        if any(fnmatch.fnmatch(name, pattern) for pattern in options.patterns)
        and (case.quick or not options.quick)
    ]
    if not names:
        parser.error("no case matches")

    print(f"{'largest difference in':32}", *(f"{name:>9}" for name in TOLERANCES), flush=True)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        outcomes = list(pool.map(lambda name: try_case(name, options.keep or scratch, options), names))
    passed = [outcome for outcome in outcomes if outcome]
    worst = (max((outcome[name] for outcome in passed), default=0) for name in TOLERANCES)
    print(f"{f'{len(passed)} of {len(names)} cases agree':32}", *(f"{value:9.0e}" for value in worst))
    sys.exit(len(passed) < len(names))


if __name__ == "__main__":
    main()
