"""`trustgraph import` of a table and of a W3C annotation page, beside Oxigraph's bulk loader.

The floor is the time that the loader takes to put the triples that the import made in a default
graph, which is quicker than a named one. The import's time is the whole command's.
"""

import argparse
import json
import tempfile
from pathlib import Path

import pyoxigraph as ox

from benchmarks import generators, harness
from trustgraph.rdf import triples
from trustgraph.store import open_store


def annotation_page(table):
    """Tags with embedded bodies on regions of canvases, and their verdicts as reviews."""
    site, items = "https://museum.example", []
    for number, row in enumerate(table.iter_rows(named=True)):
        items.append(
            {
                "id": f"{site}/annotation/{row['id']}",
                "type": "Annotation",
                "motivation": "tagging",
                "creator": f"{site}/user/{row['annotator']}",
                "created": row["time"],
                "body": {"type": "TextualBody", "value": row["tag"]},
                "target": f"{site}/canvas/{row['target']}#xywh={number % 900},40,120,80",
            }
        )
        if row["verdict"]:
            review = {"motivation": "assessing", "bodyValue": row["verdict"]}
            items.append({"type": "Annotation", "target": items[-1]["id"], **review})
    return {
        "@context": "http://www.w3.org/ns/anno.jsonld",
        "id": f"{site}/page/1",
        "type": "AnnotationPage",
        "items": items,
    }


def measure(what, size, file, target, repeats):
    """The best of several runs of each, taken in turn so that both meet the same load."""
    costs, floors = [], []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            location, ntriples = Path(folder, "store"), Path(folder, "floor.nt")
            costs.append(harness.command("import", file, "--store", location))
            store = open_store(location)
            [entry] = store.entries()
            triples.write(store.triples_of(entry.id), ntriples)
            floors.append(harness.timed(ox.Store(Path(folder, "floor")).bulk_load, path=ntriples))
    cost = min(costs, key=lambda cost: cost.seconds)
    return {
        "input": what,
        "annotations": size,
        "triples": entry.triples,
        "import (s)": cost.seconds,
        "bulk loader (s)": min(floors),
        "ratio": cost.seconds / min(floors),
        "target": target,
        "memory (GB)": cost.gigabytes,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=450_000, help="of the table; 0 for none")
    parser.add_argument("--annotations", type=int, default=45_000, help="in the JSON-LD page")
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as folder:
        if options.rows:
            file = Path(folder, "tags.csv")
            generators.campaign(options.rows).write_csv(file)
            results.append(measure("CSV", options.rows, file, 1.5, options.repeats))
        if options.annotations:
            file = Path(folder, "page.jsonld")
            file.write_text(json.dumps(annotation_page(generators.campaign(options.annotations))))
            results.append(measure("JSON-LD", options.annotations, file, 3.0, options.repeats))
    harness.table(results)


if __name__ == "__main__":
    main()
