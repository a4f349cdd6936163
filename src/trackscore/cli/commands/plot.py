"""`trackscore plot`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from trackscore.cli import options as shared
from trackscore.cli.destination import show_warnings
from trackscore.cli.film import CHOICES, FRAMES, explained, film_options, taken_choices
from trackscore.cli.messages import tell
from trackscore.cli.options import FILE, OUTPUT, option
from trackscore.cli.running import evaluation_of
from trackscore.errors import InputError
from trackscore.evaluation.scoring import Evaluation
from trackscore.output_files import check_output, write_together
from trackscore.protocols.options import values
from trackscore.result import Result
from trackscore.wording import listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Each kind of figure, and the options that only some kinds take.
_KINDS = {
    "alpha": (),
    "deta-assa": (),
    "timeline": ("sequence", "label"),
    "causes": ("field", "label"),
    "slices": ("by", "groups", "label"),
    "frames": (*CHOICES, "count"),
}


@shared.command
@click.argument("kind")
@shared.gt_argument
@shared.preds_argument
@option("-o --output", "FILE", "A .png, .pdf or .svg file.", OUTPUT, type=FILE, required=True, multiple=True)
@option("--field", "NAME", "For causes: HOTA (default), MOTA or IDF1.")
@option(
    "--by",
    "CONDITION",
    "For slices: size, visibility, crowding, speed, gap, class or any column of the ground truth. "
    "Edges of bins may follow colons, as in size:0:50:100.",
)
@option(
    "--groups",
    "FILE",
    "A table with a row for each sequence, whose columns are conditions for --by.",
    type=FILE,
)
@film_options
@option("--count", "N", "How many frames to show. Default: 5 close-ups, or 3 whole pictures.", FRAMES)
@shared.scoring_options()
def run(kind: str, gt: str, preds: tuple[str, ...], output: tuple[Path, ...], **options: Any) -> None:
    """Draw a figure for a paper.

    KIND is 'alpha' (scores against HOTA's threshold), 'deta-assa', 'timeline' (one sequence's identities), 'causes'
    (the points lost to each cause), 'slices' (errors by the condition of --by) or 'frames' (a filmstrip around the
    costliest ID switch). GT is the ground truth, and each PRED a tracker's output.
    """
    kind = values.parsed("KIND", values.one_of(*_KINDS), kind)
    _refuse_unfitting(kind, options)
    from trackscore.formats.tables.sequence_table import table_files
    from trackscore.render.figures.canvas import check_format, encoded
    from trackscore.render.figures.film.excerpt import Choice, Excerpt
    from trackscore.render.figures.film.strip import filmstrip, strip_frames

    choice = Choice.of(**taken_choices(options))
    own = {name: options.pop(name) for name in ("field", "by", "groups", "count")}
    for path in output:
        check_format(path)
        check_output(path, [*choice.paths, *table_files(own["groups"])])
    summary = ""
    with evaluation_of(gt, preds, options) as evaluation:
        for path in output:
            check_output(path, evaluation.paths())
        if kind == "frames":
            explanations, result = explained(evaluation)
            excerpt = Excerpt.of(explanations, choice)
            frames = strip_frames(excerpt, own["count"])
            figure, summary = filmstrip(excerpt, frames), excerpt.summary(frames)
        elif kind in ("causes", "slices"):
            figure, result = _reasons(evaluation, choice.label, own["field"], own["by"], own["groups"])
        else:
            figure, result = _scores(evaluation, kind, choice.sequence, choice.label)
    write_together({path: encoded(figure, path) for path in output})
    show_warnings(result.warnings)
    if summary:
        tell(f"Wrote {listed(output)}: {summary}")


def _refuse_unfitting(kind: str, options: dict[str, Any]) -> None:
    for parameter in click.get_current_context().command.params:
        kinds = [each for each, names in _KINDS.items() if parameter.name in names]
        if kinds and kind not in kinds and options[str(parameter.name)] not in (None, False):
            raise InputError(f"{parameter.opts[0]} is for plot {listed(kinds, last='or')}, not {kind}.")
    if kind == "slices" and options["by"] is None:
        raise InputError("plot slices needs a condition, such as --by size.")


def _reasons(
    evaluation: Evaluation, label: str | None, field: str | None, by: str | None, groups: Path | None
) -> tuple["Figure", Result]:
    from trackscore.analysis.slices.bins import requested
    from trackscore.render.figures import reasons

    explanations, result = explained(evaluation, label, groups)
    if by is None:
        return reasons.causes(explanations, field or "HOTA"), result
    asked = requested([by], next(iter(explanations.values())).conditions.names)
    if len(asked) > 1:
        raise InputError(f"--by: a figure shows one condition, not {listed(asked)}.")
    return reasons.slices(explanations, *asked.popitem()), result


def _scores(
    evaluation: Evaluation, kind: str, sequence: str | None, label: str | None
) -> tuple["Figure", Result]:
    from trackscore import plots
    from trackscore.analysis.explanation.api import Explanation
    from trackscore.analysis.explanation.data import explain_tracker
    from trackscore.analysis.shared.request import AnalysisRequest

    if kind == "timeline":
        explanation = Explanation(explain_tracker(evaluation, AnalysisRequest(), label))
        return plots.timeline(explanation, sequence), explanation.result
    result = evaluation.score().result
    return (plots.alpha_curves if kind == "alpha" else plots.deta_vs_assa)(result), result
