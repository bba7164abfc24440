"""What the benchmarks share. Each prints a Markdown table of ratios from one run."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import pyoxigraph as ox

DATA = Path(os.environ.get("TRUSTGRAPH_DATA", Path(__file__).parents[2] / "shared" / "data"))


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float


def timed(function, *arguments, **options):
    """Seconds for one call."""
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def python(*arguments):
    """Wall time and peak memory of a Python process."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(errors.read().decode())
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(time.perf_counter() - start, usage.ru_maxrss * unit / 1e9)


def command(*arguments):
    """The cost of a trustgraph command."""
    return python("-m", "trustgraph", *arguments)


def bulk_load(ntriples):
    """The floor: seconds that Oxigraph's bulk loader takes to put a file in a named graph."""
    with tempfile.TemporaryDirectory() as folder:
        store = ox.Store(folder)
        seconds = timed(store.bulk_load, path=ntriples, to_graph=ox.NamedNode("urn:graph:floor"))
        del store
    return seconds


def table(rows):
    """Print dictionaries as a Markdown table."""

    def text(value):
        if isinstance(value, float):
            return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"
        return f"{value:,}" if isinstance(value, int) else str(value or "")

    names = list(dict.fromkeys(name for row in rows for name in row))
    print("| " + " | ".join(names) + " |\n|" + "---|" * len(names))
    for row in rows:
        print("| " + " | ".join(text(row.get(name)) for name in names) + " |")
    print(flush=True)
