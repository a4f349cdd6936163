"""The test servers, each as the layout and the rows that it asks for."""

from dataclasses import KW_ONLY
from functools import cached_property
from typing import Any

from trackscore.checks.submission import videos
from trackscore.checks.submission.problems import Basis
from trackscore.checks.submission.videos import DETECTORS, Video
from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.wording import quoted, suggestion


@immutable_value
class RowLayout:
    """One line of a file. Columns count from 0; the frame and the id come first."""

    columns: tuple[str, ...]
    separator: str
    first_frame: int
    box: int  # the first of its four columns
    has_corners: bool
    label: int
    score: int


MOT_ROWS = RowLayout(
    ("frame", "id", "left", "top", "width", "height", "confidence", "x", "y", "z"),
    separator=",",
    first_frame=1,
    box=2,
    has_corners=False,
    label=7,  # the pages call it x, but TrackEval reads a class there
    score=6,
)
KITTI_ROWS = RowLayout(
    (
        *("frame", "id", "type", "truncated", "occluded", "alpha", "left", "top", "right", "bottom"),
        *("height", "width", "length", "x", "y", "z", "rotation", "score"),
    ),
    separator=" ",
    first_frame=0,
    box=6,
    has_corners=True,
    label=2,
    score=17,
)
KITTI_SCORED = ("car", "pedestrian")
KITTI_TYPES = (*KITTI_SCORED, "van", "truck", "person", "cyclist", "tram", "misc", "dontcare")


@immutable_value
class Server:
    name: str  # as --for takes it
    title: str
    _: KW_ONLY
    zip_name: str | None = None  # if the benchmark asks for one
    caveat: str = ""  # what is unconfirmed about it


@immutable_value
class TextServer(Server):
    """It takes a file of text for each sequence."""

    _: KW_ONLY
    videos: tuple[Video, ...]
    rows: RowLayout = MOT_ROWS
    folder: str = ""  # in the zip
    detectors: tuple[str, ...] = ()
    needs_training: bool = False
    names_basis: Basis = Basis.OFFICIAL
    surplus_basis: Basis = Basis.UNCONFIRMED
    lengths_basis: Basis = Basis.EVALUATOR

    @cached_property
    def sequences(self) -> dict[str, Video]:
        return {name: video for video in self.videos for name in self.names_of(video)}

    def names_of(self, video: Video) -> list[str]:
        return [f"{video.name}-{detector}" for detector in self.detectors] or [video.name]

    def member(self, sequence: str) -> str:
        return f"{self.folder}/{sequence}.txt".removeprefix("/")

    def meant_by(self, name: str) -> str | None:
        """The sequence, or the video of MOT17, that a name stands for in any case and with any zeros.

        >>> SERVERS["mot17"].meant_by("mot17-01"), SERVERS["kitti"].meant_by("7")
        ('MOT17-01', '0007')
        """
        return self._spellings.get(name.lstrip("0").zfill(4) if name.isdigit() else name.casefold())

    def video_of(self, name: str) -> Video | None:
        meant = self.meant_by(name) or ""
        return self.sequences.get(meant) or next((each for each in self.videos if each.name == meant), None)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {name.casefold(): name for name in (*self.sequences, *(each.name for each in self.videos))}


_DERIVED_LENGTHS = "The lengths of the test videos are derived from published results"
SERVERS: dict[str, Server] = {
    server.name: server
    for server in (
        TextServer(
            "mot17",
            "MOT17",
            videos=videos.MOT17,
            detectors=DETECTORS,
            needs_training=True,
            caveat="That all 42 files are needed is known only from users' reports.",
        ),
        TextServer(
            "mot20",
            "MOT20",
            videos=videos.MOT20,
            caveat="Whether the four training sequences are needed is unconfirmed.",
        ),
        TextServer(
            "dancetrack",
            "DanceTrack",
            videos=videos.DANCETRACK,
            folder="tracker",
            zip_name="tracker.zip",
            lengths_basis=Basis.UNCONFIRMED,
            caveat=f"{_DERIVED_LENGTHS}, and are unconfirmed.",
        ),
        TextServer(
            "sportsmot",
            "SportsMOT",
            videos=videos.SPORTSMOT,
            names_basis=Basis.UNCONFIRMED,
            lengths_basis=Basis.UNCONFIRMED,
            caveat=f"{_DERIVED_LENGTHS}, as are their names. Both are unconfirmed.",
        ),
        TextServer("kitti", "KITTI", videos=videos.KITTI, rows=KITTI_ROWS, surplus_basis=Basis.OFFICIAL),
        Server(
            "nuscenes",
            "nuScenes",
            caveat="The samples were counted, but their tokens were not compared with those of the test set.",
        ),
    )
}


def server_named(name: Any) -> Server:
    key = str(name).strip().lower()
    if key not in SERVERS:
        raise InputError(f"--for: no test server is known for {quoted(name)}. {suggestion(key, SERVERS)}")
    return SERVERS[key]
