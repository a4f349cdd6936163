"""An explanation in a few sentences: what costs most, of what kind it is, and under which conditions it happens."""

from trackscore.analysis.causes.fixes import CAUSE_NAMES, FALSE, IDS, LOOSE, MISSED
from trackscore.analysis.error_kinds.kinds import FALSE_POSITIVE, MISS, SWITCH, WRONG_NAME
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.shared.score_terms import SCORES
from trackscore.analysis.slices.conditions import GAP
from trackscore.analysis.slices.notable import Concentration, GapEffect
from trackscore.render.explanation.vocabulary import KIND_MEANINGS
from trackscore.tracks.geometry.nouns import Nouns
from trackscore.wording import capitalised, counted, exact, listed

_ERROR_OF = {MISSED: MISS, FALSE: FALSE_POSITIVE, IDS: SWITCH}
_ERRORS = {MISS: "misses", FALSE_POSITIVE: "false {shapes}", SWITCH: "switches"}
_MOST_CONDITIONS = 2
_WORTH_A_SENTENCE = 0.05  # as a cause's part of the loss


def summary(explanation: ExplanationData) -> list[str]:
    scores, nouns = explanation.overall, explanation.nouns
    pooled = ", with its classes pooled" if len({part.label for part in explanation.parts}) > 1 else ""
    headline = listed(f"{name} {100 * scores[name]:.3f}" for name in SCORES)
    sentences = [f"{explanation.tracker} scores {headline}{pooled}."]
    if scores.fields.get("AMOTA_false") is not None:
        sentences = [*_on_amota(explanation), f"Without those thresholds, it scores {headline}{pooled}."]
    if scores.fields.get("sAMOTA") is not None:
        sentences = [*_on_samota(explanation), f"Without those thresholds, it scores {headline}{pooled}."]
    shares = dict(explanation.causes.filter(field="HOTA").select("cause", "share").rows())
    if not any(shares.values()):
        return [*sentences, "It makes no error." if scores["GT_Dets"] else "There is nothing to score."]
    largest = next(iter(shares))
    sentences += [
        _on_causes(shares, nouns),
        _on_counts(explanation, largest),
        *_on_largest(largest, explanation),
    ]
    sentences += _on_conditions(shares, explanation)
    if scores["MOTA"] < 0:
        sentences.append(
            f"MOTA is negative because the errors outnumber the true {nouns.many}; it has no floor."
        )
    return sentences


def _on_amota(explanation: ExplanationData) -> list[str]:
    scores = explanation.overall
    causes = {
        "AMOTA_missed": "to recalls that misses put out of reach",
        "AMOTA_switches": "to recalls that switches put out of reach",
        "AMOTA_false": explanation.nouns.fill("to false {shapes}"),
    }
    lost = [
        f"{100 * scores[name]:.1f} {'' if at else 'points '}{causes[name]}"
        for at, name in enumerate(sorted(causes, key=scores.__getitem__, reverse=True))
        if scores[name]
    ]
    sentences = [f"{explanation.tracker} scores AMOTA {100 * scores['AMOTA']:.3f}, over 40 score thresholds."]
    return [*sentences, f"It loses {listed(lost)}."] if lost else sentences


def _on_samota(explanation: ExplanationData) -> list[str]:
    score, unreached = explanation.overall["sAMOTA"], explanation.overall["sAMOTA_unreached"]
    sentence = f"{explanation.tracker} scores sAMOTA {100 * score:.3f}."
    losses = (
        f"It loses {100 * unreached:.1f} points to recalls that it does not reach, and "
        f"{100 * max(0, 1 - score - unreached):.1f} to errors above the score thresholds of the others."
    )
    return [sentence, losses] if score < 1 else [sentence]


def _on_causes(shares: dict[str, float], nouns: Nouns) -> str:
    """`shares` are in falling order."""
    lost = sum(shares.values())
    digits = 1 if lost >= 0.01 else 3
    points = {
        nouns.fill(CAUSE_NAMES[cause]): f"{100 * share:z.{digits}f}"
        for cause, share in shares.items()
        if share
    }
    (first, most), *others = points.items()
    whole = f"the {100 * lost:.{digits}f} HOTA points lost"
    if not others:
        return f"{capitalised(first)} cost all of {whole}."
    if below := [f"{name} ({value})" for name, value in others if float(value) < 0]:
        rest = [f"{name} ({value})" for name, value in others if float(value) > 0]
        then = f", then {listed(rest)}" if rest else ""
        return (
            f"{capitalised(first)} cost most of {whole} ({most}){then}; the share of {listed(below)} is negative, "
            "since that fix lowers the score while other errors remain."
        )
    if most == f"{100 * lost:.{digits}f}":
        return f"{capitalised(first)} cost nearly all of {whole}."
    leaders = [name for name, value in points.items() if value == most]
    each = " each" if leaders[1:] else ""
    rest = [
        f"{name} ({value if float(value) else 'next to nothing'})"
        for name, value in others
        if name not in leaders
    ]
    then = f", then {listed(rest)}" if rest else ""
    return f"{capitalised(listed(leaders))} cost most: {most}{each} of {whole}{then}."


