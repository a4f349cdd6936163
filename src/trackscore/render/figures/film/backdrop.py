"""The user's video or images behind the shapes: found, placed on the frames as in the report, and checked."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from trackscore.analysis.pictures.numbering import PictureNumbering
from trackscore.analysis.pictures.series import image_series
from trackscore.errors import InputError
from trackscore.render.figures.film.recording import Recording
from trackscore.render.figures.film.shapes import shape_of
from trackscore.wording import counted, exact, listed

_IMAGES = (".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp")
_VIDEOS = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".ts", ".mts")
_FOLDERS_ABOVE = 3  # that may name the sequence, as in MOT17-04/img1
_SAME_SHAPE = 0.01
_ROWS_SAMPLED, _MOST_OUTSIDE = 200, 0.1


def videos_named_by(path: Path, names: Collection[str]) -> list[str]:
    """Those with a file or a folder in this folder; or else the one that it, or a folder above it, is named after."""
    if path.is_dir():
        inside = {each.name if each.is_dir() else each.stem for each in path.iterdir() if _may_be_video(each)}
        if found := [name for name in names if name in inside]:
            return found
    whole = path.absolute()
    above = [whole.stem, *reversed(whole.parts[-_FOLDERS_ABOVE:])]
    return [name for name in above if name in names][:1]


class Backdrop:
    """A picture for each of some frames. All that can be checked without reading them is checked at once."""

    def __init__(self, path: Path, recording: Recording, frames: list[int], first_frame: int | None) -> None:
        self._recording = recording
        if recording.from_above:
            raise InputError(
                "Shapes in three dimensions are drawn from above, where no video fits. Leave out --video."
            )
        self._source = source_at(path, recording, first_frame)
        self._keys = list(map(self._source.key_of, frames))
        self._pixels = next(self._source.pictures(self._keys[:1])).size
        self.size = self._checked_size()

    def pictures(self) -> Iterator[Image.Image]:
        for picture in self._source.pictures(self._keys):
            if picture.size != self._pixels:
                sizes = f"{_size(self._pixels)} and {_size(picture.size)}"
                raise InputError(f"{self._source.path}: the pictures differ in size: {sizes}.")
            yield picture

    def _checked_size(self) -> tuple[float, float]:
        """In the units of the shapes. A copy at another resolution fits, if the inputs give the original's."""
        recording, (width, height) = self._recording, self._pixels
        lead = f"{self._source.path} does not fit {recording.name}: its pictures are {_size(self._pixels)}"
        if declared := recording.image_size:
            if abs(width / height * declared[1] / declared[0] - 1) > _SAME_SHAPE:
                raise InputError(f"{lead}, but the sequence's are {_size(declared)}.")
            return declared
        run, side = next(recording.sides())
        if side.origin.normalised:
            raise InputError(
                f"The shapes are fractions of the image. Add --image-size {_size(self._pixels)}."
            )
        rows = run.own(side)
        least = np.array(
            [shape_of(side.geometry, row).bounds[0] for row in rows[:: len(rows) // _ROWS_SAMPLED + 1]]
        )
        if len(least) and (outside := (least > (width, height)).any(axis=1).mean()) > _MOST_OUTSIDE:
            raise InputError(
                f"{lead}, and {outside:.0%} of the {side.geometry.kind} lie outside them. If it is a smaller copy, "
                "give the original's size with --image-size."
            )
        return width, height


class _Images:
    rate = None

    def __init__(
        self, path: Path, files: dict[int, Path], recording: Recording, first_frame: int | None
    ) -> None:
        self.path, numbers, numbering = path, list(files), recording.numbering
        if first_frame is None:
            frames = numbering.frames_of_images(numbers)
        else:
            frames = [number - numbers[0] + first_frame for number in numbers]
        self._files = dict(zip(frames, files.values(), strict=True))
        if first_frame is None and _are_of_another_video(frames, numbering):
            raise InputError(
                f"{path} does not fit {recording.name}: it has {counted(len(files), 'image')}, but the sequence has "
                f"{counted(numbering.length, 'frame')}. {_how_to_place(len(files), numbering)}"
            )

    def key_of(self, frame: int) -> int:
        if frame not in self._files:
            (first, start), (last, end) = min(self._files.items()), max(self._files.items())
            raise InputError(
                f"{self.path} has no image for frame {frame}. Its {counted(len(self._files), 'image')} run from "
                f"{start.name} (frame {first}) to {end.name} (frame {last}). Choose other frames with --at or "
                "--between, or give the frame of the first image with --first-frame."
            )
        return frame

    def pictures(self, keys: Sequence[int]) -> Iterator[Image.Image]:
        return (_read_image(self._files[key]) for key in keys)


class _Video:
    def __init__(self, path: Path, recording: Recording, first_frame: int | None) -> None:
        from trackscore.render.figures.film.video_file import VideoFile

        self.path, self._file, numbering = path, VideoFile(path), recording.numbering
        placed = numbering.placed_video(self._file.count, self._file.rate)
        if first_frame is None and not placed.fits:
            has = "has" if numbering.length_is_declared else "has labels over"
            raise InputError(
                f"{path} does not fit {recording.name}: it has {counted(self._file.count, 'picture')} at "
                f"{self._file.rate:.4g} a second, but the sequence {has} {counted(numbering.length, 'frame')}. "
                f"{_how_to_place(placed.frames, numbering)} If the labels have another frame rate, give it with --fps."
            )
        self._first, self.rate = placed.first_frame if first_frame is None else first_frame, placed.rate
        self.pictures = self._file.pictures

    def key_of(self, frame: int) -> int:
        index = int((frame - self._first + 0.5) * (self._file.rate / self.rate))
        if frame < self._first or index >= self._file.count:
            last = self._first + round(self._file.count * self.rate / self._file.rate) - 1
            raise InputError(
                f"{self.path} has no picture for frame {frame}: it shows frames {self._first} to {last}. "
                "Choose among them with --at or --between."
            )
        return index


def source_at(path: Path, recording: Recording, first_frame: int | None) -> _Images | _Video:
    if not path.is_dir():
        if path.suffix.lower() in _IMAGES:
            raise InputError(f"{path} is one image. Give the folder that holds the frames.")
        return _Video(path, recording, first_frame)
    # A data set's folder holds every sequence, and only this one's need be listed.
    folder = path / recording.name if (path / recording.name).is_dir() else path
    files = {each.relative_to(folder).as_posix(): each for each in sorted(folder.rglob("*"))}
    videos = [
        each for each in files.values() if each.suffix.lower() in _VIDEOS and not each.name.startswith(".")
    ]
    own_videos = [each for each in videos if each.stem == recording.name]
    series = image_series(
        (name for name, each in files.items() if each.suffix.lower() in _IMAGES), recording.name
    )
    if series and not own_videos:
        return _Images(
            folder, {number: files[name] for number, name in series.items()}, recording, first_frame
        )
    if len(videos := own_videos or videos) == 1:
        return _Video(videos[0], recording, first_frame)
    if videos:
        raise InputError(
            f"{folder} holds several videos. Give one of {listed((each.name for each in videos), last='or')}."
        )
    raise InputError(
        f"{folder} holds no video, and no one set of numbered images, for {recording.name}. Give the video, or the "
        "folder that holds images such as 000001.jpg."
    )


def _are_of_another_video(frames: list[int], numbering: PictureNumbering) -> bool:
    """Too many images; or too few that yet look complete, since they run from the start without a gap."""
    count, lengths = len(frames), (numbering.length, numbering.cut_length or numbering.length)
    if count > numbering.length + 1:
        return numbering.length_is_declared
    from_the_start = frames[0] == numbering.first_frame or (bool(numbering.cut_length) and frames[0] == 1)
    return (
        from_the_start
        and frames[-1] - frames[0] + 1 == count
        and all(abs(count - each) > 1 for each in lengths)
    )


def _how_to_place(pictures: int, numbering: PictureNumbering) -> str:
    if pictures < numbering.length:
        return (
            f"If it is the sequence's start, add --first-frame {numbering.first_frame}; if a later part, give that "
            "part's first frame."
        )
    start, end = numbering.first_frame, numbering.first_frame + numbering.length - pictures
    return f"If the sequence is its start, add --first-frame {start}; if its end, --first-frame {end}."


def _may_be_video(path: Path) -> bool:
    return path.suffix.lower() in _VIDEOS or path.is_dir()


def _read_image(path: Path) -> Image.Image:
    try:
        with Image.open(path) as stored:
            image = ImageOps.exif_transpose(stored)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise InputError(f"{path} cannot be read as an image.") from None
    if image.mode[0] in "IF":
        # Scientific cameras fill only some of their 16 bits, and converting would clip them to white.
        levels = np.asarray(image, dtype=np.float64).clip(0)
        image = Image.fromarray((255 * levels / (levels.max() or 1)).astype(np.uint8))
    return image.convert("RGB")


def _size(size: tuple[float, float]) -> str:
    return "x".join(map(exact, size))
