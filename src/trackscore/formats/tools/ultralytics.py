"""Ultralytics' `save_txt` labels: a file for each frame, with rows of `class shape [conf] [id]` in fractions."""

import re
from collections.abc import Sequence
from functools import partial

from trackscore.errors import InputError
from trackscore.formats.declaration import Children, FileGroups, FolderLayout, Format, RunNames
from trackscore.formats.files.paths import InputPath
from trackscore.formats.frame_files import FrameRows, claimed_files, is_box_in_fractions, numbered_files
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.rows import Rows

POSE_XY, POSE_XYV, SEGMENT = "ultralytics-pose-xy", "ultralytics-pose-xyv", "ultralytics-segment"
# A video's frames are counted from 1, without padding. The labels of images keep the images' names.
_OF_A_VIDEO = r"(?i)(?!(?:.*[_-])?(?:frame|image|img)s?_\d+\.).+_[1-9][0-9]*\.txt"
_SPLITS = ("train.txt", "val.txt", "valid.txt", "validation.txt", "test.txt")


def is_label(path: InputPath, cells: list[str]) -> bool:
    # MOTChallenge text has a whole id where these have the centre.
    return is_box_in_fractions(cells[1:5]) and float(cells[1]) % 1 > 0


def read_labels(files: Sequence[InputPath], options: ReadOptions) -> Rows:
    from trackscore.formats.tools.ultralytics_rows import label_rows

    if [path.name for path in files] == ["image0.txt"]:
        raise InputError(
            f"{files[0]}: this holds no frame numbers. When Ultralytics is given one image at a time, every frame "
            "is appended to this one file, or replaces it. Give it the whole video, as in "
            "model.track('clip.mp4', save_txt=True), or call results[0].save_txt(f'labels/clip_{frame}.txt') "
            "for each frame, with an empty labels folder."
        )
    text = FrameRows.read(files, "ultralytics").described(normalised=True)
    if all(re.fullmatch(_OF_A_VIDEO, path.name) for path in files):
        text = text.described(first_frame=1)
    elif text.origin.first_frame == 0:
        # Two sides of one format are taken to count alike, but these do not count as a video's labels do.
        text = text.described(format="ultralytics-images")
    return label_rows(text, options)


def _lists_images(file: InputPath, beside: Children) -> bool:
    """A data set for training has such a file for each split."""
    return ("obj.names" in beside or "data.yaml" in beside) and file.name.lower() in _SPLITS


def _named_only(name: str, described: str) -> Format:
    """For a folder whose rows do not show what kind of model wrote them."""
    return Format(name, described, layout=FolderLayout(groups=FileGroups(numbered_files, read_labels)))


ULTRALYTICS = Format(
    "ultralytics",
    "Ultralytics' labels",
    layout=FolderLayout(
        sequence_folders=("labels",),
        run_names=RunNames(
            r"(?:track|predict|exp)-?\d*",
            "Ultralytics writes its tracks only with save_txt=True, and only for frames in which it finds something.",
        ),
        passes_over=_lists_images,
        groups=FileGroups(partial(claimed_files, is_own=is_label), read_labels),
    ),
)
BY_MODEL = (
    _named_only(POSE_XY, "Ultralytics' pose labels with x and y for each node"),
    _named_only(POSE_XYV, "Ultralytics' pose labels with x, y and a confidence for each node"),
    _named_only(SEGMENT, "Ultralytics' segment labels"),
)
