"""What compare prints, for a run that mends the misses of six videos and adds false boxes to each."""

import re

import pytest
from support.small import lanes

import trackscore as ts
from trackscore.warning_codes import WARNING_CODES


def compared(videos=6, **options):
    gt, old, new = (
        {f"v{at}": side for at in range(videos)}
        for side in (lanes("aaaaaaaa"), lanes("1111...."), lanes("11111111", "2......."))
    )
    return ts.compare(gt, {"old": old, "new": new}, allow=list(WARNING_CODES), **options)


def test_the_verdict_speaks_of_the_fields_asked_for():
    assert compared(fields="FN,MOTA,CLR_FP,Dets,IDSW").verdicts["new"] == (
        "new is better than old by more than noise in FN (-24, p = 0.031) and MOTA (+37.500 points, p = 0.031). "
        "It is worse than old by more than noise in FP (+6, p = 0.031). "
        "It differs from old by more than noise in Dets (+30, p = 0.031). It has the same IDSW as old."
    )
    assert "FN (-8), but in too few videos" in compared(2, fields="FN").verdicts["new"]
    assert compared(fields="HOTA").verdicts == compared().verdicts


def test_a_field_has_one_name():
    text = repr(compared(fields="CLR_FN,FP"))
    assert ("CLR_F" in text, bool(re.search(r"^FN +24 +0 ", text, re.MULTILINE))) == (False, True)


def test_frames_is_refused_by_name_and_left_out_of_a_family():
    with pytest.raises(ts.InputError, match="Frames is given only for single sequences"):
        compared(fields="HOTA,frames")
    assert compared(1, fields="count").changes["field"].to_list() == ["Dets", "GT_Dets", "IDs", "GT_IDs"]


def test_the_causes_say_what_their_signs_mean():
    text = repr(compared())
    assert re.search(
        r"Change in the loss of\nCause .* MOTA +IDF1\nMissed boxes .* -50\.000 ", text.replace(" -\n", "\n")
    )
    assert "a change below 0 is a gain" in text


def test_false_positives_have_no_counts_of_true_boxes():
    assert re.search(r"^\(false positives\) +\S+ +-12\.500 +\S+$", repr(compared(by="gap")), re.MULTILINE)
