"""`weighted` with WordNet on simulated English tags, beside pair-by-pair loops.

Each loop is timed on a sample of the tags, with WordNet already in memory, and scaled up.
`weighted` is timed from cold, reading WordNet included. NLTK is timed too if it is installed.
"""

import argparse
import shutil
import tempfile
import time
import warnings
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import polars as pl
import wordfreq

from benchmarks import generators, harness, plain_wordnet
from trustgraph.evidence import apply_rules
from trustgraph.ingest.frames import raw_evidence
from trustgraph.scoring.methods import method_named
from trustgraph.scoring.options import Options


def english_campaign(size, folder=plain_wordnet.WORDNET, **options):
    """A simulated campaign whose n-th commonest tag is English's n-th commonest noun."""
    lines = (folder / "index.noun").read_text("utf-8").splitlines()
    nouns = {line.split(" ")[0] for line in lines}
    words = [word for word in wordfreq.top_n_list("en", 200_000) if word in nouns and len(word) > 3]
    rank = pl.col("tag").str.strip_prefix("tag").cast(pl.Int64)
    table = generators.campaign(size, **options)
    return table.with_columns(tag=pl.lit(pl.Series(words)).gather(rank % len(words)))


def loop(annotations, rows, similarity):
    """Eq. 2.12 for these rows: seconds, and their trust."""
    reviewed = annotations.filter(~pl.col("repeat")).drop_nulls("right")
    records = reviewed.select("annotator", "target", "term", "right").rows_by_key("annotator")
    asked = annotations[rows].select("annotator", "target", "term").rows()
    start, trust = time.perf_counter(), []
    for annotator, target, term in asked:
        amounts = {True: 0.0, False: 0.0}
        for other_target, other, right in records.get(annotator, ()):
            if (other_target, other) != (target, term):
                amounts[right] += similarity(term, other)
        trust.append((amounts[True] + 1) / (amounts[True] + amounts[False] + 2))
    return time.perf_counter() - start, np.array(trust)


def nltk_similarity(folder, scratch):
    """What the thesis used. Debian's files lack two that NLTK wants, neither of which matters."""
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version=None):
            return None

    copy = Path(shutil.copytree(folder, scratch / "wordnet"))
    (copy / "lexnames").write_text("".join(f"{n:02} file{n} 1\n" for n in range(45)))
    nltk.data.path.append(str(scratch))
    with warnings.catch_warnings(action="ignore"):
        reader = Reader(str(copy), None)

    def similarity(one, other):
        pairs = (
            (a, b)
            for part in "nv"
            for a in reader.synsets(one, part)
            for b in reader.synsets(other, part)
        )
        return max((a.wup_similarity(b) or 0 for a, b in pairs), default=0)

    return similarity


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=45_000)
    parser.add_argument("--sample", type=int, default=1_000)
    parser.add_argument("--wordnet", type=Path, default=plain_wordnet.WORDNET)
    arguments = parser.parse_args()
    evidence = apply_rules(raw_evidence(english_campaign(arguments.size, arguments.wordnet))[0])
    options = Options("weighted", similarity="wu-palmer", wordnet=str(arguments.wordnet))
    method, start = method_named("weighted"), time.perf_counter()
    trust = method(evidence, options).opinion.expectation
    seconds = time.perf_counter() - start
    rows = np.random.default_rng(0).choice(len(trust), arguments.sample, replace=False)

    def row(name, similarity, rows):
        loop(evidence.annotations, rows, similarity)  # fills its caches
        taken, expected = loop(evidence.annotations, rows, similarity)
        whole = taken * len(trust) / len(rows)
        found = {"Loop": name, "Loop, s": whole, "weighted, s": seconds, "Ratio": whole / seconds}
        return found, np.abs(trust[rows] - expected).max()

    plain, difference = row("plain Python", plain_wordnet.read(arguments.wordnet).similarity, rows)
    table = [plain | {"Largest difference in trust": f"{difference:.0e}"}]
    if find_spec("nltk"):
        with tempfile.TemporaryDirectory() as scratch:
            similarity = nltk_similarity(arguments.wordnet, Path(scratch))
            table.append(row("NLTK", similarity, rows[: len(rows) // 10])[0])
    harness.table(table)


if __name__ == "__main__":
    main()
