"""The properties that each role has had, from the OAC beta to the 2017 Recommendation.

Where a subject has several, the earlier property in a list is the one that is read.
"""

from trustgraph.rdf.namespaces import (
    ACCURATOR,
    CNT,
    CNT_2008,
    DC,
    DCTERMS,
    FOAF,
    IIIF_3,
    OA,
    OA_2012,
    OAC,
    PROV,
    RDF,
    RDFS,
    TG,
)

TARGET = (OA.hasTarget, OA_2012.hasTarget, OAC.hasTarget)
BODY = (OA.hasBody, OA.bodyValue, OA_2012.hasBody, OA_2012.hasSemanticTag, OAC.hasBody)
TEXT = (RDF.value, CNT.chars, CNT_2008.chars)
SOURCE = (OA.hasSource, OA_2012.hasSource, OAC.constrains)
SELECTOR = (OA.hasSelector, OA_2012.hasSelector, OAC.constrainedBy)
CREATOR = (
    DCTERMS.creator,
    OA.annotatedBy,
    OA_2012.annotator,
    DC.creator,
    FOAF.maker,
    PROV.wasAttributedTo,
)
TIME = (DCTERMS.created, OA.annotatedAt, OA_2012.annotated, PROV.generatedAtTime, DCTERMS.modified)
MOTIVATION = (OA.hasPurpose, OA.motivatedBy)
FIELD = (TG.field, ACCURATOR.annotationField)
TYPING_TIME = (TG.typingTime, ACCURATOR.typingTime)
INSTANT = IIIF_3.t
"""The time in seconds of a IIIF point selector."""
IDENTITY = (FOAF.mbox, FOAF.mbox_sha1sum, FOAF.accountName, FOAF.nick, FOAF.name, RDFS.label)
SETS = (OA.Composite, OA.List, OA.Independents)
"""Classes of resources whose items are all meant, unlike those of a choice."""

ALL = (*TARGET, *BODY, *TEXT, *SOURCE, *CREATOR, *TIME, *MOTIVATION)

REVIEWING = ("assessing", "moderating", "reviewing")
"""Motivations that make an annotation a review."""
LINKING = ("identifying", "linking", "classifying")
"""Motivations with which an annotation names an entity."""
CLAIMING = (*LINKING, "tagging")
"""Motivations with which an annotation of an annotation is scored. Any other is a reply."""
