"""The commands print on an endpoint what they print on a folder."""

import shlex

from click.testing import CliRunner

from trustgraph.cli import main

RECORD = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <https://museum.example.org/> .
:owl a skos:Concept ; skos:prefLabel "owl"@en ; skos:broader :bird .
:bird a skos:Concept ; skos:prefLabel "bird"@en .
:print a <http://www.europeana.eu/schemas/edm/ProvidedCHO> ;
    <http://purl.org/dc/elements/1.1/subject> "owl" .
"""

SESSION = """
import {tags} {record}
link
review a3 reject --reviewer curator
score
queue --format csv
explain a3
experts tag0 --format csv
validate
erase user1 --yes
withdraw {record}
query "SELECT ?p (COUNT(*) AS ?n) {{ ?s ?p ?o }} GROUP BY ?p ORDER BY STR(?p)" --format csv
status
"""


def test_a_session_prints_the_same_on_all_three_stores(oxigraph, virtuoso, tags, tmp_path):
    (record := tmp_path / "record.ttl").write_text(RECORD)
    for line in SESSION.strip().format(tags=tags, record=record).splitlines():
        printed = []
        for store in (tmp_path / "store", oxigraph.url, virtuoso.url):
            result = CliRunner().invoke(main, [*shlex.split(line), "--store", str(store)])
            assert result.exit_code == 0, (line, store, result.output, result.exception)
            printed.append(result.stdout)
        assert printed == printed[:1] * 3, line
    assert not oxigraph.count('?s ?p ?o FILTER CONTAINS(STR(?o), "agent/user1")')
