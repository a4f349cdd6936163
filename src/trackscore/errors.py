"""How trackscore says that input is wrong, or looks wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass

# As in pyproject.toml. Messages name these packages, because trackscore itself is not on PyPI.
EXTRAS = {
    "cluster": '"distributed>=2024.1"',
    "masks": '"pillow>=10" "pycocotools>=2.0.8"',
    "plots": '"matplotlib>=3.8"',
    "poses": '"sleap-io>=0.9.5" "pandas>=2.1" "tables>=3.9"',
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
