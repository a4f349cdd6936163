"""How trackscore says that input is wrong, or looks wrong."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass, replace
from typing import Any

from trackscore.wording import UNNAMED_SEQUENCE, counted

_SAME_WARNINGS_SHOWN = 3

# As in pyproject.toml. Messages name these packages, because trackscore itself is not on PyPI.
EXTRAS = {
    "cluster": '"distributed>=2024.1"',
    "masks": '"pillow>=10" "pycocotools>=2.0.8"',
    "motmetrics": '"pandas>=2.1"',
    "plots": '"matplotlib>=3.8"',
    "poses": '"sleap-io>=0.9.5" "h5py>=3.11"',
    "video": '"av>=14.1" "matplotlib>=3.8"',
}


class InputError(ValueError):
    """Input or an option that cannot be scored. The message gives the place and the cause."""


class ChoiceError(InputError, KeyError):
    """A look-up that fits nothing, or several things. The message names the choices."""

    # KeyError would show the message in quotes.
    __str__ = ValueError.__str__


class RunError(InputError):
    """The jobs cannot run under any options: a worker is unfit, or the ground truth has changed meanwhile."""


class MissingExtraError(InputError, ImportError):
    """An optional dependency is needed. The message gives the command that installs it."""


class GateFailed(AssertionError):
    """A result failed a gate. The message is a table of every gate, with its value and outcome."""

    # Tracebacks name it as users import it.
    __module__ = "trackscore"

    def __init__(self, summary: str) -> None:
        super().__init__(summary)


@contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around the import of what an extra installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs {error.name}, which is not installed. "
            f"For trackscore[{extra}], run: pip install {EXTRAS[extra]}"
        ) from None


# Not frozen: Python sets attributes of a warning that a filter turns into an error.
@dataclass(unsafe_hash=True)
class InputWarning(UserWarning):
    """Something that was scored as given but looks wrong. `code` is stable; `message` is for people."""

    code: str
    message: str
    tracker: str | None = None
    sequence: str | None = None

    def __str__(self) -> str:
        is_named = self.sequence and self.sequence != UNNAMED_SEQUENCE
        where = ", ".join(filter(None, (self.tracker, f"sequence {self.sequence}" if is_named else None)))
        return f"[{self.code}] {where}{': ' if where else ''}{self.message}"

    def __reduce__(self) -> tuple[Any, ...]:
        return InputWarning, astuple(self)

    def __getitem__(self, key: str) -> str | None:
        """Read it as in the JSON form: `warning["code"]`."""
        return asdict(self)[key]


def few_of_each(found: Sequence[InputWarning], where_all_are: str) -> Iterator[InputWarning]:
    """One fault often shows in every sequence; a few of each kind are enough, and then a count of the others."""
    kinds: dict[tuple[str, str | None], list[InputWarning]] = {}
    for warning in found:
        kinds.setdefault((warning.code, warning.tracker), []).append(warning)
    for (code, _), same in kinds.items():
        shown = same if len(same) <= _SAME_WARNINGS_SHOWN else same[: _SAME_WARNINGS_SHOWN - 1]
        yield from shown
        if len(shown) < len(same):
            more = counted(len(same) - len(shown), "more sequence")
            yield InputWarning(code, f"The same in {more}; {where_all_are} has them all.")


def raise_warnings(found: Sequence[InputWarning]) -> None:
    """Through Python's `warnings`, at the line that called our caller."""
    for warning in few_of_each(found, "the result's .warnings"):
        warnings.warn(replace(warning), stacklevel=3)
