"""How long the workbench takes to answer: idle, and through the whole of a scoring run."""

import argparse
import random
import re
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import generators, harness
from tests.web.support import served_by_command
from trustgraph import TrustStore

VERDICT = "verdict and next item"
RATING = "rating and next item"
FLOOR = "floor: a static file"
PAUSE_SECONDS = 0.05
"""Between requests, so that the scorer, which yields to the server, gets on at all."""
_LARGEST_TOPICS = """SELECT ?name { ?relationship hoonoh:toTopic/skos:prefLabel ?name
    FILTER(STRSTARTS(?name, "tag")) } GROUP BY ?name ORDER BY DESC(COUNT(*)) ?name LIMIT 20"""


def pages(size, topics, dice):
    number = dice.randrange(size // 90)
    return {
        "overview": "/",
        "review": "/review",
        "annotations": f"/annotations?page={dice.randrange(1, 20)}",
        "search": f"/annotations?q=TAG{number}&decision=review&order=newest",
        "annotators": "/annotators",
        "topics": "/topics",
        "annotation": f"/annotation?id=a{dice.randrange(size)}",
        "annotator": f"/annotator?name=user{number}",
        "artefact": f"/artefact?name=object{number}",
        "topic": f"/topic?name={dice.choice(topics)}",
        "linked data": f"/trust/annotation/a{dice.randrange(size)}",
        "SPARQL": "/sparql",
        "import": "/import",
        "API: a score": f"/api/score?id=a{dice.randrange(size)}",
        "API: a named query": f"/api/queries/trusted-tags?artefact=object{number}",
        "API: an explanation": f"/api/explanation?id=a{dice.randrange(size)}",
        FLOOR: "/static/style.css",
    }


class Visitor:
    def __init__(self, client):
        self.client = client
        self.client.headers["Accept"] = "text/html"
        self.client.follow_redirects = True
        self.times = defaultdict(list)
        self.item = None

    def request(self, name, path, **data):
        time.sleep(PAUSE_SECONDS)
        start = time.perf_counter()
        answer = self.client.post(path, data=data) if data else self.client.get(path)
        self.times[name].append(1000 * (time.perf_counter() - start))
        return answer.raise_for_status().text

    def browse(self, paths):
        for name, path in paths.items():
            self.request(name, path)

    def judge(self):
        if self.item is None:
            screen = self.request("review", "/review")
        else:
            verdict = ("accept", "reject")[len(self.times[VERDICT]) % 2]
            screen = self.request(VERDICT, "/review", id=self.item, verdict=verdict)
        self.item = re.search(r'name="id" value="([^"]*)"', screen)[1]

    def rate(self):
        item = re.search(r'name="id" value="([^"]*)"', self.request("rate", "/rate"))[1]
        self.request(RATING, "/rate", campaign="default", id=item, correctness="I")


def enrichments(entities):
    """A tool's links for a thousand records, so that there is something to rate."""
    number = pl.int_range(1000)
    return pl.select(
        record=pl.format("object{}", number),
        property=pl.lit("dc:title"),
        entity=pl.format("urn:entity:{}", number % entities),
        confidence=1.0,
        literal=pl.lit("tulip"),
    )


def prepared(size, folder):
    store = TrustStore(folder / f"store-{size}")
    if not store.exists:
        generators.campaign(size).write_csv(folder / "tags.csv")
        harness.command("import", folder / "tags.csv", "--store", store.location)
    if store.campaigns().is_empty():
        store.campaign().add("tool-a", enrichments(50))
        store.campaign().add("tool-b", enrichments(100))
        store.campaign().sample(size=500)
        harness.command("score", "--store", store.location)
    return store


def at_once(running, store, verdicts):
    """Eight reviewers, each giving a verdict about once a second."""

    def review(number):
        dice = random.Random(number)
        visitor = Visitor(running.client(store.token_add(f"reviewer-{number}")))
        for _ in range(verdicts + 1):
            time.sleep(dice.uniform(0.5, 1.5))
            visitor.judge()
            if number == 0:
                running.client().post("/score")
        return visitor.times[VERDICT]

    with ThreadPoolExecutor(8) as pool:
        return [one for times in pool.map(review, range(8)) for one in times]


def measure(size, store, rounds):
    dice = random.Random(0)
    topics = store.query(_LARGEST_TOPICS)["name"].to_list()
    with served_by_command(store.location) as (running, _):
        idle, busy = Visitor(running.client()), Visitor(running.client())
        for _ in range(rounds):
            idle.browse(pages(size, topics, dice))
        # Runs follow each other without a rest. Go on until one has ended and been swapped in.
        before, done = store.last_run()["time"], 0
        while done < rounds or store.last_run()["time"] == before:
            busy.client.post("/score")
            for _ in range(10):
                busy.judge()
            busy.rate()
            busy.browse(pages(size, topics, dice))
            done += 1
        busy.times[f"{VERDICT}, 8 reviewers"] = at_once(running, store, rounds)
    return [
        {
            "annotations": size,
            "request": name,
            "idle p95, ms": idle.times[name] and float(np.percentile(idle.times[name], 95)),
            "scoring p50, ms": float(np.median(times)),
            "scoring p95, ms": float(np.percentile(times, 95)),
            "target, ms": "" if name == FLOOR else 100 if "next item" in name else 300,
            "requests": len(times),
        }
        for name, times in busy.times.items()
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 45_000, 450_000])
    parser.add_argument("--rounds", type=int, default=30, help="visits to each page, at least")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the stores between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for size in arguments.sizes:
            store = prepared(size, arguments.keep or Path(folder))
            harness.table(measure(size, store, arguments.rounds))


if __name__ == "__main__":
    main()
