"""Writing small inputs, and seeing what became of them."""

import json
from pathlib import Path

import polars as pl

from trustgraph.evidence import Statements, apply_rules, read_evidence, read_raw
from trustgraph.ingest import Options
from trustgraph.ingest.assembling import assemble
from trustgraph.ingest.reading import Source, read_sources
from trustgraph.rdf import triples
from trustgraph.rdf.namespaces import PREFIXES
from trustgraph.store import open_store

HEADER = "annotator,target,tag,verdict"
EX = "http://example.org/"
TURTLE_PREFIXES = f"@prefix : <{EX}> .\n" + "".join(
    f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items()
)


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def table(*rows, header=HEADER, name="tags.csv"):
    return write(name, "\n".join([header, *rows]) + "\n")


def turtle(text, name="data.ttl"):
    return write(name, TURTLE_PREFIXES + text)


def as_json(value, name="data.json"):
    return write(name, json.dumps(value))


def annotation(id="a1", body="bird", target="p1", **more):
    body = {"type": "TextualBody", "value": body} if isinstance(body, str) else body
    node = {"id": id, "type": "Annotation", "body": body, "target": target, **more}
    return {key: value for key, value in node.items() if value is not None}


def assembled(*paths, **options):
    """What an import into an empty store would write. It is quicker than a store."""
    chosen, nothing = Options(**options), Statements(triples.of())
    given = [Source.at(path, chosen) for path in paths]
    return assemble(read_sources(given, chosen, nothing.minter).parts, chosen, nothing)


def triples_in(*paths, **options):
    return set(assembled(*paths, **options).data.drop("document").iter_rows())


def evidence_in(*paths, **options):
    return apply_rules(read_raw(Statements(assembled(*paths, **options).data.drop("document"))))


def stored_evidence(store):
    opened = open_store(store.location)
    with opened.reading_evidence() as reader:
        return read_evidence(reader, opened.settings.minter)


def said(evidence, *columns):
    """These columns of the annotations, in sorted order."""
    rows = evidence.annotations.select(columns or ("annotator", "target", "tag"))
    rows = rows.sort(pl.all(), nulls_last=True)
    return rows.rows() if rows.width > 1 else rows.to_series().to_list()


def size(store):
    return store.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }").item()


def scored(store, *paths, **options):
    """The score table after importing these files and scoring."""
    store.import_files(*paths)
    store.score(**options)
    store.export("scores.parquet", include_personal=True)
    return pl.read_parquet("scores.parquet")
