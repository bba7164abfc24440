"""A campaign as one rater sees it, an item at a time."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import polars as pl

from trustgraph.api.campaigns import Campaigns


class Rating(Campaigns):
    def rating_sheet(
        self, rater: str, campaign: str = "", id: str = "", after: str = ""
    ) -> dict[str, Any]:
        """The sampled `campaigns` and, for one of them, the rater's `states` and one `item`.

        That is `id`, or else the first that is not rated, looking from `after` onwards.
        """
        names = (
            self.campaigns().filter("sampled")["campaign"].to_list() if self._store.exists else []
        )
        if not names:
            return {"campaigns": names}
        chosen = self.campaign(campaign or names[0])
        states = chosen.states(rater)
        if id:
            items = chosen.items(rater, only=id)
        elif missing := _next_missing(states, after):
            evidence = (
                one for one in self._store.entries() if one.kind not in ("review", "ratings")
            )
            items = self._blank_items(chosen.name, rater, tuple(evidence)).filter(
                enrichment=missing
            )
        else:
            items = pl.DataFrame()
        return {
            "campaigns": names,
            "campaign": chosen.name,
            "criteria": chosen.criteria,
            "states": states.to_dicts(),
            "item": next(items.iter_rows(named=True), None),
        }

    @cached_property
    def _blank_items(self) -> Callable[[str, str, object], pl.DataFrame]:
        """A rater's items without their answers, kept while the evidence stays as it is."""

        @lru_cache(maxsize=32)
        def items(name: str, rater: str, _evidence: object) -> pl.DataFrame:
            campaign = self.campaign(name)
            answers = ("comment", *(criterion.name for criterion in campaign.criteria))
            return campaign.items(rater).with_columns(**dict.fromkeys(answers))

        return items


def _next_missing(states: pl.DataFrame, after: str) -> str | None:
    """The first `enrichment` that is not `rated`, going round from `after`."""
    index = states["enrichment"].index_of(after)
    start = 0 if index is None else index + 1
    missing = pl.concat([states[start:], states[:start]]).filter(~pl.col("rated"))
    return next(iter(missing["enrichment"]), None)
