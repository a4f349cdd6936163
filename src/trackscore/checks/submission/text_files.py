"""Checking a submission that has a file of text for each sequence."""

import re
from collections import defaultdict
from dataclasses import field, replace
from hashlib import sha256

from trackscore.checks.submission import layout
from trackscore.checks.submission.contents import Contents, Member
from trackscore.checks.submission.lines import Fault, cut_into_lines
from trackscore.checks.submission.poor_scores import Span, across_sequences, in_one_sequence
from trackscore.checks.submission.problems import Problem
from trackscore.checks.submission.row_rules import row_faults
from trackscore.checks.submission.servers import TextServer
from trackscore.checks.submission.videos import Video
from trackscore.errors import InputWarning
from trackscore.forks import require_polars
from trackscore.immutable import immutable_value
from trackscore.wording import counted, listed

_FEWEST_ROWS_OF_A_COPY = 100


@immutable_value
class _Review:
    rows: int
    faults: list[Fault]
    warnings: list[InputWarning] = field(default_factory=list)
    span: Span | None = None


def check_text_files(contents: Contents, server: TextServer) -> tuple[list[Problem], list[InputWarning], str]:
    """The problems, the warnings, and in words how much was read."""
    require_polars("Checking a submission")
    files = layout.result_files(contents, server)
    problems = list(layout.layout_problems(contents, files, server))
    warnings = [*layout.layout_warnings(contents, files, server), *layout.absent_training(files, server)]
    # MOT17's copies are reviewed, and warned of, once.
    reviews: dict[tuple[bytes, Video | None], _Review] = {}
    rows, is_complete = 0, all(problem.code != "missing-sequence" for problem in problems)
    for file in files:
        name = layout.sequence_of(file)
        sequence, video = server.meant_by(name) or name, server.video_of(name)
        # Beside all the right files, a surplus one is to be removed, whatever it holds.
        if is_complete and not video:
            continue
        content = file.read()
        if (key := (sha256(content).digest(), video)) not in reviews:
            reviews[key] = _reviewed(content, file, video, server)
            warnings += [replace(each, sequence=sequence) for each in reviews[key].warnings]
        rows += reviews[key].rows
        problems += [_problem(fault, file, sequence) for fault in reviews[key].faults]
    warnings += across_sequences([each.span for each in reviews.values() if each.span], server)
    warnings += _copies_of_other_videos(reviews)
    return problems, warnings, f"{counted(rows, 'row')} in {counted(len(files), 'file')}"


def _reviewed(content: bytes, file: Member, video: Video | None, server: TextServer) -> _Review:
    if not content:
        message = "The file is empty, so every object counts as missed."
        return _Review(0, [], [InputWarning("empty-prediction", message)])
    lines, faults = cut_into_lines(content, file.shown, server)
    return _Review(
        len(lines),
        [*faults, *row_faults(lines, video, server)],
        list(in_one_sequence(lines, video, server)),
        Span.of(lines, video) if video and len(lines) else None,
    )


def _problem(fault: Fault, file: Member, sequence: str) -> Problem:
    line, count = int(fault.lines[0]), len(fault.lines)
    others = f" ({count:,} such lines)" if count > 1 else ""
    message = f"{file.at(line)}: {fault.cause}{others}. {fault.remedy}"
    # Faults are of one kind if they differ only in their values and names.
    kind = re.sub(r"'.*'|-?[0-9]+|of \S+", "", fault.cause + fault.remedy)
    return Problem(fault.code, message, fault.basis, file.shown, sequence, line, count, kind)


def _copies_of_other_videos(reviews: dict[tuple[bytes, Video | None], _Review]) -> list[InputWarning]:
    videos = defaultdict(list)
    for (digest, video), review in reviews.items():
        if video and review.rows >= _FEWEST_ROWS_OF_A_COPY:
            videos[digest].append(video.name)
    same = "; ".join(listed(names) for names in videos.values() if len(names) > 1)
    return (
        [InputWarning("submission", f"Different videos have the very same results: {same}.")] if same else []
    )
