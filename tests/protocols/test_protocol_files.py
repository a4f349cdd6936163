import pytest
from support.small import lanes

import trackscore as ts


def scored(tmp_path, text, **options):
    (tmp_path / "rules.toml").write_text(text)
    return ts.evaluate(lanes("aaaa", "bbbb"), lanes("1122"), protocol=tmp_path / "rules.toml", **options)


def test_a_file_gives_what_the_same_keywords_give(tmp_path):
    text = 'schema = 1\nextends = "mot15"\nthreshold = 0.7\nframes = [2, 4]\nregion = [[0, 0], [50, 0], [0, 50]]\n'
    options = {"protocol": "mot15", "threshold": 0.7, "frames": "2-4", "region": "0,0,50,0,0,50"}
    expected, result = ts.evaluate(lanes("aaaa", "bbbb"), lanes("1122"), **options), scored(tmp_path, text)
    assert (result.signature, result.fields, result["GT_Dets"]) == (expected.signature, expected.fields, 3)


def test_keywords_override_a_file_and_a_file_overrides_what_it_extends(tmp_path):
    (tmp_path / "base.toml").write_text(
        'schema = 1\nthreshold = 0.6\nframes = "1-2"\nduplicates = "keep-best"'
    )
    signature = scored(tmp_path, 'schema = 1\nextends = "base.toml"\nframes = "1-3"', threshold=0.9).signature
    assert {"thr:0.9", "frames:1-3", "dup:keep-best"} <= set(signature.split("|"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("threshold = 0.5", "needs the line 'schema = 1'"),
        ("schema = 2", "newer trackscore"),
        ("schema = 1\nmin-score = 0.5", "no option 'min-score'. Did you mean min_score"),
        ("schema = 1\njobs = 2", "no option 'jobs'"),
        ("schema = 1\nthreshold = true", "rules.toml: threshold must be a number"),
        ('schema = 1\nby_class = "no"', "true or false"),
        ("schema = 1\nthreshold 0.5", "not valid TOML.*line 2"),
        ('schema = 1\nextends = "rules.toml"', "extends itself"),
        ("schema = 1\nextends = 17", "neither a protocol nor"),
    ],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    with pytest.raises(ts.InputError, match=message):
        scored(tmp_path, text)
