"""An explanation in words: what costs most, and the arithmetic of each score."""

from typing import NamedTuple

from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.shared.score_terms import SCORES
from trackscore.result import alphas_of
from trackscore.tracks.geometry.nouns import Nouns
from trackscore.wording import counted, exact


class _RepairWords(NamedTuple):
    """Templates for `Nouns.fill`."""

    name: str
    fault: str
    mending: str


_REPAIR_WORDS = {
    "delete-false-boxes": _RepairWords(
        "delete false {shapes}", "False {shapes}", "deleting the false {shapes}"
    ),
    "add-missed-boxes": _RepairWords("add missed {shapes}", "Missed {shapes}", "adding the missed {shapes}"),
    "join-split-tracks": _RepairWords("join split tracks", "Split tracks", "joining the split tracks"),
    "separate-merged-tracks": _RepairWords(
        "separate merged tracks", "Merged tracks", "separating the merged tracks"
    ),
    "snap-to-truth": _RepairWords(
        "snap to truth", "Loose {shapes}", "snapping matched {shapes} to the truth"
    ),
}
_NEGLIGIBLE = 5e-6
_MOST_TERMS = 6


def summary(explanation: ExplanationData) -> list[str]:
    scores, nouns = explanation.overall, explanation.nouns
    one, many = nouns.one, nouns.many
    faults = {repair: nouns.fill(words.fault) for repair, words in _REPAIR_WORDS.items()}
    mending = {repair: nouns.fill(words.mending) for repair, words in _REPAIR_WORDS.items()}
    sentences = [
        f"{explanation.tracker} scores {', '.join(f'{name} {100 * scores[name]:.3f}' for name in SCORES)}. "
        f"It misses {scores['CLR_FN']:,} of {counted(scores['GT_Dets'], f'true {one}', f'true {many}')}, reports "
        f"{counted(scores['CLR_FP'], f'false {one}', f'false {many}')} and switches ids "
        f"{counted(scores['IDSW'], 'time')}."
    ]
    gains = explanation.repairs.filter(explanation.repairs["HOTA_gain"] > _NEGLIGIBLE).sort(
        "HOTA_gain", descending=True
    )
    if gains.height:
        (repair, gain), *others = gains.select("repair", "HOTA_gain").rows()
        after = f" Next, {mending[others[0][0]]} would gain {100 * others[0][1]:.1f}." if others else ""
        sentences.append(
            f"{faults[repair]} cost most: {mending[repair]} would gain {100 * gain:.1f} HOTA points.{after}"
        )
    if scores["MOTA"] < 0:
        sentences.append(f"MOTA is negative because the errors outnumber the true {many}; it has no floor.")
    for repair, mota, idf1 in explanation.repairs.select("repair", "MOTA_gain", "IDF1_gain").rows():
        if repair.endswith("-tracks") and mota > _NEGLIGIBLE and idf1 == 0:
            sentences.append(
                f"{mending[repair].capitalize()} removes errors but leaves IDF1 as it is, since IDF1 counts "
                f"only the {many} under each object's chosen track."
            )
    return sentences


def repair_name(repair: str, nouns: Nouns) -> str:
    return nouns.fill(_REPAIR_WORDS[repair].name)


def arithmetic(explanation: ExplanationData) -> list[str]:
    scores, pairs = explanation.overall, explanation.associations
    true, predicted = scores["GT_Dets"], scores["Dets"]
    detected, right = scores["Det_TP"], scores["IDTP"]
    tp = int(pairs["TPA"].sum())
    earned = float((pairs["TPA"] * pairs["score"]).sum())
    detection, association = tp / max(1, true + predicted - tp), earned / max(1, tp)
    terms = " + ".join(
        f"{tpa} x {tpa}/{tpa + fna + fpa}"
        for tpa, fna, fpa in pairs.select("TPA", "FNA", "FPA").head(_MOST_TERMS).rows()
    )
    hota = (detection * association) ** 0.5
    threshold, alphas = exact(explanation.threshold), alphas_of(scores)
    over_alphas = (
        f"the mean of that over {len(alphas)} alphas" if alphas[1:] else f"that at alpha {alphas[0]:g}"
    )
    return [
        f"Detection, ignoring ids, at {threshold}:",
        f"  precision = {detected}/{predicted} = {scores['Det_Precision']:.3f}",
        f"  recall = {detected}/{true} = {scores['Det_Recall']:.3f}",
        f"CLEAR, at {threshold}:",
        f"  MOTA = 1 - (misses + false positives + switches) / true {explanation.nouns.many}",
        f"       = 1 - ({scores['CLR_FN']} + {scores['CLR_FP']} + {scores['IDSW']}) / {true} = {scores['MOTA']:.4f}",
        f"Identity, at {threshold}: IDTP {right}, IDFP {scores['IDFP']}, IDFN {scores['IDFN']}",
        f"  IDF1 = 2 IDTP / (2 IDTP + IDFP + IDFN) = {2 * right}/{true + predicted} = {scores['IDF1']:.3f}",
        f"HOTA, at alpha {exact(explanation.alpha)}: TP {tp}, FN {true - tp}, FP {predicted - tp}",
        f"  DetA = TP / (TP + FN + FP) = {tp}/{true + predicted - tp} = {detection:.3f}",
        "  AssA = the sum over pairs of TPA x score, over TP",
        f"       = {f'({terms})' if 0 < pairs.height <= _MOST_TERMS else f'{earned:.3f}'} / {tp} = {association:.3f}",
        f"  HOTA = sqrt(DetA x AssA) = sqrt({detection:.3f} x {association:.3f}) = {hota:.3f}",
        f"  The score is {over_alphas}: {scores['HOTA']:.3f}",
    ]
