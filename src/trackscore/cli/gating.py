"""The gates of `trackscore eval`. Only a run that has some imports this."""

from collections.abc import Sequence
from dataclasses import replace

from trackscore.analysis.gates.judging import apply_gates
from trackscore.analysis.gates.rules import parse_gates
from trackscore.evaluation.scoring import Evaluation
from trackscore.evaluation.stored import given_result
from trackscore.protocols.options.general import METRICS
from trackscore.render.gates import gates_document, gates_json
from trackscore.render.layout.document import Block
from trackscore.result import Result, with_json_keys


class Gating:
    """Made before scoring, so that a mistyped rule or baseline is refused at once."""

    def __init__(
        self, require: Sequence[str], max_drop: Sequence[str], baseline: str | None, evaluation: Evaluation
    ) -> None:
        self._gates = parse_gates(require, max_drop, baseline is not None, evaluation.plan[METRICS])
        self._stored = None if baseline is None else given_result(baseline, "--baseline")
        self._baseline, self._evaluation = baseline or "", evaluation

    def judged(self, result: Result) -> tuple[Result, list[Block], bool]:
        """The result with the outcome in its JSON; that outcome for people; and whether every gate passed."""
        judgements, cautions = apply_gates(result, self._gates, self._stored, self._baseline)
        result = replace(result, warnings=result.warnings + self._evaluation.vetted(cautions))
        passed = all(each.passed for each in judgements)
        return with_json_keys(result, gates_json(judgements)), gates_document(judgements), passed
