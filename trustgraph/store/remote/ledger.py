"""All-or-nothing writes on a store that promises no transactions.

A writer claims a lane, fills graphs that are named after its claim, and then adds one triple:
the next revision of the ledger, which says which graphs count. A revision is only added if none
came between. A newer claim on the lane ends the older one, whose graphs anyone may then drop.
"""

import json
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from trustgraph.errors import StoreError
from trustgraph.rdf import sparql, terms
from trustgraph.store.remote import graphs
from trustgraph.store.remote.dataset import Dataset
from trustgraph.store.remote.endpoint import Endpoint

FORMAT_VERSION = 1

_ATTEMPTS = 8

Content = dict[str, Any]


@dataclass(frozen=True)
class Draft:
    lane: str
    prefix: str

    def graph(self, purpose: str) -> str:
        """A name that no graph has had."""
        return f"{self.prefix}{uuid.uuid4().hex[:8]}-{purpose}"


class Ledger:
    """Owns the graphs whose names start with `prefix`. `in_use` gives those that must stay."""

    def __init__(
        self, endpoint: Endpoint, prefix: str, in_use: Callable[[], Collection[str]]
    ) -> None:
        self._endpoint, self._prefix, self._in_use = endpoint, prefix, in_use
        self.graph = f"{prefix}ledger"

    def read(self) -> Content:
        return self._head()[1]

    @contextmanager
    def drafting(self, lane: str) -> Iterator[Draft]:
        """Claim a lane. What was not committed, now or by an earlier writer, is dropped."""
        draft = Draft(lane, f"{self._prefix}{uuid.uuid4().hex[:16]}-")
        self._change(lambda old: old | {"claims": old["claims"] | {lane: draft.prefix}})
        try:
            yield draft
        except BaseException:
            with suppress(StoreError):
                self._release(draft)
            raise
        try:
            self._release(draft)
        except StoreError as error:
            raise StoreError(
                f"The change was made, but the graphs that it replaces are still there. {error} "
                "The next write drops them."
            ) from error

    def commit(self, draft: Draft, changes: Content, ending: Collection[str] = ()) -> None:
        """Make changes visible, and end the claims on the lanes in `ending`."""

        def changed(old: Content) -> Content:
            if all(old.get(name) == value for name, value in changes.items()):
                return old
            if old["claims"].get(draft.lane) != draft.prefix:
                raise StoreError(
                    f"Another command has overtaken this one on {self._endpoint.name}, or has "
                    "withdrawn evidence meanwhile. Nothing was changed. Run it again."
                )
            claims = {lane: claim for lane, claim in old["claims"].items() if lane not in ending}
            return old | changes | {"claims": claims}

        self._change(changed)

    def _release(self, draft: Draft) -> None:
        def released(old: Content) -> Content:
            claims = {lane: one for lane, one in old["claims"].items() if one != draft.prefix}
            return old | {"claims": claims}

        # In this order: a graph that is listed was claimed before the ledger is read.
        listed = [name for name in graphs.names(self._endpoint) if name.startswith(self._prefix)]
        content = self._change(released)
        keep, claims = {self.graph, *self._in_use()}, tuple(content["claims"].values())
        graphs.drop(
            self._endpoint, (g for g in listed if g not in keep and not g.startswith(claims))
        )

    def _change(self, change: Callable[[Content], Content]) -> Content:
        """Apply a change until the ledger shows it, so a lost answer or a lost race is harmless."""
        for attempt in range(_ATTEMPTS):
            revision, old = self._head()
            new, graph = change(old), f"<{self.graph}>"
            if new == old:
                if attempt:
                    before = terms.constant(self._name(revision))
                    self._endpoint.update(sparql.load("remote/prune", graph=graph, before=before))
                return old
            name = self._name(revision + 1)
            self._endpoint.update(
                sparql.load(
                    "remote/revise",
                    graph=graph,
                    revision=f"<{name}{uuid.uuid4().hex[:8]}>",
                    start=terms.constant(name),
                    content=terms.constant(json.dumps(new, ensure_ascii=False)),
                )
            )
        raise StoreError(
            f"{self._endpoint.name} accepts updates and does not show them. "
            "Check the update URL, and that queries do not go to a replica."
        )

    def _name(self, revision: int) -> str:
        return f"{self.graph}-{revision:012d}-"

    def _head(self) -> tuple[int, Content]:
        head = Dataset(self._endpoint, [self.graph]).first("head")
        if not head:
            return 0, {"format": FORMAT_VERSION, "claims": {}}
        content = json.loads(head["content"])
        if content["format"] > FORMAT_VERSION:
            raise StoreError(
                f"A newer trustgraph wrote to {self._endpoint.name}. Upgrade this one."
            )
        return int(head["revision"].split("-")[-2]), content
