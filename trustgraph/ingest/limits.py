"""How large input may be. docs/limits.md gives the reasons."""

from trustgraph.errors import InputError

FIELD_CHARACTERS = 1_000_000
"""One cell of a table."""
COLUMNS = 2_000
SHEET_CELLS = 50_000_000
"""The rectangle around a worksheet's cells, which is allocated whole."""
NESTING = 100
"""Levels of JSON or XML."""
ENTITY_BYTES = 8 << 20
"""What XML entities may add to a document, beyond `ENTITY_RATIO` times its size."""
ENTITY_RATIO = 10
UNPACKED_BYTES = 4 << 30
UNPACKED_RATIO = 200
"""How many times its own size a compressed file may become, once past `UNPACKED_FREELY`."""
UNPACKED_FREELY = 128 << 20


def most_unpacked(packed: int) -> int:
    return min(UNPACKED_BYTES, max(UNPACKED_FREELY, UNPACKED_RATIO * packed))


def too_deep(name: str) -> InputError:
    return InputError(f"{name} is nested more than {NESTING} levels deep, which is the limit.")
