"""A comparison as a document."""

from dataclasses import replace

import polars as pl

from trackscore.analysis.causes.fixes import CAUSE_NAMES
from trackscore.analysis.comparison.data import ComparisonData
from trackscore.analysis.comparison.significance import FEWEST_TO_TELL
from trackscore.analysis.comparison.slice_changes import FALSE_POSITIVES
from trackscore.analysis.shared.score_terms import SCORES
from trackscore.analysis.shared.tables import video_of
from trackscore.metrics.catalogue import ANALYSED_METRICS, SHORT_NAMES, field_named
from trackscore.metrics.family import Field
from trackscore.render.layout.data_frames import frame_grid, more_rows, top_rows
from trackscore.render.layout.document import Block, Heading, Prose, Signature, Table
from trackscore.render.layout.grid import (
    Cell,
    Column,
    digits,
    field_column,
    field_text,
    numbers,
    with_one_header_row,
    words,
)
from trackscore.render.scores import chosen_fields, scoring_notes
from trackscore.result import CLASS_MEAN, Result, families_of
from trackscore.wording import capitalised

USUAL_TOP = 5
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"))
_SHOWN = ("HOTA", "DetA", "AssA", "MOTA", "IDF1", "IDSW", "CLR_FP", "CLR_FN")
_NOTHING = 1e-12
_SWITCH_HEADINGS = {
    "introduced": "Switches introduced (CLEAR)",
    "fixed": "Switches fixed (CLEAR)",
    "newly-tracked": "Switches where the baseline does not track the object (CLEAR)",
    "untracked": "Switches gone because the object is not tracked there (CLEAR)",
}
_JOINED_BY = {
    "names": "Clips whose names show one video count once; --groups joins them otherwise.",
    "groups": "The clips of a group count as one video.",
    "identities": "Under global identities the videos cannot be resampled.",
}


def comparison_document(comparison: ComparisonData) -> list[Block]:
    return [*headline(comparison), *details(comparison, USUAL_TOP), *closing(comparison)]


def details(comparison: ComparisonData, top: int) -> list[Block]:
    blocks: list[Block] = []
    for tracker in comparison.rivals:
        blocks += [Heading(f"{tracker} against {comparison.baseline}"), Prose([comparison.verdicts[tracker]])]
        blocks += [Table(changes_grid(comparison.changes.filter(tracker=tracker), comparison.result))]
        blocks += [Heading("Points lost, by cause"), Table(_causes_columns(comparison, tracker))]
        blocks += [Prose(["These are points lost, so a change below 0 is a gain."])]
        blocks += by_condition(comparison, tracker, top)
        blocks += by_class(comparison, tracker, top)
        for title, grid in where_it_changed(comparison, tracker, top).items():
            blocks += [Heading(title), Table(grid)]
        blocks += switches_changed(comparison, tracker, top)
    return blocks


def headline(comparison: ComparisonData) -> list[Block]:
    """Every tracker's scores, marked where they differ from the baseline's by more than noise."""
    p = {
        (tracker, field): p for tracker, field, p in comparison.changes.select("tracker", "field", "p").rows()
    }
    trackers = list(comparison.overall)
    grid = [words("Classes pooled" if comparison.pooled else "Tracker", trackers)]
    # Other families asked for are shown too, though their changes are tested only under --fields.
    asked = comparison.result.protocol["metrics"]
    more = [name for name in asked if name.partition(":")[0] not in ANALYSED_METRICS]
    usual = [*_SHOWN, *(field.name for field in (chosen_fields((), more) if more else ()))]
    for name in comparison.fields if comparison.fields_were_chosen else usual:
        values = [comparison.overall[tracker][name] for tracker in trackers]
        column = field_column(
            SHORT_NAMES.get(name, name),
            field_named(name, families_of(comparison.result)),
            values,
            [0] * len(values),
        )
        cells = [
            replace(cell, mark=_stars(p.get((tracker, name), 1)))
            for tracker, cell in zip(trackers, column.cells, strict=True)
        ]
        grid.append(replace(column, cells=cells))
    return [Table(grid)]


def closing(comparison: ComparisonData) -> list[Block]:
    return [
        Prose([noise_key(comparison), *scoring_notes(comparison.result)]),
        Signature(comparison.result.signature),
    ]


