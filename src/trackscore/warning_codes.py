"""Every warning's code, cause and remedy. Codes are stable. `make docs` writes docs/reference/warnings.md."""

from typing import NamedTuple


class WarningKind(NamedTuple):
    """Both texts are Markdown."""

    cause: str
    remedy: str


_FRAMES = {
    "frame-offset": WarningKind(
        "The predictions start or end one frame before or after the ground truth, or fit it clearly better when "
        "shifted.",
        "`--pred-frame-offset N`",
    ),
    "frame-rate": WarningKind(
        "The predictions fit clearly better at another frame rate or stride.", "`--pred-frame-scale F`"
    ),
    "frames-reversed": WarningKind(
        "The predictions fit clearly better in reverse order.",
        "Export them in order, or give `--pred-frame-scale -1` with the offset in the message",
    ),
    "stopped-early": WarningKind(
        "All tracks end at once, and the objects stay in view for longer than any earlier gap in the predictions.",
        "Run the tracker again, or give `--frames FIRST-LAST`",
    ),
    "past-last-frame": WarningKind(
        "There are predictions after the video's stated length, such as `seqLength`.",
        "Check that it is the right video, or give `--frames FIRST-LAST`",
    ),
    "appended-run": WarningKind(
        "The file seems to hold two runs: its frames start again at some line, and most objects are found both "
        "before and after that line.",
        "Keep one run",
    ),
    "half-val": WarningKind(
        "The predictions cover the second half of a MOT17 or MOT20 video, but the ground truth covers all of it. "
        "Under a half-val protocol: the ground truth may have been cut already.",
        "Give the `--protocol` in the message",
    ),
    "partial-coverage": WarningKind(
        "At least a fifth of the ground truth lies before or after all predictions, or between their evenly spaced "
        "frames.",
        "`--frames FIRST-LAST` or `--frames FIRST-/STEP`, or track every frame",
    ),
    "sparse-ground-truth": WarningKind(
        "At least a fifth of the predictions are in frames without ground truth. Or under half of a project's "
        "frames are labelled, which hides ID switches.",
        "`--frames labelled`",
    ),
}

_SHAPES = {
    "box-format": WarningKind(
        "One side's boxes fit far better in another format, such as corners, or both sides look like corners.",
        "`--pred-boxes` or `--gt-boxes`",
    ),
    "scale": WarningKind(
        "The predictions fit far better when scaled: they come from a resized image, or are fractions of it. "
        "Under `wildtrack` or `multiviewx`: the positions seem to be in metres.",
        "`--pred-scale`, or another `--image-size`",
    ),
    "clipped-boxes": WarningKind(
        "The predictions stop at the image's edges, but the ground truth reaches past them. This alone causes "
        "misses of at least 3% of the ground truth.",
        "Turn clipping off in the tracker",
    ),
    "world-positions": WarningKind(
        "`--radius` is applied to the boxes' centres in pixels, though the table also has world coordinates.",
        "Give the `--columns` in the message to score those, or `--allow world-positions`",
    ),
    "flag-is-score": WarningKind(
        "Column 7 of the ground truth holds fractions, like a tracker's confidence. Those rows are scored, though "
        "TrackEval would drop them. Poses are not checked.",
        "Check that the ground truth is the first argument; write 1 in that column",
    ),
    "odd-flag": WarningKind(
        "The ground truth's flag (column 7) is 0 in most rows, or holds numbers that look like classes or angles. "
        "Or `--columns` leaves the flag out.",
        "Skip the column, with the `--gt-columns` in the message; or give `--pred-columns` in place of `--columns`",
    ),
    "constant-score": WarningKind(
        "`--min-score` is given, but every row has the same score, or the scores are whole numbers while another "
        "column looks like a confidence. For `amota` and `samota`: the scores are missing or all the same.",
        "Give the `--pred-columns` in the message, or have the tracker write its confidence",
    ),
    "in-percent": WarningKind(
        "`--min-score` or `--min-visibility` is a fraction, but the column seems to be in percent.",
        "Divide the column by 100",
    ),
}

