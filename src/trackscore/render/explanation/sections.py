"""An explanation as a document: everything for a small case, one screen for a large one, or what was asked for."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.shared.tables import PLACE, video_of
from trackscore.render.explanation.selection import Selection
from trackscore.render.explanation.sentences import arithmetic, repair_name, summary
from trackscore.render.explanation.timelines import checklist_lines, object_lanes, pairing_matrix, track_lanes
from trackscore.render.layout.data_frames import frame_grid, more_rows, top_rows
from trackscore.render.layout.document import (
    Block,
    Heading,
    Prose,
    Signature,
    Table,
    Verbatim,
)
from trackscore.render.layout.grid import numbers, words
from trackscore.render.scores import protocol_note, scoring_notes
from trackscore.wording import exact, natural_key

_SMALL_BOXES, _SMALL_IDS = 100, 8
_ROWS_IN_AN_OVERVIEW, _ROWS_WHEN_ASKED = 4, 40
_MOST_IN_A_MATRIX = 12
_DEEPER = (
    "Go deeper with --sequences NAME and --object ID, --pair OBJECT,TRACK or --kind switch; or --show any of "
    "detection, timeline, track-timeline, pairing, associations, events, checklist, arithmetic."
)


@dataclass(frozen=True)
class _View:
    explanation: ExplanationData
    selection: Selection
    top: int
    brief: bool

    def table(self, name: str) -> pl.DataFrame:
        """Narrowed, and without the sequence or the class where there is only one."""
        table = self.selection.narrow(getattr(self.explanation, name))
        return table.drop(name for name in PLACE if name not in self.places)

    @property
    def places(self) -> list[str]:
        return [name for name in PLACE if self.explanation.detection[name].n_unique() > 1]

    @property
    def whereabouts(self) -> list[str]:
        """The columns that it takes, with a frame, to find a row."""
        return [*self.places, "video"] if self.explanation.parts[0].videos else self.places

    def under(self, title: str, matching: str) -> Heading:
        return Heading(f"{title} ({matching} at {exact(self.explanation.threshold)})")

    def rows(self, table: pl.DataFrame, titles: dict[str, str] | None = None) -> list[Block]:
        return top_rows(table, self.top, titles)[: 1 if self.brief else None]


def explanation_document(explanation: ExplanationData, selection: Selection) -> list[Block]:
    asked = sections_asked(selection)
    scores = explanation.overall
    small = explanation.detection.height == 1 and max(scores["GT_Dets"], scores["Dets"]) <= _SMALL_BOXES
    small = small and max(scores["GT_IDs"], scores["IDs"]) <= _SMALL_IDS
    brief = not (asked or small)
    usual = _ROWS_IN_AN_OVERVIEW if brief else _ROWS_WHEN_ASKED
    view = _View(explanation, selection, usual if selection.top is None else selection.top, brief)
    # Those who bring poses, points or masks are mostly about to proofread them.
    overview = [
        "summary",
        "repairs",
        "objects",
        "windows" if explanation.nouns.many == "boxes" else "checklist",
    ]
    names = asked or (
        overview if brief else [name for name in SECTIONS if name not in ("windows", "checklist")]
    )
    blocks = [block for name in names for block in (_pair if name == "pair" else SECTIONS[name])(view)]
    if brief:
        return [
            *blocks,
            Prose([_DEEPER, protocol_note(explanation.result)]),
            Signature(explanation.result.signature),
        ]
    return [*blocks, Prose(scoring_notes(explanation.result)), Signature(explanation.result.signature)]


def sections_asked(selection: Selection) -> list[str]:
    """Those named, or else those that the filters point to."""
    pair = ["pair"] if selection.pair else []
    if selection.sections or pair:
        return [*(SECTIONS if "all" in selection.sections else selection.sections), *pair]
    if selection.kinds:
        return ["events"]
    about = []
    if selection.gt is not None:
        about += ["objects", "timeline"]
    if selection.pred is not None:
        about.append("track-timeline")
    if about:
        return [*about, "pairing", "associations", "events"]
    return ["events"] if selection.between else []


def _summary(view: _View) -> list[Block]:
    return [Prose([" ".join(summary(view.explanation))])]


def _detection(view: _View) -> list[Block]:
    table = view.table("detection").drop("IDTP", "IDFP", "IDFN")
    titles = {"IDP": "Id precision", "IDR": "Id recall"}
    return [
        view.under("Detection and identity", f"{view.explanation.nouns.many} alone, and Identity,"),
        *view.rows(table, titles),
    ]


def _track_timeline(view: _View) -> list[Block]:
    return [
        view.under("Timeline by track", "Identity"),
        *track_lanes(view.table("track_timeline"), view.whereabouts, view.top),
    ]


def _timeline(view: _View) -> list[Block]:
    return [
        view.under("Timeline by object", "CLEAR"),
        *object_lanes(view.table("timeline"), view.whereabouts, view.top),
    ]


def _pairing(view: _View) -> list[Block]:
    pairs = view.table("pairing")
    objects, tracks = (sorted(pairs[side].unique(), key=natural_key) for side in ("gt", "pred"))
    fits = not view.places and 0 < max(len(objects), len(tracks)) <= _MOST_IN_A_MATRIX
    return [
        view.under("Pairing", "Identity"),
        *(pairing_matrix(pairs, objects, tracks) if fits else view.rows(pairs)),
    ]


def _associations(view: _View) -> list[Block]:
    table = view.table("associations")
    shown = table.head(view.top) if view.top else table
    fractions = [
        f"{tpa}/{tpa + fna + fpa} = {score:.3f}"
        for tpa, fna, fpa, score in shown.select("TPA", "FNA", "FPA", "score").rows()
    ]
    blocks = view.rows(table.drop("score"))
    if isinstance(blocks[0], Table):
        blocks[0] = Table([*blocks[0].grid, numbers("Score", fractions)])
    return [Heading(f"Associations (HOTA at alpha {exact(view.explanation.alpha)})"), *blocks]


def _pair(view: _View) -> list[Block]:
    assert view.selection.pair
    (gt, pred), explanation = view.selection.pair, view.explanation
    frames = explanation.pair(gt, pred, label=view.selection.label)
    tpa, fna, fpa = [int(frames[name].sum()) for name in ("TPA", "FNA", "FPA")]
    frames = view.selection.narrow(frames)
    state = [name for name in frames.columns if name != "frame"]
    runs = frames.group_by(pl.struct(state).rle_id().alias("run"), maintain_order=True).agg(
        pl.col(state).first(), first=pl.col("frame").min(), last=pl.col("frame").max(), count=pl.len()
    )

    def partner(column: str, present: str) -> pl.Expr:
        return pl.col(column).fill_null(
            pl.when(present).then(pl.lit("nothing")).otherwise(pl.lit("(absent)"))
        )

    table = runs.select(
        *video_of(runs),
        "first",
        "last",
        partner("gt_matched_to", "FNA"),
        partner("pred_matched_to", "FPA"),
        *(pl.col(name) * pl.col("count") for name in ("TPA", "FNA", "FPA")),
    )
    titles = {"gt_matched_to": "Object matches", "pred_matched_to": "Track matches"}
    total = f"TPA {tpa}, FNA {fna}, FPA {fpa}: score {tpa}/{tpa + fna + fpa} = {tpa / max(1, tpa + fna + fpa):.3f}"
    heading = Heading(f"Object {gt} and track {pred} (HOTA at alpha {exact(explanation.alpha)})")
    return [heading, *view.rows(table, titles), Prose([total])]


def _arithmetic(view: _View) -> list[Block]:
    return [Heading("Arithmetic"), Verbatim(arithmetic(view.explanation))]


def _events(view: _View) -> list[Block]:
    """Misses and false positives in consecutive frames share a row."""
    runs = view.explanation.event_runs(view.selection.narrow(view.explanation.events)).sort("row")
    table = runs.select(*view.whereabouts, "first", "last", "kind", "gt", "pred", "previous")
    return [view.under("Events", "CLEAR"), *view.rows(table)]


def _checklist(view: _View) -> list[Block]:
    lines = checklist_lines(view.table("checklist"), view.whereabouts, view.brief)
    shown = lines[: view.top] if view.top else lines
    return [
        view.under("Frames to check", "CLEAR"),
        Prose(shown or ["None."]),
        *more_rows(len(lines), view.top),
    ]


def _objects(view: _View) -> list[Block]:
    # Across videos, a first and a last frame make no range.
    span = () if "video" in view.whereabouts else ("first", "last")
    table = view.table("tracks").select(
        *view.places, "gt", *span, "boxes", "misses", "switches", "tracks", "HOTA_lost"
    )
    return [
        view.under("Objects, worst first", "CLEAR"),
        *view.rows(table, {"boxes": view.explanation.nouns.many}),
    ]


def _windows(view: _View) -> list[Block]:
    table = view.table("windows").drop("MOTA_lost", "IDF1_lost")
    return [view.under("Frame ranges, worst first", "CLEAR"), *view.rows(table)]


def _repairs(view: _View) -> list[Block]:
    repairs = view.explanation.repairs.sort("HOTA_gain", descending=True, maintain_order=True)
    grid = [words("Repair", [repair_name(repair, view.explanation.nouns) for repair in repairs["repair"]])]
    for name in ("HOTA", "MOTA", "IDF1"):
        grid += [
            *frame_grid(repairs.select(name)),
            *frame_grid(repairs.select(gain=f"{name}_gain"), sign="+"),
        ]
    return [view.under("After one repair at a time", "errors found by CLEAR"), Table(grid)]


SECTIONS: dict[str, Callable[[_View], list[Block]]] = {
    "summary": _summary,
    "track-timeline": _track_timeline,
    "timeline": _timeline,
    "detection": _detection,
    "pairing": _pairing,
    "associations": _associations,
    "arithmetic": _arithmetic,
    "events": _events,
    "checklist": _checklist,
    "objects": _objects,
    "windows": _windows,
    "repairs": _repairs,
}
