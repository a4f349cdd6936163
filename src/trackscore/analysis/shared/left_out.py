"""What one class of one video holds besides the rows that were scored."""

from typing import Self

from trackscore.immutable import immutable
from trackscore.protocols.applying import VideoViews
from trackscore.tracks.rows import Rows


@immutable
class LeftOut:
    """Frames are the video's own."""

    set_aside: list[tuple[str, Rows]]  # each with its key of `Result.set_aside`
    regions: Rows | None  # the areas that the ground truth marks to be ignored

    @classmethod
    def of(cls, video: VideoViews, label: str) -> Self:
        return cls(video.rows_set_aside(label), video.regions)
