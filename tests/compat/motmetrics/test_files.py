"""From files to summaries, as py-motmetrics does it."""

import gzip
import io

import pytest
from support.both_motmetrics import assert_same, everything, with_each, write_grid_scene
from support.shared import DATA, TUD_SEQUENCES, needs_shared, tud_files

from trackscore import InputError
from trackscore.compat import motmetrics as stand_in

LINES = "1,1,10.5,20,30,40,1,1,0.25\n2,1,11.123456789012345678,2e1,30,40,0,1,1\n3,2,12,20,30,40,-1,1,1\n"


def compared(mm, gt, pred, *args, **options):
    # Without it, py-motmetrics fails on the ", " in SportsMOT's ground truth.
    separator = {} if mm is stand_in else {"sep": ","}
    sides = mm.io.loadtxt(gt, fmt="mot15-2D", min_confidence=1, **separator), mm.io.loadtxt(pred, fmt="mot16")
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


@pytest.mark.parametrize("separator", [", ", " , ", ",\t"])
def test_space_beside_commas_changes_nothing(tmp_path, separator):
    path, clean = tmp_path / "boxes.txt", stand_in.io.loadtxt(io.StringIO(LINES))
    path.write_text(LINES.replace(",", separator))
    for given in (path, io.StringIO(path.read_text())):
        assert_same(stand_in.io.loadtxt(given), clean)


def test_a_row_that_is_too_long_is_named(tmp_path):
    (tmp_path / "boxes.txt").write_text(LINES + "4" + ",1" * 14)
    with pytest.raises(InputError, match=r"boxes\.txt: .* line 4"):
        stand_in.io.loadtxt(tmp_path / "boxes.txt")


@pytest.mark.parametrize(("text", "row"), [(LINES + "done\n", 4), (LINES.replace(",", ";"), 1)])
def test_a_line_without_a_box_is_named(text, row):
    with pytest.raises(InputError, match=f"row {row}: there is no box"):
        stand_in.io.loadtxt(io.StringIO(text))


def test_a_header_is_named():
    with pytest.raises(InputError, match="row 1: X is 'left', not a number"):
        stand_in.io.loadtxt(io.StringIO("frame,id,left,top,width,height,score\n1,1,0,0,5,5,1\n"))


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


@needs_shared
def test_a_real_result_with_repeated_ids():
    folder = DATA / "broken/dancetrack-duplicate-ids"
    with_each(lambda mm: compared(mm, folder / "gt/dancetrack0004/gt/gt.txt", folder / "dancetrack0004.txt"))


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
