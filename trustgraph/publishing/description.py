"""A publication described with VoID, DCAT and PROV."""

from collections.abc import Mapping
from datetime import UTC, datetime
from urllib.parse import quote

from trustgraph import __version__
from trustgraph.rdf import triples
from trustgraph.rdf.namespaces import DCAT, DCTERMS, FOAF, OA, PROV, QB, RDF, TG, VOID
from trustgraph.rdf.terms import constant
from trustgraph.rdf.triples import Triples
from trustgraph.store import Settings

_PARTS = {"evidence": ("Annotations and reviews", OA), "scores": ("Trust scores", QB)}


def describe(
    settings: Settings,
    origin: str,
    endpoint: str,
    parts: Mapping[str, tuple[str, int]],
    include_personal: bool,
) -> Triples:
    """`parts` has the graph and the number of triples of `evidence` and of `scores`."""
    at, now = f"{settings.base_iri}publication", constant(datetime.now(UTC))
    dataset, url = f"<{at}>", f"<{quote(endpoint, safe=':/%[]')}>"
    activity, distribution, service, publisher, software = (
        f"<{at}/{name}>"
        for name in ("activity", "distribution", "service", "publisher", "software")
    )
    people = "People are named." if include_personal else "People are pseudonyms or have consented."
    statements = [
        (dataset, RDF.type, VOID.Dataset),
        (dataset, RDF.type, DCAT.Dataset),
        (dataset, DCTERMS.title, constant(f"Trust in annotations: {settings.institution}")),
        (dataset, DCTERMS.description, constant(f"Annotations, reviews and scores. {people}")),
        (dataset, DCTERMS.identifier, constant(origin)),
        (dataset, DCTERMS.publisher, publisher),
        (dataset, DCTERMS.modified, now),
        (dataset, VOID.sparqlEndpoint, url),
        (dataset, VOID.uriSpace, constant(settings.base_iri)),
        (dataset, VOID.triples, constant(sum(size for _, size in parts.values()))),
        (dataset, DCAT.distribution, distribution),
        (dataset, PROV.wasGeneratedBy, activity),
        (dataset, PROV.wasAttributedTo, publisher),
        (distribution, RDF.type, DCAT.Distribution),
        (distribution, DCAT.accessURL, url),
        (distribution, DCAT.accessService, service),
        (service, RDF.type, DCAT.DataService),
        (service, DCAT.endpointURL, url),
        (service, DCAT.servesDataset, dataset),
        (activity, RDF.type, PROV.Activity),
        (activity, PROV.endedAtTime, now),
        (activity, PROV.wasAssociatedWith, software),
        (publisher, RDF.type, FOAF.Organization),
        (publisher, FOAF.name, constant(settings.institution)),
        (software, RDF.type, PROV.SoftwareAgent),
        (software, FOAF.name, constant(f"trustgraph {__version__}")),
    ]
    for part, (name, size) in parts.items():
        graph, (title, vocabulary) = f"<{name}>", _PARTS[part]
        statements += [
            (dataset, VOID.subset, graph),
            (graph, RDF.type, VOID.Dataset),
            (graph, DCTERMS.title, constant(title)),
            (graph, VOID.triples, constant(size)),
            (graph, VOID.vocabulary, vocabulary[""]),
            (graph, VOID.vocabulary, TG[""]),
        ]
    if "scores" in parts:
        statements.append((activity, PROV.wasInformedBy, f"<{settings.minter.scores}run>"))
    if settings.licence:
        licence = f"<{settings.licence}>"
        statements += [(one, DCTERMS.license, licence) for one in (dataset, distribution)]
    return triples.of(statements)
