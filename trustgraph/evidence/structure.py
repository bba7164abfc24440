"""What an annotation is about and what it says, however its targets and bodies are built."""

import html
import re
from collections.abc import Iterator

import polars as pl

from trustgraph.evidence import dialects
from trustgraph.evidence.statements import Statements, lookup
from trustgraph.rdf import terms
from trustgraph.rdf.namespaces import AS, DC, OA, RDF

FRAGMENT = r"#((?:xywh|t|char|page|track)=[^>]*)>$"

_MARKUP = re.compile(r"</?[A-Za-z][^<>]*>")
_LINE_BREAK = re.compile(r"(?i)<br\b[^<>]*>|</(p|div|li|h\d)>")


def is_blank(values: terms.Column) -> pl.Expr:
    """Whether a term is a blank node, or was one before it got an IRI."""
    return terms.column(values).str.contains(r"^_:|^<.*/\.well-known/genid/")


def target_pairs(statements: Statements) -> pl.DataFrame:
    """Each annotation `s` with its targets `o`, as given."""
    return pl.concat([statements.pairs(*dialects.TARGET), _reified(statements, RDF.subject)])


def body_pairs(statements: Statements) -> pl.DataFrame:
    return pl.concat([statements.pairs(*dialects.BODY), _reified(statements, RDF.object)])


def _reified(statements: Statements, property_: str) -> pl.DataFrame:
    """A reified statement is an annotation if it is known who made it."""
    pairs = statements.pairs(property_)
    if pairs.is_empty():
        return pairs
    credited = pairs.join(statements.pairs(*dialects.CREATOR), on="s", how="semi")
    return credited.join(statements.pairs(*dialects.TARGET), on="s", how="anti")


def targets(statements: Statements) -> pl.DataFrame:
    """The `whole` of each target, and the `part` of it that is meant, on which `image`."""
    found = _opened(target_pairs(statements), statements, every_item=True).with_columns(
        source=lookup("o", statements.single(*dialects.SOURCE)),
        selected=lookup("o", _selections(statements)),
    )
    resource = pl.coalesce("source", "o")
    found = found.select(
        "s",
        whole=resource.str.replace(FRAGMENT, ">"),
        is_region=pl.col("source").is_not_null(),
        part=pl.coalesce("selected", resource.str.extract(FRAGMENT)),
    )
    if found["s"].n_unique() == len(found):
        return found.select("s", "whole", image=pl.lit(None, pl.String), part="part")
    found = found.sort("part", "whole", nulls_last=True)
    # Beside a plain target, a region is a region of that artefact, drawn on a picture of it.
    plain, regions = found.filter(~pl.col("is_region")), found.filter("is_region")
    drawn = regions.unique("s", keep="first").select("s", image="whole", region="part")
    return pl.concat(
        [
            plain.join(drawn, on="s", how="left", maintain_order="left").select(
                "s", "whole", "image", part=pl.coalesce("part", "region")
            ),
            regions.join(plain, on="s", how="anti", maintain_order="left").select(
                "s", "whole", image=pl.lit(None, pl.String), part="part"
            ),
        ]
    ).unique(["s", "whole"], keep="first")


def _selections(statements: Statements) -> pl.DataFrame:
    """For each resource `s` with selectors, the text `o` that best says what they select."""
    selectors = statements.pairs(*dialects.SELECTOR)
    if selectors.is_empty():
        return selectors

    def of(*properties: str) -> pl.Expr:
        return terms.text_of(lookup("o", statements.single(*properties)))

    value = of(*dialects.TEXT).str.strip_prefix("#")
    ways = (
        pl.when(value.str.contains(r"^\w+=")).then(value),
        "t=" + of(dialects.INSTANT).cast(pl.Float64, strict=False).cast(pl.String),
        pl.format("char={},{}", of(OA.start), of(OA.end)),
        value,
        of(OA.exact),
        terms.iri_of("o"),
    )
    options = _opened(selectors, statements, every_item=False).select(
        "s", *(way.alias(str(rank)) for rank, way in enumerate(ways))
    )
    best = options.group_by("s").agg(pl.exclude("s").min())
    return best.select("s", o=pl.coalesce(pl.exclude("s")))


