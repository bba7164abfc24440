"""The choices that a linking run makes, and the sets of them that have names."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from trustgraph.errors import InputError


@dataclass(frozen=True)
class Configuration:
    name: str
    model: Literal["odds", "thesis"]
    """How the analyses are computed and added up: see the modules of these names."""
    weights: Mapping[str, float]
    """Of each analysis. One that is left out does not count."""
    negative: float = 0.0
    """The weight of the dynamic negative context."""
    ordered: bool = True
    """Decide the most confident terms first, rather than all at once."""
    least_share: float = 0.0
    """Abstain unless the winner has this share of the belief..."""
    least_lead: float = 0.0
    """...and leads the runner-up by this much."""


CONFIGURATIONS = {
    configuration.name: configuration
    for configuration in (
        Configuration(
            "default",
            "odds",
            {
                "label": 1.0,
                "popularity": 1.0,
                "anchors": 1.0,
                "hierarchy": 1.5,
                "links": 0.7,
                "cooccurrence": 1.0,
                "coreference": 1.0,
            },
            negative=0.5,
            least_share=0.3,
            least_lead=0.005,
        ),
        Configuration(
            "thesis",
            "thesis",
            {
                "direct links": 0.8,
                "symmetric links": 0.8,
                "unidirectional links": 0.8,
                "coreference": 0.6,
                "cooccurrence": 0.4,
                "main label": 0.2,
            },
            negative=1.0,
        ),
        Configuration("popularity", "odds", {"label": 1.0, "popularity": 1.0}, ordered=False),
    )
}


def configuration_of(choice: str | Configuration) -> Configuration:
    if isinstance(choice, Configuration):
        return choice
    if choice not in CONFIGURATIONS:
        raise InputError(
            f"There is no linker configuration {choice!r}. Choose from {', '.join(CONFIGURATIONS)}."
        )
    return CONFIGURATIONS[choice]
