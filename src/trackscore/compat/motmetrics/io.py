"""`motmetrics.io`: files to frames of boxes by FrameId and Id, and summaries to text."""

import os
import shlex
import warnings
from collections.abc import Callable, Mapping
from enum import Enum
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from trackscore.errors import InputError
from trackscore.wording import quoted

_COLUMNS = ["FrameId", "Id", "X", "Y", "Width", "Height", "Confidence", "ClassId", "Visibility", "unused"]
_DETRAC_BOX = ("left", "top", "width", "height")
_VATIC = ["Id", "X", "Y", "Width", "Height", "FrameId", "Lost", "Occluded", "Generated", "ClassId"]
# py-motmetrics takes the ", " of SportsMOT's ground truth for two separators, and fails.
_ANY_SEPARATOR = r"\s*,\s*|\s+"
_OTHER_TABLES = (
    "py-motmetrics reads UTF-8 text of up to 10 columns in MOTChallenge's order, without a header. "
    "For other tables use trackscore.evaluate."
)

motchallenge_metric_names = {
    "idf1": "IDF1",
    "idp": "IDP",
    "idr": "IDR",
    "recall": "Rcll",
    "precision": "Prcn",
    "num_unique_objects": "GT",
    "mostly_tracked": "MT",
    "partially_tracked": "PT",
    "mostly_lost": "ML",
    "num_false_positives": "FP",
    "num_misses": "FN",
    "num_switches": "IDs",
    "num_fragmentations": "FM",
    "mota": "MOTA",
    "motp": "MOTP",
    "num_transfer": "IDt",
    "num_ascend": "IDa",
    "num_migrate": "IDm",
}


class Format(Enum):
    MOT16 = "mot16"
    MOT15_2D = "mot15-2D"
    VATIC_TXT = "vatic-txt"
    DETRAC_MAT = "detrac-mat"
    DETRAC_XML = "detrac-xml"


def loadtxt(fname: Any, fmt: Format | str = Format.MOT15_2D, **kwargs: Any) -> pd.DataFrame:
    """Read a file in one of the `Format`s. MOTChallenge text takes the options of `load_motchallenge`."""
    readers: dict[Format, Callable[..., pd.DataFrame]] = {
        Format.MOT16: load_motchallenge,
        Format.MOT15_2D: load_motchallenge,
        Format.VATIC_TXT: load_vatictxt,
        Format.DETRAC_MAT: load_detrac_mat,
        Format.DETRAC_XML: load_detrac_xml,
    }
    return readers[Format(fmt)](fname, **kwargs)


def load_motchallenge(fname: Any, *, sep: str = _ANY_SEPARATOR, min_confidence: float = -1) -> pd.DataFrame:
    """The rows of at least `min_confidence`, which is 1 for ground truth. X and Y count from 0, not from 1."""
    layout = {"names": _COLUMNS, "header": None, "index_col": [0, 1]}
    try:
        if sep in (_ANY_SEPARATOR, ",") and (text := _plain_text(fname)):
            boxes = pd.read_csv(BytesIO(text), low_memory=False, **layout)
        else:
            boxes = pd.read_csv(fname, sep=sep, engine="python", skipinitialspace=True, **layout)
    except (pd.errors.ParserError, UnicodeDecodeError) as error:
        raise InputError(f"{fname}: {str(error).strip().rstrip('.')}. {_OTHER_TABLES}") from None
    del boxes["unused"]
    _require_numbers(boxes, fname)
    _require_boxes(boxes, fname)
    if len(boxes) and boxes["Confidence"].isna().all():
        warnings.warn(
            f"{fname} has no confidences in its seventh column, so py-motmetrics leaves out every row.",
            stacklevel=3,
        )
    return _from_zero(boxes).take(np.flatnonzero(boxes["Confidence"].to_numpy() >= min_confidence))


def load_vatictxt(fname: Any) -> pd.DataFrame:
    """VATIC's boxes, with a column of 0 and 1 for each attribute that occurs."""
    rows = [
        shlex.split(line) for line in Path(fname).read_text(encoding="utf-8-sig").splitlines() if line.strip()
    ]
    boxes = pd.DataFrame([row[: len(_VATIC)] for row in rows], columns=_VATIC)
    boxes[_VATIC[:-1]] = boxes[_VATIC[:-1]].apply(pd.to_numeric)
    boxes = boxes.assign(Width=boxes["Width"] - boxes["X"], Height=boxes["Height"] - boxes["Y"])
    attributes = [row[len(_VATIC) :] for row in rows]
    for name in sorted(set().union(*attributes)):
        boxes[name.capitalize()] = [int(name in each) for each in attributes]
    return boxes.set_index(["FrameId", "Id"])


