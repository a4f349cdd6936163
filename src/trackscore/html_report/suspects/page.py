"""The page of `check`: a list of suspects over all sequences, and a scene for each."""

from collections.abc import Mapping

import polars as pl

from trackscore.analysis.pictures.numbering import PictureNumbering
from trackscore.analysis.suspects.data import CheckData
from trackscore.html_report import budget
from trackscore.html_report.addresses import address
from trackscore.html_report.page import rendered
from trackscore.html_report.player.shapes import costs
from trackscore.html_report.scenes.packing import packed
from trackscore.html_report.scenes.staging import Stage
from trackscore.html_report.suspects.scene import SUSPECTS, Share, scene_document
from trackscore.render.suspects import CAVEAT, counts_grid, input_notes, kinds_in_words, summary_grid
from trackscore.wording import storable

_LISTED = 200  # over all sequences; each sequence's own table has the rest


def check_page(data: CheckData, pictures: Mapping[str, PictureNumbering], title: str, top: int) -> str:
    suspects = data.suspects(min(top or budget.TABLE_ROWS, budget.TABLE_ROWS))
    by_need = sorted(data.findings, key=lambda name: -data.findings[name].kinds().total())
    opened = set(by_need[: budget.VIEWS])
    names = [name for name in data.findings if name in opened]
    paths = [data.findings[name].evidence.paths for name in names]
    coordinates = budget.fair_shares([int(costs(each.rows).sum()) for each in paths], budget.COORDINATES)
    runs = budget.fair_shares(
        [len(each.firsts) + int(each.is_return.sum()) for each in paths], budget.TIMELINE_RUNS
    )
    scenes, tables = {}, (suspects, data.joins, data.tracks)
    for name, *share in zip(names, coordinates, runs, strict=True):
        own_suspects, joins, tracks = (table.filter(sequence=storable(name)) for table in tables)
        document = scene_document(
            data.findings[name], own_suspects, joins, tracks, pictures[name], Share(*share)
        )
        scenes[name, ""] = packed(document)

    given_name = {storable(name): name for name in names}
    listed = [
        row
        | {"link": address(given_name[row["sequence"]], frame=row["frame"], gt=row["track"], tab=SUSPECTS)}
        for row in suspects.filter(pl.col("sequence").is_in(given_name)).head(_LISTED).to_dicts()
    ]
    notes = input_notes(data)
    if len(names) < len(data.findings):
        notes.append(
            f"Of {len(data.findings):,} sequences, the {len(names):,} with most suspects can be opened."
        )
    summary = data.summary.head(budget.SCORE_ROWS)
    context = {
        "listed": listed,
        "total": data.kinds().total(),
        "kinds": kinds_in_words(data),
        "caveat": CAVEAT,
        "notes": notes,
        "warnings": list(map(str, data.warnings[:_LISTED])),
        "summary": summary_grid(summary),
        "counts": counts_grid(summary),
    }
    return rendered(
        "check.html", title, context, Stage([title], scenes, {place: [0] for place in scenes}, [])
    )
