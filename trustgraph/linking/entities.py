"""Entities by number, with their place in the hierarchy, their kind and their popularity."""

import polars as pl

from trustgraph.linking import properties as known
from trustgraph.linking import text
from trustgraph.linking.vocabulary import Vocabulary
from trustgraph.rdf import terms

KIND = pl.Enum([*known.KINDS, "concept"])

_MOST_ANCESTORS = 24
_GENERAL_DESCENDANTS = 50


def number(vocabulary: Vocabulary) -> pl.DataFrame:
    """An `entity` number for each term `s`. Classes and unlabelled parents get one too."""
    found = (vocabulary.labels["s"], *vocabulary.broader, vocabulary.categories["o"])
    return pl.concat(found).unique().sort().to_frame("s").with_row_index("entity")


def edges(pairs: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
    """Pairs of terms as the numbers `entity` and `node`."""
    nodes = numbers.select(o="s", node="entity")
    numbered = pairs.join(numbers, on="s").join(nodes, on="o").select("entity", "node")
    return numbered.filter(pl.col("entity") != pl.col("node")).unique().sort(pl.all())


def ancestry(parents: pl.DataFrame) -> pl.DataFrame:
    """Each entity's nearest ancestors `node`, with the `steps` up to them. Cycles do no harm."""
    found = frontier = parents.with_columns(steps=pl.lit(1, pl.UInt8))
    while not frontier.is_empty():
        wanting = found.group_by("entity").len().filter(pl.col("len") < _MOST_ANCESTORS)
        frontier = (
            frontier.join(wanting, on="entity", how="semi")
            .join(parents, left_on="node", right_on="entity")
            .select("entity", node="node_right", steps=pl.col("steps") + 1)
            .filter(pl.col("entity") != pl.col("node"))
            .unique()
            .join(found, on=["entity", "node"], how="anti")
        )
        found = pl.concat([found, frontier])
    return found.sort("entity", "steps", "node")


def year(texts: terms.Column) -> pl.Expr:
    return terms.column(texts).str.extract(r"^(-?\d{1,4})(?:\D|$)").cast(pl.Int32)


def describe(
    vocabulary: Vocabulary,
    numbers: pl.DataFrame,
    labels: pl.DataFrame,
    ancestors: pl.DataFrame,
    categories: pl.DataFrame,
    links: pl.DataFrame,
) -> pl.DataFrame:
    """The `entities` of a `Dictionary`."""

    def fact(pairs: pl.DataFrame, **value: pl.Expr) -> pl.DataFrame:
        return pairs.join(numbers, on="s").group_by("entity").agg(**value)

    notes = vocabulary.descriptions.join(numbers, on="s").select(
        "entity", label=terms.text_of("o"), language=terms.language_of("o")
    )
    kinds = _kinds(vocabulary, numbers, ancestors, categories)
    # A region is known for what lies in it, but a broad concept is no likelier than a narrow one.
    parts = ancestors.filter(steps=1).join(kinds.filter(kind="place"), on="entity", how="semi")
    inward = pl.concat([parts.drop("steps"), links])
    facts = (
        _one_text(labels.filter(role="preferred")),
        _one_text(notes.filter(pl.col("label") != "")).rename({"label": "description"}),
        kinds,
        fact(vocabulary.population, population=terms.number_of("o").max()),
        fact(vocabulary.begin, begin=year(terms.text_of("o")).min()),
        fact(vocabulary.end, end=year(terms.text_of("o")).max()),
        labels.group_by("entity").agg(labels=pl.col("label").n_unique()),
        inward.group_by(entity="node").agg(incoming=pl.len()),
        ancestors.group_by("entity").agg(
            depth=pl.col("steps").max() + 1, parent=pl.col("node").first()
        ),
        ancestors.group_by(entity="node").agg(descendants=pl.len(), height=pl.col("steps").max()),
    )
    entities = numbers
    for found in facts:
        entities = entities.join(found, on="entity", how="left", maintain_order="left")
    entities = entities.with_columns(
        pl.col("labels", "incoming", "descendants", "height").fill_null(0),
        pl.col("depth").fill_null(1),
        pl.col("kind").fill_null("concept"),
        iri=terms.value_of("s"),
    )
    is_general = (
        ~pl.col("kind").is_in(known.NAMED_KINDS)
        & (pl.col("depth") == 1)
        & (pl.col("height") > 1)
        & (pl.col("descendants") >= _GENERAL_DESCENDANTS)
    )
    return entities.with_columns(is_general=is_general).drop("s", "height")


def _one_text(texts: pl.DataFrame) -> pl.DataFrame:
    """One `label` for each entity, in English if there is a choice."""
    ranked = texts.sort("entity", text.is_foreign("language"), "label")
    return ranked.unique("entity", keep="first").select("entity", "label")


def _kinds(
    vocabulary: Vocabulary, numbers: pl.DataFrame, ancestors: pl.DataFrame, categories: pl.DataFrame
) -> pl.DataFrame:
    """By class or scheme. What has coordinates, or lies in a place, is a place."""
    kind_of = {class_: kind for kind, classes in known.KINDS.items() for class_ in classes}
    classes = numbers.filter(pl.col("s").is_in(list(kind_of))).select(
        node="entity", kind=pl.col("s").replace_strict(kind_of, return_dtype=KIND)
    )
    subclasses = ancestors.join(classes, on="node").select(node="entity", kind="kind")
    by_class = categories.join(pl.concat([classes, subclasses]).unique(), on="node").drop("node")
    implied = {"place": [vocabulary.located], "person": []}
    for kind, pattern in known.SCHEME_NAMES.items():
        implied[kind].append(vocabulary.schemes.filter(pl.col("o").str.contains(pattern)))
    by_facts = (
        numbers.join(found, on="s", how="semi").select("entity", kind=pl.lit(kind, KIND))
        for kind, frames in implied.items()
        for found in frames
    )
    stated = pl.concat([by_class.sort("kind"), *by_facts]).unique("entity", keep="first")
    places = stated.filter(kind="place").rename({"entity": "node"})
    inside = ancestors.join(places, on="node").select("entity", "kind")
    return pl.concat([stated, inside]).unique("entity", keep="first")
