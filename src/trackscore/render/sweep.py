"""A sweep as a document."""

from collections.abc import Sequence

from trackscore.analysis.sweep.data import SweepData
from trackscore.metrics.catalogue import SHORT_NAMES, families_named, field_named
from trackscore.metrics.family import Field
from trackscore.render.layout.document import Block, Prose, Signature, Table
from trackscore.render.layout.grid import field_column, words
from trackscore.render.scores import benchmark_fields, protocol_note
from trackscore.wording import counted, exact

_USUAL = ("Det_Precision", "Det_Recall", "IDP", "IDR", "IDF1", "MOTA", "HOTA", "IDSW")
_TITLES = SHORT_NAMES | {"Det_Precision": "Prec.", "Det_Recall": "Recall"}
_KEY = "Prec. and Recall are those of the {shapes} alone; IDP and IDR, of their identities."


def sweep_document(sweep: SweepData, fields: Sequence[Field] = ()) -> list[Block]:
    table = sweep.table
    cutoffs = table["cutoff"].to_list()
    grid = [words("Cutoff", [exact(cutoff) for cutoff in cutoffs])]
    if table["tracker"].n_unique() > 1:
        grid.append(words("Tracker", table["tracker"].to_list()))
    if sweep.mode == "tracked":
        grid.append(words("Method", table["method"].to_list()))
    for field in fields or _usual_fields(sweep):
        values = table[field.name].to_list() if field.name in table.columns else [None] * table.height
        grid.append(field_column(_TITLES.get(field.name, field.name), field, values, cutoffs))
    best = sweep.settings[table["HOTA"].arg_max() or 0]
    whose = f" for {best.method}" if best.method else ""
    whose += f" on {best.tracker}" if table["tracker"].n_unique() > 1 else ""
    notes = [
        _what_was_done(sweep),
        f"HOTA is highest at {exact(best.cutoff)}{whose}.",
        protocol_note(sweep.result),
    ]
    if not fields:
        notes.insert(1, sweep.nouns.fill(_KEY))
    return [Table(grid), Prose(notes), Signature(sweep.result.signature)]


def _usual_fields(sweep: SweepData) -> list[Field]:
    """With the leading field of each family that the usual columns say nothing of."""
    families = families_named(tuple(sweep.result.protocol["metrics"]), 0.5)
    more = [
        family.headline[0] + family.suffix
        for family in families
        if family.headline and not any(field.name in _USUAL for field in family.fields)
    ]
    return list(dict.fromkeys([*map(field_named, (*_USUAL, *more)), *benchmark_fields(sweep.result)[:1]]))


def _what_was_done(sweep: SweepData) -> str:
    if not sweep.baselines:
        return "The tracks were filtered by score at each cutoff. Running the tracker again would differ."
    baseline = sweep.baselines[0]
    return (
        f"The detections were tracked afresh at each cutoff (a track continues at IoU >= "
        f"{exact(baseline.iou_threshold)}, and ends after {counted(baseline.max_misses, 'miss', 'misses')})."
    )
