"""Baselines that were scored under other options, or by another version."""

import json
import re
import shlex

import pytest
from support.animals import animals
from support.command import trackscore
from support.small import lanes

import trackscore as ts
from trackscore.analysis.gates.baseline import version_warnings
from trackscore.analysis.gates.options import differing_keys, restoring_options

POLYGON = "0.125,0.125,900.25,0.125,900.25,900.25,450.5,950.5,0.125,900.25"


@pytest.mark.parametrize(
    ("before", "now", "advice"),
    [
        ("--protocol mot17", "--protocol plain", "with --protocol mot17"),
        ("--protocol mot17", "--by-class", "with --protocol mot17 and without --by-class"),
        ("--by-class", "--protocol mot17", "with --protocol plain --by-class"),
        ("--radius 5", "", "with --similarity distance --radius 5"),
        ("", "--radius 5", "with --similarity iou and without --radius"),
        ("--threshold 0.3 --frames 1-1", "", "with --threshold 0.3 --frames 1-1"),
        ("--frames labelled", "--min-score 0.1", "with --frames labelled and without --min-score"),
        ("--min-visibility 0.2", "", "with --min-visibility 0.2"),
        (f"--region {POLYGON}", "", f"with --region {POLYGON}"),
        ("--ignore-region 70,0,80,9", "", "with --ignore-region 70,0,80,0,80,9,70,9"),
        ("--duplicates keep-best", "", "with --duplicates keep-best"),
        ("--identities global", "", "with --identities global"),
        ("--gt-boxes cxcywh", "", "with --gt-boxes cxcywh"),
        ("--metrics hota,ospa:c=1:p=1", "--metrics hota,ospa:c=1:p=2", "with --metrics hota,ospa:c=1:p=1"),
    ],
)
def test_the_refusal_names_options_that_work(tmp_path, before, now, advice):
    (tmp_path / "gt.txt").write_text("1,1,5,5,9,9,1,1,1\n2,1,5,5,9,9,1,1,1\n2,2,50,5,9,9,1,7,1\n")
    command = ("eval", tmp_path / "gt.txt", tmp_path / "gt.txt")
    trackscore(*command, *before.split(), "-o", tmp_path / "main.json")
    command += ("--baseline", tmp_path / "main.json", "--max-drop", "HOTA=0")
    refused = trackscore(*command, *now.split())
    assert refused.status == 2
    assert f"Run this {advice}, or" in " ".join(refused.err.split())
    added, _, dropped = advice.partition(" and without ")
    kept = [] if dropped else now.split()
    assert trackscore(*command, *kept, *shlex.split(added)[1:]).status == 0


def test_poses_that_were_scored_by_oks_name_the_similarity():
    old, new = (
        ts.evaluate(*animals(0, frames=3), similarity=name, radius=r)
        for name, r in (("oks", None), ("distance", 9))
    )
    assert restoring_options(old, new) == "with --similarity oks and without --radius"
    assert not differing_keys(old, ts.evaluate(*animals(0, frames=3), similarity="oks"))


def by_version(result, version):
    document = json.loads(result.to_json())
    document["signature"] = re.sub("^trackscore:[^|]+", f"trackscore:{version}", result.signature)
    return ts.Result.from_json(json.dumps(document))


@pytest.mark.parametrize(
    ("sides", "options", "moved", "cause"),
    [
        ((lanes("a" * 300),) * 2, {}, {"HOTA"}, None),
        ((lanes("a" * 300),) * 2, {}, {"J-Decay"}, "over 255 frames"),
        ((lanes("a" * 200),) * 2, {}, {"J-Decay"}, None),
        ((lanes("aa"),) * 2, {"radius": 5}, {"HOTA"}, None),
        ((lanes("aa"),) * 2, {"identities": "global"}, {"HOTA"}, "ids that restart"),
        (animals(0, frames=3), {"radius": 5}, {"HOTA"}, "hidden nodes"),
        (animals(0, frames=3), {"radius": 5}, set(), None),
        (animals(0, frames=3), {"similarity": "oks"}, {"HOTA"}, None),
    ],
)
def test_the_first_version_warns_only_where_it_may_score_otherwise(sides, options, moved, cause):
    result = ts.evaluate(*sides, **options)
    warnings = version_warnings(by_version(result, "0.1.0"), by_version(result, "0.2.0"), moved, "main.json")
    assert [cause in warning.message for warning in warnings] == ([True] if cause else [])
