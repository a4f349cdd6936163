"""A comparison in words."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from trackscore.analysis.causes.fixes import CAUSE_NAMES
from trackscore.analysis.comparison.significance import FEWEST_TO_TELL, LEVEL
from trackscore.analysis.comparison.video_groups import VideoGroups
from trackscore.errors import InputWarning
from trackscore.result import CLASS_MEAN, Result
from trackscore.tracks.geometry.nouns import Nouns
from trackscore.wording import capitalised, counted, listed

_NOTHING = 1e-12
_CLASSES_NAMED = 3
_LEAST_SHOWN, _SLIGHT = 1e-5, 0.1


def on_hota(row: Mapping[str, Any], pooled: bool) -> str:
    """`row` is one of `Comparison.changes`."""
    tracker, baseline, delta = row["tracker"], row["baseline"], row["delta"]
    subject = f"With the classes pooled, {tracker}" if pooled else tracker
    if abs(delta) < _NOTHING:
        return f"{subject} has the same HOTA as {baseline}."
    return (
        f"{subject} is {100 * abs(delta):.3f} HOTA points {'above' if delta > 0 else 'below'} {baseline}: "
        f"{100 * row['detection']:+z.3f} from detection and {100 * row['association']:+z.3f} from association."
    )


def on_causes(causes: pl.DataFrame, nouns: Nouns) -> list[str]:
    """`causes` are HOTA's rows of `Comparison.causes`. The largest change comes first, and slight ones are left out."""
    moved = causes.sort(pl.col("delta").abs(), descending=True).select("cause", "delta").rows()
    least = max(_LEAST_SHOWN, _SLIGHT * abs(moved[0][1]))
    parts = [
        f"{100 * abs(delta):.3f} {'more' if delta > 0 else 'fewer'}{'' if at else ' points'} to "
        f"{nouns.fill(CAUSE_NAMES[cause])}"
        for at, (cause, delta) in enumerate(moved)
        if abs(delta) >= least
    ]
    return [f"It loses {listed(parts)}."] if parts else []


def on_classes(classes: pl.DataFrame, pooled_delta: float) -> list[str]:
    """`classes` are HOTA's rows of `class_changes`. Those that go against the pooled figure come first."""
    each = classes.filter(class_kind="class").sort(
        pl.col("delta").abs(), descending=True, maintain_order=True
    )
    ways = [("worse", pl.col("delta") < -_NOTHING), ("better", pl.col("delta") > _NOTHING)]
    moves = []
    for word, moved in reversed(ways) if pooled_delta < 0 else ways:
        named = [
            f"{name} ({100 * delta:+.3f})" for name, delta in each.filter(moved)["class", "delta"].rows()
        ]
        if named:
            moves.append(f"{word} on {listed(named, _CLASSES_NAMED)}")
    if not moves:
        return []
    means = classes.filter(class_kind=CLASS_MEAN)["delta"]
    mean = f"; the class mean changes by {100 * means[0]:+z.3f}" if len(means) else ""
    sentences = [f"By class it is {', but '.join(moves)}{mean}."]
    if lost := each.filter("lost")["class"].to_list():
        sentences.append(f"It has no match at all for {listed(lost, last='or')}.")
    return sentences


def on_noise(row: Mapping[str, Any], videos: VideoGroups, rivals: int, pooled: bool) -> list[str]:
    delta, p, differing = row["delta"], row["p"], row["videos_differing"]
    if abs(delta) < _NOTHING:
        return []
    change = "the pooled change" if pooled else "that"
    if p < LEVEL:
        better = "better" if delta > 0 else "worse"
        said = f"The pooled score is {better}" if pooled else f"It is {better}"
        return [f"{said} by more than noise ({videos}, p = {p:.2g})."]
    corrected = f"p = {p:.2g}"
    if row["p_uncorrected"] < LEVEL:
        corrected += f" allowing for {rivals} comparisons, {row['p_uncorrected']:.2g} without"
    if not row["too_few"]:
        return [f"{capitalised(change)} could be noise ({videos}, {corrected})."]
    too_few = f"too few to tell whether {change} is noise"
    if len(videos) < FEWEST_TO_TELL:
        few = "One video is" if len(videos.of_sequence) == 1 else f"{videos} are"
        return [f"{few} {too_few}; it takes {FEWEST_TO_TELL} {_independent(videos)}."]
    if differing < FEWEST_TO_TELL:
        return [
            f"The runs differ in only {differing} of the videos ({videos}): {too_few}; it takes {FEWEST_TO_TELL}."
        ]
    return [f"{videos} are {too_few} ({corrected})."]


def on_warnings(warnings: Sequence[InputWarning], baseline: str, tracker: str) -> list[str]:
    about = []
    for owner in (tracker, baseline, None):
        if codes := dict.fromkeys(each.code for each in warnings if each.tracker == owner):
            about.append(f"{owner or 'the ground truth'} ({', '.join(codes)})")
    return [f"This may mislead: there are warnings about {listed(about)}."] if about else []


def on_switches(counts: Mapping[str, int], old: Result, new: Result, shapes: str) -> list[str]:
    if not any(count for change, count in counts.items() if change != "kept"):
        return []
    sentences = [
        f"It fixes {_switches(counts['fixed'])} and introduces {counts['introduced']:,} "
        f"({old['IDSW']:,} to {new['IDSW']:,} in all)."
    ]
    if gone := counts["untracked"]:
        sentences.append(f"It avoids {_switches(gone)} only by not tracking the object there.")
    if added := counts["newly-tracked"]:
        sentences.append(f"It makes {_switches(added)} where the baseline does not track the object.")
    if old["IDSW"] != new["IDSW"] and abs(old["IDF1"] - new["IDF1"]) < _NOTHING:
        sentences.append(
            f"IDF1 has not moved, because it counts only the {shapes} under each object's chosen track."
        )
    return sentences


def on_shapes(same: bool, old: Result, new: Result, shapes: str) -> list[str]:
    if not same:
        precision, recall = (_move(old[field], new[field]) for field in ("Det_Precision", "Det_Recall"))
        if precision.startswith("goes"):
            recall = recall.removeprefix("goes ")
        return [f"The {shapes} differ: detection precision {precision}, and recall {recall}."]
    sentences = [f"The two runs hold the same {shapes}, so detection precision and recall are equal."]
    if abs(old["DetA"] - new["DetA"]) > _NOTHING:
        sentences.append("DetA moves nonetheless, because ids affect HOTA's matching.")
    return sentences


def _move(old: float, new: float) -> str:
    before, after = f"{old:.1%}", f"{new:.1%}"
    return f"stays at {after}" if before == after else f"goes from {before} to {after}"


def _switches(count: int) -> str:
    return counted(count, "switch", "switches")


def _independent(videos: VideoGroups) -> str:
    return "videos scored separately" if videos.joined_by == "identities" else "videos"
