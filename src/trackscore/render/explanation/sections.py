"""An explanation as a document: everything for a small case, one screen for a large one, or what was asked for."""

from collections.abc import Callable

import polars as pl

from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.explanation.nodes import can_compare_nodes
from trackscore.analysis.shared.tables import PLACE, video_of
from trackscore.analysis.slices.bins import requested
from trackscore.immutable import immutable_value
from trackscore.render.explanation import reasons
from trackscore.render.explanation.arithmetic import arithmetic
from trackscore.render.explanation.selection import Selection
from trackscore.render.explanation.summary import summary
from trackscore.render.explanation.timelines import checklist_lines, object_lanes, pairing_matrix, track_lanes
from trackscore.render.layout.data_frames import more_rows, top_rows
from trackscore.render.layout.document import (
    Block,
    Heading,
    Prose,
    Signature,
    Table,
    Verbatim,
)
from trackscore.render.layout.grid import numbers
from trackscore.render.scores import protocol_note, scoring_notes
from trackscore.wording import exact, listed, natural_key

_SMALL_BOXES, _SMALL_IDS = 100, 8
_USUAL_ROWS = 40
_MOST_IN_A_MATRIX = 12
_DEEPER = (
    "Go deeper with --by {conditions}; with --show {sections}; or with --sequences NAME and --object ID. "
    "--help lists more."
)
_FIRST_SCREEN = ("summary", "causes")
# What a case that is small enough to be shown whole leaves out.
_ONLY_WHEN_ASKED = ("confusion", "swaps", "nodes", "matches", "windows", "checklist")
_ALWAYS_WHOLE = ("causes", "confusion", "nodes")


@immutable_value
class _View:
    explanation: ExplanationData
    selection: Selection
    top: int

    def table(self, name: str) -> pl.DataFrame:
        """Narrowed, and without the sequence or the class where there is only one."""
        table = self.selection.table(self.explanation, name)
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
        return top_rows(table, self.top, titles)


def explanation_document(explanation: ExplanationData, selection: Selection) -> list[Block]:
    asked = sections_asked(selection)
    scores = explanation.overall
    small = explanation.detection.height == 1 and max(scores["GT_Dets"], scores["Dets"]) <= _SMALL_BOXES
    small = small and max(scores["GT_IDs"], scores["IDs"]) <= _SMALL_IDS
    view = _View(explanation, selection, _USUAL_ROWS if selection.top is None else selection.top)
    if not (asked or selection.conditions or small):
        blocks = [block for name in _FIRST_SCREEN for block in SECTIONS[name](view)]
        notes = [_deeper(explanation), protocol_note(explanation.result)]
        return [*blocks, Prose(notes), Signature(explanation.result.signature)]
    if "all" in selection.sections:
        asked = [name for name in asked if name in selection.sections or _applies(name, explanation)]
    if not (asked or selection.conditions):
        asked = [name for name in SECTIONS if name not in _ONLY_WHEN_ASKED]
    blocks = [block for name in asked for block in (_pair if name == "pair" else SECTIONS[name])(view)]
    for name, edges in requested(selection.conditions, explanation.conditions.names).items():
        blocks += reasons.slices(explanation.sliced(name, edges), explanation.nouns, view.top)
    notes = scoring_notes(explanation.result)
    if selection.picks_rows and (whole := [name for name in asked if name in _ALWAYS_WHOLE]):
        notes = [f"--object, --track and --between do not narrow {listed(whole, last='or')}.", *notes]
    return [*blocks, Prose(notes), Signature(explanation.result.signature)]


def _applies(section: str, explanation: ExplanationData) -> bool:
    if section == "nodes":
        return can_compare_nodes(explanation.parts)
    return section != "confusion" or explanation.parts[0].classes_apart


