"""The table of a `Result`, and the notes that say how it was scored."""

from collections.abc import Iterator, Mapping, Sequence

from trackscore.errors import InputWarning
from trackscore.metrics.catalogue import (
    DEFAULT_METRICS,
    SHORT_NAMES,
    families_named,
    field_named,
    fields_named,
)
from trackscore.metrics.family import Field
from trackscore.metrics.hota import USUAL_ALPHAS
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.identities import JOINED
from trackscore.protocols.set_aside import reason_words
from trackscore.render.layout.document import Block, Prose, Signature, Table
from trackscore.render.layout.grid import Column, field_column, words
from trackscore.render.layout.markup import csv_table
from trackscore.render.layout.terminal import Terminal
from trackscore.result import CLASS_MEAN, GROUP, Result, Row, all_rows, alphas_of, headline_rows, with_rows
from trackscore.wording import counted, listed

_USUAL_ORDER = ("HOTA", "DetA", "AssA", "LocA", "MOTA", "IDF1", "IDSW", "CLR_FP", "CLR_FN")
_COMBINED = "combined"
_MOST_CLASSES = 40  # that a table lists unasked


def chosen_fields(names: Sequence[str], metrics: Sequence[str]) -> list[Field]:
    """The fields to show: those named, every one of a family named, or "all"; else the headlines."""
    families = families_named(tuple(metrics), 0.5)
    if not names:
        headlines = [name + family.suffix for family in families for name in family.headline]
        headlines = headlines or ["Dets", "GT_Dets", "IDs", "GT_IDs"]
        return [
            field_named(name, families)
            for name in dict.fromkeys((*_USUAL_ORDER, *headlines))
            if name in headlines
        ]
    return fields_named(names, families)


def scores_document(result: Result, fields: Sequence[Field] = (), per_sequence: bool = False) -> list[Block]:
    shown, notes = result, scoring_notes(result)
    classes = {row.label for row in all_rows(result) if row.class_kind == "class"}
    combined = tuple(row for row in all_rows(result) if row.class_kind != "class")
    if len(classes) > _MOST_CLASSES and combined and not result.protocol.get("by_class"):
        shown = with_rows(result, combined)
        notes.insert(1, f"There are {len(classes):,} classes; --by-class lists each, as do CSV and JSON.")
    return [
        Table(scores_grid(shown, fields, per_sequence)),
        Prose(notes),
        Signature(result.signature),
    ]


def scores_grid(result: Result, fields: Sequence[Field] = (), per_sequence: bool = False) -> list[Column]:
    rows = list(all_rows(result)) if per_sequence else headline_rows(result)
    fields = fields or headline_fields(result)
    grid = [words("Tracker", [row.tracker for row in rows])]
    if len({(row.label, row.class_kind) for row in rows}) > 1:
        grid.append(words("Class", [_class_name(row) for row in rows]))
    if any(row.sequence is not None for row in rows):
        grid.append(words("Sequence", [_COMBINED if row.sequence is None else row.sequence for row in rows]))
    if len(grid) > 1 and len(result.trackers) == 1:
        del grid[0]
    # Scores over different sequences are no rivals.
    scope = {name: tuple(part.sequences) for name, part in result.trackers.items()}
    rivals = [(row.label, row.class_kind, row.sequence or scope[row.tracker]) for row in rows]
    return grid + [
        field_column(
            SHORT_NAMES.get(field.name, field.name),
            field,
            [row.fields.get(field.name) for row in rows],
            rivals,
        )
        for field in fields
    ]


def headline_fields(result: Result) -> list[Field]:
    usual = chosen_fields((), result.protocol.get("metrics", DEFAULT_METRICS))
    return list(dict.fromkeys([*benchmark_fields(result), *usual]))


def benchmark_fields(result: Result) -> list[Field]:
    """Those that the benchmark puts before its families' headlines, the one that it ranks by first."""
    benchmark = BENCHMARKS.get(result.protocol.get("name", ""))
    computed = {name for row in headline_rows(result) for name in row.fields}
    return [field_named(name) for name in (benchmark.headline if benchmark else ()) if name in computed]


