"""The options that change how a run goes, and never a score."""

from collections.abc import Iterable
from typing import Any

from trackscore.errors import InputError
from trackscore.protocols.options import values
from trackscore.protocols.options.declaration import RUNNING, Option
from trackscore.warning_codes import WARNING_CODES
from trackscore.wording import quoted, suggestion

STRICT = Option(
    "strict",
    None,
    "Make any warning an error.",
    parse=values.switch,
    default=False,
    heading=RUNNING,
    in_files=False,
)


def _codes(given: Any) -> frozenset[str]:
    texts = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    codes = [code.lower().replace("_", "-") for text in texts for code in values.names(text)]
    for code in codes:
        if code not in WARNING_CODES:
            raise InputError(
                f"--allow: there is no warning {quoted(code)}. {suggestion(code, WARNING_CODES)}"
            )
    return frozenset(codes)


ALLOW = Option(
    "allow",
    "CODE",
    "Silence the warning with this code, also under --strict.",
    parse=_codes,
    default=frozenset[str](),
    heading=RUNNING,
    repeatable=True,
)
JOBS: Option[int | None] = Option(
    "jobs",
    "N",
    "The number of threads. Default: the cores available.",
    parse=values.count,
    default=None,
    heading=RUNNING,
    in_files=False,
)
