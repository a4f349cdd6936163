import csv
import io
import shutil

import pytest
from support.command import trackscore
from support.scenes import TWO_PLAYERS
from support.small import lanes

import trackscore as ts
from trackscore.render.layout.document import as_latex, as_markdown
from trackscore.render.scores import result_csv, scores_document

GT, TRACKER = TWO_PLAYERS
HOSTILE = "=<b>a|b</b> & 5%_$x$ \x1b[2J"


def test_the_table():
    header, row = trackscore("eval", GT, TRACKER).out.splitlines()[:2]
    assert header.split() == ["Tracker", "HOTA", "DetA", "AssA", "LocA", "MOTA", "IDF1", "IDSW", "FP", "FN"]
    assert row.split() == [
        "tracker",
        "56.183",
        "82.353",
        "38.330",
        "100.000",
        "31.250",
        "64.516",
        "8",
        "1",
        "2",
    ]


@pytest.mark.parametrize("flags", [(), ("--per-sequence",), ("--fields", "all")])
def test_long_names_and_many_fields_fit_80_columns_and_lose_nothing(tmp_path, flags):
    name = "a_tracker_with_a_name_that_says_all_about_its_settings"
    out = trackscore("eval", GT, TRACKER, shutil.copy(TRACKER, tmp_path / f"{name}.txt"), *flags).out
    assert max(map(len, out.splitlines())) <= 80
    assert name in out
    assert ("MOTP_sum" in out) == ("all" in flags)


@pytest.mark.parametrize(("layout", "bold"), [(as_markdown, "**{}**"), (as_latex, "\\textbf{{{}}}")])
def test_the_best_of_each_column_is_bold_and_so_are_its_ties(layout, bold):
    result = ts.evaluate(lanes("xxxx"), {"p": lanes("1122"), "q": lanes("1112"), "r": lanes("1212")})
    p, q, r = (
        line
        for line in layout(scores_document(result)).splitlines()
        if line.lstrip("| ")[:2] in ("p ", "q ", "r ")
    )
    assert [bold.format("1") in line for line in (p, q, r)] == [True, True, False]  # fewest switches
    assert [bold.format("79.057") in line for line in (p, q, r)] == [False, True, False]


def test_a_name_stays_text_everywhere():
    result = ts.evaluate(lanes("xx"), {HOSTILE: lanes("11")})
    blocks = scores_document(result)
    assert "\x1b" not in repr(result)
    assert "&lt;b&gt;a|b&lt;/b&gt; &amp;" in result._repr_html_()
    assert r"=&lt;b&gt;a\|b&lt;/b&gt; &amp; 5%\_\$x\$" in as_markdown(blocks)
    assert r"=\textless{}b\textgreater{}a\textbar{}b\textless{}/b\textgreater{} \& 5\%\_\$x\$" in as_latex(
        blocks
    )
    assert next(csv.DictReader(io.StringIO(result_csv(result))))["tracker"].startswith("'=<b>a|b")


def test_csv_holds_every_row_as_exact_fractions():
    rows = list(csv.DictReader(io.StringIO(trackscore("eval", GT, TRACKER, "--format", "csv").out)))
    assert [(row["sequence"], float(row["IDF1"]), row["IDSW"]) for row in rows] == [
        ("gt", 20 / 31, "8"),
        ("", 20 / 31, "8"),
    ]


def test_a_name_that_does_not_fit_beside_its_classes_heads_them():
    gt = ts.Tracks(frame=[1, 1], id=[1, 2], xywh=[[0, 0, 9, 9], [50, 0, 9, 9]], label=["car", "dog"])
    lines = repr(ts.evaluate(gt, {"a_rather_long_name": gt, "b": gt}, by_class=True)).splitlines()
    assert [line.split()[0] for line in lines[:7]] == [
        "Class",
        "a_rather_long_name",
        "car",
        "dog",
        "pooled",
        "class-mean",
        "b",
    ]
