"""The arguments and options that every scoring command shares.

Values are passed on as typed, so that the command line, Python and protocol files share one parser.
"""

import inspect
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from trackscore.metrics.catalogue import DEFAULT_METRICS, FAMILIES
from trackscore.protocols.protocol import SIMILARITIES
from trackscore.wording import flag

_Command = TypeVar("_Command", bound=Callable[..., None])

GroundTruth = Annotated[str, typer.Argument(metavar="GT", help="Ground truth: a file, a folder or a zip.")]
Prediction = Annotated[
    str, typer.Argument(metavar="PRED", help="A tracker's output: a file, a folder or a zip.")
]
Predictions = Annotated[
    list[str], typer.Argument(metavar="PRED...", help="Each tracker's output: a file, a folder or a zip.")
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write to a file; its suffix sets the format.",
        rich_help_panel="Output",
        readable=False,
    ),
]
Format = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="NAME",
        help="table (default), json, csv, markdown or latex.",
        rich_help_panel="Output",
    ),
]


def own_option(
    metavar: str, text: str, *names: str, panel: str = "What to show", least: int | None = None
) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel=panel, min=least)


Fields = Annotated[
    str, own_option("LIST", "Columns to show, such as HOTA,MOTP,Frag; or all.", panel="Output")
]
Top = Annotated[int | None, own_option("N", "The most rows in each table; 0 for all.", least=0)]
Window = Annotated[int | None, own_option("N", "Frames in each range. Default: 50 for most sequences.")]
Class = Annotated[str | None, own_option("NAME", "Under --by-class, the class to show.", "--class")]
IouThreshold = Annotated[
    str, own_option("X", "The least IoU at which a detection continues a track.", panel="Tracking")
]
MaxMisses = Annotated[
    int, own_option("N", "A track missed in this many frames in a row ends.", panel="Tracking")
]

_TEXT, _TEXTS = str | None, list[str] | None
_REGION = "LEFT,TOP,RIGHT,BOTTOM or a polygon X1,Y1,X2,Y2,X3,Y3,...; repeatable."
_LAYOUTS = "xywh (default), xyxy or cxcywh."

# By help panel: each option's name, type, placeholder and help.
_SHARED: dict[str, list[tuple[str, Any, str | None, str]]] = {
    "What to score": [
        (
            "protocol",
            _TEXT,
            "NAME",
            "auto (default), one that `trackscore protocols` lists, or a .toml file.",
        ),
        ("metrics", _TEXT, "LIST", f"Of {', '.join(FAMILIES)}. Default: {','.join(DEFAULT_METRICS)}."),
        ("threshold", _TEXT, "X", "Least similarity of a match, except in HOTA. Default: 0.5."),
        ("sequences", _TEXT, "LIST", "Names joined by commas, or a seqmap file."),
        ("missing", _TEXT, "RULE", "For a sequence without predictions: error (default), empty or skip."),
        ("frames", _TEXT, "RANGE", "FIRST-LAST, inclusive; or labelled, for frames with ground truth."),
        ("min_score", _TEXT, "X", "Drop predictions that score less."),
        ("min_visibility", _TEXT, "X", "Less visible ground truth is don't-care."),
        ("region", _TEXTS, "SHAPE", f"Keep only boxes whose bottom centre is in {_REGION}"),
        ("ignore_region", _TEXTS, "SHAPE", "Drop boxes whose bottom centre is in this shape; repeatable."),
        ("by_class", bool | None, None, "Score each class apart, then pooled and averaged."),
    ],
    "What counts as a match": [
        ("similarity", _TEXT, "NAME", f"{', '.join(SIMILARITIES)}. Default: the usual one for the shapes."),
        ("radius", _TEXT, "R", "For distance: how far apart two positions may be and still match."),
        ("sigma", _TEXT, "S", "For OKS: one value, one for each node, or NODE=VALUE,... Default: 0.025."),
        ("nodes", _TEXT, "LIST", "Compare poses on these nodes only."),
        (
            "identities",
            _TEXT,
            "SCOPE",
            "sequence (default); global, across videos; or named, where names must agree.",
        ),
    ],
    "How to read the input": [
        ("gt_boxes", _TEXT, "LAYOUT", _LAYOUTS),
        ("pred_boxes", _TEXT, "LAYOUT", _LAYOUTS),
        ("pred_frame_offset", _TEXT, "N", "Add this to the predictions' frame numbers."),
        (
            "pred_scale",
            _TEXT,
            "F",
            "Multiply predicted boxes by F, by FX,FY, or by the size of the image: image.",
        ),
        ("image_size", _TEXT, "WxH", "For boxes in fractions of the image, such as Ultralytics' labels."),
        ("columns", _TEXT, "MAP", "Columns with unusual names, as in frame=t,id=animal."),
        ("duplicates", _TEXT, "RULE", "For an id twice in a frame: error (default) or keep-best."),
    ],
    "Running": [
        ("strict", bool | None, None, "Exit with status 2 on any warning."),
        ("jobs", int | None, "N", "Threads. Default: the cores available."),
        ("cluster", _TEXT, "ADDRESS", "Run on this Dask scheduler, whose workers can see the same files."),
    ],
}


def with_scoring_options(command: _Command, only: Collection[str] = ()) -> _Command:
    """Show Typer the shared options in place of the command's `**options`. Any not given is None."""
    signature = inspect.signature(command)
    own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
    shared = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[
                kind, typer.Option(flag(name), metavar=metavar, help=text, rich_help_panel=panel)
            ],
        )
        for panel, options in _SHARED.items()
        for name, kind, metavar, text in options
        if not only or name in only
    ]
    command.__signature__ = signature.replace(parameters=own + shared)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in own + shared}
    return command
