"""`publish` beside a plain upload of the same triples: `python -m benchmarks.publishing`.

Both run in this process against servers that it starts on loopback. The plain upload is one
Graph Store PUT of the exported public view. It is not timed making that file, and `publish` is.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import httpx

from benchmarks.generators import campaign
from benchmarks.harness import table, timed
from tests.remote import servers
from trustgraph import TrustStore

_SERVERS = {
    "Virtuoso": (servers.virtuoso, "virtuoso-t"),
    "Oxigraph": (servers.oxigraph, "oxigraph"),
}


def upload(server, store, file):
    server.put("urn:example:upload", file.read_bytes(), "application/n-triples")


def publish(server, store, file):
    store.publish(server.url)


def first_and_again(name, action, store, file, retries=8):
    """Seconds into a new server, and then in place of what is there."""
    start, program = _SERVERS[name]
    found = shutil.which(program, path=Path(sys.executable).parent) or program
    try:
        with tempfile.TemporaryDirectory() as folder, start(found, Path(folder)) as url:
            server = servers.Server(url)
            return [timed(action, server, store, file) for _ in range(2)]
    except httpx.HTTPStatusError as error:  # a large plain upload often deadlocks Virtuoso
        if not retries or "deadlocked" not in error.response.text:
            raise
        return first_and_again(name, action, store, file, retries - 1)


def compare(name, store, file, repeats):
    runs = {upload: [], publish: []}
    for _ in range(repeats):
        for action, seconds in runs.items():
            seconds.append(first_and_again(name, action, store, file))
    for index, case in enumerate(("first", "again")):
        floor, ours = (statistics.median(run[index] for run in one) for one in runs.values())
        yield {
            "store": name,
            "case": case,
            "upload s": floor,
            "publish s": ours,
            "ratio": ours / floor,
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=25_000, help="annotations")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--stores", nargs="+", choices=_SERVERS, default=list(_SERVERS))
    arguments = parser.parse_args()
    os.environ.update(
        TRUSTGRAPH_TARGET_USER=servers.USER, TRUSTGRAPH_TARGET_PASSWORD=servers.PASSWORD
    )
    with tempfile.TemporaryDirectory() as folder:
        tags, file = Path(folder, "tags.csv"), Path(folder, "public.nt")
        campaign(arguments.size).write_csv(tags)
        store = TrustStore(Path(folder, "store"))
        store.import_files(tags)
        store.score()
        store.export(file)
        print(f"{arguments.size:,} annotations, {file.stat().st_size / 1e6:,.0f} MB\n")
        table(
            [
                row
                for name in arguments.stores
                for row in compare(name, store, file, arguments.repeats)
            ]
        )


if __name__ == "__main__":
    main()
