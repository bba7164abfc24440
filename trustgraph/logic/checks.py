"""What makes numbers an opinion. Valid input costs a minimum and a maximum per array."""

import sys

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trustgraph.errors import InputError

TOLERANCE = 1e-5
"""Rounding that is let through, enough for opinions that were stored with six decimals."""


def reals(name: str, values: ArrayLike) -> NDArray[np.float64]:
    try:
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"The {name} must be a number or an array of numbers: {error}.") from error


def probabilities(name: str, values: ArrayLike) -> NDArray[np.float64]:
    return _within(name, values, -TOLERANCE, 1 + TOLERANCE, "lie between 0 and 1")


def amounts(name: str, values: ArrayLike) -> NDArray[np.float64]:
    checked = _within(name, values, -TOLERANCE, sys.float_info.max / 4, "be finite and at least 0")
    return np.asarray(np.maximum(checked, 0))


def require_one(name: str, total: ArrayLike) -> None:
    _within(name, total, 1 - TOLERANCE, 1 + TOLERANCE, "be 1")


def common_shape(*shapes: tuple[int, ...]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError as error:
        listed = ", ".join(map(str, dict.fromkeys(shapes)))
        raise InputError(f"Arrays of the shapes {listed} do not broadcast together.") from error


def _within(
    name: str, values: ArrayLike, low: float, high: float, requirement: str
) -> NDArray[np.float64]:
    array = reals(name, values)
    if array.size and not (low <= array.min() and array.max() <= high):  # NaN fails too
        first = int(np.argmin((low <= array) & (array <= high)))
        place = f" (at position {first})" if array.ndim else ""
        raise InputError(f"The {name} must {requirement}, not {array.flat[first]:g}{place}.")
    return array
