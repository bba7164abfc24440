"""The demo's files. They are the same on every run, and no part of them is real."""

import csv
import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

FILES = ("simulated-collection.ttl", "simulated-tags.csv")

_THESAURUS = {
    "flower": {
        "tulip": "tulp",
        "rose": "roos",
        "iris": "lis",
        "lily": "lelie",
        "poppy": "klaproos",
    },
    "bird": {
        "heron": "reiger",
        "owl": "uil",
        "finch": "vink",
        "swan": "zwaan",
        "parrot": "papegaai",
    },
    "insect": {"butterfly": "vlinder", "beetle": "kever", "dragonfly": "libel", "moth": "mot"},
    "vessel": {"vase": "vaas", "basket": "mand", "jug": "kan", "bowl": "kom"},
}
_NOISE = ("nice", "old", "picture", "asdf", "brown", "art")
_PRINTS = 140
_REVIEWED = 0.4


@dataclass(frozen=True)
class _Volunteer:
    name: str
    interest: str
    care: float


_VOLUNTEERS = [
    _Volunteer(f"volunteer-{number:02}", interest, care)
    for number, (interest, care) in enumerate(
        zip(
            ["flower", "bird", "insect", "vessel"] * 3,
            [0.97, 0.95, 0.95, 0.92, 0.9, 0.9, 0.88, 0.85, 0.8, 0.45, 0.3, 0.15],
            strict=True,
        ),
        start=1,
    )
]


def write_files(folder: Path) -> list[Path]:
    dice = random.Random(1)
    prints = {
        f"print-{number:03}": {
            kind: dice.choice(list(_THESAURUS[kind])) for kind in dice.sample(list(_THESAURUS), 2)
        }
        for number in range(1, _PRINTS + 1)
    }
    collection, tags = (folder / name for name in FILES)
    collection.write_text("\n".join(_collection(prints)), encoding="utf-8")
    with tags.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(
            ["id", "annotator", "target", "tag", "time", "typing_ms", "sitting", "verdict"]
        )
        table.writerows((f"tag-{n}", *row) for n, row in enumerate(_tags(prints, dice), start=1))
    return [collection, tags]


def _collection(prints: dict[str, dict[str, str]]) -> Iterator[str]:
    """Thesaurus, catalogue and profiles as Turtle, with IRIs relative to the store's base."""
    yield "@prefix dc: <http://purl.org/dc/elements/1.1/> ."
    yield "@prefix edm: <http://www.europeana.eu/schemas/edm/> ."
    yield "@prefix foaf: <http://xmlns.com/foaf/0.1/> ."
    yield "@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
    for kind, narrower in _THESAURUS.items():
        yield f'<concept/{kind}> a skos:Concept ; skos:prefLabel "{kind}"@en .'
        for english, dutch in narrower.items():
            yield f"<concept/{english}> a skos:Concept ; skos:broader <concept/{kind}> ;"
            yield f'    skos:prefLabel "{english}"@en, "{dutch}"@nl .'
    for name, shown in prints.items():
        title = f"Study with {' and '.join(shown.values())}"
        yield f'<artefact/{name}> a edm:ProvidedCHO ; dc:title "{title}"@en ;'
        yield '    dc:description "A simulated print."@en .'
    for volunteer in _VOLUNTEERS:
        yield f'<agent/{volunteer.name}> a foaf:Person ; foaf:nick "{volunteer.name}" ;'
        yield f"    foaf:topic_interest <concept/{volunteer.interest}> ."


def _tags(prints: dict[str, dict[str, str]], dice: random.Random) -> Iterator[tuple[object, ...]]:
    """Volunteers err less on what interests them, and the careless ones type fast."""
    for number, (name, shown) in enumerate(prints.items()):
        day = datetime(2024, 3, 1, 10, tzinfo=UTC) + timedelta(days=number // 20)
        for volunteer in dice.sample(_VOLUNTEERS, 5):
            kind = dice.choice(list(shown))
            care = volunteer.care ** (0.5 if kind == volunteer.interest else 1.2)
            guesses = [*_THESAURUS[kind], *(_NOISE if volunteer.care < 0.5 else ())]
            tag = shown[kind] if dice.random() < care else dice.choice(guesses)
            verdict = "accept" if tag == shown[kind] else "reject"
            yield (
                volunteer.name,
                name,
                tag,
                (
                    day + timedelta(minutes=3 * (number % 20), seconds=dice.randrange(180))
                ).isoformat(),
                round(dice.lognormvariate(7 + 1.3 * volunteer.care, 0.5)),
                f"{day:%Y-%m-%d}",
                verdict if dice.random() < _REVIEWED else "",
            )
