"""The templates, styles and scripts as one file, with a policy that forbids it the network."""

import base64
import hashlib
from functools import partial
from importlib.resources import files
from typing import Any

import jinja2

from trackscore.html_report.budget import short_name
from trackscore.html_report.overview.sheets import name_columns, sheets
from trackscore.html_report.run_names import relabelled, run_labels
from trackscore.html_report.scenes.staging import Stage
from trackscore.render.layout.grid import rows_of
from trackscore.version import VERSION
from trackscore.wording import listed, printable

_PACKAGE = "trackscore.html_report"
_REPORT = "page.html"  # which the page of `check` extends
# Every file of the two folders is taken. Those not named here stand at the "*", in the order of their names.
_STYLE_ORDER = ("theme", "layout", "tables", "*", "print")
# Scripts share one scope, and the last one starts the page.
_SCRIPT_ORDER = (
    *("dom", "theme", "sorting", "unpack", "clock", "scene", "state", "shapes", "backdrop", "camera"),
    *("screen", "player", "timeline-drawing", "timeline", "listings", "keys", "*", "navigation"),
)
_LONGEST_TEXT = 2_000


def page(title: str | None, overview: dict[str, Any], stage: Stage) -> str:
    return rendered(_REPORT, title, overview, stage)


def rendered(template: str, title: str | None, context: dict[str, Any], stage: Stage) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    labels = run_labels(stage.trackers)
    environment.filters |= {
        "name": short_name,
        "prose": _prose,
        "run": labels.__getitem__,
        "relabelled": partial(relabelled, labels=labels),
        "rows": rows_of,
        "zip": zip,
        "sheets": sheets,
        "name_columns": name_columns,
    }
    style = _joined("styles", ".css", _STYLE_ORDER)
    script = _joined("scripts", ".js", _SCRIPT_ORDER, without=() if template == _REPORT else ("overview-",))
    return environment.get_template(template).render(
        context,
        has_truth=template == _REPORT,
        title=title or listed(labels.values(), most=3 if len(labels) <= 4 else 1),
        version=VERSION,
        stage=stage,
        by_class=len({label for _, label in stage.scenes}) > 1,
        style=style,
        script=script,
        policy=f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
        "img-src blob: data:; media-src blob:; base-uri 'none'; form-action 'none'",
    )


def _joined(folder: str, suffix: str, order: tuple[str, ...], without: tuple[str, ...] = ()) -> str:
    sources = {
        file.name.removesuffix(suffix): file.read_text(encoding="utf-8")
        for file in (files(_PACKAGE) / folder).iterdir()
        if file.name.endswith(suffix) and not file.name.startswith(without)
    }
    names = sorted(sources, key=lambda name: (order.index(name if name in order else "*"), name))
    return "\n".join(sources[name] for name in names)


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _prose(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…")
