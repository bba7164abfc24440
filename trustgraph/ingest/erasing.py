"""Erasing a person: what they made, what is said of them, and every mention."""

import re

import polars as pl

from trustgraph.errors import NotFoundError, TrustGraphError
from trustgraph.evidence import Statements, dialects, read_raw, structure
from trustgraph.evidence.reading import read_bodies
from trustgraph.ingest import removal
from trustgraph.ingest.report import Erasure
from trustgraph.rdf import terms
from trustgraph.rdf.namespaces import EDM, OWL, PROV
from trustgraph.store import Store


def erase(store: Store, person: str, dry_run: bool = False) -> Erasure:
    minter = store.settings.minter
    with store.locked():
        entries = store.entries()
        data = removal.stored(store, entries)
        statements = Statements(data.drop("batch"), minter)
        aliases = _aliases(statements, minter.one("agent", person))
        names = aliases.to_frame("s").select(minter.name("agent", "s")).to_series()
        said = read_bodies(statements).with_columns(
            theirs=minter.name("agent", "creator").is_in(names.implode()).fill_null(False)
        )
        gone, responses = _made_by(statements, said, names)
        gone = removal.with_parts(statements, pl.concat([gone, responses, aliases]))
        words = _identifiers(statements, aliases, names)
        kept = data.filter(~_mentions(statements, said, gone, names, words))
        is_thing = pl.concat([said["whole"], said["resource"]]).is_in(aliases.implode()).any()
        if len(kept) == len(data) or (is_thing and not said["theirs"].any()):
            raise NotFoundError(_nobody(statements, person))
        add, remove = removal.rewritten(entries, kept, lambda name: _without(words, name))
        if not dry_run:
            store.write(add, remove)
    theirs = said.filter("theirs")
    return Erasure(
        annotations=theirs.filter(~pl.col("is_review"))["s"].n_unique(),
        reviews=theirs.filter("is_review")["s"].n_unique(),
        responses=len(responses),
        triples=len(data) - len(kept),
        notes=_remaining(kept, words),
    )


def check_erased(store: Store, person: str) -> None:
    """A remote store may hold evidence that somebody else put there, and is theirs to change."""
    minter = store.settings.minter
    with store.reading_evidence() as reader:
        statements = Statements(reader, minter)
        creators = read_bodies(statements).select(minter.name("agent", "creator")).to_series()
        if person in creators or len(statements.about(pl.Series([minter.one("agent", person)]))):
            raise TrustGraphError(
                f"{person} is erased from what trustgraph imported, and is still in graphs that "
                "were put in the store some other way. Remove them there."
            )


def _aliases(statements: Statements, person: str) -> pl.Series:
    same = statements.pairs(OWL.sameAs).filter(terms.is_resource("o"))
    same = same.filter((pl.col("s") == person) | (pl.col("o") == person))
    return pl.concat([pl.Series([person]), same["s"], same["o"]]).unique()


def _made_by(
    statements: Statements, said: pl.DataFrame, names: pl.Series
) -> tuple[pl.Series, pl.Series]:
    """The person's annotations, bodies and activities; and other people's responses to them."""
    minter = statements.minter
    is_theirs = minter.name("agent", "o").is_in(names.implode())
    activities = statements.pairs(PROV.wasAssociatedWith).filter(is_theirs)["s"]
    generated = statements.pairs(PROV.wasGeneratedBy).filter(
        pl.col("o").is_in(activities.implode())
    )
    uncredited = pl.col("creator").is_null()
    theirs = pl.col("theirs") | (uncredited & pl.col("s").is_in(generated["s"].implode()))
    # An annotation stays for the sake of a body that is somebody else's.
    whole = said.filter(theirs.any().over("s") & (theirs | uncredited).all().over("s"))[
        "s"
    ].unique()
    shared = said.filter(theirs, ~pl.col("s").is_in(whole.implode()))
    bodies = read_raw(statements).annotations.filter(pl.col("annotator").is_in(names.implode()))
    derived = bodies.drop_nulls("parent").select(minter.iri("annotation", "id")).to_series()
    unshared = activities.filter(
        ~activities.is_in(generated.filter(~pl.col("s").is_in(whole.implode()))["o"].implode())
    )
    made = pl.concat([whole, shared["own"].drop_nulls(), unshared])
    return made, removal.responses(statements, whole, derived.to_list())


def _identifiers(statements: Statements, aliases: pl.Series, names: pl.Series) -> list[str]:
    """The person's names and mailboxes. A number or an initial would match too much else."""
    known = statements.pairs(*dialects.IDENTITY).filter(pl.col("s").is_in(aliases.implode()))
    values = known.select(terms.value_of("o").str.strip_prefix("mailto:")).to_series()
    return sorted({word for word in (*names, *values) if len(word) > 2 and not word.isdigit()})


def _mentions(
    statements: Statements, said: pl.DataFrame, gone: pl.Series, names: pl.Series, words: list[str]
) -> pl.Expr:
    """Whether a triple is about one of the nodes that are `gone`, or names the person."""
    minter, subject, property_ = statements.minter, pl.col("s"), pl.col("p")
    artefacts = pl.concat([said["whole"], statements.instances(EDM.ProvidedCHO)])
    annotations = said["s"].implode()
    is_artefact = subject.is_in(artefacts.implode()) & ~subject.is_in(annotations)
    is_credit = property_.is_in(dialects.CREATOR) & ~is_artefact
    is_tool_field = property_.str.starts_with(f"<{minter.base}term/") & (
        subject.is_in(annotations) | structure.is_blank("s")
    )
    return pl.any_horizontal(
        subject.is_in(gone.implode()),
        pl.col("o").is_in(gone.implode()),
        terms.text_of(pl.when(is_credit).then("o")).is_in(names.implode()),
        terms.text_of(pl.when(is_tool_field).then("o")).is_in(words),
    ).fill_null(False)


def _pattern(words: list[str]) -> str:
    either = "|".join(re.sub(r"(\\ |\\-|_)+", "[ _.-]?", re.escape(word)) for word in words)
    return rf"(?i)(^|[\W_])({either})($|[\W_])"


def _without(words: list[str], file_name: str) -> str:
    return re.sub(_pattern(words), r"\1erased\3", file_name) if words else file_name


def _remaining(kept: pl.DataFrame, words: list[str]) -> list[str]:
    """Other people's text is not ours to change, but the curator should know of it."""
    if not words:
        return []
    texts = kept.filter(pl.col("o").str.starts_with('"'), pl.col("o").str.contains(_pattern(words)))
    if texts.is_empty():
        return []
    return [
        f"The person's name or mailbox is also part of {len(texts):,} texts by others, such as "
        f"that of {texts['s'].min()!s}. Those were kept."
    ]


def _nobody(statements: Statements, person: str) -> str:
    value = terms.value_of("o").str.strip_prefix("mailto:")
    known = statements.pairs(*dialects.IDENTITY).filter(value == person)
    ids = known.select(statements.minter.name("agent", "s").unique().sort()).to_series()
    if len(ids):
        return f"{person!r} is the name or mailbox of {', '.join(ids[:5])}. Erase them by that id."
    return (
        f"Nobody called {person!r} is in what this store has imported. Give the person as they "
        "are written in the annotator or reviewer column."
    )
