"""A campaign as one rater sees it, an item at a time."""

from typing import TYPE_CHECKING, Any

import polars as pl

from trustgraph.api.campaigns import Campaigns
from trustgraph.store import Entry

if TYPE_CHECKING:
    from trustgraph.evaluation.campaign.pinned import PinnedCampaign


class Rating(Campaigns):
    _pinned_campaigns: tuple[list[Entry] | None, dict[str, "PinnedCampaign"]] = (None, {})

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
        chosen = self._pinned(campaign or names[0])
        states = chosen.states(rater)
        if id:
            items = chosen.items(rater, only=id)
        elif missing := _next_missing(states, after):
            items = chosen.blank_items(rater).filter(enrichment=missing)
        else:
            items = pl.DataFrame()
        return {
            "campaigns": names,
            "campaign": chosen.name,
            "criteria": chosen.criteria,
            "states": states.to_dicts(),
            "item": next(items.iter_rows(named=True), None),
        }

    def _pinned(self, name: str) -> "PinnedCampaign":
        """The same object until something other than a verdict enters or leaves the store."""
        from trustgraph.evaluation.campaign.pinned import PinnedCampaign

        evidence = [one for one in self._store.entries() if one.kind not in ("review", "ratings")]
        known, pinned = self._pinned_campaigns
        if known != evidence:
            _, pinned = self._pinned_campaigns = (evidence, {})
        return pinned.setdefault(name, PinnedCampaign(self.campaign(name)))


def _next_missing(states: pl.DataFrame, after: str) -> str | None:
    """The first `enrichment` that is not `rated`, going round from `after`."""
    index = states["enrichment"].index_of(after)
    start = 0 if index is None else index + 1
    missing = pl.concat([states[start:], states[:start]]).filter(~pl.col("rated"))
    return next(iter(missing["enrichment"]), None)
