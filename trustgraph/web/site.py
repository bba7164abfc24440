"""The state of a running server, as its routes are given it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

import anyio
import anyio.to_thread
from fastapi import Depends, Request

from trustgraph.api import TrustStore
from trustgraph.errors import TrustGraphError
from trustgraph.publishing.reviews import Review
from trustgraph.web import limits
from trustgraph.web.limits import LimitError, Limits
from trustgraph.web.upkeep import Follower, Scorer, Settler
from trustgraph.web.workers import Pool, Result

_SETTLE_SECONDS = 1.0


class Site(ABC):
    """What both kinds of server have: a store to read, and workers that query it."""

    def __init__(self, query_limits: Limits) -> None:
        self.limits = query_limits
        self._pool = Pool(query_limits)
        self._slots = anyio.CapacityLimiter(limits.RUNNING_QUERIES)

    @property
    @abstractmethod
    def store(self) -> TrustStore: ...

    async def ask(self, task: Callable[..., Result], *arguments: Any) -> Result:
        """Run one of `tasks` on the store, in a worker and under the limits."""
        if self._slots.statistics().tasks_waiting >= limits.WAITING_QUERIES:
            raise LimitError("Too many queries are waiting. Try again in a moment.")

        return await anyio.to_thread.run_sync(self._call, task, arguments, limiter=self._slots)

    def _call(self, task: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
        return self._pool.call(task, self.store.location, *arguments)

    def end_queries(self) -> None:
        self._pool.stop()

    def stop(self) -> None:
        self.end_queries()


class PublicSite(Site):
    def __init__(self, location: str, query_limits: Limits) -> None:
        super().__init__(query_limits)
        self._follower = Follower(location)

    @property
    def store(self) -> TrustStore:
        return self._follower.copy

    def _call(self, task: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
        try:
            return super()._call(task, arguments)
        finally:
            _ = self.store  # raises if somebody was erased meanwhile, and the copy with them

    def stop(self) -> None:
        self._follower.stop()
        super().stop()


class Workbench(Site):
    def __init__(self, store: TrustStore, query_limits: Limits) -> None:
        super().__init__(query_limits)
        self._store = store
        self.scorer = Scorer(store)
        self.settler = Settler(store, self.scorer)
        with suppress(TrustGraphError):  # loads the run now. If that fails, the pages say why.
            store.summary()

    @property
    def store(self) -> TrustStore:
        return self._store

    def post(self, *reviews: Review) -> None:
        """They are on disk on return."""
        self.store.post_reviews(reviews)
        self.settler.ask_soon()

    def _call(self, task: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
        self.settler.hurry(_SETTLE_SECONDS)  # a query should see the verdicts given so far
        return super()._call(task, arguments)

    def stop(self) -> None:
        self.scorer.stop()
        super().stop()
        self.settler.hurry(_SETTLE_SECONDS)
        self.settler.stop()


async def _site(request: Request) -> Any:
    return request.app.state.site


AnySite = Annotated[Site, Depends(_site)]
Bench = Annotated[Workbench, Depends(_site)]
