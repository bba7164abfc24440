"""The evidence as frames. Things go by their names (see `rdf.minting`), not by RDF terms."""

from dataclasses import dataclass, field

import polars as pl

from trustgraph.evidence.background import Background
from trustgraph.rdf.terms import TIME

ANNOTATIONS = pl.Schema(
    {
        "id": pl.String(),
        "parent": pl.String(),  # the annotation as given, where this row is one of its bodies
        "annotator": pl.String(),  # null if anonymous
        "target": pl.String(),  # the artefact; for the link of a tag, that tag's IRI
        "of_tag": pl.String(),  # for the link of a tag, that tag's id
        "part": pl.String(),  # the region or passage meant: a selector's value or a fragment
        "image": pl.String(),  # what that region was drawn on, if not on the target itself
        "tag": pl.String(),  # as written
        "concept": pl.String(),  # the IRI, where the tag is one
        "field": pl.String(),
        "motivation": pl.String(),  # such as "tagging"
        "time": TIME,
        "typing_ms": pl.Float64(),
        "media_ms": pl.Float64(),
        "sitting": pl.String(),
        "confidence": pl.Float64(),  # the annotator's own
    }
)

REVIEWS = pl.Schema(
    {
        "id": pl.String(),
        "annotation": pl.String(),
        "reviewer": pl.String(),  # null for the institution itself
        "time": TIME,
        "verdict": pl.String(),  # the category, such as "usefulness-useful"
        "value": pl.Int8(),  # 1 for, -1 against, 0 not at all
        "pick": pl.String(),  # "audit" or "doubt" if the queue chose it, else null
        "prior_decision": pl.String(),  # what the scores said when the review was made
    }
)


def conform(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """The schema's columns in its order, null where the frame lacks one."""
    given = frame.schema
    absent = [
        pl.lit(None, dtype).alias(name) for name, dtype in schema.items() if name not in given
    ]
    other = [pl.col(name).cast(t) for name, t in schema.items() if given.get(name, t) != t]
    return frame.with_columns(*absent, *other)[schema.names()]


@dataclass(frozen=True)
class Counts:
    """What the user gave, before any rule."""

    annotations: int = 0
    reviews: int = 0
    annotators: int = 0
    targets: int = 0
    unscorable: int = 0
    """Annotations with no target or no body, replies, and images painted on a canvas."""
    orphan_reviews: int = 0
    """Reviews of an annotation that is not there."""


@dataclass(frozen=True)
class RawEvidence:
    """A row for each scorable body (`ANNOTATIONS`) and each review (`REVIEWS`), in any order."""

    annotations: pl.DataFrame
    reviews: pl.DataFrame
    background: Background = field(default_factory=Background)
    counts: Counts = field(default_factory=Counts)


@dataclass(frozen=True)
class Evidence:
    """What a scoring method sees.

    `annotations` is sorted by content, target first, so the order it came in leaves no trace.
    To the columns of `ANNOTATIONS` it adds:

    - `term`: what counts as the same tag: the concept that it is or names, or its folded text
    - `label`: folded words for the tag, also where it is an IRI
    - `concept`: now also for text that names one concept, or has been linked to one
    - `first`: the row of the annotator's first annotation to this effect
    - `repeat`: whether that is another row. A repeat is scored, and is no evidence.
    - `accepts`, `rejects`: how many standing reviews count for and against it
    - `right`: the majority of those; null if there is none

    `reviews` holds the standing ones: no self-reviews, orphans or superseded verdicts. To the
    columns of `REVIEWS` it adds `row`, the position of the annotation.
    """

    annotations: pl.DataFrame
    reviews: pl.DataFrame
    background: Background
    counts: Counts
