"""Work that partitions runs through `map_parts`: here, or on a Dask cluster if one is named."""

import socket
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from trustgraph.errors import InputError

Part = TypeVar("Part")
Result = TypeVar("Result")

_cluster: ContextVar[tuple[Executor, int] | None] = ContextVar("cluster", default=None)


def map_parts(function: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
    """`map`, in order. The function and the parts must pickle, and must not hold an open store.

    Only a few parts are under way at once, so memory does not grow with their number.
    """
    cluster = _cluster.get()
    if cluster is None:
        yield from map(function, parts)
        return
    executor, threads = cluster
    pending: deque[Future[Result]] = deque()
    for part in parts:
        pending.append(executor.submit(function, part))
        if len(pending) > 2 * threads:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


@contextmanager
def scheduler(address: str | None) -> Iterator[None]:
    """Inside this block, `map_parts` uses the Dask scheduler at `address`, if there is one."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError as error:
        raise InputError(
            "--scheduler needs Dask. Install trustgraph with its extra `distributed`."
        ) from error
    try:
        # A client that fails to connect takes long to give up, and is noisy about it.
        socket.create_connection(get_address_host_port(address), timeout=10).close()
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            raise InputError(f"The Dask scheduler at {address} has no workers. Start one.")
        token = _cluster.set((client.get_executor(pure=False), threads))
        try:
            yield
        finally:
            _cluster.reset(token)


def width() -> int:
    """How many parts `map_parts` can work on at once."""
    cluster = _cluster.get()
    return cluster[1] if cluster else 1
