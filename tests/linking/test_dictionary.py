import polars as pl
import pytest

from tests.linking.conftest import KB, WORLD, linked
from trustgraph.errors import NotFoundError
from trustgraph.linking.cache import dictionary_of
from trustgraph.store import open_store

FOUND = [
    ("HARPSICHORD", None, "harpsichord"),
    ("cembalo", None, "harpsichord"),
    ("orgn", None, "organ"),
    ("st etienne", None, "etienne"),
    ("Flutes de pan", "fr", "pan-flute"),
    ("drums", "en", "drum"),
    ("harpsichrod", None, "harpsichord"),
    ("clavecimbel", "nl", "harpsichord"),
    ("kerkorgel", "nl", "organ"),
    ("organist", "en", "organ"),
    ("an old bass drum", "en", "bass-drum"),
    ("Gift", "de", "poison"),
    ("gift", "en-GB", "present"),
    ("van Gogh", None, "gogh"),
    ("Gogh", None, "gogh"),
    ("Vincent van Gogh", None, "gogh"),
    ("N.A.S.A.", None, "nasa"),
    ("Paris, Texas", None, "paris-tx"),
    ("nasa", None, None),
    ("dream", "en", None),
    ("Mars", None, None),
    ("?!", None, None),
]


def test_terms_are_found_despite_their_form_and_unknown_ones_are_not(world):
    texts, languages, expected = zip(*FOUND, strict=True)
    found = linked(world, *texts, language=languages, record=range(len(texts)))
    assert dict(zip(texts, found, strict=True)) == dict(zip(texts, expected, strict=True))


def test_a_language_can_be_given_for_text_that_states_none(world):
    found = linked(world, "Gift", "gift", language=[None, "en"], options={"language": "de"})
    assert found == ["poison", "present"]


def test_any_one_slip_after_the_first_letter_is_forgiven(world):
    word = "harpsichord"
    slips = [
        word[:at] + middle + word[at + dropped :]
        for at in range(1, len(word) - 1)
        for middle, dropped in (("", 1), ("m", 0), ("m", 1), (word[at + 1] + word[at], 2))
    ]
    assert dict(zip(slips, linked(world, *slips), strict=True)) == dict.fromkeys(slips, word)


def test_dbpedia_redirects_and_disambiguation_pages_are_labels_and_not_entities(load):
    store = load("""
        :Nets rdfs:label "Brooklyn Nets"@en .
        :New_Jersey_Americans dbo:wikiPageRedirects :Nets .
        :NJN rdfs:label "NJN (disambiguation)"@en ; dbo:wikiPageDisambiguates :Nets .
    """)
    assert linked(store, "New Jersey Americans", "NJN") == ["Nets", "Nets"]


def test_getty_and_wikidata_extracts_are_read(load):
    store = load("""
        :etching xl:prefLabel :term . :term xl:literalForm "etchings (prints)"@en .
        :painter rdfs:label "Judith Leyster"@en ; wdt:P31 wd:Q5 .
        :town rdfs:label "Leyster"@en ; wdt:P1082 5000 .
    """)
    found = linked(store, "etching", "Leyster", "Leyster", field=[None, "creator", "spatial"])
    assert found == ["etching", "painter", "town"]


def test_anchor_counts_say_what_a_term_usually_means(load):
    store = load("""
        :singer rdfs:label "Michael Jackson" ;
            tg:anchor [ tg:anchorText "MJ" ; tg:anchorCount 20 ] ,
            [ tg:anchorText "Michael Jackson" ; tg:anchorCount 930 ] .
        :writer rdfs:label "Michael Jackson" ;
            tg:anchor [ tg:anchorText "Michael Jackson" ; tg:anchorCount 9 ] .
    """)
    assert linked(store, "Michael Jackson", "MJ", record=[1, 2]) == ["singer", "singer"]


def test_labels_are_ranked_as_in_table_7_of_the_thesis(load):
    expected = {"New Jersey Nets": 1.0, "NJN": 0.8, "Nj nets": 0.466, "NJNets": 0.399}
    others = ", ".join(f'"{label}"' for label in list(expected)[1:])
    store = load(
        f':n a foaf:Organization ; rdfs:label "New Jersey Nets" ; skos:altLabel {others} .'
    )
    ranks = dict(dictionary_of(open_store(store.location)).names.select("label", "rank").rows())
    assert ranks == pytest.approx(expected, abs=0.002)


def test_regions_are_found_by_initials_abbreviation_and_without_a_generic_word(load):
    towns = "".join(
        f':{state}{n} skos:prefLabel "Name{chr(97 + n)} County" ; skos:broader :{state} .\n'
        for state in ("ky", "ny")
        for n in range(13)
    )
    store = load(f"""{towns}
        :ky skos:prefLabel "Kentucky" ; a edm:Place . :ny skos:prefLabel "New York" ; a edm:Place .
        :boone skos:prefLabel "Boone County" ; skos:broader :ky .
    """)
    assert linked(store, "Ky.", "N.Y.", "Boone", "New Yorkers") == ["ky", "ny", "boone", "ny"]


def test_a_cycle_of_broader_concepts_does_no_harm(load):
    store = load(
        ':a skos:prefLabel "alpha" ; skos:broader :b . :b skos:prefLabel "beta" ; skos:broader :a .'
    )
    assert linked(store, "alpha", "beta") == ["a", "b"]


def test_annotators_records_and_verdicts_are_not_entities(load):
    store = load("""
        :drum skos:prefLabel "drum" .
        :volunteer-07 a foaf:Person ; rdfs:label "cymbal" .
        :print a edm:ProvidedCHO ; rdfs:label "gong" .
        :tag oa:hasTarget :print ; oa:bodyValue "drum" ; dcterms:creator :volunteer-07 .
    """)
    store.review(f"{KB}tag", "accept")
    assert linked(store, "drum", "cymbal", "gong", "accept") == ["drum", None, None, None]


def test_the_dictionary_is_rebuilt_only_when_the_vocabulary_changes(load, tmp_path):
    store = load(WORLD)

    def files():
        store.link()
        found = open_store(store.location).cache.glob("dictionary*/*/*.arrow")
        return {path: path.stat().st_mtime_ns for path in found}

    built = files()
    pl.DataFrame({"id": "t", "annotator": "volunteer-01", "target": "p", "tag": "drum"}).write_csv(
        tmp_path / "tags.csv"
    )
    store.import_files(tmp_path / "tags.csv")
    store.review("t", "accept")
    load(':record dc:subject "organ" .')
    assert built and files() == files() == built
    load(':drum skos:altLabel "tambour" .')
    assert linked(store, "tambour") == ["drum"]
    load(':harp skos:prefLabel "harp" .')
    assert linked(store, "harp") == ["harp"]


def test_a_store_without_a_vocabulary_says_so(load):
    with pytest.raises(NotFoundError, match="no vocabulary"):
        load(':record dc:subject "organ" .').link()
