"""The errors of the stand-in for py-motmetrics."""

from typing import Any, NoReturn

from trackscore.errors import InputError


class UsageError(InputError, AssertionError):
    """A wrong call that py-motmetrics catches with an `assert`, so that callers may expect that type."""


def not_honoured(what: str, remedy: str) -> InputError:
    return InputError(f"trackscore does not honour py-motmetrics' {what}. {remedy}")


def absent_attribute(name: str, remedy: str) -> Any:
    """A property that can be neither read nor set. Setting a plain attribute would pass unseen."""

    def refuse(*_: Any) -> NoReturn:
        raise AttributeError(str(not_honoured(name, remedy)))

    return property(refuse, refuse)
