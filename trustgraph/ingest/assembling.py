"""The tables and graphs of one command as one frame of triples, with what there is to report."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence import Statements, dialects, fold, structure, verdicts
from trustgraph.evidence.reading import read_bodies
from trustgraph.evidence.statements import lookup
from trustgraph.evidence.verdicts import Scheme
from trustgraph.ingest import checks
from trustgraph.ingest.graphs import binding, blank_nodes, old_scores
from trustgraph.ingest.options import Options
from trustgraph.ingest.reading import Part, graph_of
from trustgraph.ingest.report import counted
from trustgraph.ingest.tables import revisions
from trustgraph.ingest.tables.describing import describe_rows, with_terms
from trustgraph.ingest.tables.records import describe_records
from trustgraph.ingest.tables.rows import normalise
from trustgraph.rdf.namespaces import OA_2012, RDF, TG

_GIVEN = pl.Schema(
    {
        "document": pl.Int32(),
        "s": pl.String(),
        "whole": pl.String(),
        "is_review": pl.Boolean(),
        "is_scorable": pl.Boolean(),
    }
)


@dataclass(frozen=True)
class Assembly:
    data: pl.DataFrame
    """Triples, each with its `document`: the position of its part."""
    given: pl.DataFrame
    """A row or more for each annotation and review in a document, as in `_GIVEN`."""
    notes: list[str]


def assemble(parts: Sequence[Part], options: Options, stored: Statements) -> Assembly:
    minter = stored.minter
    graph, left_out = old_scores.split(graph_of(parts))
    notes = [
        f"{parts[document].name}: {counted(size, 'triple')} of an earlier scoring run left out. "
        "Run `trustgraph score` for new scores."
        for document, size in left_out.group_by("document").len().sort("document").iter_rows()
    ]
    graph = blank_nodes.with_iris(graph, minter)
    notes += _checked(parts, graph)
    own = verdicts.read_schemes(stored) + verdicts.read_schemes(Statements(graph, minter))
    found = [
        _table(number, part, options, own, stored)
        for number, part in enumerate(parts)
        if part.table
    ]
    elsewhere = pl.concat([structure.target_pairs(stored)["s"], *(f.given["s"] for f in found)])
    found.insert(0, _graphs(parts, graph, options, own, stored, elsewhere))
    given = pl.concat(part.given for part in found)
    notes += [note for part in found for note in part.notes]
    return Assembly(
        pl.concat(part.data for part in found),
        given,
        notes + _orphans(parts, given, elsewhere, stored),
    )


def _graphs(
    parts: Sequence[Part],
    graph: pl.DataFrame,
    options: Options,
    own: Sequence[Scheme],
    stored: Statements,
    elsewhere: pl.Series,
) -> Assembly:
    """The graphs with their reviews bound, by one scheme for each source."""
    is_claim = pl.col("p").is_in((*dialects.TARGET, *dialects.BODY, RDF.subject))
    homes = graph.filter(is_claim).select("document", "s").unique()
    if homes.is_empty():
        return Assembly(graph, _GIVEN.to_frame(), [])
    statements = Statements(graph, stored.minter)
    said = read_bodies(statements, elsewhere).join(homes, on="s")
    concepts = pl.concat([verdicts.concepts(statements), verdicts.concepts(stored)])["s"]
    concept = pl.coalesce(lookup("s", statements.single(TG.verdict)), "resource")
    is_bound = concept.is_in([*concepts, TG.Retracted]).fill_null(False).any().over("s")
    reviews = binding.possible_reviews(said).filter(~is_bound)
    sources = pl.Series([part.source.id for part in parts])
    bound = [graph.clear()]
    for group in reviews.with_columns(source=sources[reviews["document"]]).partition_by("source"):
        is_2012 = statements.pairs(OA_2012.hasTarget).join(group, on="s", how="semi").height
        known = verdicts.usable_schemes(own, OA_2012[""] if is_2012 else None)
        document = group["document"][0]
        found = binding.bind(parts[document].source.name, group, options, known, stored.minter)
        bound.append(binding.placed(found, group))
    added = pl.concat(bound)
    said = said.with_columns(pl.col("is_review") | pl.col("s").is_in(added["s"].implode()))
    return Assembly(pl.concat([graph, added]), said.select(_GIVEN.names()), [])


def _table(
    number: int, part: Part, options: Options, own: Sequence[Scheme], stored: Statements
) -> Assembly:
    assert part.table
    (table, layout), minter = part.table, stored.minter
    document = pl.lit(number, pl.Int32)
    if layout.kind in ("profiles", "artefacts"):
        data = describe_records(table, layout, minter).with_columns(document=document)
        return Assembly(data, _GIVEN.to_frame(), _checked_records(part, data))
    rows = normalise(table, layout, options, verdicts.usable_schemes(own), minter)
    rows = with_terms(revisions.without_derived(rows, stored), minter)
    rows, changed = revisions.with_changes_dated(rows, stored)
    data = describe_rows(rows, minter).with_columns(document=document)
    tags = rows.annotations.select("s", is_review=False, is_scorable=pl.col("tag").is_not_null())
    reviews = rows.reviews.select("s", "whole", is_review=True, is_scorable=False)
    given = pl.concat([_GIVEN.to_frame(), tags, reviews], how="diagonal")
    # A complete row conforms by the way it is written.
    incomplete = rows.given.with_columns(row=table.numbers).filter(
        pl.col("annotator").is_null() | pl.col("tag").is_null(), pl.col("target").is_not_null()
    )
    places = incomplete.select(s=minter.iri("annotation", "id"), place=pl.format("row {}", "row"))
    problems = checks.problems(data.join(places, on="s", how="semi"))
    problems = places.unique("s", keep="first", maintain_order=True).join(
        problems, on="s", maintain_order="left"
    )
    notes = _reported(part.name, problems) + _namesakes(part.name, rows.given["annotator"])
    if changed:
        notes.append(
            f"{part.name}: {counted(changed, 'verdict')} changed since an earlier import by the "
            "same reviewer, or by none named. The new ones are dated now, so they stand."
        )
    return Assembly(data, given.with_columns(document=document), notes)


def _namesakes(name: str, annotators: pl.Series) -> list[str]:
    """Ids may well differ in case alone, so such annotators are pointed out and not merged."""
    names = annotators.drop_nulls().unique().sort().to_frame("name")
    alike = names.filter(fold("name").is_duplicated()).sort(fold("name"), "name")["name"]
    if alike.is_empty():
        return []
    return [f"{name}: annotators such as {alike[0]!r} and {alike[1]!r} count as different people."]


def _checked_records(part: Part, data: pl.DataFrame) -> list[str]:
    return _reported(part.name, checks.problems(data).with_columns(place="s"))


def _checked(parts: Sequence[Part], graph: pl.DataFrame) -> list[str]:
    problems = checks.problems(graph)
    if problems.is_empty():
        return []
    # The IRI of what was a blank node would tell the user nothing.
    targets = structure.target_pairs(Statements(graph)).sort("o").unique("s", keep="first")
    holders = targets.select(s="o", o="s").unique("s", keep="first")
    target, holder = lookup("s", targets), lookup("s", holders)
    place = pl.coalesce(
        pl.when(~structure.is_blank("s")).then("s"),
        "an annotation of " + pl.when(~structure.is_blank(target)).then(target),
        "the target of " + pl.when(~structure.is_blank(holder)).then(holder),
        pl.lit("a node with no id"),
    )
    homes = graph.join(problems, on="s", how="semi").group_by("s").agg(pl.col("document").min())
    problems = problems.with_columns(place=place).join(homes, on="s").sort("document", "place")
    names = pl.Series([part.source.name for part in parts])[problems["document"]]
    groups = problems.with_columns(name=names).group_by("name", maintain_order=True)
    return [note for (name,), group in groups for note in _reported(str(name), group)]


def _reported(name: str, problems: pl.DataFrame) -> list[str]:
    """A line for each kind of problem, with its first `place`. A violation is raised."""
    kinds = problems.group_by("severity", "message", maintain_order=True).agg(
        pl.col("place").first(), pl.len()
    )
    lines = []
    for severity, message, place, size in kinds.iter_rows():
        lines.append(f"{name}, {place}{f' and {size - 1:,} more' if size > 1 else ''}: {message}")
        if severity == "violation":
            raise InputError(lines[-1])
    return lines


def _orphans(
    parts: Sequence[Part], given: pl.DataFrame, elsewhere: pl.Series, stored: Statements
) -> list[str]:
    known = pl.concat([elsewhere, given["s"]]).implode()
    is_derived = pl.col("whole").str.starts_with(f"<{stored.minter.scores}annotation/")
    orphans = given.filter("is_review").filter(~pl.col("whole").is_in(known), ~is_derived)
    found = orphans.group_by("document").agg(pl.col("s").n_unique(), pl.col("whole").min())
    named = found.with_columns(stored.minter.name("annotation", "whole").alias("whole"))
    return [
        f"{parts[document].name}: {counted(size, 'review')} of annotations that are not in the "
        f"store, such as {example!r}: kept, and not counted until those are imported."
        for document, size, example in named.sort("document").iter_rows()
    ]
