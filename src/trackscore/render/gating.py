"""`gate`: the command's gates for Python, where a failure is an exception that holds the command's summary."""

import os
from collections.abc import Iterable, Mapping

from trackscore.analysis.gates.judging import apply_gates
from trackscore.analysis.gates.rules import parse_gates
from trackscore.errors import GateFailed, InputError, raise_warnings
from trackscore.evaluation.stored import GivenResult, given_result
from trackscore.metrics.catalogue import DEFAULT_METRICS
from trackscore.render.gates import gates_document
from trackscore.render.layout.document import as_text
from trackscore.render.layout.terminal import Terminal
from trackscore.result import POOLED, all_rows

# Wide enough to keep each gate on one line of a log.
_LOG = Terminal(width=120)


def gate(
    result: GivenResult,
    *,
    require: str | Iterable[str] = (),
    baseline: GivenResult | None = None,
    max_drop: Mapping[str, str | float] | str | Iterable[str] = (),
) -> None:
    """Raise `GateFailed` unless every tracker of the result passes every gate.

    Args:
        require: rules such as "HOTA>=60%", "IDSW<=200" or "each-class:HOTA>=40%".
        baseline: an earlier `Result`, or the path of its JSON.
        max_drop: how much worse than the baseline each field may be, as in {"HOTA": "0.5%", "IDSW": 10}.

    >>> from trackscore import Tracks, evaluate
    >>> gt = Tracks(frame=[1], id=[1], xywh=[[0, 0, 10, 10]])
    >>> gate(evaluate(gt, gt), require=["HOTA>=60%", "IDSW<=0"])
    """
    # Pytest then shows the failure at the caller's line.
    __tracebackhide__ = True
    scores = given_result(result, "gate")
    if not any(row.class_kind in ("all", "class", POOLED) for row in all_rows(scores)):
        raise InputError(
            "gate: give the whole result, and name the row in the rule, as in class-mean:HOTA>=50%."
        )
    if isinstance(require, Mapping):
        raise InputError(
            "gate: each rule of require needs its sign, as in require=['HOTA>=60%', 'IDSW<=200']."
        )
    metrics = scores.protocol.get("metrics", DEFAULT_METRICS)
    gates = parse_gates(_rules(require), _rules(max_drop), baseline is not None, metrics)
    if not gates:
        raise InputError("gate: nothing can fail. Give require=, or baseline= and max_drop=.")
    stored = None if baseline is None else given_result(baseline, "--baseline")
    where = os.fspath(baseline) if isinstance(baseline, str | os.PathLike) else "result"
    judgements, cautions = apply_gates(scores, gates, stored, where)
    raise_warnings(cautions)
    if not all(each.passed for each in judgements):
        raise GateFailed(as_text(gates_document(judgements), _LOG).strip())


def _rules(given: object) -> list[str]:
    """As they are typed after the command's flags."""
    if isinstance(given, Mapping):
        return [f"{field}={limit}" for field, limit in given.items()]
    if isinstance(given, Iterable) and not isinstance(given, str):
        return list(map(str, given))
    return [] if given is None else [str(given)]
