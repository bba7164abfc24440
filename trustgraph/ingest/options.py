"""What a user can say about how files are to be read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from trustgraph.errors import InputError
from trustgraph.ingest.tables.columns import ROLES

Values = str | Iterable[object]
"""Verdict values: a list, or one text with commas between them."""

_DATE_ORDERS = {None: None, "day-first": True, "month-first": False}


@dataclass(frozen=True)
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)
    """The header for a role; "" leaves the role empty."""
    accept: Values = ()
    reject: Values = ()
    ignore: Values = ()
    kind: str | None = None
    dates: str | None = None

    def __post_init__(self) -> None:
        roles = dict.fromkeys(role for roles in ROLES.values() for role in roles)
        for what, values, known in (
            ("role", self.columns, roles),
            ("kind of table", [self.kind] if self.kind else [], ROLES),
            ("order of dates", [self.dates], _DATE_ORDERS),
        ):
            for value in values:
                if value not in known:
                    choices = ", ".join(filter(None, known))
                    raise InputError(f"{value!r} is no {what}. Choose from {choices}.")

    @property
    def fingerprint(self) -> str:
        """The same file with other options is another import."""
        return repr((sorted(self.columns.items()), sorted(self.meanings), self.kind, self.dates))

    @property
    def day_first(self) -> bool | None:
        return _DATE_ORDERS[self.dates]

    @property
    def meanings(self) -> list[tuple[str, int]]:
        """Each verdict value that the user has explained, with 1, -1 or 0."""
        return [
            (str(text).strip(), value)
            for texts, value in ((self.accept, 1), (self.reject, -1), (self.ignore, 0))
            for text in (texts.split(",") if isinstance(texts, str) else texts)
            if str(text).strip()
        ]
