"""`trackscore trackeval`, on the command lines that projects publish."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import trackeval as original
from support.benchmark_files import write
from support.command import trackscore
from support.drop_in import GENERATED, USUAL, assert_same_files, mot_folders, script
from support.shared import TUD_SEQUENCES, tud_files

YOUTUBE_VIS_RANGES = {
    "USE_TIME_RANGES": False,
    "AREA_RANGES": [[0, 128**2], [128**2, 256**2], [256**2, 1e10]],
}
# What TrackEval's scripts do, in the order in which they do it.
SCRIPTS = {
    "ht21": ("HeadTrackingChallenge", {name: {"THRESHOLD": 0.4} for name in (*USUAL, "IDEucl")}),
    "personpath22": ("PersonPath22", USUAL),
    "mots": ("MOTSChallenge", USUAL),
    "kitti": ("Kitti2DBox", USUAL),
    "kitti-mots": ("KittiMOTS", USUAL),
    "bdd": ("BDD100K", USUAL),
    "tao-ow": ("TAO_OW", ("HOTA",)),
    "burst-ow": ("BURST_OW", ("HOTA",)),
    "davis": ("DAVIS", (*USUAL, "JAndF")),
    "tao": ("TAO", ("TrackMAP", "CLEAR", "Identity", "HOTA")),
    "youtube-vis": ("YouTubeVIS", {"TrackMAP": YOUTUBE_VIS_RANGES} | dict.fromkeys(USUAL)),
}


def flags(config):
    values = (each if isinstance(each, list | dict) else [each] for each in config.values())
    return [str(word) for key, words in zip(config, values, strict=True) for word in (f"--{key}", *words)]


def run(line):
    return trackscore("trackeval", *shlex.split(line))


def lay_out_tud(gt, tracker, seqmap):
    write(Path(seqmap), "\n".join(["name", *TUD_SEQUENCES, ""]))
    for name, length in zip(TUD_SEQUENCES, (71, 179), strict=True):
        truth, pred = (path.read_text().splitlines() for path in tud_files(name))
        # Column 8 is a class in these benchmarks, and a world coordinate in TUD.
        for rows, path in ((truth, Path(gt, name, "gt/gt.txt")), (pred, Path(tracker, f"{name}.txt"))):
            write(path, "".join(",".join([*row.split(",")[:6], "1,1,1\n"]) for row in rows))
        write(Path(gt, name, "seqinfo.ini"), f"[Sequence]\nseqLength={length}\n")


@pytest.mark.parametrize("command", SCRIPTS)
def test_every_script(tmp_path, command):
    dataset, metrics = SCRIPTS[command]
    config = GENERATED[dataset](tmp_path)
    finished = trackscore(
        "trackeval", command, *flags(config | {"OUTPUT_FOLDER": "ours", "PLOT_CURVES": False})
    )
    assert finished.status == 0, finished.err
    script(original, dataset, config, metrics, "theirs")
    assert_same_files(Path("ours"), Path("theirs"))


def test_dancetracks_line():
    lay_out_tud("dancetrack/val", "val/mine", "dancetrack/val_seqmap.txt")
    finished = run(
        "mot-challenge --SPLIT_TO_EVAL val --METRICS HOTA CLEAR Identity --GT_FOLDER dancetrack/val "
        "--SEQMAP_FILE dancetrack/val_seqmap.txt --SKIP_SPLIT_FOL True --TRACKERS_TO_EVAL '' "
        "--TRACKER_SUB_FOLDER '' --USE_PARALLEL True --NUM_PARALLEL_CORES 8 --PLOT_CURVES False "
        "--TRACKERS_FOLDER val/mine"
    )
    assert (finished.status, finished.err) == (0, "")
    config = {
        "GT_FOLDER": "dancetrack/val",
        "SEQMAP_FILE": "dancetrack/val_seqmap.txt",
        "SKIP_SPLIT_FOL": True,
    }
    config |= {"TRACKERS_FOLDER": "val/mine", "TRACKERS_TO_EVAL": [""], "TRACKER_SUB_FOLDER": ""}
    script(original, "MotChallenge2DBox", config, USUAL, "theirs")
    for name in TUD_SEQUENCES:
        Path("val/mine", f"{name}.txt").unlink()
    assert_same_files(Path("val/mine"), Path("theirs"))


def test_boosttracks_line():
    tracker = Path("results/trackers/MOT17-val/BoostTrack_post_gbi")
    lay_out_tud("results/gt/MOT17-val", tracker / "data", "results/gt/seqmaps/MOT17-val.txt")
    finished = run(
        "mot-challenge --SPLIT_TO_EVAL val --GT_FOLDER results/gt/ --TRACKERS_FOLDER results/trackers/ "
        "--BENCHMARK MOT17 --TRACKERS_TO_EVAL BoostTrack_post_gbi"
    )
    assert (finished.status, finished.err) == (0, "")
    assert "COMBINED 39.996 39.768 41.245" in " ".join(finished.out.split())
    starts = {path.name: path.read_bytes()[:4] for path in tracker.glob("*.*")}
    assert starts == {
        "pedestrian_summary.txt": b"HOTA",
        "pedestrian_detailed.csv": b"seq,",
        "pedestrian_plot.pdf": b"%PDF",
        "pedestrian_plot.png": b"\x89PNG",
    }


def test_default_folders_every_tracker_and_a_seqmap_without_its_heading():
    trackers = Path("data/trackers/mot_challenge/MOT17-train")
    lay_out_tud("data/gt/mot_challenge/MOT17-train", trackers / "a/data", "unused.txt")
    write(Path("data/gt/mot_challenge/seqmaps/MOT17-train.txt"), "\n".join(TUD_SEQUENCES))
    shutil.copytree(trackers / "a", trackers / "b")
    finished = run("mot-challenge --METRICS VACE CLEAR --OUTPUT_FOLDER None --TRACKERS_TO_EVAL None")
    assert "so TUD-Campus is not scored" in finished.err
    assert [path.read_text()[:11] for path in trackers.glob("*/*summary.txt")] == ["MOTA MOTP M"] * 2


def test_without_matplotlib_the_scores_are_kept(tmp_path):
    code = "import sys; sys.modules['matplotlib'] = None; from trackscore.cli.main import main; main()"
    arguments = ["trackeval", "mot-challenge", *flags(mot_folders(tmp_path) | {"SEQ_INFO": ["walk"]})]
    finished = subprocess.run(
        [sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=True
    )
    [line] = finished.stderr.splitlines()
    assert "trackscore[plots]" in line
    assert len(list(Path("tracker").glob("pedestrian_*"))) == 2


def test_other_commands_do_not_import_the_drop_in():
    code = "import sys, trackscore.cli.main as m; m.load_command('eval'); sys.exit('trackscore.compat' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "DATASET"),
        ("nuscenes", "invalid choice"),
        ("kitti --THRESHOLD 0.4", "unrecognized arguments: --THRESHOLD"),
        ("kitti --USE_PARALLEL yes", "must be True or False"),
        ("kitti --NUM_PARALLEL_CORES many", "must be a whole number"),
        ("kitti --METRICS Hota", "no metric 'Hota'"),
        ("kitti", "Seqmap not found"),
        ("tao --SPLIT_TO_EVAL val", "SPLIT_TO_EVAL chooses nothing"),
    ],
)
def test_bad_usage(line, message):
    finished = run(line)
    assert (finished.status, message in finished.err) == (2, True), finished.err


@pytest.mark.parametrize("breaks", [True, False])
def test_bad_input_leaves_earlier_files_alone(tmp_path, breaks):
    config = mot_folders(tmp_path) | {"BREAK_ON_ERROR": breaks}
    summary = write(Path("tracker/pedestrian_summary.txt"), "earlier")
    Path("tracker/ties.txt").write_text("1,1,0,0,9,9\n1,1,5,5,9,9\n")
    finished = trackscore("trackeval", "mot-challenge", *flags(config))
    assert (finished.status, summary.read_text()) == (2, "earlier")
    assert "ties.txt, lines 1 and 2" in finished.err
    assert "Traceback" not in finished.err


def test_help_shows_the_defaults():
    finished = run("ht21 --help")
    assert finished.status == 0
    assert "--THRESHOLD VALUE 0.4" in " ".join(finished.out.split())
