"""Scoring a `MOTSequence`: plain functions that return dicts with TrackEval's field names."""

from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from trackscore.errors import InputError
from trackscore.matching.sequence import MOTSequence, prepare
from trackscore.metrics.clear import Clear
from trackscore.metrics.family import ArrayFamily, total
from trackscore.metrics.hota import HOTA_ALPHAS, Hota
from trackscore.metrics.identity import Identity

_HOTA_CURVES = ("HOTA_TP", "HOTA_FN", "HOTA_FP", "AssA", "AssRe", "AssPr", "LocA")


class _Fields(dict[str, Any]):
    """A dict that remembers its alphas, since fields cannot tell two grids of one length apart."""

    alphas: tuple[float, ...] | None = None


def clear_metrics(seq: MOTSequence, threshold: float = 0.5) -> dict[str, Any]:
    """MOTA, MOTP, switches and the other CLEAR fields.

    >>> clear_metrics(MOTSequence([[1], [1]], [[7], [8]], [[[0.9]], [[0.8]]]))["IDSW"]
    1
    """
    return _score(seq, Clear(_fraction(threshold, "threshold")))


def id_metrics(seq: MOTSequence, threshold: float = 0.5) -> dict[str, Any]:
    """IDF1, IDP, IDR and their counts.

    >>> id_metrics(MOTSequence([[1], [1]], [[7], [8]], [[[0.9]], [[0.8]]]))["IDF1"]
    0.5
    """
    return _score(seq, Identity(_fraction(threshold, "threshold")))


def hota_metrics(seq: MOTSequence, alphas: ArrayLike = HOTA_ALPHAS) -> dict[str, Any]:
    """HOTA and its parts, as arrays with one value per alpha.

    >>> hota_metrics(MOTSequence([[1]], [[7]], [[[0.6]]]), alphas=[0.5, 0.75])["HOTA"]
    array([1., 0.])
    """
    grid = np.atleast_1d(np.asarray(alphas, dtype=object))
    if grid.ndim != 1 or not len(grid):
        raise InputError("alphas must be a list of at least one number.")
    return _score(seq, Hota(tuple(_fraction(alpha, "each alpha") for alpha in grid.tolist())))


def mot_metrics(seq: MOTSequence, threshold: float = 0.5) -> dict[str, Any]:
    """The fields of all three families.

    >>> fields = mot_metrics(MOTSequence([[1]], [[7]], [[[1.0]]]))
    >>> fields["MOTA"], fields["IDF1"], float(fields["HOTA"].mean())
    (1.0, 1.0, 1.0)
    """
    threshold = _fraction(threshold, "threshold")
    return _score(seq, Hota(), Clear(threshold), Identity(threshold))


def combine_sequences(
    results: Iterable[Mapping[str, Any]] | Mapping[str, Mapping[str, Any]],
) -> dict[str, Any]:
    """Pool the results of several sequences, as TrackEval's COMBINED_SEQ does.

    >>> hit, miss = MOTSequence([[1]], [[7]], [[[1.0]]]), MOTSequence([[1, 2, 3]], [[]], [[]])
    >>> combine_sequences([clear_metrics(hit), clear_metrics(miss)])["MOTA"]
    0.25
    """
    given = list(results.values() if isinstance(results, Mapping) else results)
    if not given or not all(isinstance(result, Mapping) for result in given):
        raise InputError("combine_sequences needs a list of at least one result.")
    families = _families_in(given[0])
    if not families or any(_families_in(result) != families for result in given):
        raise InputError("Every result must hold all the fields of the same metric families.")
    if Hota() in families and any(np.ndim(result[name]) != 1 for result in given for name in _HOTA_CURVES):
        raise InputError(
            "HOTA is pooled at each alpha, but these results hold only its mean over the alphas, as "
            "`result.fields` does. Give `result.fields | result.curves` for each result."
        )
    grids = {getattr(result, "alphas", None) for result in given} - {None}
    if len(grids) > 1 or len({np.shape(result.get("HOTA", 0)) for result in given}) > 1:
        raise InputError("The results were computed on different alpha grids.")
    combined = _Fields()
    combined.alphas = next(iter(grids), None)
    for family in families:
        combined.update(family.derive(total(family.restore(result) for result in given)))
    return combined


def _score(seq: MOTSequence, *families: ArrayFamily[Any]) -> dict[str, Any]:
    prepared, fields = prepare(seq), _Fields()
    for family in families:
        fields.update(family.derive_alone(family.count(prepared)))
        if isinstance(family, Hota):
            fields.alphas = family.alphas
    return fields


def _families_in(result: Mapping[str, Any]) -> list[ArrayFamily[Any]]:
    families: list[ArrayFamily[Any]] = [Hota(), Clear(), Identity()]
    return [family for family in families if all(field.name in result for field in family.fields)]


def _fraction(value: Any, name: str) -> float:
    if not isinstance(value, Real) or not 0 < float(value) <= 1:
        raise InputError(f"{name} must lie in (0, 1], not {value!r}.")
    return float(value)
