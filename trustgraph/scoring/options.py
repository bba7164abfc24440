"""The choices for a scoring run. Each one is recorded in the run's provenance."""

from dataclasses import dataclass

from trustgraph.errors import InputError


@dataclass(frozen=True)
class Options:
    method: str = "fused"
    precision: float = 0.9
    rule: str = "promise"

    def __post_init__(self) -> None:
        if not 0 < self.precision < 1:
            raise InputError(
                f"The precision must lie between 0 and 1, such as 0.9, not {self.precision}."
            )
