"""From files to summaries, as py-motmetrics does it."""

import gzip
import io

import pytest
from support.both_motmetrics import everything, with_each, write_grid_scene
from support.shared import DATA, TUD_SEQUENCES, needs_shared, tud_files

from trackscore.compat import motmetrics as stand_in

LINES = "1,1,10.5,20,30,40,1,1,0.25\n2,1,11.123456789012345678,2e1,30,40,0,1,1\n3,2,12,20,30,40,-1,1,1\n"


def compared(mm, gt, pred, *args, **options):
    sides = mm.io.loadtxt(gt, fmt="mot15-2D", min_confidence=1), mm.io.loadtxt(pred, fmt="mot16")
    return sides, everything(mm, [mm.utils.compare_to_groundtruth(*sides, *args, **options)])


@pytest.mark.parametrize(
    "text",
    [
        LINES,
        LINES.rstrip(),
        LINES.replace("\n", "\r\n"),
        LINES.replace("\n", "\n\n"),
        LINES.replace("\n", ",-1\n"),
        LINES.replace("\n", ",\n"),
        LINES.replace("\n", " \n"),
        LINES.replace(",", " "),
        LINES.replace(",", "\t"),
        LINES.replace(",1,1\n", "\n"),
        LINES.replace(",1,1", ",1.0,1"),
        "\ufeff" + LINES,
        "\n" + LINES,
        "",
    ],
)
def test_loading(tmp_path, text):
    path = tmp_path / "boxes.txt"
    path.write_bytes(text.encode())
    with_each(lambda mm: [mm.io.loadtxt(path), mm.io.loadtxt(str(path), min_confidence=0.5)])


def test_loading_from_a_stream_an_archive_or_with_a_separator(tmp_path):
    (tmp_path / "boxes.txt.gz").write_bytes(gzip.compress(LINES.encode()))
    with_each(lambda mm: mm.io.loadtxt(tmp_path / "boxes.txt.gz"))
    with_each(lambda mm: mm.io.load_motchallenge(io.StringIO(LINES.replace(",", ";")), sep=";"))


def test_a_file_without_confidences_loses_its_rows_aloud():
    with pytest.warns(UserWarning, match="leaves out every row"):
        assert stand_in.io.loadtxt(io.StringIO("1,1,0,0,5,5\n")).empty


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"distth": 1},
        {"dist": "euc", "distth": 3, "distfields": ["X", "Y"]},
        {"dist": "SEUC", "distth": 16},
    ],
)
def test_scenes_with_ties(tmp_path, seed, options):
    gt, pred, _ = write_grid_scene(tmp_path, seed)
    with_each(lambda mm: compared(mm, gt, pred, **options))


@pytest.mark.parametrize("pred", ["", LINES, "1,1,10.5,20,1e-9,1e-9,1\n2,1,,20,30,40,1\n"])
def test_odd_predictions(tmp_path, pred):
    (tmp_path / "gt.txt").write_text(LINES + "1,5,10.5,20,1e-9,1e-9,1,1,1\n")
    (tmp_path / "pred.txt").write_text(pred)
    with_each(lambda mm: compared(mm, "gt.txt", "pred.txt"))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("options", [{}, {"include_all": True}, {"dist": "euc", "distth": 9}])
def test_mot16_rules(tmp_path, seed, options):
    gt, pred, seqinfo = write_grid_scene(tmp_path, seed)

    def program(mm):
        sides = mm.io.loadtxt(gt), mm.io.loadtxt(pred)
        accumulator, lengths = mm.utils.CLEAR_MOT_M(*sides, seqinfo, **options)
        return everything(mm, [accumulator]), {side: sorted(each.items()) for side, each in lengths.items()}

    with_each(program)


@pytest.mark.parametrize("sequence", TUD_SEQUENCES)
def test_tud(sequence):
    with_each(lambda mm: compared(mm, *tud_files(sequence), "iou", distth=0.5))


def real_pairs():
    for pred in sorted(DATA.glob("*/trackers/*/*.txt")):
        gt = pred.parents[2] / "gt" / pred.stem / "gt/gt.txt"
        if gt.is_file() and pred.parents[2].name != "mots":
            yield pytest.param(gt, pred, id="/".join(pred.parts[-4:]))


@needs_shared
@pytest.mark.parametrize(("gt", "pred"), list(real_pairs()))
def test_real_data(gt, pred):
    with_each(lambda mm: compared(mm, gt, pred))


@pytest.mark.parametrize(
    ("name", "fmt"), [("vatic.txt", "vatic-txt"), ("detrac.mat", "detrac-mat"), ("detrac.xml", "detrac-xml")]
)
def test_other_formats(name, fmt):
    path = tud_files("TUD-Campus")[0].parents[1] / "iotest" / name
    assert len(with_each(lambda mm: mm.io.loadtxt(path, fmt=mm.io.Format(fmt))))
