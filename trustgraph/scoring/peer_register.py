"""Which peers a store hears. Each is one batch, which bears its name."""

import hashlib
from pathlib import Path

import polars as pl

from trustgraph.errors import InputError, NotFoundError
from trustgraph.evidence import Evidence, Statements
from trustgraph.ingest.reading import read_graph
from trustgraph.rdf import triples
from trustgraph.scoring import peer_records, peers
from trustgraph.store import Batch, Settings, Store

_KIND = "peer"
_OVERVIEW = pl.Schema(
    {
        "peer": pl.String(),
        "trust": pl.Float64(),
        **dict.fromkeys(("agreements", "disagreements", "opinions", "set_aside"), pl.Int64()),
        **dict.fromkeys(("annotations", "annotators"), pl.Int64()),
    }
)


def add(store: Store, file: Path, name: str | None, trust: float | None, same_names: bool) -> str:
    """Take in an export, in place of that peer's earlier one, and return the peer's name."""
    if trust is not None and not 0 <= trust <= 1:
        raise InputError(f"The trust must lie between 0 and 1, such as 0.8, not {trust}.")
    minter, stated = store.settings.minter, None if trust is None else float(trust)
    data = read_graph(file, minter)
    try:
        export = peer_records.open_export(data)
        name = _name(name, export.institution)
        said = peer_records.describe(export, name, stated, minter, same_names)
    except InputError as error:
        raise InputError(f"Cannot take {file} as a peer. {str(error).rstrip('.')}.") from error
    batch = Batch(hashlib.sha256(triples.to_bytes(said)).hexdigest()[:20], _KIND, name, said)
    with store.locked():
        _refuse_twice(store, export.run, name)
        store.write([batch], remove=[id_ for id_ in _batches(store, name) if id_ != batch.id])
    return name


def remove(store: Store, name: str) -> None:
    with store.locked():
        if not (batches := _batches(store, name)):
            raise NotFoundError(f"There is no peer {name!r}. See `trustgraph peer list`.")
        store.write(remove=batches)


def overview(evidence: Evidence) -> pl.DataFrame:
    ours = evidence.annotations["annotator"].implode()
    rows = [
        (
            *(peer.name, peer.trust, peer.agreements, peer.disagreements),
            *(peer.opinions, peer.set_aside, len(peer.annotations)),
            peer.expertise["annotator"].unique().is_in(ours).sum(),
        )
        for peer in peers.hear(evidence).peers
    ]
    return pl.DataFrame(rows, _OVERVIEW, orient="row")


def _batches(store: Store, name: str) -> list[str]:
    return [entry.id for entry in store.entries() if (entry.kind, entry.name) == (_KIND, name)]


def _name(given: str | None, institution: str | None) -> str:
    name = (institution if given is None else given) or ""
    if not name.strip() or (given is None and name == Settings().institution):
        raise InputError("It does not name its institution, so give --name")
    return name.strip()


def _refuse_twice(store: Store, run: str, name: str) -> None:
    with store.reading_evidence() as reader:
        known = peer_records.read_peers(Statements(reader, store.settings.minter))
    for other in known.filter(pl.col("peer") != name, run=run)["peer"]:
        raise InputError(
            f"These scores are here already, as the peer {other!r}, and would count twice. "
            "Use that name, or remove that peer first."
        )
