"""Check that trackscore and TrackEval did the same work."""

from benchmarks.measurement import Measurement, Outcomes

FIELDS = (
    *("HOTA", "DetA", "AssA", "LocA"),
    *("MOTA", "MOTP", "CLR_TP", "CLR_FN", "CLR_FP", "IDSW", "Frag", "MT", "ML"),
    *("IDF1", "IDTP"),
)
TOLERANCE = 1e-9


def differences(outcomes: Outcomes) -> list[str] | None:
    """The fields on which the two differ, or None unless both finished."""
    ours, theirs = outcomes.get("trackscore"), outcomes.get("TrackEval")
    if not (isinstance(ours, Measurement) and isinstance(theirs, Measurement)):
        return None
    # Written with `not` so that a NaN counts as a difference.
    return [field for field in FIELDS if not abs(ours.scores[field] - theirs.scores[field]) <= TOLERANCE]
