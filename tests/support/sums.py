"""The sums that the tables of every explanation must reach."""

import polars as pl
import pytest

from trackscore.result import overall

COUNTS = {"miss": "CLR_FN", "false-positive": "CLR_FP", "switch": "IDSW"}


def assert_reasons_add_up(explanation):
    data, scores = explanation._data, overall(explanation.result)
    for field in ("HOTA", "MOTA", "IDF1"):
        shares = explanation.causes.filter(field=field)["share"]
        assert shares.sum() == pytest.approx(1 - scores[field], abs=1e-9), field
    kinds, matches = explanation.error_types, explanation.matches
    for error, field in COUNTS.items():
        assert kinds.filter(error=error)["count"].sum() == scores[field], error
    counted = [matches.filter(kind=kind).height for kind in ("match", "miss", "false-positive")]
    assert counted == [scores[field] for field in ("CLR_TP", "CLR_FN", "CLR_FP")]
    assert matches["switch_kind"].count() == scores["IDSW"]
    assert matches["similarity"].sum() == pytest.approx(scores["MOTP"] * scores["CLR_TP"])
    assert 2 * explanation.swaps.height == kinds.filter(kind="swap")["count"].item()
    assert (
        explanation.confusion["count"].sum() == kinds.filter(error="miss", kind="wrong-class")["count"].item()
    )
    assert explanation.tracks["HOTA_lost"].sum() + data.lost_beside_objects == pytest.approx(
        1 - scores["HOTA"], abs=1e-9
    )
    for name in data.conditions.names:
        table = explanation.slices(name)
        assert table.select("gt", "misses", "switches").sum().row(0) == tuple(
            scores[field] for field in ("GT_Dets", "CLR_FN", "IDSW")
        ), name
        assert table["bin"].is_unique().all(), name
        assert table.filter(pl.col("misses") + pl.col("switches") > pl.col("gt")).is_empty()
        if table["false_positives"].count():
            assert table["false_positives"].sum() == scores["CLR_FP"], name
        of_false_shapes = data.sliced(name).terms.losses()[-1, 0]
        assert table["HOTA_lost"].sum() + of_false_shapes == pytest.approx(1 - scores["HOTA"], abs=1e-9), name
