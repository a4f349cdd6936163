"""The table of formats that can be written."""

from pathlib import Path
from typing import Any

from trackscore.errors import InputError
from trackscore.formats.discovery.detection import readable_suffixes
from trackscore.formats.writing import cvat, mot, sleap, tables
from trackscore.formats.writing.declaration import Target
from trackscore.formats.writing.places import names_folder
from trackscore.wording import listed, quoted, suggestion

TARGETS = {target.name: target for target in (mot.MOT, tables.CSV, tables.PARQUET, cvat.CVAT, sleap.SLEAP)}


def target_for(output: str, to: Any) -> Target:
    """By the name that --to gives, or else by the suffix. A suffix serves as a name."""
    by_suffix = {suffix: target for target in TARGETS.values() for suffix in target.suffixes}
    suffix = "" if names_folder(output) else Path(output).suffix.lower()
    if to is None:
        if suffix not in by_suffix:
            raise InputError(
                f"{output}: the name does not say which format to write. Add --to {listed(TARGETS, last='or')}; "
                f"or name a file that ends in {listed((each.suffixes[0] for each in TARGETS.values()), last='or')}."
            )
        return by_suffix[suffix]
    name = str(to).strip().lower().removeprefix(".")
    target = TARGETS.get(name) or by_suffix.get(f".{name}")
    if target is None:
        raise InputError(f"--to: {quoted(to)} cannot be written. {suggestion(name, TARGETS)}")
    refuse_misleading_suffix(output, target)
    return target


def refuse_misleading_suffix(output: str, target: Target) -> None:
    """The file would be read back as another format. MOTChallenge text and CSV have one reader."""
    fitting = [each.suffixes[0] for each in TARGETS.values() if each.read_as == target.read_as]
    others = readable_suffixes() - {*fitting, *target.suffixes}
    if Path(output).suffix.lower() in others and not names_folder(output):
        raise InputError(
            f"{output}: the output is {target.described}, so name it {listed(fitting, last='or')}."
        )
