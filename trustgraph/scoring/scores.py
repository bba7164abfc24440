"""The result of a run, with the detail that the cube leaves out."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from trustgraph.evidence import Counts
from trustgraph.logic import Opinion
from trustgraph.scoring.decisions.rule import Backing
from trustgraph.scoring.options import Options

MEASURES = ("belief", "disbelief", "uncertainty", "base_rate", "trust")
SCORE_TABLE = ("id", "annotator", "target", "tag", *MEASURES, "decision")

_FRAMES = ("annotations", "reviews", "sources", "expertise", "members")


def measures(opinion: Opinion) -> dict[str, pl.Series]:
    parts = (opinion.belief, opinion.disbelief, opinion.uncertainty, opinion.base_rate)
    # Rounded, so that equal evidence ties in every store's ORDER BY.
    return {
        name: pl.Series(name, values).round(12).clip(0, 1)
        for name, values in zip(MEASURES, (*parts, opinion.expectation), strict=True)
    }


@dataclass(frozen=True)
class Summary:
    """What a curator wants to know after a run."""

    options: Options
    evidence: Counts
    scored: int
    accepted: int
    rejected: int
    to_review: int
    decided_by_reviews: int
    """How many of the accepted and rejected follow their own reviews."""
    accepting: Backing
    rejecting: Backing
    notes: tuple[str, ...]
    peers: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The `run`, `base` and `trust` of each peer that was heard."""

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Summary":
        fields = json.loads(text)
        nested = {
            "options": Options(**fields["options"]),
            "evidence": Counts(**fields["evidence"]),
            "accepting": Backing(**fields["accepting"]),
            "rejecting": Backing(**fields["rejecting"]),
            "notes": tuple(fields["notes"]),
        }
        return cls(**fields | nested)


@dataclass(frozen=True)
class Scores:
    summary: Summary
    annotations: pl.DataFrame
    """The evidence's annotations with `MEASURES`, `decision`, `predicted` (the trust before its
    own reviews), `category`, and its `place` and `pick` in the queue."""
    reviews: pl.DataFrame
    """The evidence's reviews, each with the `weight` that it was given."""
    sources: pl.DataFrame
    """Row for row with `annotations`, a column per source: an opinion and its `contribution`."""
    expertise: pl.DataFrame
    """`annotator`, `topic` (null for their reputation), `is_concept`, `label`, `positive`,
    `negative` and `MEASURES`."""
    members: pl.DataFrame
    """Each stereotype's `label` with one `annotator` or `annotation`."""

    @cached_property
    def fingerprint(self) -> str:
        """The same for runs with the same result."""
        content = hashlib.sha256(self.summary.to_json().encode())
        content.update(self.annotations["id"].str.join("\n").item().encode())
        for frame in (self.annotations, self.expertise):
            content.update(frame["trust"].round(6).to_numpy().tobytes())
        return content.hexdigest()[:20]

    @cached_property
    def queue_order(self) -> pl.Series:
        """The rows of `annotations` that want a review, most wanted first."""
        place = self.annotations["place"]
        return place.arg_sort(nulls_last=True).head(place.count())

    def save(self, folder: Path) -> None:
        (folder / "summary.json").write_text(self.summary.to_json())
        for name in _FRAMES:
            getattr(self, name).write_parquet(folder / f"{name}.parquet", compression="lz4")

    @classmethod
    def load(cls, folder: Path) -> "Scores":
        frames = {name: pl.read_parquet(folder / f"{name}.parquet", glob=False) for name in _FRAMES}
        return cls(Summary.from_json((folder / "summary.json").read_text()), **frames)
