"""The everyday operations on a scored store, through the command line and the library."""

import argparse
import sys
import tempfile
from pathlib import Path

import pyoxigraph as ox

from benchmarks import harness, pipeline
from trustgraph import TrustStore
from trustgraph.publishing.files import RDF_FORMATS

QUERIES = {
    "trusted-tags": {"artefact": "object1"},
    "least-trusted": {},
    "most-trusted": {},
    "most-disputed": {},
    "annotation": {"annotation": "a5"},
    "annotations-by": {"annotator": "user4"},
    "reputations": {},
    "experts": {"topic": "tag1"},
    "expertise-of": {"annotator": "user4"},
    "decisions": {},
    "run": {},
}


def best(measure, times=3):
    return min(measure() for _ in range(times))


def answers(location):
    store = TrustStore(location)
    calls = {
        f"query {name}": (
            ["query", name, *(f"{key}={value}" for key, value in given.items())],
            lambda name=name, given=given: store.query(name, **given),
        )
        for name, given in QUERIES.items()
    } | {
        "status": (["status"], store.status),
        "explain annotation": (["explain", "a5"], lambda: store.explain("a5")),
        "explain annotator": (["explain", "user4"], lambda: store.explain("user4")),
        "experts": (["experts", "tag1"], lambda: store.experts("tag1")),
        "queue": (["queue"], store.queue),
        "review": (["review", "a7", "accept"], lambda: store.review("a7", "accept")),
    }
    start = best(lambda: harness.python("-c", "import numpy, polars, pyoxigraph").seconds)
    for name, (words, call) in calls.items():
        command = best(lambda words=words: harness.command(*words, "--store", location).seconds, 2)
        yield {
            "operation": name,
            "library s": best(lambda call=call: harness.timed(call), 2),
            "command s": command,
            "command / loading the libraries": command / start,
        }


def exports(location, folder, extensions):
    """Each export beside Oxigraph's dump of the same triples, freshly bulk loaded."""
    whole = folder / "whole.nt"
    TrustStore(location).export(whole, include_personal=True)
    database = ox.Store(folder / "floor")
    database.bulk_load(path=whole, lenient=True)
    whole.unlink()
    dumps = {}
    for extension in extensions:
        format_, out = RDF_FORMATS.get(f".{extension}"), folder / f"out.{extension}"
        format_ = format_ or ox.RdfFormat.N_TRIPLES
        if format_.name not in dumps:
            dumps[format_.name] = harness.timed(
                database.dump, folder / "dump", format_, from_graph=ox.DefaultGraph()
            )
        cost = harness.command("export", out, "--store", location)
        out.unlink()
        yield row(f"export .{extension}", cost, dumps[format_.name])
    dump = next(iter(dumps.values()))
    cost = harness.command("export", folder / "accepted.ttl", "--accepted", "--store", location)
    yield row("export --accepted", cost, dump)
    yield row("validate", harness.command("validate", "--store", location), dump)


def whole_store(location, scoring):
    """What reads or rewrites everything, beside the seconds that `score` took. It ends empty."""
    first = TrustStore(location).imports()["id"][0]
    for words in (
        ["evaluate"],
        ["self-check"],
        ["assign", "object1"],
        ["resolve", "object1"],
        ["erase", "user4", "--yes"],
        ["withdraw", first],
    ):
        cost = harness.command(*words, "--store", location)
        yield {
            "operation": words[0],
            "command s": cost.seconds,
            "peak GB": cost.gigabytes,
            "command / score": cost.seconds / scoring,
        }


def row(name, cost, dump):
    return {
        "operation": name,
        "command s": cost.seconds,
        "peak GB": cost.gigabytes,
        "dump s": dump,
        "command / dump": cost.seconds / dump,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 45_000, 450_000])
    parser.add_argument("--formats", nargs="+", default=["nt", "ttl", "csv", "xlsx"])
    arguments = parser.parse_args()
    python = best(lambda: harness.python("-c", "pass").seconds)
    help_ = best(lambda: harness.command("--help").seconds)
    harness.table([{"--help s": help_, f"{Path(sys.executable).name} alone s": python}])
    for size in arguments.sizes:
        print(f"{size:,} annotations\n")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            scoring = pipeline.measure(folder, size, "plain", with_floor=False)["score s"]
            harness.table(list(exports(folder / "store", folder, arguments.formats)))
            harness.table(list(answers(folder / "store")))
            harness.table(list(whole_store(folder / "store", scoring)))


if __name__ == "__main__":
    main()