def load_detrac_mat(fname: Any) -> pd.DataFrame:
    """UA-DETRAC's matrices of frames by ids, in which a box stands on the middle of its lower edge."""
    from scipy.io import loadmat  # type: ignore[import-untyped]

    *matrices, frames = list(loadmat(fname)["gtInfo"][0, 0])[:5]
    middle, bottom, height, width = (each.astype(np.float32)[frames[0] - 1] for each in matrices)
    step, track = present = np.nonzero(middle > 0)
    left, top = (middle - width / 2).astype(float), (bottom - height).astype(float)
    box = (each[present] for each in (left, top, width, height))
    return _detrac_boxes(frames[0][step], track + 1, *box)


def load_detrac_xml(fname: Any) -> pd.DataFrame:
    """UA-DETRAC's boxes, without its ignored regions."""
    from xml.etree import ElementTree

    rows = [
        (int(frame.attrib["num"]), int(target.attrib["id"]), *(float(box.attrib[key]) for key in _DETRAC_BOX))
        for frame in ElementTree.parse(fname).iter("frame")
        for target in frame.iter("target")
        for box in target.iter("box")
    ]
    return _detrac_boxes(*pd.DataFrame(rows, columns=range(6)).to_dict("series").values())


def render_summary(
    summary: pd.DataFrame,
    formatters: Mapping[str, Callable[[Any], str]] | None = None,
    namemap: Mapping[str, str] | None = None,
    buf: Any = None,
) -> Any:
    """A summary as text, with its columns renamed by `namemap`. With `buf`, it is written there."""
    names = dict(namemap or {})
    if names and formatters:
        formatters = {names.get(metric, metric): formatter for metric, formatter in formatters.items()}
    return summary.rename(columns=names).to_string(buf=buf, formatters=formatters)


def _plain_text(file: Any) -> bytes | None:
    """A file's text if it is only numbers and commas. On that, pandas' fast parser agrees with its general one."""
    if not (isinstance(file, str | os.PathLike) and os.path.isfile(file)):
        return None
    text = Path(file).read_bytes()
    if b" " in text:
        text = text.replace(b", ", b",")
    others = text.translate(None, b"0123456789.,+-eE\r\n")
    fits = 0 < text[: text.find(b"\n")].count(b",") < len(_COLUMNS)
    return text if fits and not others else None


def _require_numbers(boxes: pd.DataFrame, file: Any) -> None:
    """In the columns that py-motmetrics computes with as it loads."""
    for name in ("X", "Y", "Confidence"):
        column = boxes[name]
        if len(column) and not pd.api.types.is_numeric_dtype(column):
            row = int((pd.to_numeric(column, errors="coerce").isna() & column.notna()).argmax())
            raise InputError(
                f"{file}, row {row + 1}: {name} is {quoted(str(column.iloc[row]))}, not a number. {_OTHER_TABLES}"
            )


def _require_boxes(boxes: pd.DataFrame, file: Any) -> None:
    """A line of other text turns all frames' numbers into text. py-motmetrics then matches nothing, in silence."""
    frames = boxes.index.levels[0]
    if not pd.api.types.is_numeric_dtype(frames) and (without := boxes["X"].isna().to_numpy()).any():
        raise InputError(
            f"{file}, row {without.argmax() + 1}: there is no box. Remove that line, or give sep= if the columns "
            "are not parted by commas or spaces."
        )


def _detrac_boxes(*columns: Any) -> pd.DataFrame:
    boxes = pd.DataFrame(dict(zip(_COLUMNS[:-1], (*columns, 1, -1, -1), strict=True)))
    return _from_zero(boxes.set_index(["FrameId", "Id"]))


def _from_zero(boxes: pd.DataFrame) -> pd.DataFrame:
    for axis in "XY":
        boxes[axis] = boxes[axis].to_numpy() - 1
    return boxes
