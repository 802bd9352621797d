"""Times calls on 4 x 4 arrays, where the cost is that of the call itself, beside the framework's own."""

import argparse
import importlib
import statistics
import time
import timeit
from typing import Any

import numpy as np

import psikern

# Our statement, NumPy's and CuPy's, and PyTorch's. Each leaves its result in `y` or `r`.
CASES = {
    "scale": ("psikern.scale(y, -1.0)", "y *= -1.0", "y *= -1.0"),
    "axpy": ("psikern.axpy(x, y, alpha=0.5)", "y += 0.5 * x", "y.add_(x, alpha=0.5)"),
    "scale_rows": ("psikern.scale_rows(y, v)", "y *= v[:, None]", "y *= v[:, None]"),
    "multiply, out=": ("psikern.multiply(x, z, out=y)", "xp.multiply(x, z, out=y)", "xp.mul(x, z, out=y)"),
    "multiply": ("r = psikern.multiply(x, z)", "r = x * z", "r = x * z"),
    "dotc": (
        "r = psikern.dotc(x, z)",
        "r = xp.vdot(x, z).item()",
        "r = xp.vdot(x.ravel(), z.ravel()).item()",
    ),
    "clamp_min_max": (
        "r = psikern.clamp_min_max(y, 0.2, 0.8)",
        "r = y.min().item(), y.max().item(); y.clip(0.2, 0.8, out=y)",
        "r = y.min().item(), y.max().item(); y.clamp_(0.2, 0.8)",
    ),
    "band_norm": (
        "r = psikern.band_norm(x)",
        "r = xp.linalg.norm(x, axis=1)",
        "r = xp.linalg.norm(x, dim=1)",
    ),
    "gemm": ("r = psikern.gemm(x, z)", "r = x @ z", "r = x @ z"),
    "permute, out=": ("psikern.permute(x, (1, 0), y)", "y[...] = x.T", "y.copy_(x.T)"),
    "permute": ("r = psikern.permute(x, (1, 0))", "r = x.T.copy()", "r = x.T.contiguous()"),
}
FRAMEWORKS = ["numpy", "torch", "torch-cuda", "cupy"]


class Case:
    def __init__(self, framework: str, statement: str) -> None:
        xp = importlib.import_module(framework.removesuffix("-cuda"))
        options = {"device": "cuda"} if framework == "torch-cuda" else {}
        x, y, z = np.random.default_rng(0).random((3, 4, 4))
        arrays = {"x": x, "y": y, "z": z, "v": np.array([1.0, -1.0, -1.0, 1.0])}
        self.names: dict[str, Any] = {name: xp.asarray(array, **options) for name, array in arrays.items()}
        self.names.update(psikern=psikern, xp=xp, r=0.0)
        exec(statement, self.names)
        self.results = [self.on_host(self.names[name]) for name in "yr"]
        self.timer = timeit.Timer(statement, "y = globals()['y']", globals=self.names)

    @staticmethod
    def on_host(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else value

    def microseconds(self, calls: int) -> float:
        start = time.perf_counter()
        self.timer.timeit(calls)
        self.on_host(self.names["y"])  # waits for a GPU
        return (time.perf_counter() - start) / calls * 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frameworks", nargs="+", choices=FRAMEWORKS, default=["numpy"])
    parser.add_argument("--calls", type=int, default=1000, help="in each of 9 samples (default: %(default)s)")
    arguments = parser.parse_args()

    print("| Microseconds a call |", *(f"psikern on {name} | {name} |" for name in arguments.frameworks))
    print("|---" * (1 + 2 * len(arguments.frameworks)) + "|")
    for name, (ours, numpy_like, torch_like) in CASES.items():
        row = []
        for framework in arguments.frameworks:
            pair = Case(framework, ours), Case(framework, torch_like if "torch" in framework else numpy_like)
            for actual, expected in zip(pair[0].results, pair[1].results, strict=True):
                np.testing.assert_allclose(actual, expected, rtol=1e-14, err_msg=f"{name} on {framework}")
            samples = [[case.microseconds(arguments.calls) for case in pair] for _ in range(9)]
            row += [statistics.median(column) for column in zip(*samples, strict=True)]
        print(f"| `{name}` |", *(f"{value:.2f} |" for value in row))


if __name__ == "__main__":
    main()
