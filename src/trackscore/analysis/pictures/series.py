"""Which of some image files are one video's frames. The report's scripts/image-series.js follows the same rule."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# The last number in the name. Roboflow's hash may follow it.
_NUMBERED = re.compile(r"(.*?)([0-9]+)([^0-9]*?)(?:_(?:jpe?g|png)\.rf\.\w+)?\.\w+", re.IGNORECASE | re.DOTALL)


class _Pattern(NamedTuple):
    folder: str
    before: str
    after: str

    def names(self, video: str) -> bool:
        return video in (*self.folder.split("/"), self.before.rstrip(" _-."))


def image_series(paths: Iterable[str], video: str) -> dict[int, str]:
    """By number, the largest set of images whose paths differ in nothing else. Paths are written with "/".

    Those named after the video, or in a folder that is, come first. The result is empty if no name holds a number,
    or if several folders hold such images and none is the video's.

    >>> image_series(["cover.jpg", "img2.png", "img10.png", "plot1.png"], "mice")
    {2: 'img2.png', 10: 'img10.png'}
    >>> image_series(["mice/img5.png", "rats/img1.png", "rats/img2.png"], "mice")
    {5: 'mice/img5.png'}
    """
    series: dict[_Pattern, dict[int, str]] = {}
    for path in sorted(paths):
        folder, _, name = path.rpartition("/")
        if not name.startswith(".") and (match := _NUMBERED.fullmatch(name)):
            series.setdefault(_Pattern(folder, match[1], match[3]), {}).setdefault(int(match[2]), path)
    named = [pattern for pattern in series if pattern.names(video)]
    if not named and len({pattern.folder for pattern in series}) != 1:
        return {}
    # Of equals the plainest, since copies with labels drawn on them have a word added.
    best = min(named or series, key=lambda pattern: (-len(series[pattern]), len("".join(pattern))))
    return dict(sorted(series[best].items()))
