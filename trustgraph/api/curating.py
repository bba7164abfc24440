"""The curator's loop: see what to review, review it, and ask why."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import polars as pl

from trustgraph.api.linking import Linking
from trustgraph.errors import InputError, NotFoundError, StoreError
from trustgraph.evidence import Statements, dialects
from trustgraph.publishing import inbox, reviews
from trustgraph.publishing.pseudonyms import Pseudonyms
from trustgraph.publishing.reviews import Review
from trustgraph.scoring import explanation
from trustgraph.scoring.scores import Scores


class Curating(Linking):
    def review(self, id: str, verdict: str, reviewer: str | None = None) -> None:
        """Record a verdict on an annotation. It is on disk on return, and counts from the next run.

        A reviewer's latest verdict stands, and `retract` takes it back.
        """
        self.review_all([Review(id, verdict, reviewer)])

    def review_all(self, given: Sequence[Review]) -> None:
        """Record several verdicts in one write, all or none."""
        rows = self._review_rows(given, self._scores_at_hand())
        with self._store.reading() as reader:
            batch = reviews.batch(rows, Statements(reader, self._store.settings.minter))
        self._store.write([batch])

    def queue(self, limit: int = 20, reviewer: str | None = None) -> pl.DataFrame:
        """What to review next: the most useful doubts, mixed with random audit picks."""
        scores, minter = self._scores(), self._store.settings.minter
        posted = inbox.waiting(self._store).filter(pl.col("verdict") != reviews.RETRACT)
        with self._store.reading() as reader:
            return reviews.queue(
                scores, reader, minter, limit, reviewer, posted["annotation"].to_list()
            )

    def explain(self, id: str) -> dict[str, Any]:
        """The opinion on an annotation or annotator, each source's part in it, and the reviews.

        Also takes the ids and pseudonyms of the public view. See `scoring.explanation`.
        """
        scores = self._scores()
        if len(rows := self._rows_named(scores, "id", id)):
            return self._explain_annotation(scores, rows[0])
        if len(rows := self._rows_named(scores, "parent", id)):
            bodies = [self._explain_annotation(scores, row) for row in rows]
            return {"kind": "bodies", "id": id, "bodies": bodies}
        if len(rows := self._rows_named(scores, "annotator", id)):
            return explanation.of_annotator(scores, scores.annotations["annotator"][rows[0]])
        raise NotFoundError(
            f"The last run scored no annotation or annotator {id!r}. "
            "Check the id, or run `trustgraph score` if it is new."
        )

    def _explain_annotation(self, scores: Scores, row: int) -> dict[str, Any]:
        explained = explanation.of_annotation(scores, row)
        ids, minter = pl.Series([explained["id"]]), self._store.settings.minter
        # The inbox first: a verdict moves from there to the store.
        posted = inbox.waiting(self._store).filter(annotation=explained["id"])
        posted = posted.with_columns(
            value=pl.col("verdict").replace_strict(inbox.VERDICTS, return_dtype=pl.Int8)
        )
        with self._store.reading() as reader:
            stored = reviews.since_run(ids, scores, reader, minter)
        recent = pl.concat([stored, posted], how="diagonal").unique(
            "reviewer", keep="last", maintain_order=True
        )
        is_link = scores.annotations["motivation"][row] in dialects.LINKING
        return explained | {
            "reviews_since": recent.select("reviewer", "verdict", "value", "time").to_dicts(),
            "link": self.explain_link(explained["id"]) if is_link else None,
        }

    def _scores_at_hand(self) -> Scores | None:
        with suppress(StoreError):  # a verdict is worth keeping without the last run's detail
            return self._scores_if_any()
        return None

    def _review_rows(self, given: Sequence[Review], scores: Scores | None) -> pl.DataFrame:
        """Reviews of annotations that are there, as `reviews.batch` takes them."""
        store = self._existing
        with store.reading() as reader:
            statements = Statements(reader, store.settings.minter)
            rows = [asdict(one) | self._under_review(one, scores, statements) for one in given]
        return pl.DataFrame(rows, reviews.GIVEN)

    def _under_review(
        self, review: Review, scores: Scores | None, statements: Statements
    ) -> dict[str, str | None]:
        """The annotation's own id, and what the scores say of it now."""
        if review.reviewer is not None and not review.reviewer.strip():
            raise InputError("The reviewer's name is empty. Give one, or leave it out.")
        if scores and len(rows := self._rows_named(scores, "id", review.annotation)):
            now = scores.annotations.row(rows[0], named=True)
            # What a curator looks up themself is no random sample either.
            pick = now["pick"] or "doubt"
            return {"annotation": now["id"], "pick": pick, "decision": now["decision"]}
        term = statements.minter.one("annotation", review.annotation)
        if not statements.about(pl.Series([term]))["p"].is_in(dialects.TARGET).any():
            raise NotFoundError(
                f"There is no annotation {review.annotation!r}. `trustgraph queue` shows some ids."
            )
        return {"pick": None, "decision": None}

    def _rows_named(self, scores: Scores, column: str, name: str) -> pl.Series:
        """The scored rows with this name or IRI in a column, also as the public view gives it."""
        names = scores.annotations.get_column(column)
        if len(rows := (names == name).arg_true()):
            return rows
        minter = self._store.settings.minter
        kind = "agent" if column == "annotator" else "annotation"
        name = str(pl.select(minter.name(kind, minter.iri(kind, pl.lit(name)))).item())
        rows = (names == name).arg_true()
        if len(rows) or not ("~" in name or name.startswith("person-")):
            return rows
        pseudonyms = Pseudonyms(self._store.key, minter, pl.Series(dtype=pl.String))
        public = pseudonyms.person(column) if kind == "agent" else pseudonyms.keyed(column)
        return scores.annotations.select(pl.arg_where(public == name)).to_series()