def _on_counts(explanation: ExplanationData, largest: str) -> str:
    scores, one, many = explanation.overall, explanation.nouns.one, explanation.nouns.many
    loose = explanation.error_types.filter(error=FALSE_POSITIVE, kind="loose")["count"].item()
    # Otherwise it would be a riddle that so many false shapes cost so little. If loose ones lead, a sentence says it.
    aside = ""
    if largest != LOOSE and 2 * loose > scores["CLR_FP"]:
        aside = f" ({'mostly ' if loose < scores['CLR_FP'] else ''}near an object, which counts as loose)"
    return (
        f"It misses {scores['CLR_FN']:,} of {counted(scores['GT_Dets'], f'true {one}', f'true {many}')}, reports "
        f"{counted(scores['CLR_FP'], f'false {one}', f'false {many}')}{aside} and switches ids "
        f"{counted(scores['IDSW'], 'time')}."
    )


def _on_largest(cause: str, explanation: ExplanationData) -> list[str]:
    """What the errors behind the largest cause are like."""
    scores, nouns, kinds = explanation.overall, explanation.nouns, explanation.error_types
    of_misses = dict(kinds.filter(error=MISS).select("kind", "count").rows())
    if cause == LOOSE:
        return [_on_loose(explanation, of_misses["loose"])]
    if cause == IDS and WRONG_NAME in of_misses:
        return [_on_kind(MISS, WRONG_NAME, of_misses[WRONG_NAME], scores["CLR_FN"], nouns) + "."]
    error, clauses = _ERROR_OF[cause], []
    counts = dict(kinds.filter(error=error).select("kind", "count").rows())
    # Those two belong to other causes.
    kind = max((each for each in counts if each not in ("loose", WRONG_NAME)), key=counts.__getitem__)
    if counts[kind]:
        clauses.append(_on_kind(error, kind, counts[kind], sum(counts.values()), nouns))
    # A track that goes from one object to the next makes no switch.
    if cause == IDS and explanation.shared_tracks and not (counts[kind] and kind in ("swap", "takeover")):
        tracks = explanation.shared_tracks
        clauses.append(
            f"{counted(tracks, 'track')} {'covers' if tracks == 1 else 'each cover'} more than one object"
        )
    return ["; ".join(clauses) + "."] if clauses else []


def _on_kind(error: str, kind: str, count: int, total: int, nouns: Nouns) -> str:
    errors = nouns.fill(_ERRORS[error])
    if total == 1:
        some = f"the false {nouns.one}" if error == FALSE_POSITIVE else f"the {error}"
    else:
        some = f"all the {errors}" if count == total else f"{count:,} of the {errors}"
    return f"In {some}, {KIND_MEANINGS[error][kind]}"


def _on_loose(explanation: ExplanationData, near_pairs: int) -> str:
    scores, nouns = explanation.overall, explanation.nouns
    measure = explanation.parts[0].measure
    similarity = measure.title if measure and measure.name != "distance" else "similarity"
    clauses = []
    if scores["CLR_TP"]:
        clauses.append(f"its matches have a mean {similarity} of {scores['MOTP']:.3f}, where 1 is exact")
    if near_pairs:
        shapes = counted(near_pairs, nouns.one, nouns.many)
        clauses.append(
            f"{shapes} {'is' if near_pairs == 1 else 'are'} too far off to match, and so both missed and false"
        )
    return capitalised("; ".join(clauses) or "it sees objects, but places them badly") + "."


def _on_conditions(shares: dict[str, float], explanation: ExplanationData) -> list[str]:
    """Those of the costliest causes."""
    least = _WORTH_A_SENTENCE * sum(shares.values())
    errors = [_ERROR_OF[cause] for cause, share in shares.items() if cause in _ERROR_OF and share >= least]
    # A shape that is far off is missed too.
    if shares[LOOSE] >= least and MISS not in errors:
        errors.append(MISS)
    found = [explanation.notable[error] for error in errors if error in explanation.notable]
    return [
        _on_gaps(each) if isinstance(each, GapEffect) else _on_concentration(each, explanation.nouns)
        for each in found[:_MOST_CONDITIONS]
    ]


def _on_concentration(found: Concentration, nouns: Nouns) -> str:
    which = f"{nouns.many} whose {found.meaning} is {found.values}"
    rate, elsewhere = _percent(found.errors / found.rows), _percent(found.other_errors / found.other_rows)
    part = _percent(found.errors / found.all_errors)
    if found.condition == GAP:
        matches = _percent(found.rows / found.all_rows)
        when = f"come {found.values} frames after the object's last match"
        when = "follow a break in the object's matches" if found.values == "over 1" else when
        return f"Of its switches, {part} {when}, though only {matches} of its matches do."
    if found.error == MISS:
        return f"Of its misses, {part} are {which}: it misses {rate} of those, and {elsewhere} of the others."
    if found.error == FALSE_POSITIVE:
        rates = f"{rate} of those are false, and {elsewhere} of the others"
        return f"Of its false {nouns.many}, {part} are {which}: {rates}."
    return f"Of its switches, {part} are on {which}, which are {_percent(found.rows / found.all_rows)} of its matches."


def _on_gaps(effect: GapEffect) -> str:
    return (
        f"An object keeps its id after {_percent(effect.kept_after_short)} of gaps up to {exact(effect.short)} "
        f"frames, but after {_percent(effect.kept_after_long)} of those over {exact(effect.long)}."
    )


def _percent(share: float) -> str:
    """Never 0% or 100% unless it is so.

    >>> [_percent(share) for share in (0, 0.004, 0.5, 0.996, 1)]
    ['0%', 'under 1%', '50%', 'over 99%', '100%']
    """
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
