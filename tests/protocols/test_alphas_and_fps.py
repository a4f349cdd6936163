import numpy as np
import pytest
from support.command import trackscore
from support.shared import tud_files

import trackscore as ts
from trackscore import plots

FILES = tud_files("TUD-Campus")


@pytest.mark.parametrize(
    ("given", "points"),
    [(0.5, [9]), ("0.75, 0.15", [2, 14]), ("0.5:0.95:0.05", slice(9, None)), (ts.HOTA_ALPHAS, ...)],
)
def test_alphas_pick_points_of_the_usual_curve(given, points):
    usual, chosen = (ts.evaluate(*FILES, metrics="hota,hota-paper", alphas=each) for each in (None, given))
    for name, curve in usual.curves.items():
        assert chosen.curves[name] == pytest.approx(curve[points], abs=1e-12)
    assert chosen["HOTA"] == pytest.approx(usual.curves["HOTA"][points].mean())
    assert (chosen.signature == usual.signature) == (points is ...)


@pytest.mark.parametrize("given", ["0", "50", "0.5,high", "", "0.9:0.1:0.1"])
def test_bad_alphas_are_refused(given):
    with pytest.raises(ts.InputError, match="--alphas must be"):
        ts.evaluate(*FILES, alphas=given)


@pytest.mark.parametrize("alphas", [[0.62], [0.3, 0.62]])
def test_analyses_and_figures_follow_the_alphas(alphas, tmp_path):
    gt, pred = FILES
    result = ts.evaluate(gt, pred, alphas=alphas)
    why = ts.explain(gt, pred, alphas=alphas)
    assert why.windows["HOTA_lost"].sum() == pytest.approx(1 - result["HOTA"])
    assert np.allclose(why.repairs["HOTA"] - why.repairs["HOTA_gain"], result["HOTA"])
    changes = ts.compare(gt, pred, gt, alphas=alphas).changes
    assert changes.filter(field="HOTA")["delta"].item() == pytest.approx(1 - result["HOTA"])
    stored = ts.Result.from_json(result.to_json())
    assert list(plots.alpha_curves(stored).axes[0].lines[0].get_xdata()) == alphas
    assert "0.62" in str(stored).partition("Signature")[0]
    assert trackscore("report", gt, pred, "--alphas", alphas[-1], "-o", tmp_path / "run.html").status == 0
    assert "at alpha 0.62" in (tmp_path / "run.html").read_text(encoding="utf-8")


def test_fps_turns_seconds_into_frames():
    with pytest.raises(ts.InputError, match="--fps"):
        ts.evaluate(*FILES, metrics="local:horizon=2s")
    timed = ts.evaluate(*FILES, metrics="local:horizon=2s", fps="10/2")
    assert timed["ALTA@2s"] == ts.evaluate(*FILES, metrics="local:horizon=10")["ALTA@10"]
    assert "|fps:5" in timed.signature
