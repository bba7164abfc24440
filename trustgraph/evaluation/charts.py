"""Charts of shares, from 0 to 1, as inline SVG for `page`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from trustgraph.evaluation.page import joined

# Okabe and Ito's colours, which colour-blind readers can tell apart. Dashes extend them.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_DASHES = ("none", "9 3", "2 3")
_GREY = "#6b7280"
_WIDTH, _RIGHT = 480, 464


@dataclass(frozen=True)
class Line:
    label: str
    x: Sequence[float]
    y: Sequence[float]
    is_reference: bool = False
    """Drawn in grey dashes, and takes no colour from the other lines."""


@dataclass(frozen=True)
class Interval:
    label: str
    value: float | None
    """None is shown as undefined."""
    low: float | None = None
    high: float | None = None


def lines(series: Sequence[Line], x_label: str, y_label: str, dots: bool = False) -> Markup:
    """A line chart with its legend. The y axis starts just below the lowest point."""
    left, top, bottom = 56, 12, 312
    y_ticks = _ticks([y for line in series for y in line.y])

    def point(x: float, y: float) -> tuple[float, float]:
        return _scaled(x, 0, left, _RIGHT), _scaled(y, y_ticks[0], bottom, top)

    marks = [_x_axis(_ticks([0]), left, top, bottom, x_label)]
    for tick in y_ticks:
        y = point(0, tick)[1]
        marks.append(_tag("path", class_="grid", d=f"M{left} {y}H{_RIGHT}"))
        marks.append(_tag("text", f"{tick:g}", x=left - 8, y=y + 4, text_anchor="end"))
    turned = f"translate(12 {(top + bottom) / 2}) rotate(-90)"
    marks.append(_tag("text", y_label, transform=turned, text_anchor="middle"))

    keys, coloured = [], 0
    for line in series:
        colour, dashes = _GREY, "4 4"
        if not line.is_reference:
            turn, place = divmod(coloured, len(_COLOURS))
            colour, dashes, coloured = _COLOURS[place], _DASHES[turn % len(_DASHES)], coloured + 1
        pen = {"stroke": colour, "stroke_dasharray": dashes, "stroke_width": 2, "fill": "none"}
        points = [point(x, y) for x, y in zip(line.x, line.y, strict=True)]
        path = " ".join(f"{x},{y}" for x, y in points)
        marks.append(_tag("polyline", _tag("title", line.label), points=path, **pen))
        if (dots and not line.is_reference) or len(points) == 1:
            marks += [_tag("circle", cx=x, cy=y, r=3.5, fill=colour) for x, y in points]
        swatch = _tag("svg", _tag("path", d="M0 4H26", **pen), viewBox="0 0 26 8")
        keys.append(_tag("span", swatch + line.label))
    chart = _svg(marks, bottom + 44, f"{y_label} against {x_label}")
    return chart + _tag("div", joined(keys), class_="legend")


def intervals(rows: Sequence[Interval], x_label: str) -> Markup:
    """A dot with whiskers for each row. The axis starts just below the lowest value."""
    left, top, step = 140, 6, 26
    bottom = top + step * len(rows)
    ticks = _ticks([end for row in rows for end in (row.value, row.low) if end is not None])
    marks = [_x_axis(ticks, left, top, bottom, x_label)]
    for number, row in enumerate(rows):
        y = top + step * (number + 0.5)
        label = row.label if len(row.label) <= 20 else row.label[:19] + "…"
        marks.append(_tag("text", label, x=left - 10, y=y + 4, text_anchor="end"))
        if row.value is None:
            marks.append(_tag("text", "undefined", x=left + 6, y=y + 4))
            continue
        if row.low is not None and row.high is not None:
            low, high = (_scaled(end, ticks[0], left, _RIGHT) for end in (row.low, row.high))
            marks.append(_tag("path", d=f"M{low} {y}H{high}", stroke=_COLOURS[0], stroke_width=2))
        x, title = _scaled(row.value, ticks[0], left, _RIGHT), f"{row.label}: {row.value:.3f}"
        marks.append(_tag("circle", _tag("title", title), cx=x, cy=y, r=4.5, fill=_COLOURS[0]))
    return _svg(marks, bottom + 44, x_label)


def _ticks(values: Sequence[float]) -> list[float]:
    """Round numbers up to 1, from the last one that is not above any value."""
    span = max(1 - min(values, default=0), 0.04)
    step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.2) if span <= 6 * step)
    return [round(1 - step * n, 2) for n in range(math.ceil(span / step - 1e-9), -1, -1)]


def _scaled(value: float, lowest: float, start: float, end: float) -> float:
    return round(float(np.interp(value, (lowest, 1), (start, end))), 1)


def _x_axis(ticks: Sequence[float], left: int, top: int, bottom: int, label: str) -> Markup:
    marks = [_tag("text", label, x=(left + _RIGHT) / 2, y=bottom + 38, text_anchor="middle")]
    for tick in ticks:
        x = _scaled(tick, ticks[0], left, _RIGHT)
        marks.append(_tag("path", class_="grid", d=f"M{x} {top}V{bottom}"))
        marks.append(_tag("text", f"{tick:g}", x=x, y=bottom + 18, text_anchor="middle"))
    return joined(marks)


def _svg(marks: Sequence[Markup], height: int, label: str) -> Markup:
    box = f"0 0 {_WIDTH} {height}"
    return _tag("svg", joined(marks), viewBox=box, role="img", aria_label=label)


def _tag(name: str, content: str = "", /, **attributes: object) -> Markup:
    written = Markup().join(
        Markup(' {}="{}"').format(key.rstrip("_").replace("_", "-"), value)
        for key, value in attributes.items()
    )
    return Markup("<{0}{1}>{2}</{0}>").format(name, written, content)
