import polars as pl

RECORDS = """
@prefix dc: <http://purl.org/dc/elements/1.1/> .
@prefix dcterms: <http://purl.org/dc/terms/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<http://example.org/record/0> dc:title "=1+1 <b>Map</b>" ;
    dcterms:spatial "Près de Prahava, vers Praha, Čechy" .
<http://example.org/place/0> skos:prefLabel "Prague"@en, "Praha"@cs ;
    skos:definition "A capital" ; skos:broader <http://example.org/place/cz> .
<http://example.org/place/cz> skos:prefLabel "Czechia" ;
    skos:broader <http://example.org/place/eu> .
<http://example.org/place/eu> skos:prefLabel "Europe" .
"""


def results(numbers, entity="http://example.org/place/{}", literal="Praha"):
    return pl.DataFrame(
        {
            "record": f"http://example.org/record/{number}",
            "property": "dc:subject" if number % 2 else "dcterms:spatial",
            "entity": entity.format(number),
            "literal": literal,
        }
        for number in numbers
    )


def two_tools(store, folder):
    """Both link records 0 to 19; `wide` alone 20 to 59, and `narrow` alone 60 to 69."""
    (folder / "records.ttl").write_text(RECORDS, encoding="utf-8")
    store.import_files(folder / "records.ttl")
    campaign = store.campaign()
    campaign.add("wide", results(range(60)))
    campaign.add("narrow", results([*range(20), *range(60, 70)]))
    return campaign


def rate_by_truth(campaign):
    """What `wide` alone makes is incorrect, and what `narrow` alone makes is only partial."""
    number = pl.col("record").str.extract(r"(\d+)$").cast(int)
    sheets = [
        campaign.items(rater).with_columns(
            rater=pl.lit(rater),
            correctness=pl.when(number.is_between(20, 59)).then(pl.lit("I")).otherwise(pl.lit("C")),
            name_match=pl.when(number < 60).then(pl.lit("F")).otherwise(pl.lit("P")),
            concept_match=pl.lit("F"),
        )
        for rater in campaign.raters()
    ]
    return campaign.rate_all(*sheets)