def bodies(statements: Statements) -> pl.DataFrame:
    """Each body's `text` or else the `resource` it stands for; neither if it is empty.

    `own` is the body's node where that belongs to the annotation, so that what is said of it
    (a creator, a time) is said of the tagging and not of a concept.
    """
    found = _opened(body_pairs(statements), statements, every_item=False).with_columns(
        chars=lookup("o", statements.single(*dialects.TEXT)),
        source=lookup("o", statements.single(*dialects.SOURCE)),
    )
    body = pl.col("o")
    is_own = terms.is_resource(body) & (
        is_blank(body) | pl.coalesce("chars", "source").is_not_null()
    )
    found = found.select(
        "s",
        own=pl.when(is_own).then(body),
        text=terms.text_of(pl.coalesce("chars", body)).str.strip_chars().replace("", None),
        resource=pl.when(is_own).then("source").when(terms.is_resource(body)).then(body),
    )
    return _without_markup(found, statements).unique()


def _without_markup(found: pl.DataFrame, statements: Statements) -> pl.DataFrame:
    """Editors such as Mirador's wrap what was typed in HTML."""
    marked = found.filter(pl.col("own").is_not_null(), pl.col("text").str.contains("[<&]"))
    if marked.is_empty():
        return found
    formats = statements.pairs(DC.format).filter(pl.col("o").str.starts_with('"text/html'))
    is_html = pl.col("own").is_in(formats["s"].implode())
    plain = {text: _typed_text(text) for text in marked.filter(is_html)["text"].unique()}
    text = pl.col("text")
    return found.with_columns(text=pl.when(is_html).then(text.replace(plain)).otherwise(text))


def _typed_text(markup: str) -> str:
    text = html.unescape(_MARKUP.sub("", _LINE_BREAK.sub(" ", markup)))
    return " ".join(text.split()) or markup


def _opened(pairs: pl.DataFrame, statements: Statements, every_item: bool) -> pl.DataFrame:
    """Put its items in the place of each set of resources. A choice stands for its first one."""
    listed, loose = statements.pairs(AS.items), statements.pairs(OA.item)
    defaults = statements.pairs(OA.default)
    sets = pl.concat([listed, loose, defaults]).filter(pl.col("s").is_in(pairs["o"].implode()))
    if sets.is_empty():
        return pairs
    listed = listed.join(sets, on="s", how="semi")
    items = pl.concat([defaults.sort("o"), _members(listed, statements), loose.sort("o")])
    if every_item:
        # A canvas or a manifest has items too, and is an artefact all the same.
        items = items.filter(is_blank("s"))
        is_one = pl.col("s").is_in(statements.instances(OA.Choice).implode())
    else:
        is_one = ~pl.col("s").is_in(statements.instances(*dialects.SETS).implode())
    items = items.filter(pl.col("s").is_first_distinct() | ~is_one)
    opened = pairs.join(items.select(o="s", item="o"), on="o", how="left")
    return opened.select("s", o=pl.coalesce("item", "o"))


def _members(lists: pl.DataFrame, statements: Statements) -> pl.DataFrame:
    """`s` with each member, in order, of its RDF list `o`."""
    if lists.is_empty():
        return lists
    first, rest = (dict(statements.single(link).iter_rows()) for link in (RDF.first, RDF.rest))

    def members(cell: str) -> Iterator[str]:
        seen = set()
        while cell in first and cell not in seen:
            seen.add(cell)
            yield first[cell]
            cell = rest.get(cell, RDF.nil)

    rows = [(s, item) for s, head in lists.sort("o").iter_rows() for item in members(head)]
    return pl.DataFrame(rows, lists.schema, orient="row")


def identities(agents: pl.Series, statements: Statements) -> pl.DataFrame:
    """For each blank node `s` among these, the literal `o` that tells who it is, if one does.

    Tools repeat a creator's description in every annotation, each time as a new blank node.
    """
    blank = agents.to_frame("s").filter(is_blank("s")).unique()
    if blank.is_empty():
        return blank.with_columns(o="s")
    name = terms.value_of("o").str.strip_chars().str.strip_prefix("mailto:")
    known = pl.concat(
        statements.single(property_).join(blank, on="s") for property_ in dialects.IDENTITY
    )
    named = known.filter(name != "").unique("s", keep="first")
    return named.select("s", o=terms.literal(name))
