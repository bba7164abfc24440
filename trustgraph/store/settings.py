"""What a store knows about its owner."""

import os
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pyoxigraph as ox

from trustgraph.errors import InputError
from trustgraph.rdf.minting import Minter
from trustgraph.store.locks import Turns


@dataclass(frozen=True)
class Settings:
    base_iri: str = "https://example.org/trust/"
    institution: str = "Unnamed institution"
    licence: str | None = None
    """The IRI of the licence that scores are published under."""

    def __post_init__(self) -> None:
        for what, iri in (("base IRI", self.base_iri), ("licence", self.licence)):
            try:
                if iri is not None:
                    ox.NamedNode(iri)
            except ValueError as error:
                raise InputError(f"The {what} {iri!r} is not an IRI: {error}.") from error
        base = self.base_iri
        if not base.startswith(("http://", "https://")) or not base.endswith("/") or "#" in base:
            raise InputError(
                f"The base IRI {base!r} must be a web address that ends in a slash, "
                "such as https://data.example.org/trust/."
            )

    @property
    def minter(self) -> Minter:
        return Minter(self.base_iri)


def pseudonym_key(folder: Path) -> bytes:
    """The key in `folder`, made on first use and readable by its owner alone."""
    path = folder / "pseudonym.key"
    if not path.exists():
        with Turns(folder / "key.lock", "Waiting for the store").take():
            if not path.exists():  # or another process was first
                with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                    draft.write(secrets.token_hex(32))
                    draft.flush()
                    os.fsync(draft.fileno())
                Path(draft.name).replace(path)
    return bytes.fromhex(path.read_text())
