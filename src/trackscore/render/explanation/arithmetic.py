"""The arithmetic of each score, written out."""

from trackscore.analysis.explanation.data import ExplanationData
from trackscore.result import alphas_of
from trackscore.wording import exact

_MOST_TERMS = 6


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