def scoring_notes(result: Result) -> list[str]:
    notes = [protocol_note(result)]
    sizes = {name: len(part.sequences) for name, part in result.trackers.items()}
    if fewer := [f"{name} on {size}" for name, size in sizes.items() if size < len(result.sequences)]:
        notes[0] += f" Scored on fewer, and so not comparable: {listed(fewer)}."
    if settings := result.protocol.get("parameters"):
        notes[0] += f" Parameters: {'; '.join(f'{name} {values}' for name, values in settings.items())}."
    # Each tracker's last row of the widest kind.
    widest = sorted(headline_rows(result), key=lambda row: row.class_kind not in (GROUP, CLASS_MEAN))
    totals = {row.tracker: row.set_aside for row in widest}
    of_gt = {tracker: reasons_set_aside(set_aside, gt=True) for tracker, set_aside in totals.items()}
    if len(set(of_gt.values())) == 1:
        notes += [
            f"Set aside from the ground truth: {reasons}." for reasons in set(of_gt.values()) if reasons
        ]
    else:
        notes += [f"Set aside from the ground truth for {name}: {why}." for name, why in of_gt.items() if why]
    of_pred = {tracker: reasons_set_aside(set_aside, gt=False) for tracker, set_aside in totals.items()}
    notes += [f"Set aside from {tracker}: {reasons}." for tracker, reasons in of_pred.items() if reasons]
    benchmark = BENCHMARKS.get(result.protocol.get("name", ""))
    if (
        any(of_pred.values())
        and benchmark
        and benchmark.vocabulary
        and any("TETA" in row.fields for row in widest)
    ):
        notes.append("TETA still sees the predictions that TAO's cap and its lists of classes set aside.")
    return notes if len(notes) > 1 else [*notes, "No rows were set aside."]


def protocol_note(result: Result, aligned: bool = True) -> str:
    """With `aligned`, it also tells which trackers' frames were moved."""
    protocol = result.protocol
    why = f" (auto: {protocol['auto']})" if protocol.get("auto") else ""
    why += f" with {protocol['file']}" if protocol.get("file") else ""
    threshold = f", {protocol['match']}" if "match" in protocol else ""
    if (identities := protocol.get("identities", "sequence")) != "sequence":
        threshold += f", {identities} identities"
    if (alphas := alphas_of(result)) != list(USUAL_ALPHAS):
        threshold += (
            f", HOTA at {'alphas' if alphas[1:] else 'alpha'} {listed(f'{each:g}' for each in alphas)}"
        )
    scored = f"{counted(len(result.sequences), 'sequence')}, protocol {protocol.get('name')}{why}{threshold}."
    return " ".join([scored, *protocol.get("notes", ()), *(_alignment_notes(result) if aligned else ())])


def _alignment_notes(result: Result) -> Iterator[str]:
    records = result.protocol.get("aligned")
    if not records:
        return
    shown = {(row.tracker, row.sequence) for row in all_rows(result) if row.sequence is not None}
    joined = {tracker for tracker, sequence in shown if sequence == JOINED}
    places: dict[tuple[int, str], list[tuple[str, str]]] = {}
    for each in records:
        if (place := (each["tracker"], each["sequence"])) in shown or each["tracker"] in joined:
            places.setdefault((each["offset"], each["reason"]), []).append(place)
    for (offset, reason), aligned in places.items():
        where = "" if shown == set(aligned) else f" of {listed((' in '.join(each) for each in aligned), 3)}"
        yield f"The predicted frames{where} were moved by {offset:+d}: {reason}."


def warning_blocks(warnings: Sequence[InputWarning]) -> list[Block]:
    return [Prose(Terminal().warnings(warnings).splitlines())] if warnings else []


def result_csv(result: Result, fields: Sequence[Field] = ()) -> str:
    """Every row, with ratios as fractions in full; every field unless some are chosen."""
    names = [field.name for field in fields] or list(
        dict.fromkeys(n for row in all_rows(result) for n in row.fields)
    )
    rows = [
        [row.tracker, row.label, row.sequence, *map(row.fields.get, names), row.class_kind, result.signature]
        for row in all_rows(result)
    ]
    return csv_table(["tracker", "class", "sequence", *names, "class_kind", "signature"], rows)


def _class_name(row: Row) -> str:
    clashes = row.class_kind == "class" and row.label in ("pooled", CLASS_MEAN)
    return f"{row.label} (class)" if clashes else row.label


def reasons_set_aside(set_aside: Mapping[str, int], gt: bool) -> str:
    return listed(
        f"{counted(count, 'row')} {reason_words(why)}"
        for why, count in set_aside.items()
        if why.startswith("gt-") == gt
    )
