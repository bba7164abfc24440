"""Reviewers' tokens: a file for each, named by its hash, so the folder gives none away."""

import hashlib
import json
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from trustgraph.errors import InputError
from trustgraph.publishing.files import replacing
from trustgraph.store import Store


@dataclass(frozen=True)
class Login:
    reviewer: str
    """The author of the reviews that are given with it."""
    is_manager: bool = False
    """May also import, which can speak for anyone, and issue and revoke tokens."""

    def __post_init__(self) -> None:
        if not self.reviewer.strip():
            raise InputError("The reviewer's name is empty. Give one.")


def new_token() -> str:
    return f"tg_{secrets.token_urlsafe(32)}"


def issue(store: Store, login: Login) -> str:
    """A token, which cannot be shown again. It replaces the reviewer's earlier one."""
    token = new_token()
    revoke(store, login.reviewer)
    path = _path(store, token)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(json.dumps(asdict(login), ensure_ascii=False).encode())
    return token


def revoke(store: Store, reviewer: str) -> bool:
    """Whether the reviewer had a token."""
    theirs = [path for path, login in _issued(store).items() if login.reviewer == reviewer]
    for path in theirs:
        path.unlink(missing_ok=True)
    return bool(theirs)


def logins(store: Store) -> list[Login]:
    return sorted(_issued(store).values(), key=lambda login: login.reviewer)


def login_of(store: Store, token: str) -> Login | None:
    return _read(_path(store, token))


def _path(store: Store, token: str) -> Path:
    return store.folder / "tokens" / f"{hashlib.sha256(token.encode()).hexdigest()}.json"


def _issued(store: Store) -> dict[Path, Login]:
    found = {path: _read(path) for path in store.folder.glob("tokens/*.json")}
    return {path: login for path, login in found.items() if login}


def _read(path: Path) -> Login | None:
    try:
        return Login(**json.loads(path.read_bytes()))
    except FileNotFoundError:
        return None
