"""What kind of table this is, and which column plays which role."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from trustgraph.errors import InputError
from trustgraph.ingest.tables.reading import Table, header_key

# After a role's own name come its usual headers, then, past each bar, those that are taken only
# for want of better. All are written as `header_key` gives them.
_USER = "user userid username account gebruiker worker workerid createdby"
_PERSON = f"""{_USER} annotatorid annotatorname tagger taggerid volunteer volunteerid contributor
    contributorid player playerid participant participantid coder labeler labeller annotatedby
    taggedby"""
_ARTEFACT = """targetid object objectid objectnumber objectno artefact artefactid artifact
    artifactid item itemid artwork artworkid accessionnumber inventorynumber record recordid
    resource resourceid task taskid subjectid unit unitid"""
_MEDIUM = "image imageid imageurl video videoid document documentid work painting print photo"
_REVIEW = {
    "verdict": """review reviewresult reviewstatus judgement judgment evaluation assessment correct
        iscorrect accepted approved valid oordeel | status rating usefulness decision""",
    "reviewer": "reviewerid reviewername reviewedby moderator curator judge evaluator",
    "review_time": "reviewed reviewedat reviewedon reviewdate reviewtimestamp datereviewed",
    "pick": "",
}
_TIME = """timestamp datetime created createdat createdon creationdate datecreated annotatedat
    taggedat submitted submittedat | when"""

ROLES = {
    "annotations": {
        "id": "annotationid | tagid annotation identifier",
        "annotator": f"{_PERSON} | creator author person rater uid who",
        "target": f"{_ARTEFACT} | {_MEDIUM} subject question uri url file filename",
        "tag": """label tags tagtext tagname term keyword keywords body bodyvalue annotationtext
            trefwoord | annotation answer response concept class value text subject""",
        "time": _TIME,
        "date": "datum day",
        **_REVIEW,
        "start": "starttime started startedat starttimestamp begin",
        "end": "endtime ended endedat endtimestamp finished finishedat",
        "sitting": "sittingid session sessionid game gameid",
        "typing_ms": "typingtime typingtimems typingduration durationms",
        "typing_s": "typingseconds typingtimes typingtimeseconds worktimeinseconds leadtime",
        "media_ms": "mediatimems videotimems videoms",
        "media_s": "mediatime mediaseconds mediatimes videotime timecode",
        "field": "annotationfield facet",
        "confidence": "certainty",
    },
    "reviews": {
        "annotation": "annotationid tagid | id | target",
        **_REVIEW,
        "reviewer": f"{_REVIEW['reviewer']} | {_USER} creator author rater",
        "review_time": f"{_REVIEW['review_time']} | time {_TIME}",
        "date": "datum day",
    },
    "profiles": {
        "annotator": f"{_PERSON} | id person reviewer name",
        "name": "fullname realname displayname",
        "given_name": "firstname forename",
        "family_name": "lastname surname",
        "email": "mail mbox emailaddress",
        "age": "",
        "gender": "sex",
        "homepage": "website",
        "interest": "interests",
        "consent": "consenttopublish consentstopublish consents consented publish",
    },
    "artefacts": {
        "target": f"{_ARTEFACT} | id identifier uri url {_MEDIUM}",
        "title": "titel | name",
        "description": "summary abstract caption",
        "creator": "artist maker author",
        "date": "created year dating",
        "subject": "subjects",
        "type": "objecttype genre",
        "place": "location spatial coverage",
        "medium": "material materials technique",
        "language": "",
        "image": "imageurl thumbnail picture",
    },
}

_REQUIRED = {
    "annotations": ("annotator", "target", "tag"),
    "reviews": ("annotation", "verdict"),
    "profiles": ("annotator",),
    "artefacts": ("target",),
}
_TIER_COUNT = 4
_TRAITS = """country education language languages nationality community occupation profession
    experience expertise group role affiliation city income birthyear"""


class UnknownTableError(InputError):
    """The headers fit no kind of table."""


@dataclass(frozen=True)
class Layout:
    kind: str
    columns: dict[str, str]
    """The header for each role that has one."""
    others: list[str]
    """The headers with no role."""

    def without(self, role: str) -> "Layout":
        columns = {other: header for other, header in self.columns.items() if other != role}
        return Layout(self.kind, columns, [*self.others, self.columns[role]])


def _tiers(kind: str, role: str) -> list[list[str]]:
    tiers = f"{header_key(role)} | {ROLES[kind][role]} ||".split("|")
    return [tier.split() for tier in tiers[:_TIER_COUNT]]


_TIERS = {kind: {role: _tiers(kind, role) for role in roles} for kind, roles in ROLES.items()}

_ROLES_OF = {
    (kind, tier): {
        key: [role for role in roles if key in roles[role][tier]]
        for tiers in roles.values()
        for key in tiers[tier]
    }
    for kind, roles in _TIERS.items()
    for tier in range(_TIER_COUNT)
}

KNOWN_HEADERS = frozenset(_TRAITS.split()).union(*_ROLES_OF.values())


def lay_out(table: Table, chosen: Mapping[str, str], kind: str | None = None) -> Layout:
    """Match headers to roles. `chosen` gives the header for a role, or "" to leave it empty.

    A choice whose header the table lacks is passed over, as it may be meant for another table.
    """
    headers = table.cells.columns
    by_key = {header_key(header): header for header in reversed(headers)}
    given = {
        role: header if header in headers or not header else by_key[header_key(header)]
        for role, header in chosen.items()
        if not header or header_key(header) in by_key
    }
    kind = kind or _kind(by_key.keys() - {header_key(h) for h in given.values()}, given)
    columns = {role: header for role, header in given.items() if role in ROLES[kind]}
    if {"decision", "belief", "trust"} <= by_key.keys():
        headers = [header for header in headers if header != "decision"]  # a run's, no reviewer's
    for tier in range(_TIER_COUNT):
        _assign(table.name, headers, kind, tier, columns)
    if missing := [role for role in _REQUIRED[kind] if role not in columns] or [
        role for role in _REQUIRED[kind] if not columns[role] and kind != "annotations"
    ]:
        raise UnknownTableError(
            _missing_message(table, missing, chosen) + _other_kinds(kind, columns)
        )
    columns = {role: columns[role] for role in ROLES[kind] if columns.get(role)}
    return Layout(kind, columns, [h for h in table.cells.columns if h not in columns.values()])


def _kind(keys: Collection[str], given: Mapping[str, str]) -> str:
    """Annotations, unless the headers plainly say something else."""

    def has(kind: str, *roles: str, tiers: int = 3) -> bool:
        names = (key for role in roles for tier in _TIERS[kind][role][:tiers] for key in tier)
        return any(given.get(role) for role in roles) or any(key in keys for key in names)

    has_verdict = has("reviews", "verdict", tiers=2) or (
        has("reviews", "verdict") and has("reviews", "annotation", "reviewer", tiers=2)
    )
    if given.get("annotation") or (has_verdict and not has("annotations", "target")):
        return "reviews"
    if has_verdict or has("annotations", "tag", tiers=2):
        return "annotations"
    if has("annotations", "annotator", tiers=2) or has("profiles", "email", "consent", "age"):
        has_traits = has("profiles", *list(ROLES["profiles"])[1:]) or any(
            key in keys for key in _TRAITS.split()
        )
        is_tagging = has("annotations", "target", tiers=2) or has("annotations", "tag")
        return "profiles" if has_traits and not is_tagging else "annotations"
    return "artefacts" if has("artefacts", "title", "description", tiers=2) else "annotations"


def _assign(
    name: str, headers: Sequence[str], kind: str, tier: int, columns: dict[str, str]
) -> None:
    """Give the open roles the headers of one tier, where only one reading is left."""
    keys = {header: _key(header) for header in headers}
    while True:
        options = {
            header: roles
            for header, key in keys.items()
            if header not in columns.values()
            and (roles := [r for r in _ROLES_OF[kind, tier].get(key, ()) if r not in columns])
        }
        if not options:
            return
        # An optional role gives way to one without which there is no table.
        for header, roles in options.items():
            options[header] = [role for role in roles if role in _REQUIRED[kind]] or roles
        header, roles = min(options.items(), key=lambda option: len(option[1]))
        if len(roles) > 1:
            raise InputError(
                f"{name}: the column {header!r} could be the {' or the '.join(roles)}. "
                f"Say which, as in {_flag(roles[0], header)}."
            )
        rivals = [other for other in options if options[other] == roles]
        if len(rivals) > 1:
            raise InputError(
                f"{name}: the {roles[0]} could be in {' or in '.join(map(repr, rivals))}. "
                f"Say which, as in {_flag(roles[0], header)}."
            )
        columns[roles[0]] = header


def _key(header: str) -> str:
    """The key of a header, without the number that tells it from an earlier one of its name."""
    stem, _, place = header.rpartition(" (")
    return header_key(stem if place.removesuffix(")").isdigit() else header)


def _flag(role: str, header: str) -> str:
    return f"--column {role}={header}" if header.isidentifier() else f'--column "{role}={header}"'


def _other_kinds(kind: str, columns: Mapping[str, str]) -> str:
    if kind != "annotations":
        return f" It was taken for a table of {kind}; --kind says otherwise."
    if "tag" not in columns or {"id", "verdict"} <= columns.keys():
        return " For a table of reviews, profiles or artefacts, say so with --kind."
    return ""


def _missing_message(table: Table, missing: Sequence[str], chosen: Mapping[str, str]) -> str:
    headers = ", ".join(repr(header[:40]) for header in table.cells.columns[:30])
    role = missing[0]
    if chosen.get(role):
        return f"{table.name} has no column {chosen[role]!r}. Its columns are {headers}."
    message = (
        f"{table.name} has no column for the {' or the '.join(missing)}. Its columns are "
        f"{headers}. Name the right one with --column {role}=NAME"
    )
    if missing == ["annotator"]:
        return f"{message}, or give --column annotator= if the annotations are anonymous."
    return f"{message}."
