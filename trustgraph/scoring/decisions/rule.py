"""What a decision rule is given and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from trustgraph.evidence import Evidence
from trustgraph.scoring.method import Estimate
from trustgraph.scoring.options import Options

ACCEPT, REVIEW, REJECT = 1, 0, -1


@dataclass(frozen=True)
class Backing:
    """What held-out reviews show about the automatic accepts, or about the automatic rejects."""

    threshold: float | None = None
    precision: float | None = None
    """A lower bound at 95% confidence. None where nothing is backed."""
    reviews_needed: int | None = None
    """About how many more reviews would let it decide more, if that many can be given."""


@dataclass(frozen=True)
class Decisions:
    calls: NDArray[np.int8]
    """`ACCEPT`, `REVIEW` or `REJECT` for each annotation. Its own reviews overrule this later."""
    accepting: Backing = Backing()
    rejecting: Backing = Backing()
    notes: tuple[str, ...] = ()


Rule = Callable[[Evidence, Estimate, Options], Decisions]
