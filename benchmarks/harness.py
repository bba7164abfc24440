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


# A process inherits the peak memory of the one that starts it, so a small one does that.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


def python(*arguments):
    """Wall time and peak memory of a Python process."""
    launch = [sys.executable, "-c", _LAUNCHER, *map(str, arguments)]
    result = subprocess.run(launch, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(result.stderr)
    seconds, peak = map(float, result.stdout.split())
    return Cost(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e9)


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
