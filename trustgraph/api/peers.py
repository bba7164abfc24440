"""Other opinions: a peer institution's, the system's on itself, and those of chosen annotators."""

import hashlib
import os
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from trustgraph.api.experts import Experts
from trustgraph.errors import InputError, NotFoundError
from trustgraph.evidence import Statements
from trustgraph.publishing import reviews
from trustgraph.rdf import triples
from trustgraph.scoring import assignment, peer_records, peers, self_check
from trustgraph.scoring.assignment import Resolution
from trustgraph.scoring.options import Options
from trustgraph.scoring.scores import MEASURES
from trustgraph.store import Batch, Entry, Settings

RESOLVER = "trustgraph-resolve"
"""The reviewer of the verdicts that `resolve` records."""

_PEER = pl.Schema(
    {
        "peer": pl.String(),
        "trust": pl.Float64(),
        **dict.fromkeys(("agreements", "disagreements", "opinions", "set_aside"), pl.Int64()),
        **dict.fromkeys(("annotations", "annotators"), pl.Int64()),
    }
)
_CHECK = pl.Schema(
    {
        "decision": pl.String(),
        **dict.fromkeys(("held", "failed"), pl.Int64()),
        **dict.fromkeys(("belief", "disbelief", "uncertainty", "trust"), pl.Float64()),
        "slipped": pl.Boolean(),
        "at_fault": pl.String(),
    }
)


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
        from trustgraph.ingest.reading import read_graph

        if trust is not None and not 0 <= trust <= 1:
            raise InputError(f"The trust must lie between 0 and 1, such as 0.8, not {trust}.")
        store, stated = self._existing, None if trust is None else float(trust)
        data = read_graph(Path(file), store.settings.minter)
        try:
            export = peer_records.open_export(data)
            known_as = _peer_name(name, export.institution)
            said = peer_records.describe(
                export, known_as, stated, store.settings.minter, same_names
            )
        except InputError as error:
            raise InputError(f"Cannot take {file} as a peer. {str(error).rstrip('.')}.") from error
        batch = Batch(
            hashlib.sha256(triples.to_bytes(said)).hexdigest()[:20], "peer", known_as, said
        )
        with store.locked():
            self._refuse_twice(export.run, known_as)
            earlier = [entry.id for entry in self._peer_entries(known_as) if entry.id != batch.id]
            store.write([batch], remove=earlier)
        return known_as

    def peer_list(self) -> pl.DataFrame:
        """Each peer with our trust in it, and how many annotations and annotators it bears on."""
        with self._evidence() as evidence:
            heard, ours = peers.hear(evidence).peers, evidence.annotations["annotator"].implode()
        rows = [
            (
                *(peer.name, peer.trust, peer.agreements, peer.disagreements),
                *(peer.opinions, peer.set_aside, len(peer.annotations)),
                peer.expertise["annotator"].unique().is_in(ours).sum(),
            )
            for peer in heard
        ]
        return pl.DataFrame(rows, _PEER, orient="row")

    def peer_remove(self, name: str) -> None:
        """Forget a peer, and with it the scores that it had a part in."""
        store = self._existing
        with store.locked():
            entries = self._peer_entries(name)
            if not entries:
                raise NotFoundError(f"There is no peer {name!r}. See `trustgraph peer list`.")
            store.write(remove=[entry.id for entry in entries])

    def self_check(self) -> pl.DataFrame:
        """How the latest automatic accepts, and rejects, fared in review, up to this moment."""
        scores = self._scores_if_any()
        precision = (scores.summary.options if scores else Options()).precision
        with self._evidence() as evidence:
            checks = self_check.check(evidence.annotations, evidence.reviews, precision)
        rows = [
            (
                *(each.decision, each.held, each.failed),
                *(*each.opinion.parts[:3], each.opinion.expectation),
                *(each.has_slipped, each.blame or None),
            )
            for each in checks
        ]
        return pl.DataFrame(rows, _CHECK, orient="row")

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

    def _peer_entries(self, name: str) -> list[Entry]:
        return [each for each in self._store.entries() if (each.kind, each.name) == ("peer", name)]

    def _refuse_twice(self, run: str, name: str) -> None:
        with self._store.reading_evidence() as reader:
            known = peer_records.read_peers(Statements(reader, self._store.settings.minter))
        for other in known.filter(pl.col("peer") != name, run=run)["peer"]:
            raise InputError(
                f"These scores are here already, as the peer {other!r}, and would count twice. "
                "Use that name, or remove that peer first."
            )


def _peer_name(given: str | None, institution: str | None) -> str:
    name = (institution if given is None else given) or ""
    if not name.strip() or (given is None and name == Settings().institution):
        raise InputError("It does not name its institution, so give --name")
    return name.strip()
