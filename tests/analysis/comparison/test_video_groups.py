import json

import polars as pl
import pytest
from support.command import trackscore
from support.scenes import walking_scene, write_benchmark
from support.small import lanes

import trackscore as ts

GROUPS = {"0001": "mon", "0002": "mon", "0003": "tue"}
COLUMNS = {"sequence": list(GROUPS), "group": list(GROUPS.values())}


def compared(names=GROUPS, **options):
    gt = dict.fromkeys(names, lanes("aa"))
    return ts.compare(gt, {"old": dict.fromkeys(names, lanes("12")), "new": gt}, **options)


def videos(comparison):
    return json.loads(comparison.to_json())["videos"]["of_sequence"]


@pytest.mark.parametrize(
    ("names", "said"),
    [
        (["MOT17-02-DPM", "MOT17-02-SDP", "MOT17-04-DPM"], "3 clips from 2 videos"),
        (["v_-9kabh1K8UA_c008", "v_-9kabh1K8UA_c009", "v_4r8QL_wglzQ_c001"], "3 clips from 2 videos"),
        (["uav0000013_00000_v", "uav0000013_01073_v", "uav0000020_00406_v"], "3 clips from 2 videos"),
        (["cam_c001", "cam_c002", "v_mice_c001", "v_mice_c002"], "4 videos"),
    ],
)
def test_only_a_benchmarks_names_join_clips(names, said):
    comparison = compared(names)
    count = int(said.split()[-2])
    assert f". {said} are too few to tell" in comparison.verdicts["new"]
    assert comparison.changes.select("videos", "p").row(0) == (count, 2 / 2**count)


def test_groups_overrule_the_names():
    groups = {"MOT17-02-DPM": 1, "MOT17-02-SDP": 2}
    assert compared(groups, groups=groups).changes["videos"][0] == 2


@pytest.mark.parametrize("groups", [GROUPS, COLUMNS, pl.DataFrame(COLUMNS), GROUPS | {"unscored": "wed"}])
def test_groups_in_memory(groups):
    assert videos(compared(groups=groups)) == GROUPS


@pytest.mark.parametrize(
    "text",
    [
        "sequence,group\n0001,mon\n0002,mon\n0003,tue\n",
        '\ufeffSequence list;;\r\n;;\r\nGroup;Weather;Sequence\r\nmon;"wet; cold";1\r\nmon ;;2\r\ntue;dry;3\r\n;;\r\n',
        "\tclip\tgroup\n0\t0001\tmon\n1\t0002\tmon\n2\t0003\ttue",
        "sequence  group\n0001  mon\n0002  mon\n0003  tue\n",
    ],
)
def test_groups_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "groups.csv").write_bytes(text.encode())
    assert videos(compared(groups=tmp_path / "groups.csv")) == GROUPS


def test_groups_in_parquet(tmp_path):
    pl.DataFrame(COLUMNS).write_parquet(tmp_path / "groups.parquet")
    assert videos(compared(groups=tmp_path / "groups.parquet")) == GROUPS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sequence,group\n0001,a\n0002,a\n", "no row for 1 sequence: 0003. Give every"),
        ("sequence,group\n0001,a\n0002,a\n00003,b\n", "lists '00003', .* Did you mean 0003"),
        ("sequence,group\n0001,a\n0002,\n0003,b\n", "group is empty for 0002"),
        ("sequence,group\n0001,a\n0001,b\n", "two different rows for '0001'"),
        ("sequence,group\n0001,mon\n0002,Mon\n0003,b\n", "both 'mon' and 'Mon'"),
        ("sequence,weather\n0001,a\n", "no column 'group'; it has weather"),
        ("sequence,group,Group\n0001,a,b\n", "two columns called 'group'"),
        ("sequence,group\n", "no rows"),
        ("0001,a\n0002,a\n", "no line names the columns"),
        ("PAR1", "cannot be read as Parquet"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, text, message):
    (tmp_path / "groups.csv").write_text(text)
    with pytest.raises(ts.InputError, match=message):
        compared(groups=tmp_path / "groups.csv")


def test_groups_that_cannot_take_effect_are_refused(tmp_path):
    with pytest.raises(ts.InputError, match="scores all videos as one"):
        compared(groups=GROUPS, identities="global")
    with pytest.raises(ts.InputError, match="needs two trackers"):
        ts.report(lanes("a"), lanes("1"), tmp_path / "report.html", groups=GROUPS)
    with pytest.raises(ts.InputError, match="takes a dict from each sequence"):
        compared(groups=["mon", "mon", "tue"])


def test_global_identities_make_one_unit():
    assert "3 videos scored as one are too few" in compared(identities="global").verdicts["new"]


@pytest.mark.parametrize("command", ["compare", "report"])
def test_the_commands_use_the_table_and_never_write_over_it(tmp_path, command):
    gt, pred = write_benchmark(tmp_path, {name: walking_scene(int(name)) for name in GROUPS})
    table, output = tmp_path / "groups.csv", tmp_path / "output"
    pl.DataFrame(COLUMNS).write_csv(table)
    assert trackscore(command, gt, pred, gt, "--groups", table, "-o", output).status == 0
    assert "3 clips from 2 videos" in " ".join(output.read_text(encoding="utf-8").split())
    refused = trackscore(command, gt, pred, gt, "--groups", table, "-o", table)
    assert (refused.status, "is one of the inputs" in refused.err) == (2, True)
