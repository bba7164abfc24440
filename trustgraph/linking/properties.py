"""What the terms of SKOS, GeoNames, DBpedia, Wikidata and Getty say to a linker."""

from trustgraph.rdf.namespaces import (
    DC,
    DCTERMS,
    EDM,
    FOAF,
    IIIF_2,
    IIIF_3,
    OA,
    ORE,
    OWL,
    PROV,
    RDF,
    RDFS,
    SKOS,
    TG,
    Namespace,
)

DBO = Namespace("http://dbpedia.org/ontology/")
GN = Namespace("http://www.geonames.org/ontology#")
GVP = Namespace("http://vocab.getty.edu/ontology#")
MADS = Namespace("http://www.loc.gov/mads/rdf/v1#")
RDA = Namespace("http://rdvocab.info/ElementsGr2/")
SKOSXL = Namespace("http://www.w3.org/2008/05/skos-xl#")
WD = Namespace("http://www.wikidata.org/entity/")
WDT = Namespace("http://www.wikidata.org/prop/direct/")
WGS84 = Namespace("http://www.w3.org/2003/01/geo/wgs84_pos#")


def _schema(*names: str) -> tuple[str, ...]:
    return tuple(f"<{web}://schema.org/{name}>" for name in names for web in ("http", "https"))


PREFERRED = (
    *(SKOS.prefLabel, SKOSXL.prefLabel, GVP.prefLabelGVP, MADS.authoritativeLabel),
    *(RDFS.label, GN.name, *_schema("name")),
)
LABELS = {
    "preferred": PREFERRED,
    "alternative": (
        SKOS.altLabel,
        SKOSXL.altLabel,
        FOAF.name,
        GN.alternateName,
        GN.officialName,
        GN.shortName,
        DBO.demonym,
        WDT.P1549,
        *_schema("alternateName"),
    ),
    "hidden": (SKOS.hiddenLabel, SKOSXL.hiddenLabel),
    "family name": (FOAF.familyName, FOAF.surname, *_schema("familyName")),
}
NAMES = (*PREFERRED, *LABELS["alternative"])
"""The labels that are fit to be shown."""
POINTERS = {"redirect": DBO.wikiPageRedirects, "disambiguation": DBO.wikiPageDisambiguates}
ANCHORS = (TG.anchor, TG.anchorText, TG.anchorCount)
DESCRIPTION = (
    SKOS.definition,
    SKOS.scopeNote,
    DBO.abstract,
    RDFS.comment,
    *_schema("description"),
    DCTERMS.description,
    SKOS.note,
)
BROADER = (
    SKOS.broader,
    GVP.broader,
    GVP.broaderPreferred,
    GN.parentFeature,
    GN.parentADM2,
    GN.parentADM1,
    GN.parentCountry,
    DCTERMS.isPartOf,
    DBO.isPartOf,
    RDFS.subClassOf,
    WDT.P131,
    WDT.P279,
    WDT.P171,
    *_schema("containedInPlace"),
)
CATEGORY = (RDF.type, WDT.P31, DCTERMS.subject, SKOS.inScheme)
SCHEME = (SKOS.inScheme, SKOS.topConceptOf)
POPULATION = (TG.popularity, GN.population, DBO.populationTotal, WDT.P1082)
LOCATED = (*POPULATION[1:], WGS84.lat, WDT.P625, GN.featureClass)
BEGIN = (
    EDM.begin,
    RDA.dateOfBirth,
    DBO.birthDate,
    DBO.birthYear,
    DBO.foundingDate,
    DBO.foundingYear,
    WDT.P569,
    WDT.P571,
    GVP.estStart,
    *_schema("birthDate", "foundingDate"),
)
END = (
    EDM.end,
    RDA.dateOfDeath,
    DBO.deathDate,
    DBO.deathYear,
    WDT.P570,
    WDT.P576,
    GVP.estEnd,
    *_schema("deathDate", "dissolutionDate"),
)
TITLE = (DC.title, DCTERMS.title)
CONTACT = (FOAF.mbox, FOAF.mbox_sha1sum, FOAF.account, *_schema("email"))

KNOWN = frozenset(
    (
        *(property_ for properties in LABELS.values() for property_ in properties),
        *POINTERS.values(),
        *(*ANCHORS, *DESCRIPTION, *BROADER, *CATEGORY, *SCHEME, *POPULATION, *LOCATED),
        *(*BEGIN, *END, *TITLE, *CONTACT, OWL.deprecated),
        *(SKOS.narrower, SKOSXL.literalForm, RDF.value, TG.counts, FOAF.focus),
        GVP.biographyPreferred,
    )
)
"""Any other property between two entities is a link."""

MACHINERY = tuple(f"<{namespace.iri}" for namespace in (OA, PROV, TG))
"""How the properties begin that describe annotations and never link entities."""

RECORDS = (EDM.ProvidedCHO, ORE.Proxy)
NOT_ENTITIES = (
    *RECORDS,
    *(EDM.WebResource, ORE.Aggregation, OA.Annotation, OA.Motivation, OA.TextualBody),
    *(SKOS.ConceptScheme, SKOS.Collection, SKOSXL.Label, GVP.GuideTerm, GVP.Facet),
    *(OWL.Ontology, OWL.Class, OWL.ObjectProperty, OWL.DatatypeProperty, RDFS.Class, RDF.Property),
    *(PROV.Activity, PROV.SoftwareAgent, FOAF.Group, FOAF.OnlineAccount),
    *(iiif[name] for iiif in (IIIF_2, IIIF_3) for name in ("Canvas", "Manifest", "Range")),
)
NOT_MEANT = (
    GVP.ObsoleteSubject,
    MADS.DeprecatedAuthority,
    "<http://wikiba.se/ontology#Property>",
    *_schema("Article"),  # Wikidata's links to Wikipedia
    *(WD.Q4167410, WD.Q4167836, WD.Q13406463),  # disambiguation pages, categories and lists
)
"""The classes of what bears the name of an entity in a vocabulary, and is not that entity."""
WIKI_CATEGORY = "dbpedia.org/resource/Category:"
EMPTY_CLASSES = (SKOS.Concept, OWL.Thing, OWL.NamedIndividual, RDFS.Resource)

KINDS = {
    "place": (
        *(EDM.Place, DBO.Place, GN.Feature, DCTERMS.Location, WGS84.SpatialThing),
        *(GVP.AdminPlaceConcept, GVP.PhysPlaceConcept, WD.Q515, WD.Q6256, WD.Q486972),
        *_schema("Place", "City", "Country"),
    ),
    "organisation": (
        *(FOAF.Organization, DBO.Organisation, GVP.GroupConcept, WD.Q43229, WD.Q4830453),
        *_schema("Organization"),
    ),
    "person": (FOAF.Person, EDM.Agent, DBO.Person, GVP.PersonConcept, WD.Q5, *_schema("Person")),
    "period": (EDM.TimeSpan, DBO.TimePeriod, DCTERMS.PeriodOfTime, WD.Q11514315),
}
"""The classes of each kind of entity. Anything else is of the kind `concept`."""
NAMED_KINDS = ("place", "organisation", "person")

SCHEME_NAMES = {
    "place": r"(?i)\b(places|place ?names|gazetteer|geographic\w*|locations|lieux|orte|plaatsen)\b",
    "person": r"(?i)\b(persons|people|artists?|personen|personnes)\b",
}
"""Plain SKOS has no classes, but the name of a concept scheme may say what it holds."""
