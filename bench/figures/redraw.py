"""Writes the measured figures of the README and the manual, and the chart, from the JSON in bench/results."""

from collections.abc import Iterator
from pathlib import Path

from headlines import kernel_headlines, run_headlines, table_of_kernels, table_of_runs
from host_runs import load_runs, tables_of_runs
from markup import with_region
from page import table_of_errors, tables_of_results
from results import load

ROOT = Path(__file__).parents[2]
RESULTS = ROOT / "bench/results"
CHART = ROOT / "docs/images/speed.png"


def pages(results: Path) -> Iterator[tuple[Path, str]]:
    """Each page that has figures, with the text that it should have."""
    machines, recordings = load(results), load_runs(results)
    regions = {
        "README.md": {
            "runs": table_of_runs(run_headlines(recordings)),
            "kernels": table_of_kernels(machines),
        },
        "docs/performance/results.md": {"results": tables_of_results(machines)},
        "docs/performance/whole-runs.md": {"runs": tables_of_runs(recordings)},
        "docs/accuracy.md": {"errors": table_of_errors(results)},
    }
    for name, contents in regions.items():
        text = (ROOT / name).read_text()
        for region, content in contents.items():
            text = with_region(text, region, content)
        yield ROOT / name, text


if __name__ == "__main__":
    from chart import draw

    for path, text in pages(RESULTS):
        path.write_text(text)
    draw(run_headlines(load_runs(RESULTS)), kernel_headlines(load(RESULTS)), CHART)
