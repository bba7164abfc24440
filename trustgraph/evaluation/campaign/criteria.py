"""What raters are asked (Appendix B), and what their answers come to (section 5)."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from trustgraph.evidence import fold


@dataclass(frozen=True)
class Criterion:
    name: str
    title: str
    question: str
    codes: Mapping[str, str]

    def code(self) -> pl.Expr:
        """The column of this name as codes, given by letter or word. Null for anything else."""
        spellings = {
            spelling.lower(): code
            for code, label in self.codes.items()
            for spelling in (code, label, label.split()[0])
        }
        return fold(self.name).replace_strict(spellings, default=None).alias(self.name)

    def fault(self) -> pl.Expr:
        """What is wrong with a cell that holds no code."""
        *first, last = self.codes
        cause = pl.format(
            "'{}' is no code for {}",
            pl.col(self.name).str.head(40),
            pl.lit(f"{self.title.lower()} (use {', '.join(first)} or {last})"),
        )
        return pl.when(self.code().is_null()).then(cause)


CORRECTNESS = Criterion(
    "correctness",
    "Correctness",
    "Does the highlighted text mean this entity?",
    {"C": "correct", "I": "incorrect", "U": "unsure"},
)
NAME_MATCH = Criterion(
    "name_match",
    "Name match",
    "Is the whole name or phrase highlighted, or only a part of it?",
    {"F": "full match", "P": "partial match", "U": "unsure"},
)
CONCEPT_MATCH = Criterion(
    "concept_match",
    "Concept match",
    "Is the entity just what is meant, or something broader or narrower?",
    {"F": "full match", "B": "broader than", "N": "narrower than", "U": "unsure"},
)
COMPLETENESS = (NAME_MATCH, CONCEPT_MATCH)
CRITERIA = (CORRECTNESS, *COMPLETENESS)

STANDARDS = ("relaxed", "strict")


def verdicts(ratings: pl.DataFrame) -> pl.DataFrame:
    """For each `enrichment`, whether it is true when `relaxed` and when `strict`; null if unsure.

    An unsure answer matters only where it could change the outcome. Several raters decide by
    majority, and a tie is unsure.
    """

    def answer(criterion: Criterion, yes: str) -> pl.Expr:
        return pl.col(criterion.name).replace("U", None) == yes

    def majority(votes: pl.Expr) -> pl.Expr:
        lead = votes.sum().cast(pl.Int64) - (~votes).sum()
        return pl.when(lead != 0).then(lead > 0)

    relaxed = answer(CORRECTNESS, "C")
    strict = relaxed & answer(NAME_MATCH, "F") & answer(CONCEPT_MATCH, "F")
    return ratings.group_by("enrichment").agg(relaxed=majority(relaxed), strict=majority(strict))
