"""HOTA and each cause's share of the rest, as one bar that adds up to 100."""

from dataclasses import dataclass

from trackscore.analysis.causes.fixes import CAUSE_NAMES
from trackscore.analysis.explanation.data import ExplanationData


@dataclass(frozen=True)
class Segment:
    key: str  # "score", or a cause
    name: str
    points: float
    left: float  # in percent of the bar's width, as is `width`
    width: float


@dataclass(frozen=True)
class CauseBar:
    segments: list[Segment]
    hundred: float  # where 100 points lie, in percent of the bar's width


def cause_bar(explanation: ExplanationData) -> CauseBar:
    """The score, then the shares from the largest down.

    Where a share is negative the others pass 100, and it runs from their end back to 100.
    """
    parts = [("score", "HOTA", explanation.overall["HOTA"])]
    for cause, share in explanation.causes.filter(field="HOTA").select("cause", "share").rows():
        if share:
            name = explanation.nouns.fill(CAUSE_NAMES[cause])
            parts.append((cause, name[0].upper() + name[1:], share))
    length = sum(value for _, _, value in parts if value > 0)
    segments, end = [], 0.0
    for key, name, value in parts:
        left, width = 100 * min(end, end + value) / length, 100 * abs(value) / length
        segments.append(Segment(key, name, 100 * value, round(left, 4), round(width, 4)))
        end += value
    return CauseBar(segments, round(100 / length, 4))
