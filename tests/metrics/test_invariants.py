"""What must hold for every metric family. A family added to the catalogue is tested here unasked."""

from dataclasses import replace

import numpy as np
import pytest
from support.oracle import assert_same_fields, fields_of
from support.scenes import FRAME, ID, walking_scene

import trackscore as ts
from trackscore.metrics.catalogue import FAMILIES, families_named, family_class

# J&F needs masks, and test_jf.py holds it to the same.
OF_BOXES = {name: family_class(name) for name in FAMILIES if name != "jf"}
pytestmark = pytest.mark.parametrize("family", OF_BOXES.values(), ids=OF_BOXES)

SCENE = walking_scene(0)

# Fields that trade places when the sides do. Any field not named here or below keeps its value.
MIRRORED = [
    ("DetRe", "DetPr"),
    ("AssRe", "AssPr"),
    ("HOTA_FN", "HOTA_FP"),
    ("CLR_Re", "CLR_Pr"),
    ("CLR_FN", "CLR_FP"),
    ("IDR", "IDP"),
    ("IDFN", "IDFP"),
    ("Det_Recall", "Det_Precision"),
    ("Det_FN", "Det_FP"),
    ("Dets", "GT_Dets"),
    ("IDs", "GT_IDs"),
    ("GOSPA_missed", "GOSPA_false"),
    ("TGOSPA_missed", "TGOSPA_false"),
    ("DetRe_paper", "DetPr_paper"),
    ("AssRe_paper", "AssPr_paper"),
    ("HOTA_FN_paper", "HOTA_FP_paper"),
    ("VACE_IDs", "VACE_GT_IDs"),
    ("ALTR", "ALTP"),
    ("LIDR", "LIDP"),
    ("ALTA_FN", "ALTA_FP"),
    ("ALTA_Split", "ALTA_Merge"),
    ("ALTR_FN", "ALTP_FP"),
    ("ALTR_FP", "ALTP_FN"),
    ("ALTR_Split", "ALTP_Merge"),
    ("ALTR_Merge", "ALTP_Split"),
]
ONE_SIDED = {"OWTA", "MOTA", "MODA", "sMOTA", "MOTAL", "FP_per_frame", "IDSW", "Frag"}
ONE_SIDED |= {"MT", "PT", "ML", "MTR", "PTR", "MLR", "IDEucl"}
ONE_SIDED |= {
    field.name for name in ("track-map", "teta", "amota", "samota") for field in family_class(name).fields
}
# Track mAP has no value for a range without a true track, and the scene's are all long and of middling size.
EMPTY_RANGES = {f"{kind}_{key}" for kind in ("AP", "AR") for key in ("area_s", "area_l", "time_s", "time_m")}
# Without matches, TrackEval calls localisation perfect.
ONE_WHEN_EMPTY = {"LocA", "LocA(0)", "LocA_paper"}
# These divide by the number of predictions.
UNDEFINED_WHEN_EMPTY = {"ALTP", "LIDP", "ALTP_FN", "ALTP_FP", "ALTP_Split", "ALTP_Merge"}
# The nuScenes devkit gives none of these where it finds no threshold.
UNDEFINED_WHEN_EMPTY |= {"FP_best", "IDS_best", "Frag_best", "Threshold_best"}


def score(family, **sides):
    metrics = (family.example or family.name,)
    fields = fields_of(ts.evaluate(*replace(SCENE, **sides).tracks(), protocol="plain", metrics=metrics))
    fields = {name: value for name, value in fields.items() if name not in EMPTY_RANGES}
    suffix = next(each.suffix for each in families_named(metrics, 0.5) if each.name == family.name)
    return {
        field.name: fields[field.name + suffix] for field in family.fields if field.name + suffix in fields
    }


def changed(column, change):
    """Both sides, with a function applied to one column."""
    sides = {"gt": SCENE.gt.copy(), "pred": SCENE.pred.copy()}
    for rows in sides.values():
        rows[:, column] = change(rows[:, column])
    return sides


def test_perfect_input(family):
    fields = score(family, pred=SCENE.gt)
    best = {field.name: 0 for field in family.fields if field.better == "lower"}
    best |= {field.name: 1 for field in family.fields if (field.unit, field.better) == ("ratio", "higher")}
    best = {name: value for name, value in best.items() if name not in EMPTY_RANGES}
    best |= {pred: fields[gt] for pred, gt in MIRRORED if gt in fields and pred not in best}
    assert best
    assert {name: np.mean(fields[name]) for name in best} == pytest.approx(best)


def test_no_predictions(family):
    fields = score(family, pred=SCENE.pred[:0])
    if family.name in ("samota", "motp"):
        # Their evaluators give no number without a prediction.
        assert set(fields.values()) == {None}
        return
    assert all(fields.pop(name) is None for name in UNDEFINED_WHEN_EMPTY & fields.keys())
    assert all(np.isfinite(value).all() for value in fields.values())
    for field in family.fields:
        if field.better == "higher" and field.name not in UNDEFINED_WHEN_EMPTY | EMPTY_RANGES:
            assert np.all(fields[field.name] == (field.name in ONE_WHEN_EMPTY)), field.name


def test_renamed_ids(family):
    assert_same_fields(score(family, **changed(ID, lambda ids: 10**15 - 7 * ids)), score(family))


@pytest.mark.parametrize("shift", [-20, 10**12])
def test_shifted_frames(family, shift):
    assert_same_fields(score(family, **changed(FRAME, lambda frames: frames + shift)), score(family))


def test_row_order_without_ties(family):
    assert_same_fields(score(family, gt=SCENE.gt[::-1], pred=SCENE.pred[::-1]), score(family))


def test_exchanged_sides(family):
    forward, backward = score(family), score(family, gt=SCENE.pred, pred=SCENE.gt)
    mirror = dict(MIRRORED) | {second: first for first, second in MIRRORED}
    names = forward.keys() - ONE_SIDED
    if not names:
        # A family with nothing to mirror must then really tell the sides apart.
        assert any(not np.array_equal(forward[name], backward[name]) for name in forward)
    assert_same_fields({n: backward[mirror.get(n, n)] for n in names}, {n: forward[n] for n in names})
