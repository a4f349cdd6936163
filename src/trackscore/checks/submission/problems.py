"""A reason for a server to refuse a submission, and how well the rule behind it is known."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from trackscore.immutable import immutable_value
from trackscore.wording import counted, listed

_SHOWN_OF_A_KIND = 2


class Basis(StrEnum):
    """Where a rule comes from."""

    OFFICIAL = "official"  # the benchmark's own pages, README or devkit
    EVALUATOR = "evaluator"  # the evaluation code stops at it
    UNCONFIRMED = "unconfirmed"  # users' reports, or what was derived from their results


@immutable_value
class Problem:
    code: str
    message: str  # begins with the place
    basis: Basis
    file: str | None = None
    sequence: str | None = None
    line: int | None = None  # the first at fault
    count: int = 1  # the rows, boxes, files or samples at fault
    kind: str = ""  # tells apart the faults that share a code

    def __str__(self) -> str:
        return f"[{self.code}] {self.message}"

    def document(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "basis": self.basis.value,
            "file": self.file,
            "sequence": self.sequence,
            "line": self.line,
            "count": self.count,
            "message": self.message,
        }


def in_sentences(problems: Sequence[Problem]) -> list[str]:
    """One fault often shows in every file, so only the first few of each kind are spelt out."""
    kinds: dict[tuple[str, str], list[Problem]] = {}
    for problem in problems:
        kinds.setdefault((problem.code, problem.kind), []).append(problem)
    sentences = []
    for (code, _), same in kinds.items():
        shown = same if len(same) <= _SHOWN_OF_A_KIND else same[:1]
        sentences += [f"{each} ({each.basis} rule)" for each in shown]
        if others := [each.sequence or each.file for each in same[len(shown) :]]:
            sentences.append(f"[{code}] The same in {counted(len(others), 'more file')}: {listed(others)}.")
    return sentences