def noise_key(comparison: ComparisonData) -> str:
    """What the marks mean, what the units were, and why an interval is absent."""
    videos = comparison.videos
    if len(videos) < FEWEST_TO_TELL:
        sentences = [
            f"There are no marks of significance and no intervals ({videos}): fewer than {FEWEST_TO_TELL} videos "
            "are too few to tell, or to give an interval that can be trusted."
        ]
    else:
        corrected = ", with Westfall and Young's correction" if len(comparison.rivals) > 1 else ""
        sentences = [
            f"Marks: * p < 0.05, ** p < 0.01, *** p < 0.001 against {comparison.baseline}, by a paired "
            f"permutation test over {videos}{corrected}."
        ]
        if comparison.changes["low"].has_nulls():
            sentences.append(
                f"A score that differs in fewer than {FEWEST_TO_TELL} videos has no interval: too few to tell."
            )
    if len(videos) < len(videos.of_sequence):
        sentences.append(_JOINED_BY[videos.joined_by])
    return " ".join(sentences)


def causes_grid(comparison: ComparisonData, tracker: str) -> list[Column]:
    return with_one_header_row(_causes_columns(comparison, tracker))


def _causes_columns(comparison: ComparisonData, tracker: str) -> list[Column]:
    causes, nouns = comparison.causes.filter(tracker=tracker), comparison.parts[tracker][0].nouns
    hota = causes.filter(field="HOTA").sort(pl.col("delta").abs(), descending=True, maintain_order=True)
    grid = [
        words("Cause", [capitalised(nouns.fill(CAUSE_NAMES[cause])) for cause in hota["cause"]]),
        *(
            replace(column, title=column.title.lower(), over="HOTA lost")
            for column in frame_grid(hota.select("before", "after"))
        ),
    ]
    for score in SCORES:
        deltas = hota.select("cause").join(causes.filter(field=score), on="cause", maintain_order="left")[
            "delta"
        ]
        [column] = frame_grid(deltas.alias(score).to_frame(), sign="+")
        grid.append(replace(column, over="Change in the loss of"))
    return grid


def by_condition(comparison: ComparisonData, tracker: str, top: int) -> list[Block]:
    if not comparison.slices.width:
        return []
    blocks: list[Block] = []
    shapes = capitalised(comparison.parts[tracker][0].nouns.many)
    for (name,), table in comparison.slices.filter(tracker=tracker).group_by(
        "condition", maintain_order=True
    ):
        # Ranges stay whole and in their order.
        shown, most = table, 0 if table["high"].count() else top
        if 0 < most < table.height:
            shown = table.sort(pl.col("HOTA").abs(), descending=True, maintain_order=True).head(top)
        grid = [words(capitalised(str(name)), shown["bin"].to_list())]
        # These columns count true shapes, so they say nothing of the row of false positives.
        no_truth = (shown["bin"] == FALSE_POSITIVES) & (shown["gt_before"] == 0)
        for title, count in ((shapes, "gt"), ("Misses", "misses"), ("Switches", "switches")):
            ends = shown.select(f"{count}_before", f"{count}_after").rows()
            texts = [str(old) if old == new else f"{old} to {new}" for old, new in ends]
            grid.append(
                numbers(title, ["" if blank else text for text, blank in zip(texts, no_truth, strict=True)])
            )
        grid += frame_grid(shown.select(SCORES), sign="+")
        blocks += [Heading(f"The change by {name}, in points"), Table(grid), *more_rows(table.height, most)]
    return blocks


def by_class(comparison: ComparisonData, tracker: str, top: int) -> list[Block]:
    """Each class's own scores, the largest change first. Unlike the other splits, these do not add up."""
    changes = comparison.classes[tracker]
    if changes.is_empty():
        return []
    hota = changes.filter(field="HOTA")
    table = hota.select("class", HOTA_before="before", HOTA_after="after").with_columns(
        changes.filter(field=score)["delta"].alias(score) for score in SCORES
    )
    is_mean = hota["class_kind"] == CLASS_MEAN
    classes = table.filter(~is_mean).sort(pl.col("HOTA").abs(), descending=True, maintain_order=True)
    most = top or classes.height
    table = pl.concat([classes.head(most), table.filter(is_mean)])
    grid = [
        *frame_grid(table.drop(SCORES)),
        *frame_grid(table.select(pl.col(SCORES).name.suffix(" change")), sign="+"),
    ]
    # LaTeX has no headings to tell several trackers' tables apart.
    if len(comparison.rivals) > 1:
        grid[0] = replace(grid[0], title=f"Class, for {tracker}")
    return [
        Heading("Each class by itself"),
        Table(grid),
        *more_rows(classes.height, top),
    ]


