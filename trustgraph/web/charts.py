"""Where the marks of the opinion triangle and the Beta curve go. The templates draw them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from trustgraph.logic import Opinion

_STEPS = 200


@dataclass(frozen=True)
class Curve:
    """A Beta density as SVG points: x from 0 to 1, and y from 0 to 1 at its peak."""

    line: str
    credible: str
    """The area under it that holds 95%."""
    low: float
    high: float


def opinion_of(row: Mapping[str, float]) -> Opinion:
    return Opinion(row["belief"], row["disbelief"], row["uncertainty"], row["base_rate"])


def beta_curve(opinion: Opinion) -> Curve:
    low, high = map(float, opinion.credible_interval())
    # A narrow peak needs steps of its own. The ends are left out, where a density may be infinite.
    steps = np.concatenate([np.linspace(0, 1, _STEPS), np.linspace(low, high, _STEPS // 4)])
    x = np.unique(steps.clip(0.002, 0.998))
    density = np.nan_to_num(np.asarray(opinion.density(x)), posinf=1)
    y = density / (density.max() or 1)
    inside = (x >= min(low, x[-1])) & (x <= max(high, x[0]))
    return Curve(_points(x, y), _area(x[inside], y[inside]), low, high)


def _points(x: np.ndarray, y: np.ndarray) -> str:
    return " ".join(f"{across:.4f},{up:.3f}" for across, up in zip(x, y, strict=True))


def _area(x: np.ndarray, y: np.ndarray) -> str:
    return _points(np.r_[x[0], x, x[-1]], np.r_[0, y, 0])
