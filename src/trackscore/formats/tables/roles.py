"""What each column of a table means, from its name or from its place in MOTChallenge's order."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from trackscore.errors import InputError
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.positions import POINT
from trackscore.tracks.geometry.boxes import Layout

# Beside a score, these are read only in ground truth.
FLAGS = ("flag", "notignored", "consider", "mark", "active")
CLASS_NAMES = ("classname", "categoryname", "labelname", "name", "label", "category")

# In lower case without punctuation. Where a table has several, the earliest spelling wins.
_SPELLINGS = {
    "frame": "frame frameid frameidx frameindex framenumber framenum frameno framenr fid imageid timestep",
    "id": "trackid trackerid trackingid track tid objectid objid targetid instanceid identity personid "
    "trackname individual individuals particle id",
    "left": "bbleft bboxleft boxleft left xmin minx x1 xtl tlx topleftx bbx bboxx boxx bboxx1 x0 x",
    "top": "bbtop bboxtop boxtop top ymin miny y1 ytl tly toplefty bby bboxy boxy bboxy1 y0 y",
    "width": "bbwidth bboxwidth boxwidth bbw bboxw boxw w width",
    "height": "bbheight bboxheight boxheight bbh bboxh boxh h height",
    "right": "bbright bboxright boxright right xmax maxx x2 xbr brx bottomrightx bboxx2",
    "bottom": "bbbottom bboxbottom boxbottom bottom ymax maxy y2 ybr bry bottomrighty bboxy2",
    "cx": "cx xc xcenter xcentre centerx centrex",
    "cy": "cy yc ycenter ycentre centery centrey",
    "z": "z cz zc zcenter zcentre centerz centrez",
    "length": "length l",
    "yaw": "yaw heading rotz rotationz",
    "xywh": "xywh tlwh ltwh bbox box",
    "xyxy": "xyxy tlbr ltrb",
    "cxcywh": "cxcywh",
    "rle": "rle",
    "image_height": "imageheight imgheight",
    "image_width": "imagewidth imgwidth",
    "node": "node nodename bodypart bodyparts keypoint keypoints keypointname keypointid joint landmark",
    "score": "instancescore score conf confidence confidencescore prob probability " + " ".join(FLAGS),
    "class": "class classid cls label labelid category categoryid objectcategory classname categoryname",
    "visibility": "visibility vis visibilityratio",
    "ignore": "ignore ignored dontcare iscrowd",
    "sequence": "sequence seq sequencename seqname video videoname videoid videopath videoidx",
    "camera": "camera cameraid cameraname cam camid",
}
SPELLINGS = {role: spellings.split() for role, spellings in _SPELLINGS.items()}
_ROLE_OF = {spelling: role for role, spellings in SPELLINGS.items() for spelling in spellings}

MOT_ORDER = ("frame", "id", "left", "top", "width", "height", "score", "class", "visibility")
MOT_REQUIRED = 6
BOX = MOT_ORDER[2:MOT_REQUIRED]
NO_VALUE = -1  # as MOTChallenge text fills a column that it does not use
SKIP = "_"  # among roles in order, a column that has none
POINT_ORDER = ("frame", "id", *POINT)
POINT_REQUIRED = 4

# Corners come first: beside them, "width" and "height" may well be the image's.
BOX_ROLES: tuple[tuple[Layout, tuple[str, ...]], ...] = (
    ("xyxy", ("left", "top", "right", "bottom")),
    ("xywh", ("left", "top", "width", "height")),
    ("cxcywh", ("cx", "cy", "width", "height")),
    ("xyxy", ("xyxy",)),
    ("xywh", ("xywh",)),
    ("cxcywh", ("cxcywh",)),
)

# What pandas, Polars, R, MATLAB and Excel call columns that were given no names.
_NUMBERED = re.compile(r"(?:v|x|c|var|col|column|field|unnamed)?[0-9]+")
_ROW_LABELS = re.compile(r"|index|level_0|Unnamed: 0(?:\.[0-9]+)?")


def role_of(name: str) -> str | None:
    """
    >>> role_of("<bb_left>"), role_of("Track ID"), role_of("speed")
    ('left', 'id', None)
    """
    return _ROLE_OF.get(plain_name(name))


def header_in_order(options: ReadOptions, width: int, where: str) -> tuple[str, ...]:
    """The roles that the user gave in order, as the header of a table this wide."""
    order = options.column_order
    if any(name != SKIP for name in order[width:]):
        option = " or ".join(dict.fromkeys([options.columns_option, "--columns"]))
        raise InputError(f"{where}: {option} names {len(order)} columns, but the table has {width}.")
    return (*order, *[SKIP] * width)[:width]


def label_columns(header: Sequence[str]) -> int:
    """How many columns at the left hold row labels, of which pandas adds one each time it saves a table."""
    return sum(1 for _ in takewhile(_ROW_LABELS.fullmatch, header))


def roles_by_place(width: int, first: int = 0) -> dict[str, int]:
    order = MOT_ORDER if width - first >= MOT_REQUIRED else POINT_ORDER
    return dict(zip(order, range(first, width), strict=False))


def is_unnamed(header: Sequence[str], options: ReadOptions) -> bool:
    """Whether a header only numbers its columns."""
    names = [plain_name(name) for name in header[label_columns(header) :]]
    is_numbered = all(_NUMBERED.fullmatch(name) for name in names if name)
    return is_numbered and len(names) >= POINT_REQUIRED and not chosen_roles(header, options.columns)


def box_roles(roles: Mapping[str, int]) -> tuple[Layout, tuple[str, ...]] | None:
    return next(((layout, needs) for layout, needs in BOX_ROLES if set(needs) <= set(roles)), None)


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def chosen_roles(header: Sequence[str], chosen: tuple[tuple[str, str], ...]) -> dict[str, int]:
    """The option serves both sides, so a name that this table lacks is passed over."""
    places = {name.strip().lower(): at for at, name in enumerate(header)}
    places |= {name: at for at, name in enumerate(header)}
    named = {role: places.get(name, places.get(name.lower())) for role, name in chosen}
    return {role: at for role, at in named.items() if at is not None}


def usual_roles(names: list[str], chosen: dict[str, int]) -> dict[str, int]:
    free = {name: at for at, name in reversed(list(enumerate(names))) if at not in chosen.values()}
    usual = {}
    if {"x0", "y0", "x1", "y1"} <= free.keys() and "x2" not in free:
        usual = {"left": free["x0"], "top": free["y0"], "right": free["x1"], "bottom": free["y1"]}
    for role, spellings in SPELLINGS.items():
        present = [free[spelling] for spelling in spellings if spelling in free]
        if present:
            usual.setdefault(role, present[0])
    if {"z", "length", "yaw"} <= (usual | chosen).keys():
        return usual | chosen
    # A box that the user spelt out beats another that happens to have usual names.
    box_parts = {role for _, needs in BOX_ROLES for role in needs}
    for _, needs in BOX_ROLES:
        if set() < box_parts & chosen.keys() <= set(needs) <= usual.keys() | chosen.keys():
            usual = {role: at for role, at in usual.items() if role in needs or role not in box_parts}
            break
    return usual | chosen
