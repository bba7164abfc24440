"""What a scoring method is given and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import polars as pl

from trustgraph.evidence import Evidence
from trustgraph.logic import Opinion, Reals
from trustgraph.scoring.options import Options


@dataclass(frozen=True)
class Source:
    """One kind of evidence about each annotation, for `explain`."""

    opinion: Opinion
    contribution: Reals | None = None
    """What it adds to the log-odds of the result, where the method can say."""


@dataclass(frozen=True)
class Group:
    """A stereotype: of annotators (a `foaf:Group`) or of annotations (a `prov:Bundle`)."""

    label: str
    annotators: tuple[str, ...] = ()
    annotations: tuple[str, ...] = ()


@dataclass(frozen=True)
class Estimate:
    """Arrays have a place for each row of `evidence.annotations`, unless they say otherwise."""

    opinion: Opinion
    """Formed without the annotation's own reviews, so that those can test it."""
    held_out: Reals | None = None
    """The trust before any review of the same target, where `opinion` uses those."""
    exclusive: bool = False
    """Whether a target takes one tag, so that its tags are rivals."""
    sources: Mapping[str, Source] = field(default_factory=dict)
    review_weights: Reals | None = None
    """How far each row of `evidence.reviews` is believed, from 0 to 1. By default, fully."""
    reputations: pl.DataFrame | None = None
    """`annotator`, `positive`, `negative` and `base_rate`. By default, from their reviews."""
    categories: pl.Series | None = None
    """The most likely verdict category."""
    groups: tuple[Group, ...] = ()
    notes: tuple[str, ...] = ()
    """What the user should know, such as inputs that were missing."""


Method = Callable[[Evidence, Options], Estimate]
