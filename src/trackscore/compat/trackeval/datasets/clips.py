"""Input held to what TrackEval assumes of it, where trackscore alone would be more lenient."""

from dataclasses import replace

import numpy as np

from trackscore.compat.trackeval.config import TrackEvalException, warn
from trackscore.formats.discovery.sources import File, Source
from trackscore.formats.read_options import ReadOptions
from trackscore.immutable import immutable_value
from trackscore.tracks.rows import Rows
from trackscore.wording import counted


@immutable_value
class Clip(Source):
    """One side of a sequence whose frames are declared elsewhere: in a seqmap, a seqinfo.ini or SEQ_INFO."""

    file: File
    frames: range

    def load(self, reading: ReadOptions) -> Rows:
        rows, first, last = self.file.load(reading), self.frames.start, self.frames.stop - 1
        outside = (rows.frame < first) | (rows.frame > last)
        if outside.any():
            row = int(outside.argmax())
            raise TrackEvalException(
                f"{rows.at(row)}: frame {rows.frame[row]} is outside the sequence, which is declared to run "
                f"from {first} to {last}. Renumber the frames, or correct the sequence's length."
            )
        return replace(rows, origin=replace(rows.origin, length=len(self.frames), first_frame=first))


class MotTruth(Clip):
    def load(self, reading: ReadOptions) -> Rows:
        rows = super().load(reading)
        if rows.score is None:
            return rows
        fractional = (rows.score != 0) & (np.abs(rows.score) < 1)
        if fractional.any():
            warn(
                f"{rows.at(int(fractional.argmax()))}: TrackEval rounds column 7 toward 0, which sets aside "
                f"{counted(int(fractional.sum()), 'row')} of this ground truth. `trackscore eval` scores them."
            )
        return replace(rows, score=np.trunc(rows.score))


class MotPrediction(Clip):
    def load(self, reading: ReadOptions) -> Rows:
        rows = super().load(reading)
        if rows.labels is None:
            return rows
        foreign = rows.labels.among(
            frozenset(text for text in rows.labels.used() if not _is_pedestrian(text))
        )
        if foreign.any():
            row = int(foreign.argmax())
            raise TrackEvalException(
                f"{rows.at(row)}: column 8 holds class {rows.labels.text(row)}, but only pedestrians (1, or -1 "
                "for no class) are scored. For several classes use `trackscore eval --by-class`."
            )
        return rows


@immutable_value
class Proposals(Source):
    """DAVIS's limit on a tracker's objects in one sequence."""

    images: Source
    most: int  # 0 for any number

    def load(self, reading: ReadOptions) -> Rows:
        rows = self.images.load(reading)
        if 0 < self.most < (found := len(rows.ids.used())):
            raise TrackEvalException(
                f"{rows.origin.name} has {found} objects, but MAX_DETECTIONS is {self.most}."
            )
        return rows


def _is_pedestrian(label: str) -> bool:
    return label in ("0", "1") or label.startswith("-")
