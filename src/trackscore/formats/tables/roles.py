"""What each column of a table means, from its name or from its place in MOTChallenge's order."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from trackscore.errors import InputError
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.positions import BOX_3D, POINT, SPATIAL, position_roles
from trackscore.tracks.geometry.boxes import Layout
from trackscore.wording import listed, quoted

# In lower case without punctuation. Where a table has several, the earliest spelling wins.
_SPELLINGS = {
    "frame": "frame frameid frameidx frameindex framenumber framenum frameno framenr fid imageid timestep",
    "id": "trackid trackerid trackingid track tid objectid objid targetid instanceid identity personid "
    "trackname individual particle id",
    "left": "bbleft bboxleft boxleft left xmin minx x1 xtl tlx bbx bboxx boxx bboxx1 x0 x",
    "top": "bbtop bboxtop boxtop top ymin miny y1 ytl tly bby bboxy boxy bboxy1 y0 y",
    "width": "bbwidth bboxwidth boxwidth bbw bboxw boxw w width",
    "height": "bbheight bboxheight boxheight bbh bboxh boxh h height",
    "right": "bbright bboxright boxright right xmax maxx x2 xbr brx bboxx2",
    "bottom": "bbbottom bboxbottom boxbottom bottom ymax maxy y2 ybr bry bboxy2",
    "cx": "cx xc xcenter xcentre centerx centrex",
    "cy": "cy yc ycenter ycentre centery centrey",
    "z": "z cz zc zcenter zcentre centerz centrez",
    "length": "length l",
    "yaw": "yaw heading rotz rotationz",
    "xywh": "xywh tlwh ltwh bbox box",
    "xyxy": "xyxy tlbr ltrb",
    "cxcywh": "cxcywh",
    "score": "flag notignored consider mark active score conf confidence confidencescore prob probability",
    "class": "class classid cls label labelid category categoryid objectcategory classname categoryname",
    "visibility": "visibility vis visibilityratio",
    "ignore": "ignore ignored dontcare iscrowd",
    "sequence": "sequence seq sequencename seqname video videoname videoid camera cameraid",
}
SPELLINGS = {role: spellings.split() for role, spellings in _SPELLINGS.items()}
_ROLE_OF = {spelling: role for role, spellings in SPELLINGS.items() for spelling in spellings}

MOT_ORDER = ("frame", "id", "left", "top", "width", "height", "score", "class", "visibility")
MOT_REQUIRED = 6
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
    return _ROLE_OF.get(_plain(name))


def header_in_order(options: ReadOptions, width: int, where: str) -> tuple[str, ...]:
    """The roles that the user gave in order, as the header of a table this wide."""
    order = options.column_order
    if any(name != SKIP for name in order[width:]):
        raise InputError(
            f"{where}: {options.columns_option} names {len(order)} columns, but the table has {width}."
        )
    return (*order, *[SKIP] * width)[:width]


def label_columns(header: Sequence[str]) -> int:
    """How many columns at the left hold row labels, of which pandas adds one each time it saves a table."""
    return sum(1 for _ in takewhile(_ROW_LABELS.fullmatch, header))


def roles_by_place(width: int, first: int = 0) -> dict[str, int]:
    order = MOT_ORDER if width - first >= MOT_REQUIRED else POINT_ORDER
    return dict(zip(order, range(first, width), strict=False))


def roles_by_name(header: Sequence[str], options: ReadOptions, where: str) -> tuple[dict[str, int], bool]:
    """Each role's column, and whether the optional ones were taken on trust from MOTChallenge's order."""
    names = [_plain(name) for name in header]
    first = label_columns(header)
    given = chosen_roles(header, options.columns)
    numbered = all(_NUMBERED.fullmatch(name) for name in names[first:] if name)
    if numbered and not given and len(names) - first >= POINT_REQUIRED:
        return roles_by_place(len(names), first), True
    named = _usual_roles(names, given)
    positions = position_roles(names, named, given, box_roles(named) is not None)
    roles = positions or {role: at for role, at in named.items() if role not in SPATIAL}
    by_place = roles_by_place(len(names), first)
    if not positions and not options.column_order and _is_mot_header(roles, by_place, names):
        return by_place | {role: at for role, at in roles.items() if role not in by_place}, True
    _refuse_incomplete(header, roles, options, where)
    for at in roles.values():
        if (
            names.count(names[at]) > 1
            and (positions or names[at] not in ("x", "y"))
            and at not in given.values()
        ):
            raise InputError(f"{where}: two columns are named {quoted(header[at])}. Rename one of them.")
    return roles, False


def box_roles(roles: Mapping[str, int]) -> tuple[Layout, tuple[str, ...]] | None:
    return next(((layout, needs) for layout, needs in BOX_ROLES if set(needs) <= set(roles)), None)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def chosen_roles(header: Sequence[str], chosen: tuple[tuple[str, str], ...]) -> dict[str, int]:
    """The option serves both sides, so a name that this table lacks is passed over."""
    places = {name.strip().lower(): at for at, name in enumerate(header)}
    places |= {name: at for at, name in enumerate(header)}
    named = {role: places.get(name, places.get(name.lower())) for role, name in chosen}
    return {role: at for role, at in named.items() if at is not None}


def _usual_roles(names: list[str], chosen: dict[str, int]) -> dict[str, int]:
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


def _is_mot_header(roles: dict[str, int], by_place: dict[str, int], names: list[str]) -> bool:
    """Whether the names are MOTChallenge's own, or some of them in their places and nothing against it."""
    if len(by_place) < MOT_REQUIRED or not {"frame", "id"} <= roles.keys():
        return False
    if any(by_place.get(role) != at for role, at in roles.items()):
        return False
    # After a bare x and y may come a speed and a heading as well as a width and a height.
    if names[by_place["left"]] == "x" and "width" not in roles:
        return False
    # The format's description calls the class and visibility columns x and y.
    unnamed = [at for role, at in list(by_place.items())[MOT_REQUIRED:] if role not in roles]
    return all(names[at] in ("", "x", "y", "1") for at in unnamed)


def _refuse_incomplete(
    header: Sequence[str], roles: dict[str, int], options: ReadOptions, where: str
) -> None:
    lacking = [] if "frame" in roles else ["frame"]
    if "x" in roles:
        lacking.extend(role for role in BOX_3D if role not in roles and "width" in roles)
    elif box_roles(roles) is None:
        shortfalls = [[role for role in needs if role not in roles] for _, needs in BOX_ROLES[1::-1]]
        lacking.extend(min(shortfalls, key=lambda shortfall: len(shortfall)))
    if lacking:
        named, option = dict(options.columns), options.columns_option
        wanted = [f"{role} ({quoted(named[role])})" if role in named else role for role in lacking]
        example = ",".join(f"{role}=NAME" for role in lacking + ["id"] * ("id" not in roles))
        points = f" If the rows are points, name their position with {option} cx=NAME,cy=NAME."
        raise InputError(
            f"{where}: no column gives {listed(wanted, last='or')}. The columns are "
            f"{listed(map(quoted, header), most=12) or 'none'}. Name them with {option} {example}."
            + points
            * ("x" not in roles and box_roles(roles) is None)
        )
