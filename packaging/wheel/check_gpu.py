#!/usr/bin/env python3
"""Checks that an installed wheel uses the GPU, with CUDA's libraries taken from NVIDIA's wheels alone.

Run it with the Python of an environment that has psikern[cuda13] and CuPy. CuPy only holds the arrays.
"""

import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[2] / "tests/data/qe"
WHEELS = Path(sysconfig.get_path("platlib"), "nvidia").resolve()
TOOLKIT_LIBRARY = re.compile(r"calling init: (.*/lib(?:cublas|cufft|nvrtc|nvJitLink|cudart)[^/\n]*)")


def compute() -> None:
    """A density by the fused kernels and by cuFFT, and a product by cuBLAS, each against NumPy."""
    import cupy
    import numpy as np

    import psikern

    rng = np.random.default_rng(0)
    miller = np.indices((7, 7, 7)).reshape(3, -1).T - 3
    psi = rng.normal(size=(40, len(miller))) + 1j * rng.normal(size=(40, len(miller)))
    weights = rng.random(40)
    boxes = np.zeros((40, 16, 16, 16), complex)
    boxes[:, miller[:, 0], miller[:, 1], miller[:, 2]] = psi
    density = np.tensordot(weights, abs(np.fft.ifftn(boxes, axes=(1, 2, 3), norm="forward")) ** 2, 1)

    bands, occupations, columns = (cupy.asarray(array) for array in (psi, weights, psi.T.copy()))
    fields = [cupy.asarray(np.zeros(density.shape)) for _ in range(2)]
    before = re.findall(r"lib(?:cublas|cufft|nvrtc)[^/\n]*", Path("/proc/self/maps").read_text())
    print("  loaded by CuPy beforehand:", ", ".join(sorted(set(before))) or "none")
    for never_compile, rho in zip((False, True), fields, strict=True):
        sphere = psikern.Sphere(psikern.Grid(rho.shape, device="cuda", never_compile=never_compile), miller)
        assert (sphere.prepare("density") == "general") == never_compile
        psikern.accumulate_density(sphere, bands, occupations, rho)
        np.testing.assert_allclose(rho.get(), density, rtol=1e-12)
    np.testing.assert_allclose(psikern.gemm(bands, columns).get(), psi @ psi.T, atol=1e-11)


def require_wheels(title: str, command: list[str], needed: list[str]) -> None:
    """Runs the command with an empty kernel cache, and reads the dynamic linker's log."""
    print(title, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        settings = {"LD_DEBUG": "files", "LD_DEBUG_OUTPUT": f"{folder}/log", "PSIKERN_CACHE_DIR": folder}
        subprocess.run(command, env=os.environ | settings, cwd=folder, check=True)
        log = "".join(path.read_text() for path in Path(folder).glob("log.*"))
    libraries = sorted({Path(path).resolve() for path in TOOLKIT_LIBRARY.findall(log)})
    for library in libraries:
        print("  loaded", library)
    if strays := [str(library) for library in libraries if not library.is_relative_to(WHEELS)]:
        sys.exit(f"These are not from NVIDIA's wheels in {WHEELS}: {', '.join(strays)}")
    for name in needed:
        if not any(library.name.startswith(f"lib{name}.") for library in libraries):
            sys.exit(f"lib{name} was never loaded")


def main() -> None:
    program = str(Path(sysconfig.get_path("scripts"), "psikern"))
    density = [program, "density", str(SAMPLES / "si_dat.save"), "--device", "cuda", "--check"]
    require_wheels("The command:", density, ["nvrtc"])
    require_wheels("Python:", [sys.executable, __file__, "compute"], ["nvrtc", "cufft", "cublas"])
    print("The wheel uses the GPU, with no library of a toolkit.")


if __name__ == "__main__":
    if sys.argv[1:] == ["compute"]:
        compute()
    else:
        main()
