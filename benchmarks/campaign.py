"""Campaigns: how well the intervals hold on LGL, and the speed at the Europeana report's size."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import harness
from trustgraph import TrustStore
from trustgraph.evaluation.campaign import normalising, outputs, report, sampling
from trustgraph.evaluation.campaign.ledger import Ledger
from trustgraph.evidence import fold
from trustgraph.linking.configuration import CONFIGURATIONS
from trustgraph.rdf import terms, triples
from trustgraph.rdf.namespaces import OWL
from trustgraph.store import open_store

# The totals of the report's Appendix A, and the data set that each tool links to here.
TOOLS = {
    "europeana": (13_370, "http://sws.geonames.org/{}/"),
    "tel": (6_147, "https://sws.geonames.org/{}/"),
    "bglinks": (9_128, "http://dbpedia.org/resource/Thing_{}"),
    "vocmatch": (114_621, "http://vocabulary.example.org/concept/{}"),
    "pelagios": (29_374, "http://www.wikidata.org/entity/Q{}"),
    "ontotext-1": (62_443, "http://media.example.org/resource/{}"),
    "ontotext-2": (124_407, "http://media.example.org/resource/{}"),
}


def with_gold(rows, mentions):
    """An enrichment is `right` if its entity is the gold one for that name in that text."""
    key = ["record", "name", "entity"]
    gold = mentions.select("record", name=fold("text"), entity="gold", right=True).unique()
    rows = rows.with_columns(name=fold("literal")).join(gold, on=key, how="left")
    return rows.with_columns(pl.col("right").fill_null(False))


def lgl(folder, seeds):
    data = harness.DATA / "linking"
    mentions = pl.read_csv(data / "lgl-mentions.csv", infer_schema=False)
    store = TrustStore(folder / "lgl")
    store.import_files(data / "geonames.ttl.gz")
    campaign = store.campaign()
    for name in CONFIGURATIONS:
        campaign.add(name, mentions.drop("gold"), link=name)
    campaign.sample(raters=["simulated-1", "simulated-2"])
    for rater in campaign.raters():
        sheet = with_gold(campaign.items(rater), mentions).with_columns(
            rater=pl.lit(rater),
            correctness=pl.col("right").replace_strict({True: "C", False: "I"}),
            name_match=pl.lit("F"),
            concept_match=pl.lit("F"),
        )
        campaign.rate_all(sheet)
    found = campaign.report().table().filter(weighting="weighted", standard="relaxed")

    ledger = Ledger(open_store(folder / "lgl"), campaign.name)
    made = normalising.normalised(ledger, outputs.read_outputs(ledger))
    names = {"record": ledger.minter.name("artefact", "record"), "entity": terms.iri_of("entity")}
    judged = with_gold(made.with_columns(**names), mentions)
    truth = (
        judged.unique(["tool", "record", "name", "entity"])
        .group_by("tool")
        .agg(enrichments=pl.len(), truth=pl.col("right").mean())
    )
    first = found.join(truth, on="tool").select(
        "tool", "enrichments", "truth", "precision", low="precision_low", high="precision_high"
    )
    harness.table(first.sort("tool").to_dicts())
    whole = sampling.population(made)
    for allocation in sampling.ALLOCATIONS:
        harness.table(repeated(whole, judged, truth, allocation, seeds).to_dicts())


def repeated(whole, judged, truth, allocation, seeds):
    """The campaign's own draw and estimates for each seed, without storing each sample."""
    verdicts = judged.select("annotation", relaxed="right", strict="right")
    runs = []
    for seed in range(seeds):
        drawn = sampling.draw(whole, allocation, None, seed)
        rows = drawn.select("stratum", annotation=pl.col("annotations").list.first())
        runs.append(report.measures(whole.strata, rows.join(verdicts, on="annotation")))
    true = pl.col("truth")
    return (
        pl.concat(runs)
        .filter(standard="relaxed", measure="precision")
        .join(truth, on="tool")
        .group_by(pl.col("tool").alias(f"{allocation}, {len(drawn)} ratings"), "weighting")
        .agg(
            covered=true.is_between("low", "high").mean(),
            mean_error=(pl.col("value") - true).mean().round(4),
            interval_width=(pl.col("high") - pl.col("low")).mean(),
        )
        .sort(pl.nth(1), pl.nth(0), descending=[True, False])
    )


def simulate(folder, size):
    """A file for each of seven tools that choose from one pool of mentions, and coreferences."""
    random, scale = np.random.default_rng(0), size / sum(count for count, _ in TOOLS.values())
    mentions, entities = size * 2 // 3, max(size // 12, 10)
    pool = pl.DataFrame(
        {
            "record": random.integers(0, max(size // 21, 1), mentions),
            "property": random.choice(["dc:title", "dc:subject", "dcterms:spatial"], mentions),
            "name": random.integers(0, entities, mentions),
        }
    )
    for tool, (count, pattern) in TOOLS.items():
        rows = pool[random.choice(mentions, round(count * scale), replace=False)]
        is_astray = pl.Series(random.random(len(rows)) < 0.2)
        rows.select(
            pl.format("http://data.example.org/BibliographicResource/{}", "record"),
            "property",
            entity=pl.format(pattern, (pl.col("name") + is_astray) % entities),
            confidence=pl.Series(random.random(len(rows)).round(2)),
            literal=pl.format("Name {}", "name"),
        ).write_csv(folder / f"{tool}.csv", separator=";", include_header=False)
    number = pl.int_range(entities, eager=True).to_frame("n")
    chain = [f"<{TOOLS[tool][1]}>" for tool in ("ontotext-1", "bglinks", "pelagios", "europeana")]
    links = (
        triples.describe(
            number.gather_every(every), pl.format(one, "n"), {OWL.sameAs: pl.format(other, "n")}
        )
        for one, other, every in zip(chain, chain[1:], (1, 1, 3), strict=False)
    )
    triples.write(triples.concat(links), folder / "links.nt")


def speed(folder, size):
    simulate(folder, size)
    store = TrustStore(folder / "speed")
    store.import_files(folder / "links.nt")
    campaign, start = store.campaign(), time.process_time()
    steps = {
        "add": sum(harness.timed(campaign.add, tool, folder / f"{tool}.csv") for tool in TOOLS),
        "normalise": harness.timed(campaign.normalise),
        "sample": harness.timed(campaign.sample, raters=["rater-1", "rater-2"]),
    }
    cpu = time.process_time() - start
    kept = open_store(folder / "speed")
    written = triples.concat(kept.triples_of(entry.id) for entry in kept.entries()[1:])
    triples.write(written, folder / "written.nt")
    start = time.process_time()
    floor = harness.bulk_load(folder / "written.nt")
    row = {
        "enrichments": campaign.coverage()["enrichments"].sum(),
        "triples": len(written),
        **{f"{step} s": seconds for step, seconds in steps.items()},
        "bulk load s": floor,
        "ratio": sum(steps.values()) / floor,
        "ratio of CPU time": cpu / (time.process_time() - start),
    }
    harness.table([row])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["lgl", "speed"])
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--size", type=int, default=360_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "speed":
            lgl(Path(folder), options.seeds)
        if options.only != "lgl":
            speed(Path(folder), options.size)


if __name__ == "__main__":
    main()
