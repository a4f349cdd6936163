"""A file that is read in blocks gives what it would if read whole: the same rows, or the same refusal."""

import json
import random
import re
import zipfile

import numpy as np
import pytest
from support.json_benchmarks import tao_pair, write_pair

import trackscore as ts
from trackscore import limits
from trackscore.evaluation.scoring import Evaluation, ground_truth
from trackscore.formats.files import json_pieces, paths
from trackscore.formats.text import large, lines, reader

HEADER = "frame,id,left,top,width,height,score,note"
ROWS = [f"{n // 3 + 1},{n % 3 + 1},{n % 3 * 400 + n}.25,120.5,40,82.75,0.5,{n:03}" for n in range(60)]


def in_blocks(monkeypatch, size=150):
    monkeypatch.setattr(paths, "BLOCK_BYTES", size)
    monkeypatch.setattr(lines, "LARGE_BYTES", 0)
    monkeypatch.setattr(reader, "_MANY_ROWS", 0)
    monkeypatch.setattr(json_pieces, "_PIECE_BYTES", size)
    monkeypatch.setattr(json_pieces, "_LARGEST_PIECE", 4 * size)


def outcome(path):
    try:
        tracks = ts.read(path)
    except ts.InputError as error:
        # Any usual row may serve as the example of one.
        return re.sub(r"but line \d+| Was the file cut off\?", "", str(error))
    columns = (tracks.frame, tracks.id, tracks.xywh, tracks.score, *tracks.attributes.values())
    return repr([column.tolist() for column in columns])


def with_cell(at, cell):
    return lambda row: ",".join([*row.split(",")[:at], cell, *row.split(",")[at + 1 :]])


