"""What scripts assign to a data set or a metric after making it. TrackEval would obey, so none may pass unseen."""

import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from trackscore.compat.trackeval.config import Config, TrackEvalException

# Attributes that must stay as they are: each one's value, and the option that sets it, if there is one.
Fixed: TypeAlias = Mapping[str, tuple[Any, str | None]]

ABSENT = object()  # an attribute of TrackEval's that has no counterpart here
OWN_RULES = "Read the data yourself, and pass it to a metric's eval_sequence or to trackscore.evaluate."

# The options that are also attributes which scripts may set.
_SETTABLE = {
    "DO_PREPROC": "do_preproc",
    "BENCHMARK": "benchmark",
    "OUTPUT_FOLDER": "output_fol",
    "OUTPUT_SUB_FOLDER": "output_sub_fol",
    "TRACKERS_TO_EVAL": "tracker_list",
    "CLASSES_TO_EVAL": "class_list",
    "THRESHOLD": "threshold",
}


def refuse_edits(owner: Any, fixed: Fixed, config: Config) -> None:
    """`config` is a copy of the one that the owner was made with."""
    for name, (value, option) in fixed.items():
        if not _same(getattr(owner, name, ABSENT), value):
            raise not_honoured(owner, name, option)
    for option, value in config.items():
        edited = owner.config.get(option, value)
        in_effect = getattr(owner, _SETTABLE.get(option, ""), ABSENT)
        if option != "PRINT_CONFIG" and not _same(edited, value) and not _same(edited, in_effect):
            raise not_honoured(owner, f"config[{option!r}]", option)


def not_honoured(owner: Any, name: str, option: str | None) -> TrackEvalException:
    remedy = f"Give {option} in the config that {owner.get_name()} is made with." if option else OWN_RULES
    return TrackEvalException(f"{owner.get_name()}: trackscore does not honour a change to {name}. {remedy}")


def _same(first: Any, second: Any) -> bool:
    if first is second:
        return True
    if isinstance(first, str | os.PathLike) and isinstance(second, str | os.PathLike):
        return os.path.normpath(first) == os.path.normpath(second)
    return np.array_equal(first, second)
