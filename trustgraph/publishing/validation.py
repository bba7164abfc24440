"""SHACL and the Data Cube's integrity constraints, for a run or for any graph."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial

import polars as pl

from trustgraph import progress
from trustgraph.errors import InvalidScoresError
from trustgraph.evidence import dialects
from trustgraph.parallel import map_parts, width
from trustgraph.publishing.cube import CHUNK_OPINIONS
from trustgraph.rdf import shacl, terms, triples
from trustgraph.rdf.namespaces import HOONOH, QB, RDF, TG
from trustgraph.rdf.shacl import Problem, Report
from trustgraph.rdf.triples import Triples


@dataclass(frozen=True)
class Validation(Report):
    """An empty graph conforms, so this also says how much was there to check."""

    annotations: int
    """Reviews among them."""
    observations: int


def validated(header: Triples, chunks: Iterable[Triples]) -> Iterator[Triples]:
    """Pass a run's triples on while they are checked. Raises before the end if any are invalid."""
    check = partial(shacl.check, shapes="scores.ttl")

    def checked(chunk: Triples) -> None:
        for report in map_parts(check, [triples.concat([header, chunk])]):
            _refuse(report.violations)

    dimensions = []
    pending: deque[Future[None]] = deque()
    with ThreadPoolExecutor(width()) as pool:
        for chunk in chunks:
            pending.append(pool.submit(copy_context().run, checked, chunk))
            dimensions.append(chunk.filter(pl.col("p").is_in([TG.annotation, TG.expertise])))
            yield chunk
            if len(pending) > width():
                pending.popleft().result()
        yield header
        # The shapes see one chunk at a time, so duplicates between chunks are found by grouping.
        is_twice = pl.col("o").is_duplicated() | pl.col("s").is_duplicated()
        _refuse(_problems(triples.concat(dimensions).filter(is_twice), _DUPLICATE))
        for future in pending:
            future.result()


def validate(data: Triples, engine: str = "shacl") -> Validation:
    """Check evidence and scores, whoever made them."""
    evidence = data.filter(~_is_among(data.filter(pl.col("p") == QB.dataSet)["s"]))
    problems = _in_evidence(evidence, engine)
    annotations = evidence.filter(pl.col("p").is_in(dialects.TARGET))["s"].n_unique()
    del evidence
    cubes = data.filter(_is_about_cubes(data))
    problems += integrity(cubes)
    check = partial(shacl.check, shapes="scores.ttl", engine=engine)
    with progress.step("Validating", len(cubes)):
        for report in map_parts(check, _parts(cubes)):
            problems += report.problems
    is_observation = (pl.col("p") == QB.dataSet) | (pl.col("o") == QB.Observation)
    observations = cubes.filter(is_observation)["s"].n_unique()
    return Validation(tuple(sorted(set(problems))), annotations, observations)


def _in_evidence(evidence: Triples, engine: str) -> list[Problem]:
    """The default engine checks one node of each form. The reference takes no such short cut."""
    from trustgraph.ingest import checks

    if engine != "shacl":
        return list(shacl.check(evidence, checks.SHAPES, engine).problems)
    found = checks.problems(evidence).select("severity", "s", "message")
    return [Problem(*row) for row in found.iter_rows()]


_DUPLICATE = "Another observation in the data set has the same dimensions (IC-12)."


def integrity(data: Triples) -> list[Problem]:
    """IC-11 to IC-14, for cubes whose structure the shapes do not know.

    The Recommendation's query for IC-12 takes quadratic time; this groups instead.
    """

    def pairs(property_: str, subject: str, value: str) -> pl.DataFrame:
        return data.filter(pl.col("p") == property_).select(
            pl.col("s").alias(subject), pl.col("o").alias(value)
        )

    def components(kind: str) -> pl.DataFrame:
        return (
            pairs(QB.structure, "cube", "structure")
            .join(pairs(QB.component, "structure", "component"), on="structure")
            .join(pairs(kind, "component", "p"), on="component")
            # What is attached to a slice or a data set need not be on the observation.
            .join(pairs(QB.componentAttachment, "component", "level"), on="component", how="anti")
        )

    required = pairs(QB.componentRequired, "component", "flag").filter(
        terms.text_of("flag").is_in(["true", "1"])
    )
    dimensions = components(QB.dimension)
    one_measure_each = dimensions.filter(pl.col("p") == QB.measureType)
    expected = {
        "dimension (IC-11)": dimensions,
        "required attribute (IC-13)": components(QB.attribute).join(required, on="component"),
        "measure (IC-14)": components(QB.measure).join(one_measure_each, on="cube", how="anti"),
    }
    observations = pairs(QB.dataSet, "s", "cube")
    problems = []
    for what, properties in expected.items():
        for (property_,), cubes in properties.group_by("p"):
            has_it = _is_among(data.filter(pl.col("p") == property_)["s"])
            lacking = observations.filter(pl.col("cube").is_in(cubes["cube"].implode()), ~has_it)
            problems += _problems(lacking, f"The observation lacks a {what}.")
    keys = (
        observations.join(dimensions, on="cube")
        .join(data.filter(pl.col("p").is_in(dimensions["p"].implode())), on=["s", "p"])
        .group_by("cube", "s")
        .agg(key=(pl.col("p") + pl.col("o")).sort().str.join())
    )
    return problems + _problems(keys.filter(pl.struct("cube", "key").is_duplicated()), _DUPLICATE)


def _problems(rows: pl.DataFrame, message: str) -> list[Problem]:
    return [Problem("violation", node, message) for node in rows["s"].unique().sort()]


def _refuse(violations: list[Problem]) -> None:
    if violations:
        raise InvalidScoresError(
            f"The scores were not stored, as they are invalid. {violations[0].node}: "
            f"{violations[0].message} This is a fault in the scoring method: try another --method."
        )


def _is_among(nodes: pl.Series) -> pl.Expr:
    """Whether the subject is one of these. By hash: a join on IRIs takes twice the memory."""
    return pl.col("s").hash().is_in(nodes.hash().implode())


def _is_about_cubes(data: Triples) -> pl.Expr:
    vocabulary = pl.when(pl.col("p") == RDF.type).then("o").otherwise("p")
    marks_cube = (
        vocabulary.str.starts_with(f"<{QB.iri}")
        | vocabulary.str.starts_with(f"<{HOONOH.iri}")
        | pl.col("p").is_in([TG.trust, TG.annotation, TG.expertise, TG.method])
    )
    marked = data.lazy().filter(marks_cube).select("s").collect()["s"]
    pointed_at = data.filter(pl.col("p").is_in([HOONOH.toTopic, QB.dimension]))["o"]
    return _is_among(pl.concat([marked, pointed_at]))


def _parts(cubes: Triples) -> Iterator[Triples]:
    """Observations grouped by what they are about, each group with all that they share."""
    about = cubes.filter(pl.col("p").is_in([TG.annotation, TG.expertise]))
    about = about.with_columns(part=pl.col("o").rank("dense") // CHUNK_OPINIONS)
    relationships = about.filter(pl.col("p") == TG.expertise).select(s="o", part="part")
    members = pl.concat([about.select("s", "part"), relationships])
    shared = cubes.filter(~_is_among(members["s"]))
    parts = members.select(node=pl.col("s").hash(), part="part").unique()
    rows = cubes.select(node=pl.col("s").hash()).with_row_index().join(parts, on="node")
    if rows.is_empty():
        yield shared
    for _, part in rows.group_by("part"):
        yield triples.concat([shared, cubes[part["index"]]])
