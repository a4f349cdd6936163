"""`trackscore table` and `ts.table`, on runs whose MOTA is known: the share of ten frames that each finds."""

import csv
import io
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.command import trackscore
from support.shared import ROOT
from support.small import tracks

import trackscore as ts
from trackscore.analysis.result_table.seeds import variants
from trackscore.render.layout.document import as_text
from trackscore.render.layout.terminal import Terminal
from trackscore.render.result_table.api import blocks_of
from trackscore.warning_codes import WARNING_CODES

SEEDS = {"base/seed1": 6, "base/seed2": 7, "base/seed3": 8, "ours/seed1": 8, "ours/seed2": 10}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scored(runs, sequences=("yard",), left=0, **options):
    def side(frames):
        return {
            name: tracks(*((frame + 1, 1, left + ord(name[0])) for frame in range(frames)))
            for name in sequences
        }

    return ts.evaluate(side(10), {name: side(frames) for name, frames in runs.items()}, **options)


def stored(path, *arguments, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(scored(*arguments, **options).to_json())
    return path


def cells(*results, **options):
    lines = ts.table(*results, **{"fields": "MOTA", "digits": 1} | options).to_markdown().splitlines()
    return [line[2:-2].split(" | ") for line in lines if line.startswith("| ") and "---" not in line]


def refusal(*arguments):
    finished = trackscore("table", *arguments)
    assert (finished.status, finished.out) == (2, "")
    return finished.err


def test_means_deviations_and_deltas():
    assert cells(scored(SEEDS | {"sort": 5}), group="seed*", delta="base", fields="MOTA,FN") == [
        ["Tracker", "Runs", "MOTA", "FN"],
        ["base", "3", "70.0 ± 10.0", "3.0 ± 1.0"],
        ["ours", "2", "**90.0** ± 14.1 (+20.0)", "**1.0** ± 1.4 (-2.0)"],
        ["sort", "1", "50.0 (-20.0)", "5 (+2.0)"],
    ]


def test_programs_get_every_digit():
    options = (stored("r.json", SEEDS), "--group", "seed*", "--delta", "base", "--digits", 0)
    assert trackscore("table", *options, "-o", "t.csv", "-o", "t.json").status == 0
    hota = np.array([each["HOTA"] for each in scored(SEEDS).trackers.values()])
    expected = [hota[3:].mean(), hota[3:].std(ddof=1), hota[3:].mean() - hota[:3].mean()]
    for _, ours in (
        csv.DictReader(io.StringIO(Path("t.csv").read_text())),
        json.loads(Path("t.json").read_text())["rows"],
        ts.table("r.json", group="seed*", delta="base").to_polars().to_dicts(),
    ):
        assert [float(ours[key]) for key in ("HOTA", "HOTA_std", "HOTA_delta")] == pytest.approx(
            expected, abs=1e-14
        )


def test_ties_are_bold_and_a_field_without_a_direction_is_not():
    assert cells(scored({"a": 9, "b": 9, "c": 8}), fields="MOTA,FN,Dets")[1:] == [
        ["a", "**90.0**", "**1**", "9"],
        ["b", "**90.0**", "**1**", "9"],
        ["c", "80.0", "2", "8"],
    ]


@pytest.mark.parametrize(
    "pattern",
    ["seed*", "*/seed*", "*/*", "*", "seed", r"/seed\d+", r"(.*)/seed\d+", r"seed(\d+)", "^([^/]+)"],
)
def test_ways_to_write_a_pattern(pattern):
    assert variants(["base/seed1", "base/seed12", "ours/seed1"], [pattern]) == ["base", "base", "ours"]


def test_a_pattern_never_joins_variants():
    names = ["a_seed1_lr1", "a_seed2_lr1", "a_seed1_lr2", "seed_1/b", "hours/1", "ours/1", "ours+reid/1"]
    assert variants(names, ["seed*", "ours/*"]) == [
        "a_lr1",
        "a_lr1",
        "a_lr2",
        "b",
        *names[4:5],
        "ours",
        names[6],
    ]


@pytest.mark.parametrize(
    ("file", "tracker"),
    [
        ("{data}/{variant}/seed{seed}.json", "seed{seed}"),
        ("{data}/{variant}/seed{seed}/result.json", "pred"),
        ("{variant}/{data}/seed{seed}.json", "tracks"),
        ("{variant}_{data}_seed{seed}.json", "seed{seed}"),
        ("{data}-{variant}-seed{seed}.json", "{data}"),
        ("{data}/{variant}{seed}.json", "{variant}/seed{seed}"),
    ],
)
def test_data_sets_stand_side_by_side_however_files_are_laid_out(file, tracker):
    for data, runs in {
        "hall": {"base": (9, 9), "ours": (6, 8)},
        "yard": {"base": (6, 8), "ours": (10, 10)},
    }.items():
        for variant, seeds in runs.items():
            for seed, frames in enumerate(seeds, start=1):
                words = {"data": data, "variant": variant, "seed": seed}
                stored(f"r/{file}".format(**words), {tracker.format(**words): frames}, [data])
    table = cells("r", group="seed*")
    assert [row[0].removesuffix("/result") for row in table] == ["Tracker", "base", "ours"]
    assert [row[1:] for row in table] == [
        ["Runs", "hall MOTA", "yard MOTA"],
        ["2", "**90.0** ± 0.0", "70.0 ± 14.1"],
        ["2", "70.0 ± 14.1", "**100.0** ± 0.0"],
    ]


def test_titles_for_a_folder_for_each_tracker():
    for name, frames in {"a": 6, "b": 8}.items():
        stored(f"{name}/1.json", {name: frames}), stored(f"{name}/2.json", {name: frames + 1}, ["hall"])
    assert cells("a", "b", data_sets="Y,H")[:2] == [["Tracker", "Y MOTA", "H MOTA"], ["a", "60.0", "70.0"]]


def test_a_row_that_a_data_set_lacks():
    results = scored({"a": 6, "b": 8}), scored({"b": 9, "c": 7}, ["hall"], threshold=0.7)
    assert cells(results, delta="a", data_sets="Y,H") == [
        ["Tracker", "Y MOTA", "H MOTA"],
        ["a", "60.0", "-"],
        ["b", "**80.0** (+20.0)", "**90.0**"],
        ["c", "-", "70.0"],
    ]


def test_seeds_of_two_results_are_two_variants():
    base, ours = {"seed1": 6, "seed2": 8}, {"seed3": 9, "seed4": 9}
    for results, rows in (
        ([stored("base.json", base), stored("ours.json", ours)], ["base", "ours"]),
        ({"old": scored(base), "new": scored(ours)}, ["old", "new"]),
        ([scored(base), scored(ours)], ["result 1", "result 2"]),
    ):
        assert [row[:2] for row in cells(results, group="seed*")[1:]] == [[row, "2"] for row in rows]


def test_names_for_rows_or_for_runs():
    by_row = cells(scored(SEEDS), group="seed*", names="Old,New", delta="Old")
    assert by_row == cells(scored(SEEDS), names=["Old"] * 3 + ["New"] * 2, delta="Old")
    assert by_row[2] == ["New", "2", "**90.0** ± 14.1 (+20.0)"]


def test_a_mean_needs_every_seed():
    full, short = scored({"a": 8}), scored({"a": 6}, metrics="hota")
    assert cells({"x": [full, short], "y": full})[1:] == [["x", "2", "-"], ["y", "1", "80.0"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 0.7}, "thr is 0.5 and 0.7. Score b.json again without --threshold"),
        ({"frames": "1-5"}, "frames is all and 1-5"),
        ({"sequences": ["yard", "hall"]}, "only b.json has the sequences hall"),
        ({"left": 1}, "their ground truth differs"),
    ],
)
def test_unlike_runs_share_no_column(options, message):
    files = stored("a.json", {"a": 8}), stored("b.json", {"b": 9}, **options)
    assert message in refusal(*files)
    assert "cannot share a column" in refusal(*files, "--data-sets", "x,x")
    assert cells(files, data_sets="x,y")[0] == ["Tracker", "x MOTA", "y MOTA"]


