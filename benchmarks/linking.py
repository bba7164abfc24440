"""Linking accuracy on LGL and MIMO, and what each part of the context model adds."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import polars as pl

from benchmarks import harness
from trustgraph import TrustStore
from trustgraph.linking.configuration import CONFIGURATIONS


def read(name):
    return pl.read_csv(harness.DATA / "linking" / name, infer_schema=False)


def on_mentions(store, mentions, configuration="default"):
    """An abstention counts as wrong. Any of the space-separated gold entities is right."""
    links = store.link(mentions.drop("gold"), configuration=configuration).links
    right = mentions["gold"].str.split(" ").list.contains(links["entity"]).sum()
    return {"accuracy": right / len(mentions), "precision": right / links["entity"].count()}


def on_texts(store, texts, mentions, configuration):
    """A link is right if its start, its end and its entity all are."""
    links = store.link(texts, running_text=True, configuration=configuration).links
    gold = mentions.select(pl.col("start", "end").cast(pl.UInt32), id="record", entity="gold")
    right = len(links.join(gold, on=gold.columns, how="semi"))
    return {
        "text precision": right / len(links),
        "text recall": right / len(gold),
        "text F1": 2 * right / (len(links) + len(gold)),
    }


def variants(name):
    """A configuration, then the same less one part: a name, the settings and what is a record."""
    whole, own = CONFIGURATIONS[name], pl.col("record")
    yield name, whole, own
    if whole.ordered:
        yield "- ordering (and with it the negative context)", replace(whole, ordered=False), own
        yield "- context boundaries", whole, pl.lit("all")
        yield "- negative context", replace(whole, negative=0), own


def lgl(store):
    mentions, texts = read("lgl-mentions.csv"), read("lgl-texts.csv").with_columns(id="record")
    harness.table(
        [
            {
                "LGL": label,
                **on_mentions(store, mentions.with_columns(record=record), configuration),
                **on_texts(store, texts.with_columns(record=record), mentions, configuration),
            }
            for name in CONFIGURATIONS
            for label, configuration, record in variants(name)
        ]
    )
    halves = {"tuned on": 0, "held out": 1}
    half = pl.col("record").rank("dense") % 2
    harness.table(
        [
            {"half of LGL": name, **on_mentions(store, mentions.filter(half == parity))}
            for name, parity in halves.items()
        ]
    )


def mimo(store):
    mentions = read("mimo-mentions.csv")
    harness.table([{"MIMO": name, **on_mentions(store, mentions, name)} for name in CONFIGURATIONS])


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    for vocabulary, measure in (("mimo.rdf", mimo), ("geonames.ttl.gz", lgl)):
        with tempfile.TemporaryDirectory() as folder, TrustStore(Path(folder, "store")) as store:
            store.import_files(harness.DATA / "linking" / vocabulary)
            measure(store)


if __name__ == "__main__":
    main()
