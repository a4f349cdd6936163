"""`trackeval.datasets`: a class for each row of the table of data sets."""

from typing import Any

from trackscore.compat.trackeval.datasets import _base_dataset as _base_dataset
from trackscore.compat.trackeval.datasets.base import Dataset
from trackscore.compat.trackeval.datasets.catalogue import KINDS
from trackscore.wording import listed

_CLASSES = {kind.name: type(kind.name, (Dataset,), {"kind": kind, "__module__": __name__}) for kind in KINDS}
__all__ = list(_CLASSES)


def __getattr__(name: str) -> Any:
    if name not in _CLASSES:
        raise AttributeError(f"trackscore has no data set {name}. It has {listed(_CLASSES, most=20)}.")
    return _CLASSES[name]


def __dir__() -> list[str]:
    return __all__
