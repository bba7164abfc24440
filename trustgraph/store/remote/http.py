"""POST requests that log in when asked to, and are sent again after a passing failure.

Every request that trustgraph makes can be repeated without harm.
"""

import base64
import re
import time
import weakref
from collections.abc import Callable, Generator, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TypeVar
from urllib.parse import parse_qsl, urljoin, urlsplit

import httpx

from trustgraph.errors import StoreError
from trustgraph.store.remote.address import Credentials, shown

PAUSES = (0.25, 0.5, 1.0, 2.0, 4.0)
"""Seconds before each further attempt, unless the endpoint asks for more."""

_LONGEST_PAUSE = 120
_MOST_TIMEOUTS = 2
_PASSING = (408, 429, 502, 503, 504)

Result = TypeVar("Result")


class BrokenAnswerError(Exception):
    """An answer that claims success and is not whole."""


class RefusedError(StoreError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class _Login(httpx.Auth):
    """A token is always sent. A password waits for the challenge, lest Digest's go out as Basic."""

    def __init__(self, credentials: Credentials) -> None:
        self._credentials = credentials
        self._scheme: Callable[[str, str], httpx.Auth] | None = None
        # Digest numbers the requests of a session, so two threads must not share one.
        self._idle: list[httpx.Auth] = []

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        user, password = self._credentials.user, self._credentials.password
        if self._credentials.token:
            request.headers["Authorization"] = f"Bearer {self._credentials.token}"
            yield request
            return
        if self._scheme is None:
            response = yield request
            if response.status_code != 401 or not user:
                return
            is_digest = re.search(r"(?i)\bdigest ", response.headers.get("WWW-Authenticate", ""))
            self._scheme = httpx.DigestAuth if is_digest else httpx.BasicAuth
        try:
            session = self._idle.pop()
        except IndexError:
            session = self._scheme(user, password)
        yield from session.auth_flow(request)
        self._idle.append(session)


class Http:
    def __init__(self, credentials: Credentials, timeout: float) -> None:
        self._credentials, self._timeout = credentials, timeout
        self._login = _Login(credentials)
        self._client = httpx.Client(timeout=httpx.Timeout(timeout, connect=min(timeout, 15)))
        weakref.finalize(self, self._client.close)

    def post(
        self,
        url: str,
        body: bytes,
        headers: Mapping[str, str],
        read: Callable[[httpx.Response], Result],
    ) -> Result:
        """What `read` makes of a successful answer. It may raise `BrokenAnswerError`."""
        pauses, timeouts = list(PAUSES), 0
        while True:
            asked = 0.0
            try:
                response = self._client.post(url, content=body, headers=headers, auth=self._login)
                if response.is_success:
                    return read(_unless_web_page(response))
                if not _is_passing(response):
                    raise RefusedError(self._refusal(url, response), response.status_code)
                cause, asked = f"it answered {response.status_code}", _retry_after(response)
            except httpx.TimeoutException:
                cause = f"it was silent for {self._timeout:g} s (the timeout is an option)"
                timeouts += 1
            except (httpx.HTTPError, httpx.InvalidURL, BrokenAnswerError) as error:
                cause = self._redacted(str(error) or "the connection was lost", url)
            if asked > _LONGEST_PAUSE:
                raise StoreError(f"{shown(url)} asks to come back in {asked:,.0f} s. Try then.")
            if not pauses or timeouts == _MOST_TIMEOUTS:
                raise StoreError(
                    f"No usable answer from {shown(url)} after several attempts: {cause}. "
                    "Check the URL and the server, and try again."
                )
            time.sleep(max(pauses.pop(0), asked))

    def _refusal(self, url: str, response: httpx.Response) -> str:
        start = f"{shown(url)} answered {response.status_code}"
        if response.has_redirect_location:
            target = self._redacted(shown(urljoin(url, response.headers["Location"])), url)
            return f"{start} and points to {target}. If you trust that address, use it instead."
        if response.status_code == 401:
            return (
                f"{start}: the login is missing or wrong. "
                "Set TRUSTGRAPH_USER and TRUSTGRAPH_PASSWORD, or TRUSTGRAPH_TOKEN. "
                "To publish from another host's store, start their names with TRUSTGRAPH_TARGET_."
            )
        text = self._redacted(response.text, url).strip()
        reason = "" if text.startswith("<") else text.partition("\n")[0][:300].rstrip(". ")
        return f"{start}: {reason or response.reason_phrase}."

    def _redacted(self, text: str, url: str) -> str:
        """Servers quote requests in their error messages."""
        login = self._credentials
        basic = base64.b64encode(f"{login.user}:{login.password}".encode()).decode()
        parameters = [value for name, value in parse_qsl(urlsplit(url).query) if name != "graph"]
        for secret in filter(None, (basic, login.token, login.password, *parameters)):
            text = text.replace(secret, "***")
        return "".join(one if one.isprintable() or one == "\n" else " " for one in text[:2000])


def _is_passing(response: httpx.Response) -> bool:
    # 40001 is SQL's state for a deadlock, which Virtuoso reports as an internal error.
    is_deadlock = response.status_code == 500 and re.search(rb"\b40001\b", response.content)
    return response.status_code in _PASSING or bool(is_deadlock)


def _unless_web_page(response: httpx.Response) -> httpx.Response:
    if response.content and response.headers.get("Content-Type", "").startswith("text/html"):
        raise BrokenAnswerError("it sent a web page, as no SPARQL endpoint would")
    return response


def _retry_after(response: httpx.Response) -> float:
    value = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        if value.isdecimal():
            return float(value)
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0
