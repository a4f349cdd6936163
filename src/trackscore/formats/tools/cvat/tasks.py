"""What the header of CVAT's XML says of each task or job: its frames, its image size and its place in a project."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from trackscore import limits
from trackscore.arrays import Ints
from trackscore.immutable import immutable_value

_VIDEO_SUFFIX = re.compile(r"(?<=.)\.(?:mp4|avi|mov|mkv|webm|mpe?g|m4v)$", re.IGNORECASE)


@immutable_value
class Task:
    id: str = ""
    name: str = ""
    image_size: tuple[float, float] | None = None
    length: int | None = None  # known only if every frame from the first was labelled
    covered: range | None = None  # frames of its own video
    offset: int = 0  # what a project adds to those frames

    def frames(self) -> Ints | None:
        if not self.covered or len(self.covered) > limits.ROWS:
            return None
        return np.arange(self.covered.start, self.covered.stop, self.covered.step, dtype=np.int64)


def tasks_of(headers: Sequence[Mapping[str, str]], is_project: bool) -> list[Task]:
    """In a project, the frames of a task run on from those of the task before it in the same subset."""
    tasks = []
    offsets: Counter[str] = Counter()
    for header in headers:
        start, stop, size = (whole_number(header.get(key)) for key in ("start_frame", "stop_frame", "size"))
        stated_step = re.search(r"step\s*=\s*([1-9][0-9]{0,8})", header.get("frame_filter", ""))
        first, step = start or 0, int(stated_step[1]) if stated_step else 1
        covered = None
        if stop:
            covered = range(first, stop + 1, step)
        # A stop of 0 stands for the end of the video.
        elif size and size <= limits.ROWS and (start is not None or stated_step):
            covered = range(first, first + size * step, step)
        subset, task_id = header.get("subset", ""), header.get("id", "")
        name = _VIDEO_SUFFIX.sub("", header.get("name", "")) or f"task-{task_id}"
        length = size if size and (first, step) == (0, 1) else None
        tasks.append(Task(task_id, name, image_size(header), length, covered, offsets[subset]))
        if is_project:
            offsets[subset] = min(offsets[subset] + first + step * (size or len(covered or ())), limits.FRAME)
    return tasks


def image_size(described: Mapping[str, str]) -> tuple[float, float] | None:
    width, height = whole_number(described.get("width")), whole_number(described.get("height"))
    return (float(width), float(height)) if width and height else None


def whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 16 else None
