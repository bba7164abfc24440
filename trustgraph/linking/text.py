"""Three ever looser forms of a text, under which labels and mentions meet."""

import polars as pl
from langcodes.data_dicts import LANGUAGE_REPLACEMENTS

from trustgraph.rdf.terms import Column, column

_UNSPACED = r"\p{Han}|\p{Katakana}[\p{Katakana}ー\u3099\u309a]*"
WORD = rf"(?:\p{{L}}\.){{2,}}|{_UNSPACED}|[\p{{L}}\p{{N}}\p{{M}}&&\P{{Han}}&&\P{{Katakana}}]+"
"""One word of running text. With no spaces to go by: a Han character, or a run of Katakana."""

_LETTERS = dict(zip("ßæœøđðþłı", ("ss", "ae", "oe", "o", "d", "d", "th", "l", "i"), strict=True))
_SIGNS = {"♯": " sharp ", "♭": " flat ", "++": " plus plus "}
_SIGNS |= {f"{note}#": f"{note} sharp " for note in "acdfg"}
_LANGUAGES = {old: new for old, new in LANGUAGE_REPLACEMENTS.items() if len(new) == 2}
_SHORT_FORMS = {"saint": "st", "sainte": "ste", "mount": "mt", "fort": "ft", "county": "co"}
_SOUNDS = {"ph": "f", "th": "t", "ck": "k", "ch": "ch", "c": "k", "q": "k", "y": "i", " ": ""}
_DOUBLES = {letter * 2: letter for letter in "abdefgiklmnoprstuz"}

# Articles, prepositions, pronouns and the like in English, Dutch, German, French, Spanish and
# Italian, as keys. In a large vocabulary most of them are the name of something.
_FUNCTION_WORDS = """
a about after all also an and any are as at be been before both but by can could did do during
each for from had has have he her here him his how i if in into is it its many may me more most
much my no not now of on one only or other our out over same she so some such than that the their
them then there these they this those to too under up upon very was we were what when where which
while who why will with would you your
aan als bij dan dat de deze die dit door een en er haar het hij ik maar met naar niet nog om ook
op over te tot uit van voor wat zij zijn
aber am auch auf aus bei das dem den der des ein eine einem einen einer es fur im ist mit nach
nicht oder sich sie sind uber um und vom von vor wie wir zu zum zur
au aux avec ce ces cette d dans du elle est et il l la le les leur mais ne nous ou par pas plus
pour que qui sa sans se ses son sont sous sur un une vous
al como con del el entre las lo los mas para pero por sin sobre su una y
alla che da dal dei della delle di e gli nel nella non per sono sul sulla tra
"""
FUNCTION_WORDS = sorted(set(_FUNCTION_WORDS.split()))


def key(text: Column) -> pl.Expr:
    """Words without case, accents or punctuation: `St. Étienne` is `st etienne`, `U.S.` is `us`."""
    words = (
        column(text)
        .str.normalize("NFKD")
        .str.to_lowercase()
        .str.replace_all(r"[\u0300-\u036f]", "")
        .str.replace_many(_LETTERS | _SIGNS)
        .str.replace_all(r"\.(\p{L})\b", "$1")
        .str.replace_all(_UNSPACED, " $0 ")
        .str.replace_all(r"[^\p{L}\p{N}\p{M}]+", " ")
    )
    short = {f" {word} ": f" {form} " for word, form in _SHORT_FORMS.items()}
    return (" " + words + " ").str.replace_many(short).str.strip_chars()


def stem(keys: Column) -> pl.Expr:
    """A key without the plural and case endings of western European languages."""
    return (
        column(keys)
        .str.replace_all(r"([a-z]{3})(?:ies|ie)\b", "${1}y")
        .str.replace_all(r"([a-z]{2}[a-df-z])aux\b", "${1}al")
        .str.replace_all(r"([a-z]{3})(?:es|en|e)\b|([a-z]{2}[a-rt-z])s\b|(au|eu)x\b", "$1$2$3")
    )


def sound(stems: Column) -> pl.Expr:
    """A stem without spaces, doubled letters, last vowel, and rival spellings of one sound."""
    spelt = column(stems).str.replace_many(_SOUNDS, leftmost=True).str.replace_many(_DOUBLES)
    return spelt.str.replace(r"^(.{5,})[aio]$", "$1")


def word_count(keys: Column) -> pl.Expr:
    return column(keys).str.count_matches(" ", literal=True) + 1


def is_capitals(text: Column) -> pl.Expr:
    """Whether text is written as acronyms and codes are."""
    return column(text).str.contains(r"^(?:\p{Lu}\.? ?){2,}$")


def is_lower(text: Column) -> pl.Expr:
    """Whether text has small letters and no capital."""
    return column(text).str.contains(r"^\P{Lu}*\p{Ll}\P{Lu}*$")


def primary_language(tags: Column) -> pl.Expr:
    """`nl` for `nl-BE`, `nld` and `dut`; null for what is no tag, and the tags that mean none."""
    language = column(tags).str.to_lowercase().str.extract(r"^\s*([a-z]{2,3})(?:[^a-z]|$)")
    return pl.when(~language.is_in(["und", "mul", "zxx"])).then(language.replace(_LANGUAGES))


def is_foreign(tags: Column) -> pl.Expr:
    """Sorts English text, and text of no language, first."""
    return primary_language(tags).fill_null("en") != "en"


def content_words(texts: pl.DataFrame) -> pl.DataFrame:
    """In place of `text`, a row for each `word` of it that is no function word, as a stem."""
    words = texts.with_columns(word=key("text").str.split(" ")).drop("text").explode("word")
    word = pl.col("word")
    return words.filter(word.str.len_bytes() > 2, ~word.is_in(FUNCTION_WORDS)).with_columns(
        stem(word)
    )
