"""Other opinions: a peer institution's, the system's on itself, and those of chosen annotators."""

import os
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from trustgraph.api.experts import Experts
from trustgraph.errors import InputError, NotFoundError
from trustgraph.evidence import Statements
from trustgraph.publishing import reviews
from trustgraph.scoring import assignment, self_check
from trustgraph.scoring.assignment import Resolution
from trustgraph.scoring.options import Options
from trustgraph.scoring.scores import MEASURES

RESOLVER = "trustgraph-resolve"
"""The reviewer of the verdicts that `resolve` records."""


class Peers(Experts):
    def peer_add(
        self,
        file: str | os.PathLike[str],
        name: str | None = None,
        trust: float | None = None,
        same_names: bool = False,
    ) -> str:
        """Take in another institution's export, in place of its earlier one, and give its name.

        It counts from the next run. Without `trust`, that is learned from how often the peer agrees
        with our reviews. With `same_names`, its ids for artefacts and annotators are ours.
        """
        from trustgraph.scoring import peer_register

        return peer_register.add(self._existing, Path(file), name, trust, same_names)

    def peer_list(self) -> pl.DataFrame:
        """Each peer with our trust in it, and how many annotations and annotators it bears on."""
        from trustgraph.scoring import peer_register

        with self._evidence() as evidence:
            return peer_register.overview(evidence)

    def peer_remove(self, name: str) -> None:
        """Forget a peer, and with it the scores that it had a part in."""
        from trustgraph.scoring import peer_register

        peer_register.remove(self._existing, name)

    def self_check(self) -> pl.DataFrame:
        """How the latest automatic accepts, and rejects, fared in review, up to this moment."""
        scores = self._scores_if_any()
        precision = (scores.summary.options if scores else Options()).precision
        with self._evidence() as evidence:
            checks = self_check.check(evidence.annotations, evidence.reviews, precision)
        return self_check.table(checks)

    def assign(
        self, target: str, topic: str | None = None, field: str | None = None, count: int = 3
    ) -> pl.DataFrame:
        """Whom to ask about an artefact: the best on the topic who have not annotated it yet."""
        if count < 1:
            raise InputError(f"Ask at least one annotator, not {count}.")
        expertise = self._expertise(topic)
        return assignment.select(expertise, self._answers(target, field), count)

    def resolve(
        self, target: str, topic: str | None = None, field: str | None = None, record: bool = False
    ) -> Resolution:
        """Choose one value among an artefact's annotations, by their annotators' expertise.

        With `record`, an accepted value is written as reviews by `RESOLVER`, for it and against
        its rivals, which update the annotators' expertise from the next run.
        """
        # Of someone with no record on the topic, their reputation is the best that is known.
        known = [self._expertise(topic), self._expertise(None)]
        expertise = pl.concat(known).unique("annotator", keep="first")
        answers = self._answers(target, field)
        if answers.is_empty():
            where = f" in the field {field!r}" if field else ""
            raise NotFoundError(
                f"{target!r} has no annotations{where}. Check the id, or import some."
            )
        if answers["field"].n_unique() > 1:
            fields = ", ".join(answers["field"].drop_nulls().unique().sort())
            raise InputError(f"{target!r} is annotated in several fields. Give --field: {fields}.")
        resolution = assignment.resolve(
            answers, expertise, self._scores().summary.options.precision
        )
        if record and len(resolution.verdicts):
            # As doubts they stay out of the random sample that backs the precision promise.
            rows = resolution.verdicts.with_columns(
                reviewer=pl.lit(RESOLVER),
                time=datetime.now(UTC),
                pick=pl.lit("doubt"),
                decision=pl.lit(None, pl.String),
            )
            with self._store.reading_evidence() as reader:
                batch = reviews.batch(rows, Statements(reader, self._store.settings.minter))
            self._store.write([batch])
        return resolution

    def _expertise(self, topic: str | None) -> pl.DataFrame:
        if topic is None:
            rows = self._scores().expertise.filter(pl.col("topic").is_null())
        else:
            rows = self.experts(topic, limit=None)
        return rows.select("annotator", *MEASURES)

    def _answers(self, target: str, field: str | None) -> pl.DataFrame:
        """An artefact's annotations as they are now: they come in between runs."""
        minter = self._store.settings.minter
        name = pl.select(minter.name("artefact", minter.iri("artefact", pl.lit(target)))).item()
        with self._evidence() as evidence:
            answers = evidence.annotations.filter(target=name)
        return answers if field is None else answers.filter(field=field)
