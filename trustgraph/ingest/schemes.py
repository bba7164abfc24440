"""Which verdict scheme an import uses: a known one, or one made from the user's options."""

from collections.abc import Collection, Sequence

import polars as pl

from trustgraph.errors import InputError
from trustgraph.evidence import verdicts
from trustgraph.evidence.verdicts import Scheme, Verdict
from trustgraph.ingest.options import Options
from trustgraph.rdf import terms, triples
from trustgraph.rdf.minting import Minter, digest, segment
from trustgraph.rdf.namespaces import RDF, SKOS, TG
from trustgraph.rdf.triples import Triples


def scheme_for(
    spellings: Collection[str], options: Options, known: Sequence[Scheme], minter: Minter
) -> Scheme:
    """A scheme that covers these values, as `verdicts.spelling` gives them."""
    values = meanings(options)
    rest = [text for text in spellings if text not in values]
    if len(rest) == len(spellings):
        return verdicts.choose_scheme(spellings, known)
    # Next to "--accept 2", a 1 cannot be taken for the 1 of a scheme of ones and zeros.
    if any(value and text.isdigit() for text, value in values.items()):
        known = () if any(text.isdigit() for text in rest) else known
    if rest:
        usual = verdicts.choose_scheme(rest, known).verdicts
        values |= {text: usual[text].value for text in rest}
    content = pl.lit(repr(sorted(values.items())))
    iri = f"{minter.base}verdicts/{pl.select(digest(content)).item()}"
    concepts = pl.DataFrame({"text": list(values)}).select(
        "text", terms.iri(f"{iri}/" + segment("text")).alias("concept")
    )
    return Scheme(
        f"<{iri}>",
        {text: Verdict(concept, text, values[text]) for text, concept in concepts.iter_rows()},
    )


def describe(scheme: Scheme) -> Triples:
    """The scheme as RDF, to be kept with the import that used it."""
    bundled = triples.bundled("verdicts.ttl")
    if scheme.term in bundled["s"]:
        subjects = [scheme.term, *(verdict.concept for verdict in scheme.verdicts.values())]
        return bundled.filter(pl.col("s").is_in(subjects))
    counts = {value: term for term, value in verdicts.VALUES.items()}
    statements = [(scheme.term, RDF.type, TG.VerdictScheme)]
    for text, verdict in scheme.verdicts.items():
        statements += [
            (verdict.concept, RDF.type, SKOS.Concept),
            (verdict.concept, SKOS.inScheme, scheme.term),
            (verdict.concept, TG.counts, counts[verdict.value]),
            (verdict.concept, SKOS.notation, terms.constant(text)),
        ]
    return triples.of(statements)


def meanings(options: Options) -> dict[str, int]:
    """The value of each spelling that the user has explained."""
    values: dict[str, int] = {}
    for text, value in options.meanings:
        if values.setdefault(pl.select(verdicts.spelling(pl.lit(text))).item(), value) != value:
            raise InputError(f"{text!r} can be in only one of --accept, --reject and --ignore.")
    return values
