"""The package as a whole: its names, threads, examples and documentation."""

import ast
import inspect
import os
import re
import runpy
import signal
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import psikern
from backends import need
from operations import EXTENSIONS

ROOT = Path(__file__).parents[2]
PACKAGE = Path(psikern.__file__).parent


def test_every_operation_of_the_c_headers_is_there():
    headers = [p for p in (ROOT / "include/psikern/c").glob("*.h") if p.stem not in ("core", "thread")]
    names = re.findall(r"PSIKERN_API \w+ psikern_(\w+)\(", "".join(p.read_text() for p in headers))
    assert len(names) > 60
    for name in names:
        plan, _, action = name.rpartition("_")
        if action in ("create", "destroy", "prepare"):
            assert hasattr(getattr(psikern, plan.title().replace("_", "")), action) == (action == "prepare")
        elif name.endswith("_prepare_in_background"):
            assert getattr(psikern, name.split("_")[0].title()).prepare_in_background.__doc__
        elif name == "sphere_create_from_offsets":
            assert psikern.Sphere.from_offsets.__doc__
        elif name not in EXTENSIONS:
            assert name.removesuffix("_to_host") in psikern.__all__


def test_public_names_are_listed_documented_and_keyword_only():
    assert sorted(name for name in vars(psikern) if name[0] != "_") == sorted([*psikern.__all__, "gpaw"])
    manual = (ROOT / "docs/python.md").read_text()
    for name in psikern.__all__:
        member = getattr(psikern, name)
        assert member.__doc__
        assert re.search(rf"`{name}\b", manual), name
        if inspect.isfunction(member) and name != "permute":
            assert member.__defaults__ is None, name


def test_the_stub_matches_the_extension():
    assert (PACKAGE / "py.typed").exists()
    stub = ast.parse((PACKAGE / "_core.pyi").read_text())
    declared = {node.name: node.args for node in stub.body if isinstance(node, ast.FunctionDef)}
    assert sorted(declared) == [name for name in dir(psikern._core) if name[0] != "_"]
    for name, arguments in declared.items():
        signature = getattr(psikern._core, name).__nb_signature__[0][0]
        actual = ast.parse(signature + ": ...").body[0].args
        assert len(actual.posonlyargs + actual.args) == len(arguments.posonlyargs), signature
        assert (actual.vararg is None) == (arguments.vararg is None), signature


def test_the_version_is_the_projects():
    numbers = re.findall(
        r"#define PSIKERN_VERSION_\w+ (\d+)", (ROOT / "include/psikern/c/core.h").read_text()
    )
    assert psikern.__version__ == ".".join(numbers)


def test_no_framework_is_imported():
    script = """
import sys
class Spy:
    def find_spec(self, name, *rest):
        assert name not in ("torch", "cupy", "jax"), name
sys.meta_path.insert(0, Spy())
import numpy, psikern
psikern.permute(numpy.ones((2, 2)), (1, 0))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_no_reference_is_kept(backend):
    x, y = backend.put(np.ones(3)), backend.put(np.ones(4))
    references = [weakref.ref(array) for array in (x, y, psikern.copy(x))]
    psikern.Permutation(x, [0])
    try:
        psikern.multiply(x, y)
    except ValueError:
        del x, y
    assert [reference() for reference in references] == [None] * 3


@pytest.fixture
def _restore_threads():
    yield
    psikern.set_num_threads(None)


@pytest.mark.usefixtures("_restore_threads")
def test_thread_count():
    default = psikern.get_num_threads()
    psikern.set_num_threads(default + 1)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(psikern.get_num_threads).result() == psikern.get_num_threads() == default + 1
    psikern.release_thread_contexts()
    assert psikern.sum(np.ones(2**20)) == 2**20
    psikern.set_num_threads(None)
    assert psikern.get_num_threads() == default


@pytest.mark.usefixtures("_restore_threads")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_use_threads():
    psikern.set_num_threads(2)
    x = np.ones(2**20)
    psikern.sum(x)
    if (child := os.fork()) == 0:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(20)
        os._exit(int(psikern.sum(x) != 2**20))
    assert os.waitpid(child, 0)[1] == 0


def test_the_gil_is_released():
    """With no time slices, the waiting thread runs only if a call lets go."""
    x, go, ran = np.ones(2**20), threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(psikern.scale(x, 1) or ran for _ in range(10_000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_share_a_plan_and_make_their_own():
    grid = psikern.Grid((12, 10, 8))
    miller = np.indices((3, 3, 3)).reshape(3, -1).T - 1
    shared, psi = psikern.Sphere(grid, miller), np.ones((5, 27), complex)

    def apply(value):
        spheres = [shared, psikern.Sphere(grid, miller)] * 10
        return [psikern.apply_potential(sphere, np.full(grid.shape, float(value)), psi) for sphere in spheres]

    with ThreadPoolExecutor(8) as pool:
        for value, results in enumerate(pool.map(apply, range(8))):
            np.testing.assert_allclose(results, value, atol=1e-13)


def snippets():
    for page in ("README.md", "docs/python.md", "docs/planewave.md", "docs/atoms.md"):
        blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)
        for number, block in enumerate(blocks):
            yield pytest.param(block, id=f"{page}-{number}")


@pytest.mark.parametrize("code", list(snippets()))
def test_snippet(code):
    for module in re.findall(r"^import (torch|cupy|jax)", code, re.MULTILINE):
        need(module, gpu=module == "cupy" or "cuda" in code)
    exec(code, {})


def run_script(monkeypatch, capsys, path, *arguments):
    monkeypatch.setattr(sys, "argv", [path, *map(str, arguments)])
    runpy.run_path(str(ROOT / path), run_name="__main__")
    return capsys.readouterr().out


def test_first_example(monkeypatch, capsys):
    assert run_script(monkeypatch, capsys, "examples/python/first.py") == "electrons: 8.000000\n"


def test_silicon_example(monkeypatch, capsys, tmp_path):
    pytest.importorskip("matplotlib")
    picture = tmp_path / "silicon.png"
    text = run_script(monkeypatch, capsys, "examples/python/silicon.py", "-o", picture)
    assert "electrons: 8.000000\n" in text
    assert float(re.search(r"difference from Quantum ESPRESSO: (\S+)", text)[1]) < 1e-12
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_benchmark(monkeypatch, capsys):
    assert "| `axpy` |" in run_script(monkeypatch, capsys, "bench/python/small_calls.py", "--calls", 2)
