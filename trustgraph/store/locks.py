"""File locks, which the system lets go of when their process dies."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import portalocker

from trustgraph import progress


def _open(path: Path) -> IO[bytes]:
    # Opened for reading, so that someone who may only read the store can still hold a lock.
    return os.fdopen(os.open(path, os.O_RDONLY | os.O_CREAT, 0o666), "rb")


def _try(file: IO[bytes]) -> bool:
    try:
        portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
    except portalocker.AlreadyLocked:
        return False
    return True


def share(path: Path) -> IO[bytes]:
    """Hold a shared lock until the returned file is closed."""
    file = _open(path)
    portalocker.lock(file, portalocker.LOCK_SH)
    return file


def is_free(path: Path) -> bool:
    with _open(path) as file:
        return _try(file)


class Turns:
    """One holder at a time among all threads and processes. A holder may take it again."""

    def __init__(self, path: Path, waiting: str) -> None:
        self._path, self._waiting = path, waiting
        self._thread = threading.local()

    @contextmanager
    def take(self) -> Iterator[None]:
        if getattr(self._thread, "holds", False):
            yield
            return
        with _open(self._path) as file:
            if not _try(file):
                with progress.step(self._waiting):
                    portalocker.lock(file, portalocker.LOCK_EX)
            self._thread.holds = True
            try:
                yield
            finally:
                self._thread.holds = False
