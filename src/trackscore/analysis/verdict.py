"""A comparison in words."""

from collections.abc import Mapping
from typing import Any

from trackscore.analysis.significance import FEWEST_TO_TELL, LEVEL
from trackscore.result import Result
from trackscore.wording import counted

_NOTHING = 1e-12


def verdict(
    changes: Mapping[str, Mapping[str, Any]],
    old: Result,
    new: Result,
    same_boxes: bool,
    switches: Mapping[str, int],
    shapes: str,
) -> list[str]:
    """`changes` are one tracker's rows of `Comparison.changes`, by field."""
    sentences = [*_on_hota(changes["HOTA"])]
    fixed, introduced = switches["fixed"], switches["introduced"]
    if fixed or introduced:
        sentences.append(
            f"It fixes {counted(fixed, 'switch', 'switches')} and introduces {introduced:,} "
            f"({old['IDSW']:,} to {new['IDSW']:,} in all)."
        )
    if old["IDSW"] != new["IDSW"] and abs(changes["IDF1"]["delta"]) < _NOTHING:
        sentences.append(
            f"IDF1 has not moved, because it counts only the {shapes} under each object's chosen track."
        )
    if not same_boxes:
        moves = [
            f"{100 * old[field]:.1f}% to {100 * new[field]:.1f}%" for field in ("Det_Precision", "Det_Recall")
        ]
        return [
            *sentences,
            f"The {shapes} differ: detection precision goes from {moves[0]}, and recall from {moves[1]}.",
        ]
    sentences.append(f"The two runs hold the same {shapes}, so detection precision and recall are equal.")
    if abs(old["DetA"] - new["DetA"]) > _NOTHING:
        sentences.append("DetA moves nonetheless, because ids steer HOTA's matching.")
    return sentences


def _on_hota(row: Mapping[str, Any]) -> list[str]:
    tracker, baseline, delta, videos = row["tracker"], row["baseline"], row["delta"], row["videos"]
    if abs(delta) < _NOTHING:
        return [f"{tracker} has the same HOTA as {baseline}."]
    size = (
        f"{tracker} is {100 * abs(delta):.3f} HOTA points {'above' if delta > 0 else 'below'} {baseline}: "
        f"{100 * row['detection']:+z.3f} from detection and {100 * row['association']:+z.3f} from association."
    )
    over = f"{counted(videos, 'video')}, p = {row['p']:.2g}"
    if videos < FEWEST_TO_TELL:
        few = "One video is" if videos == 1 else f"{videos} videos are"
        return [size, f"{few} too few to tell whether that is noise; it takes {FEWEST_TO_TELL}."]
    if row["p"] < LEVEL:
        return [size, f"It is {'better' if delta > 0 else 'worse'} by more than noise ({over})."]
    return [size, f"That could be noise ({over})."]