def _deeper(explanation: ExplanationData) -> str:
    """Only what this input has."""
    sections = ("error-types", "confusion", "swaps", "nodes", "objects", "windows", "checklist")
    # A class without ground truth has no other condition.
    conditions = [name for name in explanation.conditions.names if name != "sequence"] or ["sequence"]
    return _DEEPER.format(
        conditions=listed(conditions[:8], 8, "or"),
        sections=listed([name for name in sections if _applies(name, explanation)], 8, "or"),
    )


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


def _causes(view: _View) -> list[Block]:
    blocks: list[Block] = [Heading("Points lost, by cause"), Table(reasons.causes_grid(view.explanation))]
    return [*blocks, *reasons.causes_alone(view.explanation)] if view.selection.sections else blocks


def _error_types(view: _View) -> list[Block]:
    kinds = view.selection.table(view.explanation, "error_types")
    return [view.under("Kinds of error", "CLEAR"), *reasons.error_kinds(kinds)]


def _confusion(view: _View) -> list[Block]:
    heading = view.under("Misses that were reported as another class", "CLEAR")
    if not view.explanation.parts[0].classes_apart:
        return [heading, Prose(["Classes are not scored separately here. --by-class does that."])]
    return [heading, *view.rows(view.explanation.confusion)]


def _swaps(view: _View) -> list[Block]:
    table = view.table("swaps").select(
        *view.whereabouts,
        "frame",
        objects=pl.format("{} and {}", "gt", "other_gt"),
        tracks=pl.format("{} and {}", "previous", "pred"),
        lasts=pl.when("undoes")
        .then(pl.lit("(swaps back)"))
        .otherwise(pl.col("duration").cast(pl.String).fill_null("for good")),
        apart=pl.col("distance").round_sig_figs(3).cast(pl.String).str.strip_suffix(".0"),
    )
    titles = {"tracks": "Tracks before", "lasts": "Lasts (frames)"}
    return [view.under("Swaps", "CLEAR"), *view.rows(table, titles)]


def _nodes(view: _View) -> list[Block]:
    return [Heading("Nodes"), *reasons.nodes(view.explanation.nodes)]


def _matches(view: _View) -> list[Block]:
    table = view.table("matches").select(
        *view.whereabouts,
        "frame",
        "kind",
        "gt",
        "pred",
        "similarity",
        why=pl.coalesce("error_kind", "switch_kind"),
    )
    note = Prose(
        ["For shapes, scores and attributes too, write it with -o matches.csv or -o matches.parquet."]
    )
    return [view.under("Matches", "CLEAR"), *view.rows(table, {"similarity": "Similarity (%)"}), note]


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
    lines = checklist_lines(view.table("checklist"), view.whereabouts)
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
    shapes = view.explanation.nouns.many
    blocks = [view.under("Objects, worst first", "CLEAR"), *view.rows(table, {"boxes": shapes})]
    if rest := round(100 * view.explanation.lost_beside_objects, 3):
        note = (
            f"HOTA's false positives belong to no object, and lose another {rest:.3f} points. They include the "
            f"matched {shapes} that are too loose for its stricter alphas."
        )
        blocks.append(Prose([note]))
    return blocks


def _windows(view: _View) -> list[Block]:
    table = view.table("windows").drop("MOTA_lost", "IDF1_lost")
    return [view.under("Frame ranges, worst first", "CLEAR"), *view.rows(table)]


def _repairs(view: _View) -> list[Block]:
    return [
        view.under("After one repair at a time", "errors found by CLEAR"),
        *reasons.repairs(view.explanation),
    ]


SECTIONS: dict[str, Callable[[_View], list[Block]]] = {
    "summary": _summary,
    "causes": _causes,
    "error-types": _error_types,
    "confusion": _confusion,
    "swaps": _swaps,
    "nodes": _nodes,
    "track-timeline": _track_timeline,
    "timeline": _timeline,
    "detection": _detection,
    "pairing": _pairing,
    "associations": _associations,
    "arithmetic": _arithmetic,
    "events": _events,
    "matches": _matches,
    "checklist": _checklist,
    "objects": _objects,
    "windows": _windows,
    "repairs": _repairs,
}
