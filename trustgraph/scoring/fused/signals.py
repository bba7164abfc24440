"""What each kind of evidence hands to the blend."""

from dataclasses import dataclass

from trustgraph.logic import Reals


@dataclass(frozen=True)
class Signal:
    values: Reals
    """For each claim; 0 says nothing. No verdict on the claim's own cluster goes into it."""
    amount: Reals | None = None
    """About how many observations stand behind each value."""


Signals = dict[str, Signal]
"""By their names in `priors.PRIORS`."""
