import numpy as np
import polars as pl
import pytest
from support.small import lanes, tracks
from support.sums import assert_reasons_add_up

import trackscore as ts


def explained(name, values):
    """One object in four frames, and missed in the last."""
    gt = tracks(*((frame, "a", 0) for frame in (1, 2, 3, 4)), attributes={name: values})
    return ts.explain(gt, lanes("111"))


@pytest.mark.parametrize(
    ("values", "bins"),
    [
        ([True, True, False, False], ["false", "true"]),
        (["10", "9", "9", None], ["9", "10", "(none)"]),
        (["x", "", "(none)", None], ["x", "(none)"]),
        ([0.5, np.nan, np.inf, 0.5], ["0.5", "inf", "(none)"]),
        (2**60 + np.array([0, 0, 1, 1]), [str(2**60), str(2**60 + 1)]),
        (np.array([1, 1, 2, 2], dtype=np.longdouble), ["1", "2"]),
        (np.array([0, 0, 1, 1], dtype="datetime64[D]"), ["1970-01-01", "1970-01-02"]),
        (np.array([1, 1, 1, 1]) / 3 + [0, 1e-16, 0, 1e-16], ["over 0.33"]),
    ],
)
def test_columns_of_any_type(values, bins):
    explanation = explained("mine", values)
    assert explanation.slices("mine")["bin"].to_list() == bins
    assert_reasons_add_up(explanation)


@pytest.mark.parametrize(
    "name", ["kind", "gt", "sequence", "class", "speed", "bin", "*", "^.*$", "=1+1", "a\x1b[2J"]
)
def test_a_column_of_any_name_is_kept_beside_our_own(name):
    explanation, usual = explained(name, [*"xxyy"]), explained("mine", [*"xxyy"]).matches
    *ours, theirs = explanation.matches
    assert pl.DataFrame(ours).equals(usual.drop("mine"))
    assert theirs.to_list() == [*"xxyy"]
    condition = f"{name}_column" if name in ("sequence", "speed") else name
    assert explanation.slices(condition).select("bin", "gt", "misses").rows() == [("x", 2, 0), ("y", 2, 1)]


def test_a_number_on_an_edge_lies_in_the_lower_bin_or_in_the_first():
    table = explained("mine", [0, 0.5, 0.75, 2]).slices("mine", edges=[0, 0.5, 1])
    assert table.select("bin", "gt", "misses").rows() == [
        ("0 to 0.5", 2, 0),
        ("0.5 to 1", 1, 0),
        ("over 1", 1, 1),
    ]


def test_a_condition_that_the_data_lacks_names_those_that_it_has():
    with pytest.raises(ts.InputError, match="It has size, crowding, speed, gap, sequence and team"):
        explained("team", [*"xxyy"]).slices("visibility")
