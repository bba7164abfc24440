"""What a method says when the evidence lacks something that it needs."""

from trustgraph.evidence import Evidence


def missing(evidence: Evidence, *columns: str) -> tuple[str, ...]:
    """Notes on absent reviews, and on the annotations that lack one of these columns."""
    annotations = evidence.annotations
    if annotations["right"].is_null().all():
        return ("No annotation has been reviewed, so each gets the base rate.",)
    return tuple(
        f"{count:,} of {len(annotations):,} annotations have no {column}, and get the base rate."
        for column in columns
        if (count := annotations[column].null_count())
    )
