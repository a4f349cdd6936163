"""TrackEval's upper-case configs: filling in defaults, and refusing what would have no effect."""

import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from trackscore.errors import InputError
from trackscore.wording import printable, quoted, suggestion

Config: TypeAlias = dict[str, Any]

EVALUATION: Config = {
    "USE_PARALLEL": False,
    "NUM_PARALLEL_CORES": 8,
    "BREAK_ON_ERROR": True,
    "RETURN_ON_ERROR": False,
    "LOG_ON_ERROR": "error_log.txt",
    "PRINT_RESULTS": True,
    "PRINT_ONLY_COMBINED": False,
    "PRINT_CONFIG": True,
    "TIME_PROGRESS": True,
    "DISPLAY_LESS_PROGRESS": True,
    "OUTPUT_SUMMARY": True,
    "OUTPUT_EMPTY_CLASSES": True,
    "OUTPUT_DETAILED": True,
    "PLOT_CURVES": True,
}
# TrackEval's scripts hand these to every metric, whether or not it has a threshold.
FOR_EVERY_METRIC = ("METRICS", "THRESHOLD")


class TrackEvalException(InputError):
    """Input or a config that cannot be scored."""


def settled(given: Mapping[str, Any] | None, defaults: Config, owner: str, others: Collection[str]) -> Config:
    """The owner's settings. `others` may be present, since scripts pass one merged dict to everything."""
    given = given or {}
    for key in given:
        if key not in defaults and key not in others:
            hint = suggestion(str(key), defaults) if defaults else "It has no options."
            raise TrackEvalException(f"{owner} has no option {quoted(key)}. {hint}")
    config = deepcopy(defaults) | {key: value for key, value in given.items() if key in defaults}
    for key, value in config.items():
        # The word "False" would count as true.
        if isinstance(defaults[key], bool) and isinstance(value, str):
            raise TrackEvalException(f"{owner}: {key} must be True or False, not the text {quoted(value)}.")
    if config.get("PRINT_CONFIG"):
        _show(config, owner)
    return config


def init_config(config: Config | None, default_config: Config, name: str | None = None) -> Config:
    """For a caller's own metrics and scripts: fill in the defaults in place, and keep any other key."""
    config = default_config if config is None else config
    for key, value in default_config.items():
        config.setdefault(key, value)
    if name and config["PRINT_CONFIG"]:
        _show(config, name)
    return config


def get_code_path() -> str:
    """Where default paths such as data/gt/ start: the working directory, in place of TrackEval's checkout."""
    return str(Path.cwd())


def refuse_changed(config: Mapping[str, Any], fixed: Mapping[str, Any], owner: str) -> None:
    for key, value in fixed.items():
        if not np.array_equal(config[key], value):
            raise TrackEvalException(
                f"{owner}: trackscore does not honour {key} = {quoted(config[key])}. Leave it at its default."
            )


@contextmanager
def as_trackeval_errors() -> Iterator[None]:
    """Callers catch TrackEval's exception, and know nothing of ours."""
    try:
        yield
    except TrackEvalException:
        raise
    except InputError as error:
        raise TrackEvalException(str(error)) from None


def say(text: str) -> None:
    # The reader, such as head, may have seen enough; the files must still be written.
    with suppress(BrokenPipeError):
        print("\n".join(map(printable, text.split("\n"))), flush=True)


def warn(message: object) -> None:
    """Not through `warnings`, which training scripts often silence wholesale."""
    print(printable(f"warning: {message}"), file=sys.stderr)


def _show(config: Config, owner: str) -> None:
    say("\n".join([f"\n{owner} Config:", *(f"{key!s:<20} : {value!s:<30}" for key, value in config.items())]))
