"""Import plus score, with the default method and validation, beside Oxigraph's bulk loader."""

import argparse
import shutil
import tempfile
from itertools import islice, pairwise
from pathlib import Path

from benchmarks import harness
from benchmarks.generators import SHAPES, campaign, thesaurus
from trustgraph import TrustStore

MOST_TRIPLES = 20
"""An annotation counts for at most this many triples in the floor."""


def write_inputs(folder, size, shape):
    """The files of a simulated campaign, or of the real data set that `shape` names."""
    if shape not in (*SHAPES, "thesaurus"):
        return [harness.DATA / shape]
    table = campaign(size, shape)
    table.write_csv(folder / "tags.csv")
    if shape != "thesaurus":
        return [folder / "tags.csv"]
    (folder / "thesaurus.ttl").write_text(thesaurus(table["tag"].unique().sort()))
    return [folder / "tags.csv", folder / "thesaurus.ttl"]


def floor(store, folder):
    """Seconds for the bulk loader on the full export."""
    export, counted = folder / "export.nt", folder / "counted.nt"
    store.export(export, include_personal=True)
    with export.open("rb") as lines, counted.open("wb") as file:
        file.writelines(islice(lines, MOST_TRIPLES * store.status()["annotations"]))
    export.unlink()
    return harness.bulk_load(counted)


def disk(folder):
    return sum({file.stat().st_ino: file.stat().st_size for file in folder.rglob("*")}.values())


def measure(folder, size, shape, library=False, plain=False, with_floor=True):
    """Leaves the scored store in `folder / "store"`."""
    files, store = write_inputs(folder, size, shape), folder / "store"
    imported = harness.command("import", *files, "--store", store)
    scored = harness.command("score", "--store", store)
    seconds = imported.seconds + scored.seconds
    row = {
        "input": shape,
        "annotations": TrustStore(store).status()["annotations"],
        "import s": imported.seconds,
        "score s": scored.seconds,
        "peak GB": max(imported.gigabytes, scored.gigabytes),
        "disk GB": disk(store) / 1e9,
    }
    if not with_floor:
        return row
    loader = floor(TrustStore(store), folder)
    row |= {"loader s": loader, "commands / loader": seconds / loader}
    if library:
        other = TrustStore(folder / "other")
        calls = harness.timed(other.import_files, *files) + harness.timed(other.score)
        row["library / loader"] = calls / loader
        again = harness.command("score", "--store", other.location).seconds
        row["score again / first"] = again / scored.seconds
        shutil.rmtree(other.location)
    if plain:
        script = harness.python("-m", "benchmarks.plain_script", files[0], folder / "plain.nt")
        row["plain script / commands"] = script.seconds / seconds
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 45_000, 450_000])
    parser.add_argument("--inputs", nargs="+", default=["plain"], help="shapes, or real data files")
    parser.add_argument("--no-floor", action="store_true")
    arguments = parser.parse_args()
    rows = []
    for shape in arguments.inputs:
        for size in arguments.sizes if "." not in shape else [0]:
            is_small = shape == "plain" and size <= 45_000
            with tempfile.TemporaryDirectory() as folder:
                rows.append(
                    measure(Path(folder), size, shape, is_small, is_small, not arguments.no_floor)
                )
    for smaller, larger in pairwise(rows):
        if smaller["input"] == larger["input"]:
            before, after = (row["import s"] + row["score s"] for row in (smaller, larger))
            larger["growth in time"] = after / before
    harness.table(rows)


if __name__ == "__main__":
    main()
