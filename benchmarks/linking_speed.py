"""What linking to the GeoNames gazetteer costs, beside the cost of importing it."""

import argparse
import tempfile
from pathlib import Path

import polars as pl

from benchmarks import harness
from benchmarks.linking import read
from trustgraph.linking.cache import dictionary_of
from trustgraph.store import open_store


def workloads(store, count, record_size):
    """LGL's records over and over, and harder input made of the gazetteer's own names."""
    lgl = read("lgl-mentions.csv").select("record", "text")
    copies = (lgl.with_columns(pl.col("record") + f"-{n}") for n in range(count // len(lgl) + 1))
    names = dictionary_of(open_store(store)).names.filter(role="preferred")
    drawn = names.select(text="label").sample(count, with_replacement=True, seed=0)
    text, row = pl.col("text"), pl.int_range(pl.len())
    misspelt = pl.when(row % 10 == 0).then(text.str.head(3) + text.str.slice(4)).otherwise(text)
    homonyms = names.group_by(text="label").len().sort("len", "text", descending=True)
    return {
        "LGL's mentions, repeated": pl.concat(copies).head(count),
        "random names, a tenth misspelt": drawn.select(record=row // 8, text=misspelt),
        "one record of the most ambiguous names": homonyms.head(record_size).select(
            "text", record=0
        ),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mentions", type=int, default=100_000)
    parser.add_argument("--record-size", type=int, default=2_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        store, table = Path(folder, "store"), Path(folder, "mentions.csv")
        imported = harness.command(
            "import", "--store", store, harness.DATA / "linking/geonames.ttl.gz"
        )

        def link(mentions):
            mentions.write_csv(table)
            return harness.command(
                "link", "--store", store, table, "--output", Path(folder, "links.csv")
            )

        def row(step, cost, **more):
            return {"step": step, "seconds": cost.seconds, "GB": cost.gigabytes, **more}

        one = pl.DataFrame({"text": ["Paris"]})
        built = link(one)
        rows = [
            row("import the gazetteer", imported),
            row(
                "first link: build the dictionary",
                built,
                **{"x import": built.seconds / imported.seconds},
            ),
            row("a later start", link(one)),
        ]
        for name, mentions in workloads(store, arguments.mentions, arguments.record_size).items():
            cost = link(mentions)
            rate = {
                "mentions": len(mentions),
                "a second, start included": len(mentions) / cost.seconds,
            }
            rows.append(row(name, cost, **rate))
    harness.table(rows)


if __name__ == "__main__":
    main()
