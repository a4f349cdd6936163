"""What `plot` and `clip` share: the options that choose frames, and an explanation of each tracker."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from trackscore.cli import options as shared
from trackscore.cli.options import FILE, option
from trackscore.evaluation.scoring import Evaluation
from trackscore.result import Result

if TYPE_CHECKING:
    from trackscore.analysis.explanation.data import ExplanationData

FRAMES = "Frames"
CHOICES = ("sequence", "video", "first_frame", "object", "label", "at", "between", "whole")

_OPTIONS = (
    option("--sequence", "NAME", "The sequence or camera to show. All are still scored."),
    shared.class_option,
    option(
        "--video --images video",
        "PATH",
        "The pictures to draw on: a video, a folder of images, or a folder with one of those for each sequence.",
        FRAMES,
        type=FILE,
    ),
    option(
        "--first-frame", "N", "The frame that the first picture shows. Default: the format's first.", FRAMES
    ),
    option("--object", "ID", "Follow this object of the ground truth.", FRAMES),
    option(
        "--at", "FRAMES", "The frame to centre on; for a filmstrip, also a list such as 100,110,120.", FRAMES
    ),
    option("--between", "RANGE", "Show these frames, such as 50-100. All frames are still scored.", FRAMES),
    option("--whole", None, "Show the whole picture, and no close-up.", FRAMES),
)


def film_options(function: Callable[..., None]) -> Callable[..., None]:
    for add in reversed(_OPTIONS):
        function = add(function)
    return function


def taken_choices(options: dict[str, Any]) -> dict[str, Any]:
    """Removes them, which leaves the options of scoring."""
    return {name: options.pop(name) for name in CHOICES}


def explained(
    evaluation: Evaluation, label: str | None = None, groups: Any = None
) -> tuple[dict[str, "ExplanationData"], Result]:
    from trackscore.analysis.explanation.data import ExplanationData
    from trackscore.analysis.shared.request import AnalysisRequest
    from trackscore.formats.tables.sequence_table import read_sequence_table

    request, table = AnalysisRequest(), None if groups is None else read_sequence_table(groups)
    run = request.run(evaluation)
    return {
        name: ExplanationData(run, name, request.alpha, label, table) for name in evaluation.trackers
    }, run.result
