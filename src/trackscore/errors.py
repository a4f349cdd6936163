"""How trackscore says that input is wrong, or looks wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass


class InputError(ValueError):
    """Input or an option that cannot be scored. The message gives the place and the cause."""


class ChoiceError(InputError, KeyError):
    """A look-up that fits nothing, or several things. The message names the choices."""

    # KeyError would show the message in quotes.
    __str__ = ValueError.__str__


class MissingExtraError(InputError, ImportError):
    """An optional dependency is needed. The message gives the command that installs it."""


@contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around the import of what an extra installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs {error.name}, which is not installed. Run: pip install 'trackscore[{extra}]'"
        ) from None


@dataclass(frozen=True)
class InputWarning:
    """Something that was scored as given but looks wrong. `code` is stable; `message` is for people."""

    code: str
    message: str
    tracker: str | None = None
    sequence: str | None = None

    def __str__(self) -> str:
        where = ", ".join(filter(None, (self.tracker, self.sequence and f"sequence {self.sequence}")))
        return f"[{self.code}] {where}{': ' if where else ''}{self.message}"

    def __getitem__(self, key: str) -> str | None:
        """Read it as in the JSON form: `warning["code"]`."""
        return asdict(self)[key]
