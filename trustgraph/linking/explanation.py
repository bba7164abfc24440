"""Why a stored link's entity won."""

import json
from typing import Any

import polars as pl

from trustgraph.evidence import Statements
from trustgraph.linking import properties, text
from trustgraph.linking.vocabulary import with_label_texts
from trustgraph.rdf import terms
from trustgraph.rdf.namespaces import TG

_ANALYSES = {
    "label": "how well its name fits",
    "main label": "its main label",
    "popularity": "its popularity",
    "anchors": "how often the term stands for it",
    "hierarchy": "the broader entities that it shares with the context",
    "links": "its links to the context",
    "direct links": "its direct links to the context",
    "symmetric links": "its symmetric links to the context",
    "unidirectional links": "its indirect links to the context",
    "cooccurrence": "the words that its description shares with the context",
    "coreference": "another term for it in the context",
    "negative": "the negative context",
}


def explain(id: str, statements: Statements) -> dict[str, Any] | None:
    """What was recorded with the link, and what the vocabulary says of its entity now."""
    said = statements.about(pl.Series([statements.minter.one("annotation", id)]))
    recorded = said.filter(p=TG.explanation).select(terms.text_of("o")).to_series()
    if recorded.is_empty():
        return None
    explained: dict[str, Any] = json.loads(recorded[0])
    winner, *rivals = explained["candidates"]
    entity = pl.Series([f"<{winner['entity']}>"])
    about = with_label_texts(statements.about(entity), statements.about)
    field = said.filter(p=TG.field).select(statements.minter.name("field", "o").first()).item()
    return {
        "entity": winner["entity"],
        "label": winner["label"],
        "labels": _texts(about, properties.NAMES),
        "description": next(iter(_texts(about, properties.DESCRIPTION)), None),
        "field": field,
        "score": winner["score"],
        "margin": said.filter(p=TG.margin).select(terms.number_of("o").first()).item(),
        "reason": _reason(winner, rivals[0] if rivals else None),
        **explained,
        "candidates": [_flat(candidate) for candidate in explained["candidates"]],
    }


def _flat(candidate: dict[str, Any]) -> dict[str, Any]:
    """Each analysis's score as a column of its own, such as `by_popularity`."""
    scores = {f"by_{name.replace(' ', '_')}": value for name, value in candidate["scores"].items()}
    return {name: value for name, value in candidate.items() if name != "scores"} | scores


def _texts(about: pl.DataFrame, wanted: tuple[str, ...]) -> list[str]:
    """In the order of their properties, and English ones first."""
    rows = about.filter(pl.col("p").is_in(wanted)).sort(
        pl.col("p").cast(pl.Enum(wanted)), text.is_foreign(terms.language_of("o")), "o"
    )
    return [found for found in dict.fromkeys(rows.select(terms.text_of("o")).to_series()) if found]


def _reason(winner: dict[str, Any], rival: dict[str, Any] | None) -> str:
    match = f"The term matches its name “{winner['matched']}” ({winner['match']})"
    if rival is None:
        return f"{match}, and no other entity's."
    leads = {name: score - rival["scores"][name] for name, score in winner["scores"].items()}
    decisive = max(leads, key=lambda name: leads[name])
    name = ", ".join(filter(None, (rival["label"] or rival["entity"], rival["within"])))
    why = _ANALYSES[decisive if leads[decisive] > 0 else "popularity"]
    return f"{match}. It beats {name} mostly by {why}."