CHANGES = {
    "blank line": lambda row: "\n" + row,
    "many blank lines": lambda row: "\n" * 500 + row,
    "comment": lambda row: '# a 5" box\n' + row,
    "row commented out": lambda row: "#" + row,
    "header again": lambda row: f"\ufeff{HEADER}\n{row}",
    "padded": lambda row: row + ",-1,-1",
    "too wide": lambda row: row + ",7",
    "too narrow": lambda row: row.rsplit(",", 3)[0],
    "twice": lambda row: f"{row}\n{row}",
    "frame with a point": lambda row: row.replace(",", ".0,", 1),
    "word for an id": with_cell(1, "ant"),
    "huge id": with_cell(1, str(2**63 + 1)),
    "word in a box": with_cell(3, "high"),
    "no score": with_cell(6, ""),
    "quoted": with_cell(4, '"40"'),
    "grouped": with_cell(3, '"1,250"'),
    "word in a note": with_cell(7, "late"),
    "long number in a note": with_cell(7, str(2**53 + 1)),
    "note of two lines": with_cell(7, '"very\nlate"'),
    "return": lambda row: row + "\r",
}
SAVES = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "csv module on Windows": lambda text: text.replace("\n", "\r\r\n"),
    "semicolons": lambda text: text.replace(",", ";").replace(".", ","),
    "long title": lambda text: "\ufeff" + "# about this run\n" * 30 + text,
    "totals": lambda text: text + "Total,1,2,3,4,5,6,7\n",
    "no last line feed": str.rstrip,
    "trailing commas": lambda text: text.replace("\n", ",\n"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_text_with_one_odd_row(write, monkeypatch, change):
    rng = random.Random(change)
    for save in ["plain", *rng.sample(sorted(SAVES), 3)]:
        rows, at = list(ROWS), rng.randrange(1, len(ROWS))
        rows[at] = CHANGES[change](rows[at])
        path = write("pred.csv", SAVES[save]("\n".join([HEADER, *rows, ""])))
        whole = outcome(path)
        with monkeypatch.context() as patch:
            in_blocks(patch, rng.randrange(150, 400))
            assert outcome(path) == whole, (save, at)


def test_a_blank_line_slows_only_its_own_block(write, monkeypatch):
    in_blocks(monkeypatch)
    careful, cut_rows = [], large.cut_rows
    monkeypatch.setattr(large, "cut_rows", lambda *given: careful.append(1) or cut_rows(*given))
    assert len(ts.read(write("pred.csv", "\n".join([HEADER, *ROWS[:30], "", *ROWS[30:]])))) == 60
    assert len(careful) == 1


def test_rows_that_widen_where_a_block_ends_are_refused(write, monkeypatch):
    rows = [f"{n + 10},1,10,10,40,80,0.5\n" for n in range(30)]
    wider = [f"{n + 40},1,10,10,40,80,1,7\n" for n in range(20)]
    in_blocks(monkeypatch, 10 * len(rows[0]))
    with pytest.raises(ts.InputError, match="line 31: the row has 8 columns, but line 1 has 7"):
        ts.read(write("pred.txt", "".join(rows + wider)))


def test_a_track_called_mean_is_no_total_however_far_up_it_began(write, monkeypatch):
    in_blocks(monkeypatch)
    rows = [with_cell(1, "mean")(row) if at in (0, 59) else row for at, row in enumerate(ROWS)]
    assert len(ts.read(write("pred.csv", "\n".join([HEADER, *rows])))) == 60


def test_text_in_a_zip(write, tmp_path, monkeypatch):
    gt = write("gt/a.csv", "\n".join([HEADER, *ROWS]))
    with zipfile.ZipFile(tmp_path / "run.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(gt, "a.csv")
    in_blocks(monkeypatch)
    assert ts.evaluate(gt.parent, tmp_path / "run.zip")["CLR_TP"] == 60


def test_too_much_text_is_refused_with_its_cause(write, monkeypatch):
    in_blocks(monkeypatch)
    monkeypatch.setattr(limits, "CELLS", 100)
    text = "\n".join([HEADER, *ROWS])
    assert len(ts.read(write("pred.csv", text))) == 60
    with pytest.raises(ts.InputError, match=r"cells of text is past the limit.*semicolons"):
        ts.read(write("pred.csv", text.replace(",", ";")))


def scored(files):
    try:
        return ts.evaluate(*files, metrics="hota,clear").to_json()
    except ts.InputError as error:
        return str(error)


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"track_id": "ant"},
        {"track_id": 2**70},
        {"track_id": None},
        {"category_id": 999},
        {"note": '},{"image_id": 3'},
        {"visibility": 0.5},
        {"image_id": -5},
        {"bbox": [1, 2, 3, float("nan")]},
        {"bbox": [1, 2, 3, 10**400]},
        {"score": "high"},
    ],
    ids=lambda change: str(change)[:30],
)
def test_results_with_one_odd_object(tmp_path, monkeypatch, change):
    gt, pred = tao_pair(np.random.default_rng(0), videos=2, classes=2, crowded=False)
    pred[len(pred) // 2] |= change
    files = write_pair(tmp_path, gt, pred)
    whole = scored(files)
    in_blocks(monkeypatch)
    assert scored(files) == whole


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("share", [0.3, 0.99])
def test_faulty_json_keeps_its_line_and_column(tmp_path, monkeypatch, indent, share):
    gt, pred = tao_pair(np.random.default_rng(0), videos=2, classes=2, crowded=False)
    files, text = write_pair(tmp_path, gt, pred), json.dumps(pred, indent=indent)
    at = text.rindex(":", 0, int(share * len(text)))
    files[1].write_text(text[:at] + text[at + 1 :])
    whole = scored(files)
    in_blocks(monkeypatch)
    assert "not valid JSON" in whole
    assert scored(files) == whole


def test_too_many_results_are_refused_before_any_is_parsed_and_the_remedy_works(tmp_path, monkeypatch):
    gt, pred = tao_pair(np.random.default_rng(0), videos=2, classes=2, crowded=False)
    truth, results = write_pair(tmp_path, gt, pred)
    whole = ts.evaluate(truth, results)
    results.write_text(json.dumps(pred * 20).replace("]", "", 1))
    monkeypatch.setattr(limits, "ROWS", 2 * len(pred))
    with pytest.raises(ts.InputError, match=r"results is past the limit.*Split it by video.*--sequences"):
        ts.evaluate(truth, results)

    parts = []
    for video in gt["videos"]:
        images = {image["id"] for image in gt["images"] if image["video_id"] == video["id"]}
        results.write_text(json.dumps([each for each in pred if each["image_id"] in images]))
        parts.append(ts.evaluate(truth, results, sequences=[video["name"].replace("/", "-")]))
    assert ts.merge(parts).select(label="pooled")["HOTA"] == pytest.approx(
        whole.select(label="pooled")["HOTA"]
    )


def test_one_long_sequence_reports_its_progress(write, monkeypatch):
    in_blocks(monkeypatch)
    gt, pred = (write(name, "\n".join([HEADER, *ROWS])) for name in ("gt.csv", "pred.csv"))
    told = []
    Evaluation.of(ground_truth(gt, lambda doing, done, total: told.append(doing)), [pred]).score()
    assert {"Reading gt.csv, in MB", "Reading pred.csv, in MB", "Finding overlaps"} <= set(told)
