"""Standard output and error that are closed, full or without a reader."""

import errno
import os
import sys
from typing import Any

from trackscore.errors import InputError

_READER_GONE = (errno.EPIPE, errno.ESHUTDOWN, errno.EINVAL)  # the last is Windows' word for it


def guard_standard_streams() -> None:
    """A lost message changes no exit status, nor does a reader that has seen enough. A lost result is an error."""
    # A closed stream's number would go to the next file that is opened, and stray messages with it.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(spare)
    sys.stdout = _Guarded(sys.stdout, 1, holds_results=True)
    sys.stderr = _Guarded(sys.stderr, 2, holds_results=False)


class _Guarded:
    """Stands in for the stream, since Click and Rich write to it too."""

    def __init__(self, stream: Any, descriptor: int, *, holds_results: bool) -> None:
        self._stream = stream or os.fdopen(descriptor, "w", encoding="utf-8", closefd=False)
        # A file or a pipe would otherwise get the system's old code page, on Windows or under a locale such as Latin-1.
        self._stream.reconfigure(
            encoding=None if self._stream.isatty() else "utf-8", errors="backslashreplace"
        )
        self._holds_results = holds_results

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        # Click tries a stream out with no text, and would swallow the error.
        if text == "":
            return 0
        try:
            self._stream.write(text)
            # Nothing is left to fail at exit, when the status is already chosen.
            self._stream.flush()
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            if self._holds_results and error.errno not in _READER_GONE:
                raise InputError(f"standard output cannot be written: {error.strerror}.") from None
        return len(text)
