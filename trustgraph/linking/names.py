"""Every name under which an entity can be found, ranked as in Steinmetz 8.1.2."""

import polars as pl
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from trustgraph.linking import text
from trustgraph.linking.properties import NAMED_KINDS
from trustgraph.rdf import terms

ROLE = pl.Enum(
    [
        "preferred",
        "unqualified",
        "alternative",
        "redirect",
        "hidden",
        "anchor",
        "disambiguation",
        "family name",
        "short name",
        "acronym",
    ]
)
"""Where a name comes from, the most telling first."""

LONGEST_NAME = 200

_QUALIFIER = r"\s*\([^()]*\)$"
_GENERIC_NAMES = 25
_MANY_PARTS = 10


def stated_labels(labels: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
    """`entity`, `label`, `language`, `role` and `anchors`, from a vocabulary's labels."""
    return (
        labels.join(numbers, on="s")
        .select(
            "entity",
            label=terms.text_of("o").str.strip_chars(),
            language=text.primary_language(terms.language_of("o")),
            role=pl.col("role").cast(ROLE),
            anchors=terms.number_of("anchors").clip(0).fill_null(0).cast(pl.Float32),
        )
        .filter(pl.col("label").str.len_chars().is_between(1, LONGEST_NAME))
    )


def index_names(labels: pl.DataFrame, entities: pl.DataFrame) -> pl.DataFrame:
    """The `names` of a `Dictionary`."""
    labels = labels.join(entities.select("entity", "kind", "descendants"), on="entity")
    names = (
        pl.concat([labels, *_derived(labels)])
        .with_columns(key=text.key("label"))
        .filter(pl.col("key") != "")
        .with_columns(is_code=text.is_capitals("label") & (pl.col("key").str.len_chars() <= 5))
    )
    counted = names.filter(pl.col("anchors") > 0).group_by("entity", "key").agg(pl.sum("anchors"))
    names = (
        names.drop("anchors")
        .sort("entity", "role", "is_code", "label")
        .unique(["entity", "key", "language"], keep="first", maintain_order=True)
        .join(counted, on=["entity", "key"], how="left", maintain_order="left")
    )
    return (
        names.with_columns(rank=_ranks(names), stem=text.stem("key"))
        .with_columns(pl.col("anchors").fill_null(0), sound=text.sound("stem"))
        .drop("descendants")
    )


def _derived(labels: pl.DataFrame) -> list[pl.DataFrame]:
    """Names that people use and vocabularies seldom list."""
    label, kind = pl.col("label"), pl.col("kind")
    labels = labels.with_columns(anchors=pl.lit(0, pl.Float32))
    preferred = labels.filter(role="preferred").with_columns(label.str.replace(_QUALIFIER, ""))
    people, places = preferred.filter(kind="person"), preferred.filter(kind="place")

    def derive(rows: pl.DataFrame, role: str, name: pl.Expr) -> pl.DataFrame:
        return rows.with_columns(label=name, role=pl.lit(role, ROLE)).drop_nulls("label")

    inverted = people.filter(label.str.contains(", "))
    qualified = labels.filter(label.str.contains(_QUALIFIER))
    bare = label.str.replace(_QUALIFIER, "")
    initials = label.str.extract_all(r"\b\p{Lu}").list.join("")
    # Few of a gazetteer's hamlets are known by their initials, and each would be a rival.
    notable = (kind == "organisation") | (pl.col("descendants") >= _MANY_PARTS)
    notable |= (kind != "place") & label.str.contains(r"\p{Lu}.*\b\p{Lu}.*\b\p{Lu}")
    return [
        derive(qualified.filter(role="preferred"), "unqualified", bare),
        qualified.filter(pl.col("role") != "preferred").with_columns(label=bare),
        derive(places, "unqualified", label.str.extract(r"^([^,]+), ")),
        derive(inverted, "unqualified", _in_order(label)),
        derive(inverted, "family name", label.str.extract(r"^([^,]+),")),
        derive(people, "family name", label.str.extract(r"^[^,]+ ([^ ,]+)$")),
        derive(people, "family name", _in_order(label).str.extract(r" (\p{Ll}.* .+)$")),
        *(derive(rows, "short name", pl.col("rest")).drop("rest") for rows in _shortened(places)),
        derive(preferred.filter(notable, initials.str.len_chars() > 1), "acronym", initials),
    ]


def _in_order(name: pl.Expr) -> pl.Expr:
    """`Gogh, Vincent van` as `Vincent van Gogh`."""
    return name.str.replace(r"^([^,]+), ([^,]+).*$", "$2 $1")


def _shortened(places: pl.DataFrame) -> list[pl.DataFrame]:
    """Names without a word such as `County` or `Province of`: one that many names share."""
    patterns = (r"^(?<rest>.{3,}) (?<word>\p{L}+)$", r"^(?:.* )?(?<word>\p{L}+) of (?<rest>.{3,})$")
    is_generic = pl.len().over("word") >= _GENERIC_NAMES
    return [
        places.with_columns(parts=pl.col("label").str.extract_groups(pattern))
        .unnest("parts")
        .drop_nulls("word")
        .filter(is_generic | (pl.col("descendants") >= _MANY_PARTS))
        .filter(pl.col("rest").str.contains(r"\b\p{Lu}\S*$"))
        .filter(~text.key("rest").is_in(text.FUNCTION_WORDS))
        .drop("word")
        for pattern in patterns
    ]


def _ranks(names: pl.DataFrame) -> pl.Series:
    """How near each name is to its entity's main label, in its own language if there is one.

    The thesis gives 0.9 to WordNet's synonyms; here it goes to those that a thesaurus declares.
    """
    mains = names.filter(role="preferred").select("entity", "language", main="key")
    own = mains.unique(["entity", "language"], keep="first")
    other = mains.sort("language").unique("entity", keep="first").select("entity", other="main")
    pairs = (
        names.join(
            own, on=["entity", "language"], how="left", nulls_equal=True, maintain_order="left"
        )
        .join(other, on="entity", how="left", maintain_order="left")
        .with_columns(main=pl.coalesce("main", "other", "key"))
    )
    key, main, role = pl.col("key"), pl.col("main"), pl.col("role")
    is_synonym = (role == "alternative") & ~pl.col("kind").is_in(NAMED_KINDS)
    initials = main.str.replace_all(r"(\S)\S*\s*", "$1")
    ranks = pairs.select(
        pl.when(role.is_in(["preferred", "unqualified"]) | (key == main))
        .then(1.0)
        .when(is_synonym | (role == "family name"))
        .then(0.9)
        .when((role == "acronym") | (key == initials))
        .then(0.8)
        .cast(pl.Float32)
    ).to_series()
    # Where the main label contains the name, equation 7 equals the ratio of their lengths.
    rest = ranks.is_null().arg_true()
    similarity = process.cpdist(
        pairs["key"].gather(rest).to_list(),
        pairs["main"].gather(rest).to_list(),
        scorer=Levenshtein.normalized_similarity,
    )
    return ranks.scatter(rest, similarity) if len(rest) else ranks