def test_ground_truths_that_share_only_a_name_are_two_data_sets():
    short = {"yard": tracks((1, 1, 0))}
    results = scored({"a": 8}), ts.evaluate(short, {"b": short})
    assert cells(results)[1:] == [["a", "80.0", "-"], ["b", "-", "100.0"]]


def test_parameters_are_compared_past_a_run_that_lacks_the_family():
    results = [scored({"a": 8}), *(scored({f"c{c}": 8}, metrics=f"ospa:c={c}:p=1") for c in (0.5, 1))]
    with pytest.raises(ts.InputError, match=r"result 2 and result 3 .* ospa is"):
        ts.table(results)


def test_classes():
    gt = tracks((1, 1, 0), (2, 1, 0), (3, 1, 0), (1, 2, 50), label=["car"] * 3 + ["bus"])
    pred = tracks((1, 1, 0), (2, 1, 0), (3, 1, 0), label=["car"] * 3)
    result = ts.evaluate(gt, pred, by_class=True, allow=list(WARNING_CODES))
    assert dict(zip(*cells(result), strict=True)) == {
        "Tracker": "tracker",
        "bus MOTA": "0.0",
        "car MOTA": "100.0",
        "pooled MOTA": "75.0",
        "class-mean MOTA": "50.0",
    }
    assert cells(result, classes="class-mean") == [["Tracker", "class-mean MOTA"], ["tracker", "50.0"]]


