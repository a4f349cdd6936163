"""The words for any key of `Result.set_aside`, even of a stored result in a process that has scored nothing."""

# Loading these tables has every reader, rule and filter declare its reasons.
from trackscore.formats import catalogue  # noqa: F401
from trackscore.protocols import benchmarks, options  # noqa: F401
from trackscore.tracks.reasons import reason_words

__all__ = ["reason_words"]
