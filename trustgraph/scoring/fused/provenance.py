"""How an annotation came about: when, how fast, in which sitting, for which field and purpose."""

import numpy as np
import polars as pl

from trustgraph.logic import Reals
from trustgraph.scoring.clusters import Ints
from trustgraph.scoring.fused.arrays import coded, logit, paired
from trustgraph.scoring.fused.crowd import Crowd
from trustgraph.scoring.fused.records import PERSON_PRIOR, TERM_PRIOR, Ledger
from trustgraph.scoring.fused.signals import Signal, Signals

_BREAK_SECONDS = 1800


class Provenance:
    """Arrays have a place for each vote, and are NaN where nothing is known."""

    def __init__(self, crowd: Crowd, annotations: pl.DataFrame) -> None:
        self._crowd = crowd
        names = ("time", "typing_ms", "confidence", "sitting", "field", "motivation")
        self._given = {
            name: annotations[name].gather(crowd.row)
            for name in names
            if annotations[name].null_count() < len(annotations)
        }
        self._timeline = self._in_time() if "time" in self._given else None

    def measures(self) -> Signals:
        found: dict[str, Reals] = {}
        if self._timeline:
            pause, earlier, _ = self._timeline
            found["pace"] = _from_median(np.log1p(pause))
            found["haste"] = np.maximum(-found["pace"] - 1, 0)
            found["experience"] = _from_median(np.log1p(earlier))
        if "typing_ms" in self._given:
            typing = _from_median(np.log1p(self._given["typing_ms"].to_numpy().clip(0)))
            found["typing time"], found["hasty typing"] = typing, np.maximum(-typing - 1, 0)
        if "confidence" in self._given:
            stated = self._given["confidence"].to_numpy()
            found["confidence"] = _from_median(logit(stated.clip(0.01, 0.99)))
        return {name: Signal(self._crowd.mean(values)) for name, values in found.items()}

    def records(self, ledger: Ledger) -> Signals:
        crowd, signals = self._crowd, {}
        kinds = {
            name: coded(self._given[name])
            for name in ("field", "motivation", "sitting")
            if name in self._given and self._given[name].n_unique() > 1
        }
        if self._timeline:
            kinds.setdefault("sitting", self._timeline[2])
        for name, kind in kinds.items():
            if name != "sitting":
                signals[f"{name}'s record"] = ledger.signal(ledger.record(kind), TERM_PRIOR)
            if name != "motivation":
                record = ledger.record(paired(crowd.annotator, kind), crowd.named * (kind > 0))
                signals[f"record in the {name}"] = ledger.signal(record, PERSON_PRIOR)
        return signals

    def _in_time(self) -> tuple[Reals, Reals, Ints]:
        """Seconds since the annotator's last vote, how many they cast before, and the sitting.

        Votes with one time stamp were sent together, and get the same values.
        """
        annotator = self._crowd.annotator
        seconds = self._given["time"].dt.epoch("ms").to_numpy() / 1000
        timed = np.flatnonzero(~np.isnan(seconds) & (annotator > 0))
        timed = timed[np.argsort(seconds[timed])]
        timed = timed[np.argsort(annotator[timed] * len(timed) + np.arange(len(timed)))]
        is_new = np.diff(annotator[timed], prepend=-1) > 0
        gaps = np.where(is_new, np.inf, np.diff(seconds[timed], prepend=0))
        places = np.arange(len(timed))
        sent, began = (np.maximum.accumulate(places * start) for start in (gaps > 0, is_new))
        pause, earlier = np.full((2, len(seconds)), np.nan)
        sitting = np.zeros(len(seconds), np.intp)
        pause[timed] = np.where(gaps < _BREAK_SECONDS, gaps, np.nan)[sent]
        earlier[timed] = sent - began
        sitting[timed] = np.cumsum(gaps >= _BREAK_SECONDS)
        return pause, earlier, sitting


def _from_median(values: Reals) -> Reals:
    """0 where nothing is known."""
    is_known = np.isfinite(values)
    middle = np.median(values[is_known]) if is_known.any() else 0
    return np.where(is_known, values - middle, 0).clip(-4, 4)
