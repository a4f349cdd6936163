"""The results as Markdown, ready to paste into docs/performance.md."""

from collections.abc import Sequence

from benchmarks.agreement import differences
from benchmarks.measurement import MIB, Failure, Measurement, Outcomes
from benchmarks.rows import Row


def heading(programs: Sequence[str]) -> str:
    titles = ["Work", *programs, *["Scores equal TrackEval's"] * ("TrackEval" in programs), "Target", "Met"]
    return _line(titles) + "\n" + _line(["---"] * len(titles))


def line(row: Row, outcomes: Outcomes) -> str:
    ours = next(iter(outcomes.values()))
    met = isinstance(ours, Measurement) and row.reach.met(ours, outcomes)
    cells = [_cell(outcome, ours) for outcome in outcomes.values()]
    if "TrackEval" in outcomes:
        cells.append(_agreement(outcomes))
    return _line([row.work, *cells, str(row.reach), "yes" if met else "**no**"])


def _cell(outcome: Measurement | Failure, ours: Measurement | Failure) -> str:
    if isinstance(outcome, Failure):
        return outcome.cause
    text = (
        f"{_rounded(outcome.seconds)} s"
        if outcome.seconds >= 0.01
        else f"{_rounded(outcome.seconds * 1e3)} ms"
    )
    if outcome is not ours and isinstance(ours, Measurement):
        text += f" (**{_rounded(outcome.seconds / ours.seconds)}x**)"
    if outcome.peak_bytes is not None:
        text += f", {outcome.peak_bytes / MIB:,.0f} MiB"
    return text


def _agreement(outcomes: Outcomes) -> str:
    fields = differences(outcomes)
    if fields is None:
        return "not compared"
    return f"**no**: {', '.join(fields)}" if fields else "yes"


def _rounded(value: float) -> str:
    """Two figures, since a third is noise; whole numbers from 10 on."""
    return f"{value:,.0f}" if value >= 9.95 else f"{value:#.2g}"


def _line(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
