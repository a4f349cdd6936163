"""HOTA and each cause's share of the rest, as one bar that adds up to 100."""

from trackscore.analysis.causes.fixes import CAUSE_NAMES
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.immutable import immutable_value
from trackscore.wording import capitalised


@immutable_value
class Segment:
    key: str  # "score", or a cause
    name: str
    points: float
    left: float  # in percent of the bar's width, as is `width`
    width: float


@immutable_value
class CauseBar:
    segments: list[Segment]
    hundred: float  # where 100 points lie, in percent of the bar's width
    names: dict[str, str]  # by key, also of the causes that are absent

    def points(self, key: str) -> float:
        return next((each.points for each in self.segments if each.key == key), 0)


def cause_bar(explanation: ExplanationData, ranked: bool = True) -> CauseBar:
    """The score, then the shares from the largest down, or in an order that is the same for every bar.

    Where a share is negative the others pass 100, and it runs from their end back to 100.
    """
    names = {"score": "HOTA"} | {
        cause: explanation.nouns.fill(capitalised(name)) for cause, name in CAUSE_NAMES.items()
    }
    parts = [("score", "HOTA", explanation.overall["HOTA"])]
    shares = dict(explanation.causes.filter(field="HOTA").select("cause", "share").rows())
    order = shares if ranked else sorted(CAUSE_NAMES, key=lambda cause: shares[cause] < 0)
    parts += [(cause, names[cause], shares[cause]) for cause in order if shares[cause]]
    length = sum(value for _, _, value in parts if value > 0)
    segments, end = [], 0.0
    for key, name, value in parts:
        left, width = 100 * min(end, end + value) / length, 100 * abs(value) / length
        segments.append(Segment(key, name, 100 * value, round(left, 4), round(width, 4)))
        end += value
    return CauseBar(segments, round(100 / length, 4), names)