def test_a_result_of_the_first_version():
    shutil.copy(next((ROOT / "tests/contract").glob("*result*.json")), "old.json")
    rows = json.loads(Path("old.json").read_text())["results"]
    expected = {
        (row["tracker"], row["class"]): row["fields"]["HOTA"] for row in rows if row["sequence"] is None
    }
    table = trackscore("table", "old.json", "--format", "json").json()
    assert {(row["tracker"], row["class"]): row["HOTA"] for row in table["rows"]} == expected


def test_warnings_are_carried_and_versions_compared():
    warned = replace(scored({"a": 8}), warnings=[ts.InputWarning("poor-score", "Look.", "a")])
    later = scored({"b": 8})
    later = replace(later, signature=later.signature.replace(ts.__version__, "9.0.0"))
    with pytest.warns(ts.InputWarning):
        table = ts.table(warned, later)
    assert [each.code for each in table.warnings] == ["poor-score", "baseline-version"]
    assert "% warning: [poor-score] a: Look." in table.to_latex()


def test_latex_and_users_text():
    results = scored({"=a_1": 8, "b": 6}), scored({"=a_1": 6, "b": 8}, ["hall"])
    table = ts.table(results, data_sets=["R&D", "<i>"], fields="MOTA,FN", delta="b", digits=0)
    assert table.to_latex().splitlines()[-8:-3] == [
        r" & \multicolumn{2}{c}{R\&D} & \multicolumn{2}{c}{\textless{}i\textgreater{}} \\",
        r"\cmidrule(lr){2-3} \cmidrule(lr){4-5}",
        r"Tracker & MOTA $\uparrow$ & FN $\downarrow$ & MOTA $\uparrow$ & FN $\downarrow$ \\",
        r"\midrule",
        r"=a\_1 & \textbf{80} (+20) & \textbf{2} ($-$2) & 60 ($-$20) & 4 (+2) \\",
    ]
    assert table.to_csv().splitlines()[1].startswith("'=a_1,R&D,")
    assert "<i>" not in table._repr_html_() + table.to_markdown()


def test_a_narrow_terminal_keeps_a_data_set_together():
    results = scored(SEEDS), scored(SEEDS, ["hall"])
    blocks = blocks_of(ts.table(results, group="seed*", digits=1))[:1]
    tables = as_text(blocks, Terminal(60)).split("\n\n")
    assert [table.split("\n")[0].strip(" -") for table in tables] == ["yard", "hall"]
    assert max(len(line) for table in tables for line in table.split("\n")) <= 60
    assert "\x1b[1m90.0\x1b[0m ± 14.1" in as_text(blocks, Terminal(60, styled=True))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["r", "r/a.json"], "given twice"),
        (["r", "--delta", "our/seed1"], "Did you mean ours/seed1?"),
        (["r", "--group", "fold*"], "fits none of the runs"),
        (["r", "--group", "(seed"], "not a regular expression"),
        (["r", "--names", "a,b"], "2 names for 5 rows"),
        (["r", "--data-sets", "a,b"], "2 titles"),
        (["r", "--fields", "OSPA"], "needs ospa"),
        (["r", "--fields", "HOTAA"], "Did you mean HOTA?"),
        (["r", "--class", "car"], "no class 'car'"),
        (["r", "-o", "r/a.json"], "one of the inputs"),
        (["r", "-o", "r/table.json"], "lies in the input"),
        (["absent.json"], "no such file"),
        ([ROOT / "examples/two-players"], "holds no .json files"),
        ([ROOT / "examples/two-players/gt.txt"], "not the JSON of a trackscore result"),
    ],
)
def test_refusals(arguments, message):
    stored("r/a.json", SEEDS)
    assert message in refusal(*arguments)


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [('"metrics": [', '"metrics": [3, '), ('"identities"', '"other"'), ('"IDSW": 0', '"IDSW": NaN')],
)
def test_a_damaged_result_is_refused(sound, damaged):
    Path("r.json").write_text(scored(SEEDS).to_json().replace(sound, damaged))
    assert "Score it again" in refusal("r.json")


def test_a_sweep_is_refused():
    ball = ROOT / "examples/basketball"
    trackscore("sweep", ball / "gt.txt", ball / "motion.txt", "--cutoffs", "0.4,0.5", "-o", "s.json")
    assert "is a sweep" in refusal("s.json")
