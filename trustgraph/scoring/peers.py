"""The web of trust: peers' opinions, discounted and fused with ours (Ceolin et al. 3.5).

No evidence of ours is counted twice. `peer_records` has taken out what a peer had from its own
peers; here, what it may have from holding the same annotations or reviews is set aside.
"""

from dataclasses import dataclass, field, replace
from itertools import compress, product

import numpy as np
import polars as pl

from trustgraph.evidence import Evidence, fold
from trustgraph.logic import (
    Opinion,
    Reals,
    base_rate_discounting,
    cumulative_fusion,
    weighted_fusion,
)
from trustgraph.scoring import peer_records
from trustgraph.scoring.method import Estimate, Source
from trustgraph.scoring.peer_records import MOST_EVIDENCE, Records, short_id
from trustgraph.scoring.scores import Scores, measures

_AMOUNTS = ("positive", "negative")
_CLAIM = ("target", "term", "field")


@dataclass(frozen=True)
class Peer:
    name: str
    run: str
    base: str
    opinions: int
    set_aside: int
    """How many of its opinions may rest on evidence that we hold too."""
    agreements: int
    disagreements: int
    """With our reviews, on the claims that both have judged apart from each other."""
    trust: float
    annotations: pl.DataFrame
    """Its discounted `positive` and `negative` evidence, by `row` of our annotations."""
    expertise: pl.DataFrame
    """The same, by `annotator` and `topic`."""

    @property
    def note(self) -> str:
        said = f"The peer {self.name}, trusted {self.trust:.2f}, bears on {len(self.annotations):,}"
        aside = f"; {self.set_aside:,} of its opinions may rest on our evidence and are set aside"
        return f"{said} annotations{aside if self.set_aside else ''}."


@dataclass(frozen=True)
class Hearsay:
    """What the peers say. With none, each method returns what it was given."""

    peers: list[Peer] = field(default_factory=list)

    def fused(self, estimate: Estimate) -> Estimate:
        """The estimate with each peer as one more source."""
        if not self.peers:
            return estimate
        opinion, sources = estimate.opinion, dict(estimate.sources)
        rows = pl.DataFrame({"row": np.arange(*opinion.shape, dtype=np.uint32)})
        for peer in self.peers:
            said = rows.join(peer.annotations, on="row", how="left", maintain_order="left")
            heard = _opinion(said, opinion)
            before, opinion = opinion, cumulative_fusion(opinion, heard)
            added = _log_odds(opinion.expectation) - _log_odds(before.expectation)
            sources[f"peer {peer.name}"] = Source(heard, added)
        held_out = estimate.held_out
        if held_out is not None:  # decisions are tested on it, so it moves as the opinion does
            shift = _log_odds(opinion.expectation) - _log_odds(estimate.opinion.expectation)
            held_out = 1 / (1 + np.exp(-_log_odds(held_out) - shift))
        notes = (*estimate.notes, *(peer.note for peer in self.peers))
        return replace(estimate, opinion=opinion, held_out=held_out, sources=sources, notes=notes)

    def recorded(self, scores: Scores) -> Scores:
        """Scores from a `fused` estimate, with expertise fused too, and the peers' part in each."""
        if not self.peers:
            return scores
        # A reviewed annotation's belief and disbelief are its reviews' alone.
        is_estimate = (pl.col("trust") - pl.col("predicted")).abs() < 1e-12
        annotations = _with_totals(
            scores.annotations.with_row_index("row"), [peer.annotations for peer in self.peers]
        ).with_columns(pl.when(is_estimate).then(pl.col("peer_positive", "peer_negative")))
        expertise = _with_totals(scores.expertise, [peer.expertise for peer in self.peers])
        ours = Opinion(*expertise.select("belief", "disbelief", "uncertainty", "base_rate"))
        theirs = _opinion(
            expertise.select(positive="peer_positive", negative="peer_negative"), ours
        )
        used = {p.name: {"run": p.run, "base": p.base, "trust": p.trust} for p in self.peers}
        return replace(
            scores,
            summary=replace(scores.summary, peers=used),
            annotations=annotations.drop("row"),
            expertise=expertise.with_columns(**measures(cumulative_fusion(ours, theirs))),
        )


def hear(evidence: Evidence) -> Hearsay:
    records = peer_records.read(evidence.background.statements)
    if records is None:
        return Hearsay()
    return Hearsay([_peer(evidence, records, *peer) for peer in records.peers.iter_rows()])


def _peer(
    evidence: Evidence, records: Records, name: str, run: str, base: str, stated: float | None
) -> Peer:
    ours = evidence.annotations.with_row_index("row")
    said = records.opinions.filter(peer=name).with_columns(
        is_reviewed=pl.col("s").is_in(records.reviews["s"].implode())
    )
    claims = _on_our_claims(said, ours)
    own = _independent(said, claims, evidence, records.reviews)
    heard = _by_claim(claims.join(own, on="s", how="semi"))

    verdicts = ours.group_by(_CLAIM).agg(pl.col("right").mean()).filter(pl.col("right") != 0.5)
    tested = heard.join(verdicts, on=_CLAIM, nulls_equal=True)
    leaning = tested.select((pl.col("positive") - pl.col("negative")) * (pl.col("right") - 0.5))
    agreements, disagreements = (int((side * leaning.to_series() > 0).sum()) for side in (1, -1))
    learned = float(Opinion.from_evidence(agreements, disagreements).expectation)
    trust = learned if stated is None else stated

    # Its view of the claim itself, or else of the person who made it.
    expertise = own.drop_nulls("annotator").select("annotator", "topic", *_AMOUNTS)
    reputations = expertise.filter(pl.col("topic").is_null())
    annotations = pl.concat(
        [
            ours.join(heard, on=_CLAIM, nulls_equal=True).select("row", *_AMOUNTS),
            ours.join(reputations, on="annotator").select("row", *_AMOUNTS),
        ]
    ).unique("row", keep="first")
    return Peer(
        *(name, run, base, len(said), len(said) - len(own), agreements, disagreements, trust),
        annotations=_discounted(annotations, trust),
        expertise=_discounted(expertise, trust),
    )


