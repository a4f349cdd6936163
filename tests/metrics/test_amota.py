"""AMOTA against the nuScenes devkit's recorded values, and on cases whose answer is plain."""

import numpy as np
import pytest
from support.golden import GOLDEN_CASES, TINY_CASES, golden, golden_scene
from support.shared import TUD_SEQUENCES

import trackscore as ts
from trackscore.metrics import catalogue
from trackscore.metrics.amota.family import Amota
from trackscore.metrics.family import Field

pytestmark = pytest.mark.filterwarnings("ignore::trackscore.InputWarning")

NAMES = "amota amotp recall motar mota motp mt ml faf tp fp fn ids frag tid lgd"
OURS = (
    "AMOTA AMOTP Recall_best MOTAR MOTA_best MOTP_best MT_best ML_best FAF TP_best FP_best FN_best IDS_best"
)
FIELDS = dict(zip(NAMES.split(), [*OURS.split(), "Frag_best", "TID", "LGD"], strict=True))
CURVES = {"recall_hypo": "Target", "confidence": "Threshold", "motar": "MOTAR", "motp": "MOTP"}
CURVES |= {name: name.upper() for name in ("tp", "fp", "fn", "ids")}


def golden_sides(case):
    scene, scale = golden_scene(case), 2 if case in TINY_CASES else 20
    gt, pred = (
        {"frame": rows[:, 0], "id": rows[:, 1], "points": (rows[:, 2:4] + rows[:, 4:6] / 2) / scale}
        for rows in (scene.gt, scene.pred)
    )
    return ts.Tracks(**gt), ts.Tracks(**pred, score=(1 + 7 * pred["id"] % 16) / 16)


def scored(gt, pred, metrics="amota", **options):
    return ts.evaluate(gt, pred, protocol="plain", metrics=metrics, similarity="ground-distance", **options)


def on_a_line(*rows):
    """Rows of frame, id, x and perhaps a score."""
    frame, ids, x, *score = np.array(rows, dtype=float).T
    return ts.Tracks(
        frame=frame, id=ids, points=np.column_stack([x, 0 * x]), score=score[0] if score else None
    )


def same(found, wanted):
    np.testing.assert_allclose(np.array(found, dtype=float), np.array(wanted, dtype=float), rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    "case", [*(case for case in GOLDEN_CASES if case in golden("amota")["results"]), "TUD-combined"]
)
def test_the_devkits_values(case):
    sides = {name: golden_sides(name) for name in (TUD_SEQUENCES if case == "TUD-combined" else [case])}
    if case == "no_gt":
        sides["another"] = golden_sides("split")
    result = scored(*({name: pair[side] for name, pair in sides.items()} for side in (0, 1)))
    result = result.sequences[case] if case == "no_gt" else result
    wanted = golden("amota")["results"][case]
    same([result[name] for name in FIELDS.values()], [wanted["summary"][key] for key in FIELDS])
    for key, name in () if case == "no_gt" else CURVES.items():
        same(result.curves[f"{name}_by_recall"], wanted["curve"][key])


TRUTH = [(frame, 1, 0) for frame in range(10)]


@pytest.mark.parametrize(
    ("cause", "pred", "lost"),
    [
        ("missed", [(frame, 1, 0, 1) for frame in range(5)], 22 / 40),
        ("switches", [(frame, frame // 5, 0, 1) for frame in range(10)], 5 / 40),
        ("false", [*((frame, 1, 0, 1) for frame in range(10)), (0, 2, 9, 1), (1, 3, 9, 0.5)], 0.1),
    ],
)
def test_each_cause_alone_takes_all_the_loss(cause, pred, lost):
    result = scored(on_a_line(*TRUTH), on_a_line(*pred))
    parts = {name: result[f"AMOTA_{name}"] for name in ("missed", "switches", "false")}
    assert parts == pytest.approx(dict.fromkeys(parts, 0) | {cause: lost})
    assert result["AMOTA"] == pytest.approx(1 - lost)


def test_no_family_matches_at_exactly_the_radius():
    result = scored(
        on_a_line((0, 1, 0), (1, 1, 0)), on_a_line((0, 1, 2, 1), (1, 1, 1.999, 1)), "amota,clear,identity"
    )
    assert (result["TP_best"], result["CLR_TP"], result["IDTP"]) == (1, 1, 1)


def test_the_older_solver_prefers_fewer_and_closer_matches():
    gt = on_a_line(*((0, at, 1.9 * at) for at in range(4)))
    pred = on_a_line(*((0, at, 1.9 * (at + 1), 1) for at in range(4)))
    assert [scored(gt, pred, f"amota:motmetrics={each}")["TP_best"] for each in ("1.4.0", "1.1.3")] == [4, 3]


def test_the_best_threshold_gives_the_best_mota_as_a_min_score():
    gt, pred = ({name: golden_sides(name)[side] for name in TUD_SEQUENCES} for side in (0, 1))
    best = scored(gt, pred)
    cut = scored(gt, pred, "clear:matching=motmetrics", min_score=best["Threshold_best"])
    assert (cut["MOTA"], cut["IDSW"]) == (pytest.approx(best["MOTA_best"]), best["IDS_best"])


def test_similarities_are_found_once_in_each_pass():
    calls = []

    def similarity(gt, pred):
        calls.append(len(gt))
        return np.eye(len(gt), len(pred))

    pred = on_a_line(*((frame, 1, 0, frame / 10) for frame in range(10)))
    result = ts.evaluate(on_a_line(*TRUTH), pred, metrics="amota", similarity=similarity)
    assert (len(calls), len(set(result.curves["TP_by_recall"]))) == (2 * len(TRUTH), 10)


@pytest.mark.parametrize("name", ["MOTA", "IDS", "recall", "FP"])
def test_a_papers_name_leads_to_the_field_at_the_best_threshold(name):
    with pytest.raises(ts.InputError, match=f"(?i)Did you mean {name}_best"):
        scored(*golden_sides("split"))[name]


class Namesake(Amota):
    name, fields = "namesake", (Field("AMOTP", "ratio", "higher", "Mean IoU"),)


def test_a_shared_name_means_the_field_of_the_family_in_use(monkeypatch):
    monkeypatch.setitem(catalogue.FAMILIES, Namesake.name, f"{__name__}:Namesake")
    better = [catalogue.reported_field("amotp", [family()]).better for family in (Amota, Namesake)]
    assert better == ["lower", "higher"]
    with pytest.raises(ts.InputError, match="amota and namesake each have a field AMOTP"):
        catalogue.families_named(("amota", "namesake"), 0.5)
