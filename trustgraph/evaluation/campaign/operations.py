"""A campaign's steps, a method for each subcommand."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from trustgraph import progress
from trustgraph.errors import InputError, NotFoundError
from trustgraph.evaluation.campaign import (
    agreement,
    checking,
    coverage,
    items,
    normalising,
    outputs,
    ratings,
    records,
    samples,
)
from trustgraph.evaluation.campaign.agreement import Agreement
from trustgraph.evaluation.campaign.checking import Recorded
from trustgraph.evaluation.campaign.criteria import CRITERIA
from trustgraph.evaluation.campaign.ledger import Ledger
from trustgraph.evaluation.campaign.results import linked_results, read_results
from trustgraph.ingest.named_tables import Source

if TYPE_CHECKING:
    from trustgraph.evaluation.campaign.report import Report
    from trustgraph.linking.run import Linked


class Campaign:
    """Get one from `TrustStore.campaign`. All of its state is in the store."""

    criteria = CRITERIA

    def __init__(self, ledger: Ledger, link: Callable[..., "Linked"]) -> None:
        self.name = ledger.name
        self._ledger = ledger
        self._link = link

    def add(
        self,
        tool: str,
        results: Source | None = None,
        link: str | None = None,
        running_text: bool = False,
    ) -> int:
        """Add a file or frame of a tool's results, or else the links that it has in the store.

        With `link`, the table holds mentions, and that configuration of the linker is the tool.
        Returns the number of enrichments, or 0 if just these had been added before.
        """
        if not (tool := tool.strip()):
            raise InputError("The tool's name is empty. Give one, such as spotlight.")
        if (link and results is None) or (running_text and not link):
            raise InputError("To run the linker, give both --link and a table of mentions.")
        if results is None:
            return outputs.adopt(self._ledger, tool)
        if link:
            linker = partial(self._link, configuration=link, running_text=running_text)
            results = linked_results(results, lambda mentions: linker(mentions).links)
        with progress.step("Reading the results"):
            rows = read_results(results, self._ledger.minter)
        return outputs.add_results(self._ledger, tool, rows)

    def coverage(self, by: str = "tool") -> pl.DataFrame:
        """Enrichments, entities and records by `tool`, `property` or `dataset`."""
        return coverage.coverage(outputs.read_outputs(self._ledger), by, self._ledger.minter)

    def normalise(self, prefer: Sequence[str] = (), via: Sequence[str] = ()) -> pl.DataFrame:
        """Count what maps to the preferred data sets, for each tool and data set.

        `prefer` says how their IRIs begin, best first: GeoNames, then DBpedia, until it is given.
        `via` names properties to follow besides `owl:sameAs` and `skos:exactMatch`. Both are
        kept for later samples.
        """
        found = outputs.read_outputs(self._ledger)
        normalising.set_rules(self._ledger, _listed(prefer), _listed(via))
        return coverage.outcomes(normalising.normalised(self._ledger, found))

    def unmapped(self) -> pl.DataFrame:
        """The entities that reach no preferred data set, or several members of one."""
        found = outputs.read_outputs(self._ledger)
        return coverage.unmapped(normalising.normalised(self._ledger, found))

    def sample(
        self,
        size: int | None = None,
        allocation: str = "balanced",
        seed: int = 0,
        raters: Sequence[str] = (),
        overlap: int | None = None,
    ) -> pl.DataFrame:
        """Draw from each agreement set, and return the sets with their weights.

        `balanced` spends `size` ratings (250 for each tool) so as to even out the tools' margins
        of error. `report` takes up to `size` (100) from each set. All `raters` get `overlap` of
        them (50). The sample supersedes the last; ratings of what is in both still count.
        """
        outputs.listed(self._ledger)
        with progress.step("Drawing the sample"):
            samples.draw_sample(self._ledger, allocation, size, seed, _listed(raters), overlap)
        return samples.shown(self._sample().strata)

    def raters(self) -> list[str]:
        """Empty if the sample is open to anybody."""
        return self._sample().raters

    def items(self, rater: str, only: str | None = None) -> pl.DataFrame:
        """A rater's enrichments, or `only` one, in context and with their present answers."""
        own = self._sample().items_of(rater)
        if only is not None and (own := own.filter(enrichment=only)).is_empty():
            raise NotFoundError(f"{rater!r} has no enrichment {only!r} to rate.")
        given = ratings.read_ratings(self._ledger).filter(rater=rater).drop("rater", "review")
        found = items.in_context(self._ledger, own)
        return found.join(given, on="enrichment", how="left", maintain_order="left")

    def states(self, rater: str) -> pl.DataFrame:
        """Each `enrichment` of a rater and whether it is `rated`. Empty for a stranger."""
        return self._tasks(rater).drop("rater").sort("enrichment")

    def sheets(self, folder: str | os.PathLike[str], raters: Sequence[str] = ()) -> list[Path]:
        """Write a workbook for each rater, or for these, and return the files."""
        from trustgraph.evaluation.campaign.sheets import write_sheets

        names = _listed(raters) or self.raters() or ["rater"]
        return write_sheets({name: self.items(name) for name in names}, Path(folder))

    def rate(
        self,
        enrichment: str,
        rater: str,
        correctness: str,
        name_match: str | None = None,
        concept_match: str | None = None,
        comment: str | None = None,
    ) -> None:
        """Record one rating, in the codes of `criteria`. A rater's latest stands."""
        given = (enrichment, rater, correctness, name_match, concept_match, comment)
        cells = [(cell or "").strip() or None for cell in (*given, None)]
        schema = dict.fromkeys((*ratings.COLUMNS, "place"), pl.String)
        if checking.submit(self._ledger, pl.DataFrame([cells], schema, orient="row")).missing:
            raise InputError("The rating is invalid: the correctness is missing.")

    def rate_all(self, *tables: Source) -> Recorded:
        """Record filled-in sheets, other tables or frames. If any row is invalid, none is."""
        return checking.submit(self._ledger, checking.read_rows(tables))

    def retract(self, enrichment: str, rater: str) -> None:
        """Take back a rating, if there is one."""
        ratings.retract(self._ledger, enrichment, rater)

    def progress(self) -> pl.DataFrame:
        """How many each `rater` has `assigned`, `rated` and `missing`."""
        rated = pl.col("rated")
        counts = {"assigned": pl.len(), "rated": rated.sum(), "missing": (~rated).sum()}
        return self._tasks().group_by("rater", maintain_order=True).agg(**counts)

    def missing(self, rater: str | None = None) -> pl.DataFrame:
        """Each `rater` and `enrichment` that is still to be rated."""
        return self._tasks(rater).filter(~pl.col("rated")).drop("rated")

    def agreement(self, table: Source | None = None) -> Agreement:
        """Of this campaign's raters, or of a table with `enrichment`, `rater`, `correctness`."""
        if table is not None:
            return agreement.measure(checking.answered(checking.read_rows([table]))[0])
        return agreement.in_sample(self._ledger, self._sample())

    def report(self) -> "Report":
        from trustgraph.evaluation.campaign.report import report

        with progress.step("Working out the report"):
            return report(self._ledger)

    def records(
        self, table: Source | None = None, size: int = 1000, by: str | None = None, seed: int = 0
    ) -> pl.DataFrame:
        """Evenly spread rows of a table, or records of the store: `size` for each value of `by`."""
        return records.spread(records.collection(self._ledger, table, by), size, by, seed)

    def _sample(self) -> samples.Sample:
        return samples.current_sample(self._ledger)

    def _tasks(self, rater: str | None = None) -> pl.DataFrame:
        tasks = samples.progress(self._sample(), ratings.read_ratings(self._ledger))
        return tasks.filter((pl.col("rater") == rater).fill_null(True)) if rater else tasks


def _listed(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