_IDS_AND_CLASSES = {
    "untracked": WarningKind(
        "Some rows have the id -1. Such predictions are set aside, and such ground truth is ignored.",
        "Give them ids, or leave them out",
    ),
    "one-frame-tracks": WarningKind(
        "At least 40% of the ground truth, or 80% of the predictions, has an id that lasts one frame.",
        "Give each object one id; name the id column with `--gt-columns id=NAME`; or use `--metrics detection`",
    ),
    "other-classes": WarningKind(
        "The tracker reports classes that the ground truth does not label. Under a pedestrian benchmark: the "
        "predictions, or the ground truth that is flagged for scoring, have other classes. Or `--gt-classes` or "
        "`--pred-classes` drops a class that the other side keeps.",
        "`--pred-classes` or `--classes`; or `--protocol plain`, perhaps with `--by-class`",
    ),
    "class-numbers": WarningKind(
        "Classes are scored separately, but the two sides name or number them differently, or all predictions have "
        "one class.",
        "`--pred-classes 0=person,...`, or score the classes as one, as the message says",
    ),
    "classes-not-judged": WarningKind(
        "TETA is computed on several classes that are scored as one, so every label counts as right.",
        "`--by-class`",
    ),
    "class-splits-track": WarningKind(
        "An id is on two classes in one frame, so each class is taken to have its own ids. That splits a track "
        "which changes its class.",
        "If ids are meant to be unique, fix the repeated one",
    ),
}

_GROUND_TRUTH = {
    "doubled-truth": WarningKind(
        "Two ground-truth tracks coincide in every frame that they share, as where annotation jobs overlap.",
        "Join the tracks, or delete the copies",
    ),
    "empty-boxes": WarningKind(
        "Some ground-truth boxes have no area, so nothing can match them.",
        "Delete them. For points, give `--similarity distance --radius R`",
    ),
    "empty-ground-truth": WarningKind(
        "A sequence has predictions but no ground truth.",
        "Check the file, or leave it out with `--sequences`",
    ),
}

_WHOLE_RUNS = {
    "empty-prediction": WarningKind(
        "A sequence has no predictions, or none after the filters.",
        "Check the tracker's output, and the filters",
    ),
    "nothing-matches": WarningKind(
        "At most 2% of the rows can match, and no flag from another warning fixes it.",
        "Check the video, the reading options and the names. For poses, try `--sigma` or `--similarity distance`",
    ),
    "poor-score": WarningKind(
        "Under 30% of the rows can match, or under a quarter of the matches keep one id, and no other check "
        "explains it. The check needs 30 rows on each side, or 200 where classes are chosen.",
        "Run `trackscore explain`",
    ),
    "unpaired-prediction": WarningKind(
        "A predicted sequence has no ground truth of the same name.",
        "Rename it, or choose with `--sequences`",
    ),
    "skipped-sequence": WarningKind(
        "`--missing skip` left a sequence out of the combined score.", "Choose with `--sequences`"
    ),
    "baseline-version": WarningKind(
        "A gate's `--baseline` was scored by another version of trackscore, which may score this data differently.",
        "Score the baseline again",
    ),
}

_BENCHMARKS = {
    "vehicle-coordinates": WarningKind(
        "nuScenes: the predictions lie around (0, 0), far from the vehicle.",
        "Transform the boxes to the map's global coordinates",
    ),
    "unknown-split": WarningKind(
        "nuScenes: no one split holds all the scenes of the results.",
        "List them in `splits.json` beside the tables",
    ),
    "no-image-boxes": WarningKind(
        "`kitti-3d`: some predictions have no 2D box, and so can never be false positives.",
        "Write the projected boxes, or give `--metrics samota:boxless=counted`",
    ),
    "repeated-ids": WarningKind(
        "`cityflow`: an id is on two boxes in one frame of one camera. Only the first counts.",
        "Give each vehicle its own id",
    ),
    "one-camera-ids": WarningKind(
        "`cityflow`: over 90% of the predictions have an id that only one camera sees, and are dropped.",
        "Link the ids across cameras",
    ),
}

_CONVERTING = {
    "frame-numbers": WarningKind(
        "`convert` shifted the frame numbers to start where the output's format does, or could not tell where the "
        "input starts.",
        "Check the shift, or set your own with `--frame-offset N`",
    ),
    "not-kept": WarningKind(
        "`convert` changed or left out something that the output's format cannot hold.",
        "Write CSV or Parquet, which hold the most",
    ),
    "submission": WarningKind(
        "`--for` found something that a test server may or may not take, such as other files in the zip; or the same "
        "results for two videos.",
        "As the message says",
    ),
}

WARNINGS_BY_TOPIC = {
    "Frames": _FRAMES,
    "Shapes and columns": _SHAPES,
    "Ids and classes": _IDS_AND_CLASSES,
    "Ground truth": _GROUND_TRUTH,
    "Whole runs": _WHOLE_RUNS,
    "Particular benchmarks": _BENCHMARKS,
    "Converting and submitting": _CONVERTING,
}
WARNING_CODES = tuple(code for kinds in WARNINGS_BY_TOPIC.values() for code in kinds)
