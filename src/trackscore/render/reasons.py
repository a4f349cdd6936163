"""An explanation in words: what costs most, and the arithmetic of each score."""

from trackscore.analysis.explanation import Explanation
from trackscore.analysis.ledger import SCORES
from trackscore.wording import counted, exact

REPAIR_WORDS = {
    "delete-false-boxes": "deleting the false boxes",
    "add-missed-boxes": "adding the missed boxes",
    "join-split-tracks": "joining the split tracks",
    "separate-merged-tracks": "separating the merged tracks",
    "snap-to-truth": "snapping matched boxes to the truth",
}
_FAULTS = dict(
    zip(
        REPAIR_WORDS,
        ("False boxes", "Missed boxes", "Split tracks", "Merged tracks", "Loose boxes"),
        strict=True,
    )
)
_NEGLIGIBLE = 5e-6
_MOST_TERMS = 6


def summary(explanation: Explanation) -> list[str]:
    scores, (one, many) = explanation._overall, explanation._nouns
    sentences = [
        f"{explanation._tracker} scores {', '.join(f'{name} {100 * scores[name]:.3f}' for name in SCORES)}. "
        f"It misses {scores['CLR_FN']:,} of {counted(scores['GT_Dets'], f'true {one}', f'true {many}')}, reports "
        f"{counted(scores['CLR_FP'], f'false {one}', f'false {many}')} and switches ids "
        f"{counted(scores['IDSW'], 'time')}."
    ]
    gains = explanation.repairs.filter(explanation.repairs["HOTA_gain"] > _NEGLIGIBLE).sort(
        "HOTA_gain", descending=True
    )
    if gains.height:
        (repair, gain), *others = gains.select("repair", "HOTA_gain").rows()
        after = f" Next, {REPAIR_WORDS[others[0][0]]} would gain {100 * others[0][1]:.1f}." if others else ""
        sentences.append(
            f"{_FAULTS[repair]} cost most: {REPAIR_WORDS[repair]} would gain {100 * gain:.1f} HOTA points.{after}"
        )
    if scores["MOTA"] < 0:
        sentences.append("MOTA is negative because the errors outnumber the true boxes; it has no floor.")
    for repair, mota, idf1 in explanation.repairs.select("repair", "MOTA_gain", "IDF1_gain").rows():
        if repair.endswith("-tracks") and mota > _NEGLIGIBLE and idf1 == 0:
            sentences.append(
                f"{REPAIR_WORDS[repair].capitalize()} removes errors but leaves IDF1 as it is, since IDF1 counts "
                "only the boxes under each object's chosen track."
            )
    return [sentences[0], *(sentence.replace("boxes", many) for sentence in sentences[1:])]


def arithmetic(explanation: Explanation) -> list[str]:
    scores, pairs = explanation._overall, explanation.associations
    true, predicted = scores["GT_Dets"], scores["Dets"]
    found, right = scores["Det_TP"], scores["IDTP"]
    tp = int(pairs["TPA"].sum())
    earned = float((pairs["TPA"] * pairs["score"]).sum())
    detection, association = tp / max(1, true + predicted - tp), earned / max(1, tp)
    terms = " + ".join(
        f"{tpa} x {tpa}/{tpa + fna + fpa}"
        for tpa, fna, fpa in pairs.select("TPA", "FNA", "FPA").head(_MOST_TERMS).rows()
    )
    hota = (detection * association) ** 0.5
    threshold = exact(explanation.threshold)
    return [
        f"Detection, ignoring ids, at {threshold}:",
        f"  precision = {found}/{predicted} = {scores['Det_Precision']:.3f}",
        f"  recall = {found}/{true} = {scores['Det_Recall']:.3f}",
        f"CLEAR, at {threshold}:",
        "  MOTA = 1 - (misses + false positives + switches) / true boxes",
        f"       = 1 - ({scores['CLR_FN']} + {scores['CLR_FP']} + {scores['IDSW']}) / {true} = {scores['MOTA']:.4f}",
        f"Identity, at {threshold}: IDTP {right}, IDFP {scores['IDFP']}, IDFN {scores['IDFN']}",
        f"  IDF1 = 2 IDTP / (2 IDTP + IDFP + IDFN) = {2 * right}/{true + predicted} = {scores['IDF1']:.3f}",
        f"HOTA, at alpha {exact(explanation.alpha)}: TP {tp}, FN {true - tp}, FP {predicted - tp}",
        f"  DetA = TP / (TP + FN + FP) = {tp}/{true + predicted - tp} = {detection:.3f}",
        "  AssA = the sum over pairs of TPA x score, over TP",
        f"       = {f'({terms})' if 0 < pairs.height <= _MOST_TERMS else f'{earned:.3f}'} / {tp} = {association:.3f}",
        f"  HOTA = sqrt(DetA x AssA) = sqrt({detection:.3f} x {association:.3f}) = {hota:.3f}",
        f"  The score is the mean of that over 19 alphas: {scores['HOTA']:.3f}",
    ]
