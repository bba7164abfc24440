"""Simulated campaigns of any size."""

from datetime import datetime

import numpy as np
import polars as pl

SHAPES = ("plain", "skewed", "huge-target", "multilingual")

_WORDS = ["tulp", "チューリップの花", "цветок тюльпана", "زهرة التوليب", "Blütenstand", "λουλούδι"]


def campaign(size, shape="plain", reviewed=0.2, seed=0):
    """An annotation table. Careful annotators mostly give one of a target's three true tags."""
    random = np.random.default_rng(seed)
    annotators, targets, terms = max(size // 90, 8), max(size // 9, 4), max(int(size**0.75), 20)

    def zipf(count, draws):
        weights = 1 / np.arange(1, count + 1)
        return random.choice(count, draws, p=weights / weights.sum())

    annotator = (
        zipf(annotators, size) if shape == "skewed" else random.integers(0, annotators, size)
    )
    target = random.integers(0, targets, size)
    if shape == "huge-target":
        target[: size // 2] = 0
    truth = zipf(terms, (targets, 3))
    is_careful = random.random(size) < random.beta(6, 2, annotators)[annotator]
    term = np.where(is_careful, truth[target, random.integers(0, 3, size)], zipf(terms, size))
    is_right = (truth[target] == term[:, None]).any(axis=1)
    tag = pl.format("tag{}", "term")
    if shape == "multilingual":
        words = pl.lit(pl.Series([" ".join([word] * 8) for word in _WORDS]))
        tag = pl.format("{} {}", words.gather(pl.col("term") % len(_WORDS)), "term")
    return pl.DataFrame({"annotator": annotator, "target": target, "term": term}).select(
        id=pl.format("a{}", pl.int_range(size)),
        annotator=pl.format("user{}", "annotator"),
        target=pl.format("object{}", "target"),
        tag=tag,
        time=(
            pl.lit(datetime(2024, 1, 1))
            + pl.duration(seconds=pl.Series(random.integers(0, 30_000_000, size)))
        ).dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
        verdict=pl.when(pl.Series(random.random(size) < reviewed)).then(
            pl.Series(np.where(is_right, "accept", "reject"))
        ),
    )


def thesaurus(labels, depth=15, seed=0):
    """Turtle for a deep SKOS hierarchy with a concept for each label."""
    random = np.random.default_rng(seed)
    width = len(labels) // depth + 1
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."]
    for number, label in enumerate(labels):
        lines.append(f'<concept/{number}> a skos:Concept ; skos:prefLabel "{label}" .')
        if level := number // width:
            # Few concepts of a level have narrower ones, as in real thesauri.
            parent = (level - 1) * width + random.integers(0, width // 8 + 1)
            lines.append(f"<concept/{number}> skos:broader <concept/{parent}> .")
    return "\n".join(lines)
