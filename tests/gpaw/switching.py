"""install, uninstall and the checking mode, against the real GPAW. Start it with GPAW's Python."""

import gc
import importlib
import inspect
import os
import sys

import psikern

os.environ.pop("OMP_NUM_THREADS", None)
cases = importlib.import_module("cases")
GPAW = importlib.import_module("gpaw.new.ase_interface").GPAW


def routines():
    """Everything that the modules and classes of GPAW hold."""
    modules = [module for name, module in sys.modules.items() if name.startswith("gpaw.")]
    classes = [value for module in modules for value in vars(module).values() if isinstance(value, type)]
    return {(owner, name): id(value) for owner in modules + classes for name, value in vars(owner).items()}


def steps():
    atoms = cases.boxed("H2")
    atoms.calc = GPAW(mode=cases.PW(150), nbands=2, txt=None)
    return atoms.calc.icalculate(atoms)


threads = psikern.get_num_threads()
assert psikern.gpaw.install()
assert psikern.get_num_threads() == 1, "GPAW takes one thread unless it is told otherwise"
psikern.gpaw.uninstall()
assert psikern.get_num_threads() == threads

# No decorator hides a signature, and no routine has arguments that psikern would not know what to do with.
for seam in importlib.import_module("psikern.gpaw._table").seams(cases.__version__):
    names = [name for name in inspect.signature(getattr(seam.owner, seam.name)).parameters if name != "F_av"]
    assert "kwargs" not in names, seam
    inspect.signature(seam.accept).bind(*names)

before = routines()
assert psikern.gpaw.install()
assert psikern.gpaw.install()
assert routines() != before
psikern.gpaw.uninstall()
assert routines() == before

# Both switches may come in the middle of a run.
run = steps()
next(run)
psikern.gpaw.install(check=True)
next(run)
calls = psikern.gpaw.usage()["density"].calls
assert f"psikern: density: {calls} calls" in psikern.gpaw.report()
psikern.gpaw.uninstall()
next(run)
assert psikern.gpaw.usage()["density"].calls == calls > 0

# The plans go with the calculator.
assert psikern.gpaw._waves._known
del run
gc.collect()
assert not psikern.gpaw._waves._known
assert not psikern.gpaw._centred._known

right = psikern.apply_potential
psikern.apply_potential = lambda *arguments, **keywords: right(*arguments, **keywords, alpha=1 + 1e-7)
psikern.gpaw.install(check=True)
try:
    next(steps())
except psikern.gpaw.MismatchError as error:
    print(error)