def changes_grid(changes: pl.DataFrame, result: Result) -> list[Column]:
    names = ["tracker", "field"] if changes["tracker"].n_unique() > 1 else ["field"]
    rows = [(field_named(row["field"], families_of(result)), row) for row in changes.to_dicts()]

    def texts(column: str, sign: str = "") -> list[str]:
        return [field_text(field, _as_counted(field, row[column]), sign) for field, row in rows]

    deltas = [Cell(text, mark=_stars(p)) for text, p in zip(texts("delta", "+"), changes["p"], strict=True)]
    grid = [
        *frame_grid(changes.select(names).with_columns(pl.col("field").replace(SHORT_NAMES))),
        numbers("Before", texts("before")),
        numbers("After", texts("after")),
        Column("Change", deltas),
    ]
    if changes["low"].is_not_null().any():
        grid.append(
            numbers("95% interval", [_interval(field, row["low"], row["high"]) for field, row in rows])
        )
    return [*grid, numbers("p", changes["p"].to_list(), ".4f")]


def where_it_changed(comparison: ComparisonData, tracker: str, top: int) -> dict[str, list[Column]]:
    """By title, the change split by sequence, by object and by frame range."""
    places = _places(comparison)
    objects = comparison.objects.with_columns(pl.col("gt").fill_null(FALSE_POSITIVES))
    splits = {
        "sequence": comparison.sequences.select("tracker", "sequence", *SCORES),
        "object": objects.select("tracker", *places, "gt", *SCORES),
        "frame range": comparison.windows.select(
            "tracker", *places, *video_of(comparison.windows), "first", "last", *SCORES
        ),
    }
    grids = {}
    for unit, table in splits.items():
        table = table.filter(tracker=tracker).drop("tracker")
        moved = table.filter(pl.any_horizontal(pl.col(SCORES).abs() > _NOTHING))
        if table.height > 1 and moved.height:
            grids[f"The change by {unit}, in points"] = _largest(moved, top)
    return grids


def switches_changed(comparison: ComparisonData, tracker: str, top: int) -> list[Block]:
    places = _places(comparison)
    switches = comparison.switches.filter(tracker=tracker)
    blocks: list[Block] = []
    for change, heading in _SWITCH_HEADINGS.items():
        if (table := switches.filter(change=change)).height:
            blocks += [
                Heading(heading),
                *top_rows(table.select(*places, *video_of(table), "gt", "frame", "previous", "pred"), top),
            ]
    return blocks


def object_document(comparison: ComparisonData, gt: str, label: str | None) -> list[Block]:
    pairs = comparison.object(gt, label=label)
    threshold = comparison.result.protocol["threshold"]
    unmatched = [tracker for tracker in comparison.parts if tracker not in pairs["tracker"]]
    notes = [Prose([f"No track of {tracker} reaches it." for tracker in unmatched])] if unmatched else []
    table = pairs.select("tracker", "pred", "matches", "chosen")
    return [
        Heading(f"Object {gt}: matches under each track (Identity at {threshold:g})"),
        *top_rows(table, 0),
        *notes,
    ]


def _places(comparison: ComparisonData) -> list[str]:
    """The columns that it takes to tell where a row is."""
    choices = {"sequence": comparison.result.sequences, "class": comparison.result.classes}
    return [column for column, names in choices.items() if len(names) > 1]


def _largest(table: pl.DataFrame, top: int) -> list[Column]:
    """The largest moves either way, then the sum of the others, so that each column adds up to the change."""
    table = table.sort(pl.col("HOTA").abs(), descending=True, maintain_order=True)
    if not top or table.height <= top + 1:
        return frame_grid(table, sign="+")
    grid, rest = frame_grid(table.head(top), sign="+"), table.slice(top)
    sums = [column.cells[0] for column in frame_grid(rest.select(pl.col(SCORES).sum()), sign="+")]
    last = [Cell(f"{rest.height:,} others"), *[Cell("")] * (len(grid) - len(sums) - 1), *sums]
    return [replace(column, cells=[*column.cells, cell]) for column, cell in zip(grid, last, strict=True)]


def _as_counted(field: Field, value: float | None) -> float | None:
    """A table's column of floats also holds counts, which are whole unless they are means over the alphas."""
    return int(value) if field.unit == "count" and value is not None and value.is_integer() else value


def _interval(field: Field, low: float | None, high: float | None) -> str | None:
    if low is None or high is None:
        return None
    scale, spec = (
        (100 if field.unit == "ratio" else 1),
        ("+z.0f" if field.unit == "count" else f"+z.{min(2, digits())}f"),
    )
    return f"[{scale * low:{spec}}, {scale * high:{spec}}]"


def _stars(p: float | None) -> str:
    return next((stars for level, stars in _STARS if p is not None and p < level), "")
