from dataclasses import replace

import polars as pl

from tests.support import evidence_of
from trustgraph.evidence import Statements
from trustgraph.evidence.background import Background
from trustgraph.rdf import triples
from trustgraph.scoring.methods import METHODS, method_named
from trustgraph.scoring.options import Options

PAPERS = [name for name in METHODS if name != "fused"]
EX = "http://example.org/"


def tag(annotator, text, right=None, **more):
    """An annotation with its verdict. Unless it is given a target, it has one to itself."""
    return {"annotator": annotator, "tag": text, "right": right, **more}


def campaign(tags, *statements):
    annotations = [{"target": f"print{at}", **row} for at, row in enumerate(tags)]
    reviews = [
        {
            "annotation": f"a{at}",
            "value": 1 if row["right"] else -1,
            "verdict": row.get("verdict", "accept" if row["right"] else "reject"),
        }
        for at, row in enumerate(tags)
        if row["right"] is not None
    ]
    evidence = evidence_of(annotations, reviews)
    if not statements:
        return evidence
    return replace(evidence, background=Background(Statements(triples.of(statements))))


def estimate(evidence, method, **options):
    return method_named(method)(evidence, Options(method, **options))


def given_order(evidence):
    """The rows of the evidence, in the order in which the tags were given."""
    return evidence.annotations["id"].str.slice(1).cast(pl.Int64).arg_sort().to_numpy()


def opinions(evidence, method, **options):
    return estimate(evidence, method, **options).opinion[given_order(evidence)]
