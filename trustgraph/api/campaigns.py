"""Comparing enrichment tools."""

from typing import TYPE_CHECKING

import polars as pl

from trustgraph.api.linking import Linking
from trustgraph.errors import InputError

if TYPE_CHECKING:
    from trustgraph.evaluation.campaign.operations import Campaign


class Campaigns(Linking):
    def campaign(self, name: str = "default") -> "Campaign":
        """The campaign of this name, with a method for each subcommand. `add` starts it."""
        from trustgraph.evaluation.campaign.ledger import Ledger
        from trustgraph.evaluation.campaign.operations import Campaign

        if not name.strip():
            raise InputError("The campaign's name is empty. Give one, or leave it out.")
        return Campaign(Ledger(self._store, name.strip()), self.link)

    def campaigns(self) -> pl.DataFrame:
        """Each `campaign`, its number of `tools`, and whether it has been `sampled`."""
        from trustgraph.evaluation.campaign.ledger import overview

        return overview(self._existing)
