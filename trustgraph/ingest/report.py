"""What an import or a correction did, or would do."""

from dataclasses import dataclass, field

from trustgraph.store import Entry


@dataclass(frozen=True)
class TableReport:
    name: str
    kind: str
    """`annotations`, `reviews`, `profiles` or `artefacts`."""
    rows: int
    columns: dict[str, str]
    """The header that was read for each role."""
    others: list[str]
    """Headers with no role: unused, but kept as they are in profiles and artefacts."""


@dataclass(frozen=True)
class FileReport:
    """One file, folder or archive."""

    name: str
    id: str
    """What `withdraw` knows it by."""
    is_new: bool = True
    """False if it had been imported before, in which case it was not read again."""
    annotations: int = 0
    reviews: int = 0
    unscorable: int = 0
    triples: int = 0
    tables: list[TableReport] = field(default_factory=list)


@dataclass(frozen=True)
class ImportReport:
    files: list[FileReport]
    notes: list[str]
    """Whatever was left out, mended, replaced, or kept though it is incomplete."""
    withdrawn: list[Entry]
    """The earlier imports that were replaced."""


@dataclass(frozen=True)
class Erasure:
    annotations: int
    """Those that the person made, or gave a body to."""
    reviews: int
    """Those that the person made."""
    responses: int
    """Other people's reviews, replies and links that were about the person's annotations."""
    triples: int
    notes: list[str]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
