"""Naming the videos of a project, and knowing one video by the paths that two projects give it."""

from collections import defaultdict
from collections.abc import Iterable

from trackscore.immutable import immutable_value


@immutable_value
class ProjectVideo:
    parts: tuple[str, ...]  # of its path, the last without a suffix
    depth: int  # how many of the last parts tell it from the others on its side

    @property
    def name(self) -> str:
        return "/".join(self.parts[-self.depth :])

    def is_same(self, other: "ProjectVideo") -> bool:
        """Projects move between machines, so only as much of the path counts as either side needs."""
        depth = max(self.depth, other.depth)
        return self.parts[-depth:] == other.parts[-depth:]


def told_apart(paths: Iterable[str]) -> dict[str, ProjectVideo]:
    """
    >>> [video.name for video in told_apart(["/x/mon/cam", "/x/tue/cam", "/x/tue/top"]).values()]
    ['mon/cam', 'tue/cam', 'top']
    """
    trails = {path: tuple(path.split("/")) for path in paths}
    namesakes = defaultdict(list)
    for trail in trails.values():
        namesakes[trail[-1]].append(trail)
    depths = {name: _depth(group) for name, group in namesakes.items()}
    return {path: ProjectVideo(trail, depths[trail[-1]]) for path, trail in trails.items()}


def _depth(trails: list[tuple[str, ...]]) -> int:
    depths = range(1, max(map(len, trails)) + 1)
    return next(depth for depth in depths if len({trail[-depth:] for trail in trails}) == len(trails))
