"""Reading pictures from a video by their index, and writing an MP4, with PyAV."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any

from PIL import Image

from trackscore.errors import InputError, needing_extra

with needing_extra("video", "Reading or writing a video"):
    import av

_FARTHEST_DECODED = 250  # pictures; to go further, seeking is quicker
# Other containers may not store the order of showing, where it differs from that of decoding.
_EXACT_CONTAINERS = ("mp4", "matroska")
# Cameras write tags that are not UTF-8. PyAV 19, which needs Python 3.12, accepts them and has no such option.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if int(av.__version__.split(".")[0]) < 19 else {}


class VideoFile:
    """Pictures are counted, not timed, so that a varying frame rate shifts nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._opened() as (container, stream):
            times = [
                packet.pts for packet in container.demux(stream) if packet.size and not packet.is_discard
            ]
            if not times:
                raise InputError(f"{path}: the video holds no picture.")
            self.count, self.rate = len(times), float(stream.average_rate or stream.guessed_rate or 25)
            in_order = not stream.codec_context.has_b_frames and container.format.name == "avi"
            exact = in_order or any(name in container.format.name for name in _EXACT_CONTAINERS)
        self._times = sorted(times) if exact and None not in times and len(set(times)) == len(times) else None

    def pictures(self, indices: Sequence[int]) -> Iterator[Image.Image]:
        """The indices never fall."""
        with self._opened() as (container, stream):
            stream.codec_context.thread_type = "AUTO"
            decoded, at = container.decode(stream), -1
            for index in indices:
                if index != at:
                    if self._times is None:
                        frame = next(islice(decoded, index - at - 1, None), None)
                    else:
                        time = self._times[index]
                        if index - at > _FARTHEST_DECODED:
                            container.seek(time, stream=stream)
                            decoded = container.decode(stream)
                        frame = next((each for each in decoded if each.pts is None or each.pts >= time), None)
                        frame = frame if frame is not None and frame.pts == time else None
                    if frame is None:
                        raise InputError(f"{self.path}: picture {index + 1:,} of {self.count:,} is damaged.")
                    # A phone stores its pictures unturned.
                    picture, at = frame.to_image().rotate(frame.rotation, expand=True), index
                yield picture

    @contextmanager
    def _opened(self) -> Iterator[tuple[Any, Any]]:
        # A playlist could otherwise name addresses on the network.
        local_only = {"protocol_whitelist": "file"}
        try:
            with av.open(f"file:{self.path}", options=local_only, **_ANY_TAGS) as container:
                if not container.streams.video or container.format.name == "tty":
                    raise InputError(f"{self.path} is not a video. Give a video, or a folder of images.")
                if container.streams.video[0].codec_context is None:
                    raise InputError(
                        f"{self.path}: FFmpeg cannot decode its codec. Save it as H.264, or as images."
                    )
                yield container, container.streams.video[0]
        except av.FFmpegError as error:
            raise InputError(
                f"{self.path} cannot be read as a video ({error.strerror}). Give a video, or a folder of images."
            ) from None


def mp4(pictures: Iterable[Any], rate: float) -> bytes:
    """H.264, which slides and browsers play, of (height, width, 4) RGBA arrays with even sides."""
    file = io.BytesIO()
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream(
            "libx264", Fraction(rate).limit_denominator(1001), {"crf": "18", "preset": "veryfast"}
        )
        codec = stream.codec_context
        for at, picture in enumerate(pictures):
            if not at:
                codec.height, codec.width = picture.shape[:2]
                # The matrix that the pictures are converted by. Players would guess another for a large picture.
                codec.pix_fmt, codec.colorspace = "yuv420p", 6
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgba")))
        container.mux(stream.encode(None))
    return file.getvalue()
