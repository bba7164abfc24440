"""The peer: the main job as one would first write it, with rdflib and pySHACL.

It reads a table into a graph, finds each annotator's reputation with SPARQL, writes an
observation per annotation, validates them and saves the graph. To be generous, it leaves out
expertise, and the one SPARQL constraint of the shapes, which alone would take pySHACL ten times
as long as everything else.
"""

import csv
import sys
from collections import Counter

import pyshacl
from rdflib import DCTERMS, PROV, QB, RDF, SH, XSD, Graph, Literal, Namespace

from trustgraph.resources import ONTOLOGIES, SHAPES

EX = Namespace("https://example.org/")
OA = Namespace("http://www.w3.org/ns/oa#")
TG = Namespace("https://w3id.org/trustgraph/ns#")


def add(graph, subject, properties):
    for property_, value in properties.items():
        graph.add((subject, property_, value))


def read(table):
    graph = Graph()
    with open(table, encoding="utf-8") as file:  # noqa: PTH123
        for row in csv.DictReader(file):
            said = {
                RDF.type: OA.Annotation,
                DCTERMS.creator: EX[row["annotator"]],
                DCTERMS.created: Literal(row["time"], datatype=XSD.dateTime),
                OA.hasTarget: EX[row["target"]],
                OA.bodyValue: Literal(row["tag"]),
            }
            add(graph, EX[row["id"]], said)
            if row["verdict"]:
                review = {
                    RDF.type: OA.Annotation,
                    OA.hasTarget: EX[row["id"]],
                    OA.hasBody: EX[row["verdict"]],
                }
                add(graph, EX[f"review-{row['id']}"], review)
    return graph


def score(graph):
    def select(query):
        return graph.query(query, initNs={"oa": OA, "dcterms": DCTERMS})

    verdicts = Counter(
        tuple(row)
        for row in select("SELECT ?who ?v { ?r oa:hasBody ?v ; oa:hasTarget/dcterms:creator ?who }")
    )
    cube = Graph().parse(ONTOLOGIES / "cubes.ttl")
    add(cube, EX.cube, {QB.structure: TG.AnnotationStructure, PROV.wasAttributedTo: EX.us})
    for annotation, who, target, tag in select(
        "SELECT ?a ?who ?t ?tag { ?a dcterms:creator ?who ; oa:hasTarget ?t ; oa:bodyValue ?tag }"
    ):
        right, wrong = verdicts[who, EX.accept], verdicts[who, EX.reject]
        total = right + wrong + 2
        opinion = {
            RDF.type: QB.Observation,
            QB.dataSet: EX.cube,
            TG.annotation: annotation,
            TG.artefact: target,
            TG.tag: tag,
            TG.belief: Literal(right / total),
            TG.disbelief: Literal(wrong / total),
            TG.uncertainty: Literal(2 / total),
            TG.baseRate: Literal(0.5),
            TG.trust: Literal((right + 1) / total),
            TG.decision: Literal("review"),
        }
        add(cube, annotation + "-opinion", opinion)
    return cube


def main(table, output):
    graph = read(table)
    cube = score(graph)
    shapes = Graph().parse(SHAPES / "scores.ttl")
    shapes.remove((None, SH.sparql, None))
    pyshacl.validate(cube, shacl_graph=shapes)
    graph += cube
    graph.serialize(output, format="nt", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
