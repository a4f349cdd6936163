"""A check of tracks without ground truth, as a document."""

import polars as pl

from trackscore.analysis.suspects.cues.declaration import KINDS
from trackscore.analysis.suspects.data import CheckData
from trackscore.analysis.suspects.summary import PERIODS
from trackscore.render.layout.data_frames import frame_range, more_rows
from trackscore.render.layout.document import Block, Heading, Prose, Table
from trackscore.render.layout.grid import Column, numbers, words
from trackscore.render.scores import reasons_set_aside
from trackscore.render.submission import verdict_blocks
from trackscore.wording import counted, listed

USUAL_TOP = 20
CAVEAT = (
    "These are places to look at, and no measure of quality: many will be false alarms, and an error that leaves "
    "no trace in the tracks is not listed."
)


def check_document(data: CheckData, top: int = USUAL_TOP) -> list[Block]:
    if data.verdict:
        return verdict_blocks(data.verdict)
    if not data.findings:
        return [Prose(["There are no tracks to check.", *input_notes(data)[1:]])]
    blocks: list[Block] = [Heading("Tracks"), *_summary(data, top), Prose(input_notes(data))]
    return [*blocks, *_joins(data, top), *_suspects(data, top)]


def input_notes(data: CheckData) -> list[str]:
    notes = ["Lengths and what is missing from gaps are in frames. The count is of the tracks in a frame."]
    if data.empty:
        notes.append(f"Without any track: {listed(data.empty)}.")
    if data.set_aside:
        notes.append(f"Left out: {reasons_set_aside(data.set_aside, gt=False)}.")
    return notes


def kinds_in_words(data: CheckData) -> str:
    counts = data.kinds()
    return listed((f"{counts[kind]:,} {kind}" for kind in KINDS if counts[kind]), most=len(KINDS))


def summary_grid(summary: pl.DataFrame) -> list[Column]:
    titles = {
        "tracks": "Tracks",
        "shortest": "Shortest",
        "median_length": "Median",
        "longest": "Longest",
        "gaps": "Gaps",
        "missing": "Missing",
    }
    return [
        words("Sequence", summary["sequence"].to_list()),
        numbers("Frames", [frame_range(*ends) for ends in summary.select("first", "last").iter_rows()]),
        *(numbers(title, summary[name]) for name, title in titles.items()),
    ]


def counts_grid(summary: pl.DataFrame) -> list[Column]:
    """The least and the greatest count in each period."""
    spans = summary["count_over_time"].to_list()
    periods = (
        numbers(
            f"{100 * at // PERIODS}-{100 * (at + 1) // PERIODS}%", [frame_range(*each[at]) for each in spans]
        )
        for at in range(PERIODS)
    )
    return [words("Count over time", summary["sequence"].to_list()), *periods]


def _summary(data: CheckData, top: int) -> list[Block]:
    most = top and max(top, USUAL_TOP)
    shown = data.summary.head(most) if most else data.summary
    return [Table(summary_grid(shown)), Table(counts_grid(shown)), *more_rows(data.summary.height, most)]


def _joins(data: CheckData, top: int) -> list[Block]:
    if not any(len(found.joins.rows) for found in data.findings.values()):
        return []
    joins, tracks = data.joins, data.summary["tracks"].sum()
    animals = joins.group_by("sequence", "identity", maintain_order=True).agg("track")
    animals = animals.sort(pl.col("track").list.len(), descending=True, maintain_order=True)
    most = top and max(1, top // 4)
    lines = [
        f"{_place(data, sequence)}Track {identity} with {listed(others, most=30 if top else len(others))}."
        for sequence, identity, others in (animals.head(most) if most else animals).iter_rows()
    ]
    left = f"{tracks - joins.height:,} of {tracks:,} tracks"
    heading = f"{counted(joins.height, 'proposed join')}, which would leave {left}"
    return [Heading(heading), Prose(lines, bullets=True), *more_rows(animals.height, most)]


def _suspects(data: CheckData, top: int) -> list[Block]:
    total = data.kinds().total()
    if not total:
        return [
            Heading("No suspects"),
            Prose(["That is no proof: an error may leave no trace in the tracks."]),
        ]
    lines = [
        f"{score:.2f} {kind}, {_place(data, sequence, ' ')}frame {frame}: {reason}"
        for sequence, frame, _, _, kind, score, reason in data.suspects(top).iter_rows()
    ]
    return [
        Heading(f"{counted(total, 'suspect')}, the likeliest first"),
        Prose(lines, bullets=True),
        *more_rows(total, top),
        Prose([f"By kind: {kinds_in_words(data)}. {CAVEAT}"]),
    ]


def _place(data: CheckData, sequence: str, end: str = ": ") -> str:
    return f"{sequence}{end}" if len(data.findings) > 1 else ""
