"""Where an endpoint is and how to log in, with the secrets kept apart from what may be shown."""

import os
from dataclasses import dataclass, field
from urllib.parse import SplitResult, unquote, urlsplit

from trustgraph.errors import InputError


@dataclass(frozen=True)
class Connection:
    """What the query URL of a remote store does not say."""

    update_url: str | None = None
    data_url: str | None = None
    """Of the Graph Store Protocol; `none` to write with INSERT DATA."""
    evidence_graphs: tuple[str, ...] = ()
    """Graphs to read beside trustgraph's imports; `default` is the unnamed one. Empty for all."""
    timeout: float = 300
    """Seconds for which the endpoint may stay silent."""


@dataclass(frozen=True)
class Credentials:
    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)
    token: str = field(default="", repr=False)

    @classmethod
    def find(cls, url: str, *prefixes: str) -> "Credentials":
        """Those in the URL, or else in the first family of environment variables that is set."""
        parts = split(url)
        if parts.username:
            return cls(unquote(parts.username), unquote(parts.password or ""))
        for prefix in prefixes:
            user, password, token = (
                os.environ.get(f"{prefix}_{name}", "") for name in ("USER", "PASSWORD", "TOKEN")
            )
            token = token.strip()
            if not (token.isascii() and token.isprintable()):
                raise InputError(f"{prefix}_TOKEN has characters that no token can have.")
            if user or token:
                return cls(user, password, token)
        return cls()


class Address(str):
    """An endpoint's URL as it may be shown. It carries the rest, so it can reopen the store."""

    url: str
    connection: Connection

    @classmethod
    def of(cls, url: str, connection: Connection | None = None) -> "Address":
        if isinstance(url, Address):
            connection, url = connection or url.connection, url.url
        address = cls(shown(url))
        address.url, address.connection = url, connection or Connection()
        return address


def is_url(location: str | os.PathLike[str]) -> bool:
    return isinstance(location, str) and location.lower().startswith(("http://", "https://"))


def split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        # A slash in a password ends the host early, which would put the rest into messages.
        has_host = parts.hostname and parts.port != 0 and "@" not in parts.path + parts.fragment
        if is_url(url) and url.isprintable() and has_host:
            return parts
    except ValueError:
        pass
    raise InputError(
        "The endpoint's address must be a URL such as https://example.org/sparql. "
        "Give credentials in TRUSTGRAPH_USER and TRUSTGRAPH_PASSWORD."
    )


def without_login(url: str) -> SplitResult:
    parts = split(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="")


def shown(url: str) -> str:
    """The URL without its login and its parameters, which may hold a token."""
    return without_login(url)._replace(query="").geturl()