def _on_our_claims(said: pl.DataFrame, ours: pl.DataFrame) -> pl.DataFrame:
    """The peer's opinions on claims that are made here too, with our `term` and `field`."""
    spellings = pl.concat(
        ours.select(*_CLAIM, spelling=spelling)
        for spelling in ("term", "label", "concept", fold("tag"))
    ).unique()
    theirs = said.with_columns(spelling=pl.coalesce("concept", fold("tag")))
    return (
        theirs.rename({"field": "their_field"})
        .join(spellings, on=["target", "spelling"])
        .filter((pl.col("field") == pl.col("their_field")).fill_null(True))
    )


def _independent(
    said: pl.DataFrame, claims: pl.DataFrame, evidence: Evidence, reviews: pl.DataFrame
) -> pl.DataFrame:
    """The opinions that cannot rest on our evidence.

    An estimate draws on everything in a store. So a peer that holds any annotation of ours is
    heard only where it has reviewed, and only if none of those reviews can be one of ours.
    """
    ours = evidence.annotations.with_columns(id=pl.coalesce("parent", "id"))
    ours = ours.with_columns(id=short_id("id"))
    # The same time under another id is a coincidence, unless it is the rule.
    alike = _indistinct(claims.drop_nulls("time"), ours.drop_nulls("time"), "time")
    is_copy = len(_indistinct(claims, ours, "time", "id")) > 0 or 2 * len(alike) > len(claims)
    doubtful = said if is_copy else claims.join(alike, _CLAIM, "semi", nulls_equal=True)

    reviewed = ours[evidence.reviews["row"]].with_columns(reviewed=evidence.reviews["time"])
    theirs = claims.join(reviews.rename({"time": "reviewed"}), on="s")
    aside = [
        doubtful.filter(~pl.col("is_reviewed")),
        _indistinct(theirs, reviewed, "time", "id", "reviewed"),
        _indistinct(theirs.drop_nulls("time"), reviewed.drop_nulls("time"), "time", "reviewed"),
    ]
    return said.join(pl.concat(rows.select("s") for rows in aside), on="s", how="anti")


def _indistinct(theirs: pl.DataFrame, ours: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Their rows that these columns, where known, do not tell from one of ours with that claim.

    There is a join for each pattern of unknowns: pairing all rows of a claim would be quadratic.
    """

    def patterns(rows: pl.DataFrame) -> list[tuple[set[str], pl.DataFrame]]:
        groups = rows.group_by(pl.col(name).is_not_null().alias(f"has_{name}") for name in columns)
        return [(set(compress(columns, known)), part) for known, part in groups]

    found = [
        their_part.join(our_part, [*_CLAIM, *they_know & we_know], "semi", nulls_equal=True)
        for (they_know, their_part), (we_know, our_part) in product(
            patterns(theirs), patterns(ours)
        )
    ]
    return pl.concat([theirs.clear(), *found]).unique("s")


def _by_claim(claims: pl.DataFrame) -> pl.DataFrame:
    """One opinion a claim: a peer's opinions on it lean on each other, and reviews come first."""
    rows = claims.filter(pl.col("is_reviewed") == pl.col("is_reviewed").any().over(_CLAIM))
    rows = rows.sort(*_CLAIM, *_AMOUNTS)
    groups = rows.select(pl.struct(_CLAIM).rle_id()).to_series()
    fused = weighted_fusion(Opinion.from_evidence(*rows.select(_AMOUNTS)), groups=groups)
    return _with_evidence(rows.select(_CLAIM).unique(maintain_order=True), fused)


def _discounted(rows: pl.DataFrame, trust: float) -> pl.DataFrame:
    opinion = base_rate_discounting(Opinion.from_evidence(*rows.select(_AMOUNTS)), trust)
    return _with_evidence(rows, opinion).filter(pl.sum_horizontal(_AMOUNTS) > 0)


def _with_evidence(rows: pl.DataFrame, opinion: Opinion) -> pl.DataFrame:
    positive, negative = np.minimum(opinion.evidence, MOST_EVIDENCE)
    return rows.with_columns(positive=positive, negative=negative)


def _opinion(amounts: pl.DataFrame, ours: Opinion) -> Opinion:
    """A base rate describes a collection, so the peer's does not carry over."""
    positive, negative = amounts.select(_AMOUNTS).fill_null(0)
    return Opinion.from_evidence(positive, negative, ours.base_rate)


def _with_totals(rows: pl.DataFrame, amounts: list[pl.DataFrame]) -> pl.DataFrame:
    keys = amounts[0].drop(_AMOUNTS).columns
    totals = pl.concat(amounts).group_by(keys).agg(pl.col(_AMOUNTS).sum().name.prefix("peer_"))
    return rows.join(totals, on=keys, how="left", nulls_equal=True, maintain_order="left")


def _log_odds(probability: Reals) -> Reals:
    trust = np.clip(probability, 1e-9, 1 - 1e-9)
    return np.log(trust / (1 - trust))
