"""The sequences that each server asks for. docs/reference/benchmarks/test-servers.md gives the sources."""

from trackscore.immutable import immutable_value

DETECTORS = ("DPM", "FRCNN", "SDP")  # MOT17 lists each video once for each


@immutable_value
class Video:
    name: str
    frames: int
    size: tuple[int, int] | None = None
    is_training: bool = False
    # The rows of its public ground truth, where they are known: all of them, and those that are scored.
    true_rows: tuple[int, ...] = ()


_FULL_HD = (1920, 1080)

MOT17 = (
    Video("MOT17-01", 450, _FULL_HD),
    Video("MOT17-03", 1500, _FULL_HD),
    Video("MOT17-06", 1194, (640, 480)),
    Video("MOT17-07", 500, _FULL_HD),
    Video("MOT17-08", 625, _FULL_HD),
    Video("MOT17-12", 900, _FULL_HD),
    Video("MOT17-14", 750, _FULL_HD),
    Video("MOT17-02", 600, _FULL_HD, is_training=True, true_rows=(30003, 18581)),
    Video("MOT17-04", 1050, _FULL_HD, is_training=True, true_rows=(108005, 47557)),
    Video("MOT17-05", 837, (640, 480), is_training=True, true_rows=(8013, 6917)),
    Video("MOT17-09", 525, _FULL_HD, is_training=True, true_rows=(10411, 5325)),
    Video("MOT17-10", 654, _FULL_HD, is_training=True, true_rows=(17450, 12839)),
    Video("MOT17-11", 900, _FULL_HD, is_training=True, true_rows=(10617, 9436)),
    Video("MOT17-13", 750, _FULL_HD, is_training=True, true_rows=(20202, 11642)),
)
MOT20 = (
    Video("MOT20-04", 2080, (1545, 1080)),
    Video("MOT20-06", 1008, (1920, 734)),
    Video("MOT20-07", 585, _FULL_HD),
    Video("MOT20-08", 806, (1920, 734)),
    Video("MOT20-01", 429, _FULL_HD, is_training=True, true_rows=(26647, 19870)),
    Video("MOT20-02", 2782, _FULL_HD, is_training=True),
    Video("MOT20-03", 2405, (1173, 880), is_training=True),
    Video("MOT20-05", 3315, (1654, 1080), is_training=True),
)

# Each clip is number:frames.
_DANCES = """3:1203 9:1202 11:1203 13:1203 17:1601 21:1203 22:1202 28:1243 31:1202 36:1203
    38:1202 40:1283 42:803 46:1003 48:1202 50:1202 54:843 56:1203 59:1203 60:1202
    64:1502 67:1202 70:1303 71:603 76:1202 78:1203 84:1202 85:1203 88:603 89:603 91:1203
    92:1203 93:602 95:403 100:903"""
_MATCHES = {
    "-9kabh1K8UA": "8:600 9:1000 10:901",
    "-hhDbvY5aAM": "1:748 2:466 5:550 6:500 7:675 8:500 9:725 11:1075 12:675 600:470 602:540",
    "1UDUODIBSsc": """1:923 4:575 15:542 37:712 55:805 56:575 63:475 67:864 90:525 103:1062 111:600
        113:871 601:530 602:560 603:460 606:543 609:463 615:500""",
    "2BhBRkkAqbQ": "2:600",
    "2ChiYdg5bxI": """39:560 44:1075 46:1025 58:950 67:450 72:766 86:639 115:785 120:1250 128:450 135:550
        136:600 600:750 601:670 602:855""",
    "2Dnx8BpgUEs": "3:237 5:269 6:257 7:508",
    "2Dw9QNH5KtU": "1:235 3:339 4:354 7:265 8:703 12:300 14:550 18:243",
    "42VrMbd68Zg": "3:3676 4:875 11:1051 12:875",
    "6OLC1-bhioc": "1:1126 3:1576 5:1401 7:726 8:576 9:501 11:975 12:951 13:976 14:576",
    "6oTxfzKdG6Q": "4:600 15:1000",
    "7FTsO8S3h88": "1:544 4:726 5:1075 6:901 7:752 8:826",
    "82WN8C8qJmI": "2:925 3:593 4:1376 5:476 14:621",
    "8rG1vjmJHr4": "4:297 5:400 6:700 7:376 8:225 10:267",
    "9p0i81kAEwE": "2:298 3:500 6:250 7:664 8:382 9:775 10:375 13:338 14:300 15:300 18:425 19:750",
    "A4OJhlI6hgc": "1:900 2:1350 3:575 5:925 601:500",
    "BdD9xu0E2H4": "3:825 4:575 6:525 10:499 11:750 13:900",
    "DjtFlW2eHFI": "614:500 616:526",
    "aAb0psypDj4": "3:713 6:250 8:292 9:374",
    "aVfJwdQxCsU": "1:763 7:525 15:725",
    "bQNDRprvpus": "1:802 3:501 5:576 7:551 8:550",
    "bhWjlAEICp8": "3:275 4:250 6:415 8:315 9:250 10:240 14:299 18:425",
    "czYZnO9QxYQ": "2:378 5:244 8:251 12:329 13:323 14:230 16:389 20:275",
    "foGDoBblREI": "2:577 8:549",
    "iF9bKPWdZlc": "1:1075 3:631",
}
_KITTI_FRAMES = """465 147 243 257 421 809 114 215 165 349 1176 774 694 152 850 701 510 305 180 404 173
    203 436 430 316 176 170 85 175"""
# The size of the last two was not found.
_KITTI_SIZES = [(1242, 375)] * 17 + [(1224, 370)] * 10 + [None] * 2


def _clips(text: str) -> list[tuple[int, int]]:
    return [(int(number), int(frames)) for number, frames in (clip.split(":") for clip in text.split())]


DANCETRACK = tuple(Video(f"dancetrack{number:04d}", frames) for number, frames in _clips(_DANCES))
SPORTSMOT = tuple(
    Video(f"v_{match}_c{number:03d}", frames, (1280, 720))
    for match, clips in _MATCHES.items()
    for number, frames in _clips(clips)
)
KITTI = tuple(
    Video(f"{number:04d}", int(frames), size)
    for number, (frames, size) in enumerate(zip(_KITTI_FRAMES.split(), _KITTI_SIZES, strict=True))
)
