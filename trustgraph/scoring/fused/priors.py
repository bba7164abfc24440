"""How much each signal is expected to count before any review, and the source it belongs to."""

Normal = tuple[float, float]
"""The mean and standard deviation of a weight."""

PRIORS: dict[str, dict[str, tuple[Normal, Normal]]] = {
    "base rate": {
        "base rate": ((0.0, 0.3), (1.25, 1.5)),
    },
    "agreement": {
        "weighted vote": ((0.85, 0.5), (0.65, 0.35)),
        "support": ((0.0, 0.15), (0.95, 0.6)),
        "chance support": ((0.0, 0.1), (-1.3, 0.5)),
        "silence": ((0.0, 0.15), (0.15, 0.25)),
        "guessing": ((0.15, 0.06), (0.05, 0.13)),
        "crowd's confusions": ((0.17, 0.25), (0.0, 0.1)),
        "own confusions": ((0.37, 0.1), (0.0, 0.1)),
        "related support": ((0.0, 0.2), (0.5, 0.25)),
        "richness": ((0.0, 0.2), (0.0, 0.2)),
    },
    "annotator's record": {
        "record": ((0.7, 0.3), (0.9, 0.25)),
        "record in the sitting": ((0.2, 0.3), (0.2, 0.3)),
    },
    "annotator's record on the topic": {
        "record on the term": ((0.4, 0.25), (0.7, 0.25)),
        "record on related terms": ((0.4, 0.3), (0.5, 0.3)),
        "record in the field": ((0.3, 0.3), (0.3, 0.3)),
    },
    "dissenters' record": {
        "dissenters' record": ((0.45, 0.3), (0.1, 0.2)),
        "dissenters' record on the term": ((0.2, 0.2), (0.0, 0.2)),
    },
    "term's record": {
        "term's record": ((0.5, 0.25), (0.9, 0.25)),
        "related terms' record": ((0.3, 0.3), (0.4, 0.3)),
        "other users": ((0.0, 0.1), (0.1, 0.3)),
        "popularity": ((0.05, 0.15), (0.1, 0.25)),
    },
    "annotator's habits": {
        "overuse": ((0.0, 0.15), (0.0, 0.2)),
        "heavy overuse": ((-0.2, 0.2), (-0.25, 0.25)),
        "activity": ((0.0, 0.05), (0.15, 0.15)),
        "breadth": ((0.0, 0.2), (0.15, 0.3)),
    },
    "wording": {
        "no word": ((-1.5, 0.7), (-2.0, 0.8)),
        "short": ((0.0, 0.3), (-0.2, 0.4)),
        "words": ((0.0, 0.3), (0.25, 0.45)),
        "sentence": ((0.0, 0.4), (-0.2, 0.5)),
        "symbols": ((0.0, 0.4), (-0.3, 0.5)),
        "rare variant": ((0.0, 0.15), (0.0, 0.15)),
    },
    "field and motivation": {
        "field's record": ((0.7, 0.3), (0.7, 0.3)),
        "motivation's record": ((0.7, 0.3), (0.7, 0.3)),
    },
    "provenance": {
        "pace": ((0.0, 0.15), (0.0, 0.15)),
        "haste": ((-0.1, 0.25), (-0.1, 0.25)),
        "experience": ((0.0, 0.1), (0.0, 0.1)),
        "typing time": ((0.0, 0.25), (0.0, 0.25)),
        "hasty typing": ((-0.2, 0.3), (-0.2, 0.3)),
        "confidence": ((0.5, 0.4), (0.5, 0.4)),
    },
    "profile": {
        "stereotype": ((0.8, 0.4), (0.8, 0.4)),
    },
}
"""By source and signal: the prior where a target takes one term, and where it takes several."""

_SOURCES = {signal: source for source, signals in PRIORS.items() for signal in signals}


def source_of(signal: str) -> str:
    """Signals of one kind are told apart after a colon, as in "stereotype: age"."""
    return _SOURCES[signal.partition(":")[0]]


def prior_of(signal: str, exclusive: bool) -> Normal:
    one_term, several = PRIORS[source_of(signal)][signal.partition(":")[0]]
    return one_term if exclusive else several
