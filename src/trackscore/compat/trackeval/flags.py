"""A config's values from the command line."""

import argparse
from typing import Any

from trackscore.compat.trackeval.config import Config, TrackEvalException
from trackscore.wording import quoted


def update_config(config: Config) -> Config:
    """Take `--KEY value` from the program's arguments for each key, and change `config` in place.

    As in TrackEval, a key that holds None gets a list, and one that holds a float gets text.
    """
    parser = argparse.ArgumentParser(argument_default=argparse.SUPPRESS)
    for key, default in config.items():
        parser.add_argument(f"--{key}", nargs="+" if default is None or isinstance(default, list) else None)
    for key, given in vars(parser.parse_args()).items():
        config[key] = like_default(key, given, config[key]) if isinstance(config[key], int) else given
    return config


def like_default(key: str, given: Any, default: Any) -> Any:
    """A flag's text as a truth value or a number, if its default is one."""
    if isinstance(default, bool):
        if given not in ("True", "False"):
            raise TrackEvalException(f"--{key} must be True or False, not {quoted(given)}.")
        return given == "True"
    try:
        return type(default)(given) if isinstance(default, int | float) else given
    except ValueError:
        number = "a whole number" if isinstance(default, int) else "a number"
        raise TrackEvalException(f"--{key} must be {number}, not {quoted(given)}.") from None
