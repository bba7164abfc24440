"""An export holds scores beside its evidence. They are results, and must not become evidence."""

import polars as pl

from trustgraph.rdf import triples
from trustgraph.rdf.namespaces import PROV, TG

_SCORED = r"^(<.*/scores/)(?:run|(?:annotations|expertise)/[^/]*)>$"


def split(graph: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The evidence, and what the scoring run of any store wrote."""
    marked = graph.filter(pl.col("p").is_in((TG.belief, TG.method)))["s"]
    prefixes = marked.str.extract(_SCORED).drop_nulls().unique()
    if prefixes.is_empty():
        return graph, graph.clear()
    subject = pl.col("s")
    is_score = subject.is_in(triples.bundled("cubes.ttl")["s"].implode()) | (
        subject.str.contains_any(prefixes.to_list())  # each opens with the bracket
    )
    # Where an annotation with several bodies is not there, its single bodies are all there is.
    derived = graph.filter(pl.col("p") == PROV.wasDerivedFrom)
    alone = derived.filter(~pl.col("o").is_in(graph["s"].implode()))["s"]
    is_score &= ~subject.is_in(alone.implode())
    return graph.filter(~is_score), graph.filter(is_score)
