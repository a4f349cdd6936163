"""What a server refuses in the frames, ids and classes of one sequence."""

from collections.abc import Iterator

import numpy as np

from trackscore.checks.submission.lines import Fault, Lines
from trackscore.checks.submission.problems import Basis
from trackscore.checks.submission.servers import KITTI_ROWS, KITTI_SCORED, KITTI_TYPES, TextServer
from trackscore.checks.submission.videos import Video
from trackscore.wording import exact, listed, quoted

# TrackEval makes an array of 8 bytes for every number up to the highest id.
HIGHEST_ID = 2**31 - 1


def row_faults(lines: Lines, video: Video | None, server: TextServer) -> Iterator[Fault]:
    if not len(lines):
        return
    yield from _frames(lines, video, server)
    yield from _ids(lines, server)
    yield from _repeats(lines, server)
    yield from _kitti_types(lines, server) if lines.layout is KITTI_ROWS else _mot_classes(lines, server)
    if evidence := sign_of_ground_truth(lines, video):
        cause = f"this seems to be ground truth: {evidence}"
        remedy = "Sending it as results is against the rules. Send your tracker's own output."
        yield Fault("ground-truth", lines.number[:1], cause, remedy, Basis.UNCONFIRMED)


def sign_of_ground_truth(lines: Lines, video: Video | None) -> str | None:
    """Only the training videos have public ground truth, though KITTI's bear the names of its test videos."""
    if not len(lines):
        return None
    if lines.layout is KITTI_ROWS:
        has_regions = lines.of_type("dontcare").any() and np.isnan(lines.values[:, lines.layout.score]).all()
        return "it has DontCare regions, and no scores" if has_regions else None
    if not (video and video.is_training) or (lines.box % 1).any():
        return None
    if len(lines) in video.true_rows:
        return f"its boxes are whole pixels, and exactly as many as the true ones ({len(lines):,})"
    flag, label, visibility = lines.values[:, 6:9].T
    is_labelled = (
        np.isin(flag, (0, 1)) & (label >= 1) & (label % 1 == 0) & (visibility >= 0) & (visibility <= 1)
    )
    if is_labelled.all() and ((visibility % 1).any() or not flag.all()):
        return "its boxes are whole pixels, and columns 7 to 9 are a flag, a class and a visibility"
    return None


def _frames(lines: Lines, video: Video | None, server: TextServer) -> Iterator[Fault]:
    frame, first = lines.frame, lines.layout.first_frame
    if (early := frame < first).any():
        cause = f"there is a frame {exact(frame[early][0])}, but {server.title} counts frames from {first}"
        remedy = "Remove such rows."
        if frame.min() == first - 1:
            remedy = (
                f"If your tracker counts from {first - 1}, pack with {_packing(server, '--frame-offset 1')}."
            )
        yield Fault("frame-range", lines.number[early], cause, remedy, Basis.OFFICIAL)
    if video and (late := frame > (last := first + video.frames - 1)).any():
        cause = (
            f"there is a frame {exact(frame[late][0])}, but the frames of {video.name} are {first} to {last}"
        )
        remedy = "If these are the results of that video, remove such rows."
        if frame.max() == last + 1 and frame.min() > first:
            remedy = (
                f"If your tracker counts from {first + 1}, pack with {_packing(server, '--frame-offset -1')}."
            )
        yield Fault("frame-range", lines.number[late], cause, remedy, server.lengths_basis)


def _ids(lines: Lines, server: TextServer) -> Iterator[Fault]:
    # The pages count ids from 1, but published submissions have an id 0. KITTI drops negative ones.
    if lines.layout is not KITTI_ROWS and (negative := lines.ids < 0).any():
        cause = f"the id is {exact(lines.ids[negative][0])}, and no id may be negative"
        remedy = (
            f"If these are detections that belong to no track, {_packing(server)} leaves out those with -1."
        )
        yield Fault("id-range", lines.number[negative], cause, remedy, Basis.OFFICIAL)
    if (huge := lines.ids > HIGHEST_ID).any():
        cause = (
            f"the id is {exact(lines.ids[huge][0])}, and TrackEval takes 8 bytes for every number up to it"
        )
        yield Fault(
            "id-range", lines.number[huge], cause, f"{_packing(server)} numbers them anew.", Basis.EVALUATOR
        )


def _repeats(lines: Lines, server: TextServer) -> Iterator[Fault]:
    """KITTI scores each class alone, so an id may be used in both."""
    is_tracked, group = lines.ids >= 0, np.zeros(len(lines), dtype=np.bool_)
    if lines.layout is KITTI_ROWS:
        is_tracked, group = is_tracked & lines.of_type(*KITTI_SCORED), lines.of_type("car")
    keys = np.column_stack([group, lines.ids, lines.frame])[is_tracked]
    order = np.lexsort(keys.T)
    number, keys = lines.number[is_tracked][order], keys[order]
    again = np.flatnonzero((keys[1:] == keys[:-1]).all(axis=1)) + 1
    if not len(again):
        return
    at = again[number[again].argmin()]
    cause = f"id {exact(keys[at, 1])} is in frame {exact(keys[at, 2])} already, on line {number[at - 1]}"
    remedy = f"{_packing(server, '--duplicates keep-best')} keeps the box with the highest score."
    restarts = np.flatnonzero(np.diff(lines.frame) < 0)
    if len(restarts) == 1 and len(again) > len(lines) / 10:
        remedy = (
            f"The frames start over at line {lines.number[restarts[0] + 1]}, so a second run seems to be appended "
            "to the first. Keep one of them."
        )
    yield Fault("repeated-id", np.sort(number[again]), cause, remedy, Basis.EVALUATOR)


def _mot_classes(lines: Lines, server: TextServer) -> Iterator[Fault]:
    label = lines.values[:, lines.layout.label]
    if (other := label >= 2).any():
        cause = (
            f"column 8 is {exact(label[other][0])}, which TrackEval takes for a class other than pedestrian"
        )
        remedy = (
            f"Write -1 there. If it is a class, pack with {_packing(server, '--classes N')}, where N is that of "
            "people."
        )
        yield Fault("class", lines.number[other], cause, remedy, Basis.EVALUATOR)


def _kitti_types(lines: Lines, server: TextServer) -> Iterator[Fault]:
    if (unknown := ~lines.of_type(*KITTI_TYPES, "car_2")).any():
        names = listed(map(quoted, lines.types.filter(unknown).unique(maintain_order=True)), last="or")
        remedy = (
            f"It scores Car and Pedestrian: pack with {_packing(server, '--classes A=Car,B=Pedestrian')}, where A "
            "and B are your names for them."
        )
        yield Fault(
            "class", lines.number[unknown], f"KITTI's evaluator has no type {names}", remedy, Basis.EVALUATOR
        )


def _packing(server: TextServer, flags: str = "") -> str:
    return f"trackscore convert --for {server.name} {flags}".rstrip()
