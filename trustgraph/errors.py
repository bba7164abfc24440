"""What trustgraph raises. Each message names the cause and, where there is one, the fix."""


class TrustGraphError(Exception):
    """The root of every error that a caller can act on."""


class InputError(TrustGraphError):
    """A file, frame, query or argument cannot be used as given. Nothing was written."""


class NotFoundError(InputError):
    """An id or name refers to nothing."""


class StoreError(TrustGraphError):
    """The store cannot be opened, read or written. It is as it was before the call."""


class InvalidScoresError(TrustGraphError):
    """A run broke the shapes, so it was not made visible."""
