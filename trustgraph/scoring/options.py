"""The choices for a scoring run, each declared once for Python and for the command line.

Those that differ from their defaults are recorded in the run's provenance, unless `private`.
"""

import os
from collections.abc import Collection
from dataclasses import dataclass, field, fields
from math import inf, isfinite
from numbers import Integral, Real
from typing import Any

from trustgraph.errors import InputError
from trustgraph.scoring.decisions import RULES
from trustgraph.scoring.methods import METHODS
from trustgraph.semantics import MEASURES

_SHARE = (0, 1)
_PAPERS = tuple(METHODS)[1:]
_BY_ANNOTATOR = ("reputation", "weighted", "discounted", "clustered", "combined", "sources")
_BY_KEY = (*_BY_ANNOTATOR, "provenance", "stereotype")


def _option(default: Any, kind: type, help_: str, **more: Any) -> Any:
    return field(default=default, metadata={"kind": kind, "help": help_, **more})


def _choice(choices: Collection[str], help_: str, **more: Any) -> Any:
    return _option(next(iter(choices)), str, help_, choices=choices, **more)


def _share(default: float | None, help_: str) -> Any:
    return _option(default, float, help_, limits=_SHARE)


@dataclass(frozen=True)
class Options:
    method: str = _choice(METHODS, "How trust is estimated.")
    precision: float = _share(0.9, "How often automatic decisions must be right.")
    rule: str = _choice(RULES, "How trust becomes a decision.")
    accept_above: float | None = _share(
        None, "The least trust that is accepted. Implies --rule threshold."
    )
    reject_below: float | None = _share(
        None, "Less trust than this is rejected. Implies --rule threshold."
    )
    similarity: str = _choice(MEASURES, "How alike two tags are.")
    wordnet: str | None = _option(
        None, str, "WordNet's dictionary, as a taxonomy of words.", metavar="FOLDER", private=True
    )
    model: str | None = _option(
        None, str, "The model for --similarity embedding.", metavar="NAME|FOLDER", private=True
    )
    base_rate: float = _option(
        0.5, float, "The trust where nothing is known.", limits=_SHARE, methods=_PAPERS
    )
    base_rate_from: str | None = _option(
        None,
        str,
        "A profile property that sets the base rate: a score from 0 to 1, or a category.",
        metavar="PROPERTY",
        methods=_BY_ANNOTATOR,
    )
    half_life: float | None = _option(
        None, float, "Days after which a review counts half.", limits=(0.001, inf), methods=_BY_KEY
    )
    window: int | None = _option(
        None,
        int,
        "How many of an annotator's latest reviewed tags count.",
        limits=(1, inf),
        methods=_BY_KEY,
    )
    categories: bool = _option(
        False,
        bool,
        "Also predict the verdict category.",
        methods=("weighted", "features", "graph-kernel"),
    )
    mapping: str = _choice(
        ("belief", "expectation"), "What a similarity is in an opinion.", methods=("discounted",)
    )
    cut: float = _option(
        0.7, float, "The least similarity within a cluster.", limits=_SHARE, methods=("clustered",)
    )
    matches: str = _choice(
        ("cumulated", "averaged"), "How a person's matches add up.", methods=("partial",)
    )
    min_evidence: int = _option(
        2,
        int,
        "A reputation needs more evidence than this.",
        limits=(0, inf),
        methods=("combined",),
    )
    sources: str = _choice(
        ("fused", "pair"), "Two records fused, or that of the pair.", methods=("sources",)
    )
    language: str | None = _option(
        None, str, "The language that tags should be in.", metavar="CODE", methods=("features",)
    )
    depth: int = _option(
        2, int, "How many links to follow.", limits=(1, 3), methods=("graph-kernel",)
    )

    def __post_init__(self) -> None:
        for option in fields(self):
            value = getattr(self, option.name)
            if value is not None or option.default is not None:
                object.__setattr__(
                    self, option.name, _checked(option.name, value, dict(option.metadata))
                )
        if self.precision in (0, 1):
            raise InputError(
                f"The precision must lie between 0 and 1, such as 0.9, not {self.precision}."
            )
        if self.rule == "promise" and (self.accept_above, self.reject_below) != (None, None):
            object.__setattr__(self, "rule", "threshold")
        if self.accept_above is not None and (self.reject_below or 0) > self.accept_above:
            raise InputError("--reject-below must not be higher than --accept-above.")

    @property
    def notes(self) -> tuple[str, ...]:
        """On the options that were set and that the method does not use."""
        return tuple(
            f"--{option.name.replace('_', '-')} does nothing for {self.method}. "
            f"It is for: {', '.join(option.metadata['methods'])}."
            for option in fields(self)
            if self.method not in option.metadata.get("methods", METHODS)
            and getattr(self, option.name) != option.default
        )


def _checked(name: str, value: Any, declared: dict[str, Any]) -> Any:
    """The value as a plain one of its kind, so that it can be written as JSON."""
    words, kind = name.replace("_", " "), declared["kind"]
    if "choices" in declared and value not in tuple(declared["choices"]):
        choices = ", ".join(declared["choices"])
        raise InputError(f"There is no {words} {value!r}. Choose one of: {choices}.")
    if "limits" in declared:
        low, high = declared["limits"]
        number: Any = Integral if kind is int else Real
        if not (isinstance(value, number) and low <= value <= high and isfinite(value)):
            what = "a whole number" if kind is int else "a number"
            span = f"of at least {low}" if high == inf else f"between {low} and {high}"
            raise InputError(f"The {words} must be {what} {span}, not {value!r}.")
    if kind is str and not isinstance(value, str | os.PathLike):
        raise InputError(f"The {words} must be text, not {value!r}.")
    return os.fspath(value) if kind is str else kind(value)
