"""The folder layouts of all formats, joined so that the order of their table decides nothing."""

import re
from collections.abc import Iterable
from functools import lru_cache

from trackscore.formats import catalogue
from trackscore.formats.declaration import TEXT_FILE, Children, Claim, Format, Glance, RunNames
from trackscore.formats.discovery.detection import (
    file_claims,
    is_recognised,
    only_strongest,
    readable_suffixes,
)
from trackscore.formats.discovery.sources import FileGroup
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions


def layouts(named: str | None = None) -> "Layouts":
    """With a format's name, only files of its types are taken for sequences."""
    return _cached(catalogue.FORMATS, named)


@lru_cache(maxsize=8)
def _cached(formats: tuple[Format, ...], named: str | None) -> "Layouts":
    return Layouts(formats, named)


class Layouts:
    def __init__(self, formats: tuple[Format, ...], named: str | None) -> None:
        self._named = named
        self._chosen = [format for format in formats if named in (None, format.name) and not format.remedy]
        every = [format.layout for format in formats]
        self.gt_folders = _merged(layout.gt_folders for layout in every)
        self.sequence_folders = _merged(layout.sequence_folders for layout in every)
        self.run_folders = _merged(layout.run_folders for layout in every) + self.sequence_folders
        self.frame_folders = self.sequence_folders + _merged(layout.frame_folders for layout in every)
        self._run_names = [layout.run_names for layout in every if layout.run_names]
        self.gt_files = _merged(layout.gt_files for layout in every)
        self.all_suffixes = readable_suffixes()
        self.suffixes = {suffix for format in self._chosen for suffix in format.suffixes}
        own = self._chosen[0].suffixes if named else ()
        self.usual_suffix = (own or TEXT_FILE.suffixes)[0]  # for examples in messages
        self.video_suffixes = {s for format in self._chosen if format.by_video for s in format.suffixes}
        types = [file_type for format in formats for file_type in format.file_types]
        self._often_unrelated = {
            s for file_type in types if file_type.often_unrelated for s in file_type.suffixes
        }
        self._name_rules = [layout.name_in_stem for layout in every if layout.name_in_stem]
        self._pass_rules = [layout.passes_over for layout in every if layout.passes_over]

    def is_data(self, file: InputPath) -> bool:
        suffix = file.suffix
        if suffix not in self.suffixes:
            return False
        if suffix not in self._often_unrelated:
            return True
        claims = file_claims(Glance(file))
        if self._named:
            # Once its format is named, a general claim is enough.
            return any(claims.get(format) for format in self._chosen)
        return is_recognised(claims)

    def numbered_run(self, folder: InputPath) -> RunNames | None:
        return next((names for names in self._run_names if re.fullmatch(names.pattern, folder.name)), None)

    def not_passed_over(self, children: Children) -> list[InputPath]:
        return [
            child
            for child in children.values()
            if not any(rule(child, children) for rule in self._pass_rules)
        ]

    def name_in_stem(self, stem: str) -> str:
        return min([stem, *(rule(stem) for rule in self._name_rules)], key=lambda name: (len(name), name))

    def gt_files_among(self, children: Children, stem: str) -> list[InputPath]:
        """The likeliest files to be a sequence's ground truth: plain text, any other `stem`, or a format's own name."""
        files = {name.lower(): child for name, child in children.items() if not child.is_folder}
        ranks = [
            *([stem + suffix] for suffix in TEXT_FILE.suffixes),
            sorted(stem + suffix for suffix in self.all_suffixes),
            self.gt_files,
            # As the converters of ByteTrack and of MMTracking name the halves of a training video.
            *([f"{stem}_{half}_half.txt", f"{stem}_half-{half}.txt"] for half in ("val", "train")),
        ]
        held = [present for names in ranks if (present := [files[name] for name in names if name in files])]
        of_chosen = (kept for rank in held if (kept := [f for f in rank if f.suffix in self.suffixes]))
        return next(of_chosen, held[0] if held else [])

    def sequence_files(self, name: str, children: Children) -> list[InputPath]:
        """The files that could be the sequence whose folder this is."""
        rules = [format.layout.sequence_files for format in self._chosen if format.layout.sequence_files]
        files = {file for rule in rules for file in rule(name, children)}
        return [file for file in self.not_passed_over(children) if file in files] if files else []

    def groups(
        self, folder: InputPath, children: Children, options: ReadOptions, general: bool = False
    ) -> dict[str, FileGroup]:
        """The sequences that are made of many files; with `general`, those under a general claim."""
        claims, sources = {}, {}
        for format in self._chosen:
            if groups := format.layout.groups:
                claim, files = groups.find(children)
                if files and (claim or self._named) and (claim == Claim.GENERAL) == general:
                    claims[format] = claim or Claim.CERTAIN
                    sources[format] = {name: FileGroup(tuple(f), groups.read) for name, f in files.items()}
        return sources[only_strongest(claims, folder, options)] if claims else {}


def _merged(preferences: Iterable[tuple[str, ...]]) -> list[str]:
    """Each name once, after any that a format prefers to it."""
    ranked = sorted((rank, name) for names in preferences for rank, name in enumerate(names))
    return list(reversed(dict.fromkeys(name for _, name in reversed(ranked))))
