"""Subtitles and transcripts in WebVTT or SRT, and the segments of a recording."""

import html
import re

import polars as pl

from trustgraph.errors import InputError
from trustgraph.ingest.sources import Location, documents
from trustgraph.linking.mentions import RELIABILITY
from trustgraph.rdf.terms import Column, column

EXTENSIONS = (".vtt", ".srt")

_CLOCK = r"(?:(\d{1,4}):)?([0-5]?\d):([0-5]\d)[.,](\d{3})"
_TIMING = re.compile(rf"\s*{_CLOCK}\s*-->\s*{_CLOCK}(?:\s|$)")
_MARKUP = re.compile(r"</?[\w.:]+(?:\s[^<>]*)?>|\{\\[^{}]*\}")
_CUES = pl.Schema({"start_ms": pl.Int64, "end_ms": pl.Int64, "text": pl.String})


def read_cues(location: Location, source: str) -> pl.DataFrame:
    """Each cue's `start_ms`, media `fragment`, `text` without markup, and `source`."""
    if source not in RELIABILITY:
        raise InputError(f"The source {source!r} is unknown. Use {', '.join(RELIABILITY)}.")
    document, *_ = documents(location)
    cues: list[tuple[int, int, list[str]]] = []
    payload: list[str] = []  # of the cue that is open; any other text goes to a list nobody keeps
    lines = re.split(r"\r\n?|\n", document.text())
    for number, line in enumerate(lines, 1):
        if timing := _TIMING.match(line):
            payload = []
            cues.append((_ms(timing.groups()[:4]), _ms(timing.groups()[4:]), payload))
        elif "-->" in line and re.match(r"\s*\d", line):
            raise InputError(
                f"{document.name}, line {number}: this is no cue timing. "
                "Write it as 00:01:02.500 --> 00:01:04.000."
            )
        elif line.strip():
            payload.append(html.unescape(_MARKUP.sub("", line)).strip())
        else:
            payload = []
    if not cues and not lines[0].startswith("WEBVTT"):
        raise InputError(f"{document.name} has no cues, so it is neither WebVTT nor SRT.")
    rows = [(start, end, " ".join(said)) for start, end, said in cues]
    start, end = ((pl.col(name) / 1000).round(3) for name in ("start_ms", "end_ms"))
    return pl.DataFrame(rows, _CUES, orient="row").select(
        "start_ms",
        "text",
        fragment=pl.format("t={},{}", start, end),
        source=pl.lit(source),
    )


def _ms(clock: tuple[str, ...]) -> int:
    hours, minutes, seconds, milliseconds = (int(part or 0) for part in clock)
    return ((hours * 60 + minutes) * 60 + seconds) * 1000 + milliseconds


def segment_of(start_ms: Column, seconds: float) -> pl.Expr:
    """The window in which a time falls. With windows of no length, each time is a segment."""
    if not seconds >= 0:
        raise InputError(f"A segment cannot last {seconds} seconds. Give 0 or more.")
    return (column(start_ms) // max(seconds * 1000, 1)).cast(pl.String)
