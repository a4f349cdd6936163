"""The tables of the docs that derive from declarations. `make docs` writes them, and a test keeps them so."""

import re

from support.shared import ROOT
from trackscore.protocols.options import OPTIONS
from trackscore.wording import flag


def option_rows():
    headings = dict.fromkeys(option.heading for option in OPTIONS.values())
    for heading in headings:
        yield from ("", f"| {heading} | Meaning | Key in the signature |", "|---|---|---|")
        for option in (each for each in OPTIONS.values() if each.heading == heading):
            typed = f"{flag(option.name)} {option.metavar or ''}".strip()
            meaning = option.help + (" May be repeated." if option.repeatable else "")
            yield f"| `{typed}` | {meaning} | {f'`{option.key}`' if option.key else ''} |"


TABLES = {"options": ("cli.md", option_rows)}


def derived(name):
    """The page's path, and its text with the table between its two markers made afresh."""
    page, rows = TABLES[name]
    path, table = ROOT / "docs" / page, "\n".join(rows())
    text, found = re.subn(
        rf"(<!-- {name}: made by make docs -->).*?(<!-- end -->)",
        lambda match: f"{match[1]}\n{table}\n\n{match[2]}",
        path.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    assert found == 1, f"{page} has no place for the table {name}"
    return path, text


if __name__ == "__main__":
    for path, text in map(derived, TABLES):
        path.write_text(text, encoding="utf-8")
