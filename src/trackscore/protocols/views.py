"""The views of a whole sequence, which may be several videos joined."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from trackscore.matching.joining import join_videos
from trackscore.matching.prepared import Prepared, View
from trackscore.protocols.applying import VideoViews
from trackscore.wording import in_natural_order


class SequenceViews:
    def __init__(self, videos: Mapping[str, VideoViews], joined: bool) -> None:
        self._videos, self._joined = videos, joined
        self._all_classes: Prepared | None = None
        self._latest: dict[tuple[View, str], Prepared] = {}
        self.labels = in_natural_order({label for video in videos.values() for label in video.classes})
        self.class_blind = list(
            dict.fromkeys(name for video in videos.values() for name in video.class_blind)
        )

    def view(self, view: View, label: str) -> Prepared:
        """The same object for all who ask about a class in turn, so that they share its matches."""
        if (view, label) not in self._latest:
            self._latest = {key: each for key, each in self._latest.items() if key[1] == label}
            self._latest[view, label] = self._made(view, label)
        return self._latest[view, label]

    def set_aside(self, label: str) -> Counter[str]:
        first, *others = (video.set_aside[label] for video in self.videos_with(label))
        return sum(others, first)

    def videos_with(self, label: str) -> list[VideoViews]:
        """In the order in which their rows are joined."""
        return [video for video in self._videos.values() if label in video.set_aside]

    def _made(self, view: View, label: str) -> Prepared:
        if not self._joined:
            [video] = self._videos.values()
            return video.view(view, label)
        if view is not View.ALL_CLASSES or label in self.class_blind:
            videos = self._videos.items()
            return join_videos(
                {name: each.view(view, label) for name, each in videos if label in each.set_aside}
            )
        if self._all_classes is None:
            parts = {name: each.view(view, label) for name, each in self._videos.items()}
            classes = dict.fromkeys(name for part in parts.values() for name in part.classes)
            self._all_classes = replace(join_videos(parts), classes=tuple(classes))
        return replace(self._all_classes, label=label)
