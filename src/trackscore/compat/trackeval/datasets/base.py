"""What every data-set class does: check its config, find its files, and have the core prepare its sequences."""

import os
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import partial
from inspect import getattr_static
from typing import Any, ClassVar, NamedTuple

from trackscore.compat.trackeval.config import (
    EVALUATION,
    FOR_EVERY_METRIC,
    Config,
    TrackEvalException,
    as_trackeval_errors,
    refuse_changed,
    settled,
    warn,
)
from trackscore.compat.trackeval.datasets.box_overlap import box_ious
from trackscore.compat.trackeval.datasets.catalogue import Kind
from trackscore.compat.trackeval.datasets.layouts import MotChallenge, Tao, subfolders
from trackscore.compat.trackeval.edits import ABSENT, OWN_RULES, Fixed, not_honoured, refuse_edits
from trackscore.compat.trackeval.sequence_data import ClassViews, SequenceData, empty_sequence
from trackscore.errors import InputError
from trackscore.evaluation.ground_truth import GroundTruth
from trackscore.evaluation.scoring import Evaluation, ground_truth
from trackscore.evaluation.sequence import SequenceCounts
from trackscore.formats.discovery.sequences import SequenceSources
from trackscore.formats.files.progress import Progress
from trackscore.matching.prepared import View
from trackscore.wording import counted, quoted, suggestion

# Where TrackEval's subclasses put their own rules. Nothing here would call them.
_HOOKS = (
    "_load_raw_file",
    "_load_simple_text_file",
    "_calculate_similarities",
    "_calculate_box_ious",
    "_calculate_mask_ious",
    "_get_seq_info",
    "get_raw_seq_data",
    "get_preprocessed_seq_data",
)
# TrackEval's attribute for each option that it consults again whenever it reads a sequence.
_ATTRIBUTES = {
    "DO_PREPROC": "do_preproc",
    "BENCHMARK": "benchmark",
    "TRACKER_SUB_FOLDER": "tracker_sub_fol",
    "INPUT_AS_ZIP": "data_is_zipped",
    "MAX_DETECTIONS": "max_det",
}
_CHOOSING_RULES = ("DO_PREPROC", "BENCHMARK")


class Classes(NamedTuple):
    """One sequence. TrackEval reports every class in it, including those that it never meets."""

    present: dict[str, ClassViews]
    absent: ClassViews


class Dataset:
    kind: ClassVar[Kind]
    _calculate_box_ious = staticmethod(box_ious)

    def __init_subclass__(cls) -> None:
        if hook := next((name for name in _HOOKS if name in vars(cls)), None):
            raise TrackEvalException(
                f"{cls.__name__} overrides {hook}, which trackscore does not honour. {OWN_RULES}"
            )

    @classmethod
    def get_default_dataset_config(cls) -> Config:
        return deepcopy(cls.kind.defaults)

    @as_trackeval_errors()
    def __init__(self, config: Mapping[str, Any] | None = None) -> None:
        kind, name = self.kind, self.get_class_name()
        defaults = self.get_default_dataset_config()
        self.config = config = settled(config, defaults, name, [*EVALUATION, *FOR_EVERY_METRIC, *kind.script])
        self._check_options()
        self._first_config = dict(config)
        vars(self).update({name: config[option] for option, name in _ATTRIBUTES.items() if option in config})
        self._layout = layout = kind.layout(self._first_config)
        self._truth = layout.truth()
        self._latest: dict[str, dict[str, Classes]] = {}
        if not self._truth:
            raise TrackEvalException(f"{name}: no sequences are selected in {layout.gt_folder}.")
        self.seq_list, self.seq_lengths = list(layout.sequence_ids or self._truth), dict(layout.lengths)
        self._classes = tuple(kind.defaults["CLASSES_TO_EVAL"] or layout.classes())
        self.valid_classes = list(self._classes)
        self.class_list = list(
            dict.fromkeys(map(self._valid, config["CLASSES_TO_EVAL"] or self.valid_classes))
        )
        self._rules = kind.rules | layout.rules(self.class_list)
        self.should_classes_combine = kind.combines_classes
        self.super_categories = {
            group: [label for label in members if label in self.class_list]
            for group, members in kind.groups.items()
        }
        self.use_super_categories = bool(self.super_categories)
        self.gt_fol, self.tracker_fol = layout.spelled("GT_FOLDER"), layout.spelled("TRACKERS_FOLDER")
        beside_trackers = config["OUTPUT_FOLDER"] in (None, kind.defaults["OUTPUT_FOLDER"])
        self.output_fol = self.tracker_fol if beside_trackers else config["OUTPUT_FOLDER"]
        self.output_sub_fol = config["OUTPUT_SUB_FOLDER"]
        vars(self).update(layout.attributes() | deepcopy(self._rules))
        self.tracker_to_disp = self._trackers()
        self.tracker_list = list(self.tracker_to_disp)
        for tracker in self.tracker_list:
            layout.prediction(tracker, self.seq_list)

    @classmethod
    def get_class_name(cls) -> str:
        return cls.__name__

    def get_name(self) -> str:
        part = self.config.get("SUB_BENCHMARK")
        return f"{self.get_class_name()}.{part}" if part else self.get_class_name()

    def combined_classes(self) -> list[str]:
        return [label for label in self.get_eval_info()[2] if label not in self._layout.uncombined]

    def get_eval_info(self) -> tuple[list[str], list[str], list[str]]:
        return self.tracker_list, self.seq_list, self.class_list

    def get_display_name(self, tracker: str) -> str:
        return self.tracker_to_disp.get(tracker, tracker)

    def get_output_fol(self, tracker: str) -> str:
        return os.path.join(self.output_fol, tracker, self.output_sub_fol)  # noqa: PTH118

    @as_trackeval_errors()
    def get_raw_seq_data(self, tracker: str, seq: str) -> dict[str, Any]:
        """Something to pass to `get_preprocessed_seq_data`. It holds no raw boxes."""
        # One file of all sequences is read once for all of them, not once for each.
        if not isinstance(self._layout, Tao):
            self._latest = {tracker: self.prepared(self.ground_truth([seq]), tracker)}
        elif seq not in self._latest.get(tracker, ()):
            self._latest = {tracker: self.prepared(self.ground_truth([seq, *self.seq_list]), tracker)}
        classes, empty = self._latest[tracker][seq]
        return {
            "seq": seq,
            "num_timesteps": empty(View.ONE_CLASS).timeline.length,
            "prepared": (classes, empty),
        }

    def get_preprocessed_seq_data(self, raw_data: Mapping[str, Any], cls: str) -> SequenceData:
        classes, empty = raw_data["prepared"]
        return SequenceData(classes.get(self._valid(cls), empty), raw_data["seq"])

    def ground_truth(
        self, sequences: Iterable[str], jobs: int = 1, progress: Progress | None = None
    ) -> GroundTruth:
        """It is read once, however many trackers follow."""
        self._refuse_edits()
        # Only a file of many sequences can lack one, and there it means that nothing was found.
        options: Config = {"protocol": self._protocol, "sequences": list(sequences), "missing": "empty"}
        return ground_truth(SequenceSources(self._truth, self.gt_fol), progress, jobs=jobs, **options)

    def prepared(self, gt: GroundTruth, tracker: str) -> dict[str, Classes]:
        """Each sequence after the benchmark's rules. The script's own metric objects do the counting."""
        found = Evaluation.of(gt, [self._layout.prediction(tracker, list(gt.sources))])
        [pred] = found.trackers.values()
        evaluation = Evaluation(gt, found.plan.with_values(metrics=()), {tracker: pred})
        try:
            run = evaluation.score(lambda views, *_: views)
        except InputError as error:
            raise TrackEvalException(self._with_note_on_flags(str(error))) from None
        for warning in run.result.warnings:
            warn(self._with_note_on_flags(str(replace(warning, tracker=warning.tracker and tracker))))
        self._warn_of_untracked(tracker, run.counts[tracker])
        sequences = {}
        for name, counts in run.counts[tracker].items():
            classes = self._classes_of(counts)
            lengths = [views(View.ONE_CLASS).timeline.length for views in classes.values()]
            length = lengths[0] if lengths else gt.sources[name].rows().origin.length or 0
            sequences[name] = Classes(classes, empty_sequence(length))
        return sequences

    def _classes_of(self, counts: SequenceCounts) -> dict[str, ClassViews]:
        views = next((part.studied for part in counts.classes.values()), None)
        rows = {label: label for label in counts.classes} | self._layout.own_rows()
        held = counts.classes | counts.class_blind
        return {label: partial(views.view, label=row) for label, row in rows.items() if views and row in held}

    @property
    def _protocol(self) -> str:
        """Chosen on each use, since scripts set `do_preproc` after construction."""
        if isinstance(self.kind.protocol, str):
            return self.kind.protocol
        chosen = {
            option: getattr(self, _ATTRIBUTES[option]) for option in _CHOOSING_RULES if option in self.config
        }
        return self.kind.protocol(self._first_config | chosen)

    def _refuse_edits(self) -> None:
        refuse_edits(self, self._fixed(), self._first_config)
        for hook, ours in _OUR_HOOKS.items():
            if getattr_static(self, hook, None) is not ours:
                raise not_honoured(self, hook, None)
        _, sequences, classes = self.get_eval_info()
        lengths, choosing = self._layout.lengths, "SEQ_INFO" if "SEQ_INFO" in self.config else "GT_FOLDER"
        if not set(sequences) <= self._truth.keys():
            raise not_honoured(self, "seq_list that adds a sequence", choosing)
        keys = (self._layout.sequence_ids.get(name, name) for name in sequences)
        if any(self.seq_lengths.get(key) != lengths.get(key) for key in keys):
            raise not_honoured(self, "seq_lengths", choosing)
        for label in classes:
            if self._valid(label) != label:
                raise TrackEvalException(f"In class_list, write {quoted(label)} in lower case.")

    def _fixed(self) -> Fixed:
        kind, config = self.kind, self._first_config
        fixed: dict[str, tuple[Any, str | None]] = {
            "gt_fol": (str(self._layout.gt_folder), "GT_FOLDER"),
            "tracker_fol": (str(self._layout.trackers_folder), "TRACKERS_FOLDER"),
        }
        fixed |= dict.fromkeys(["class_name_to_class_id", *kind.data.split()], (ABSENT, None))
        fixed |= {name: (value, None) for name, value in self._rules.items()}
        for option, name in _ATTRIBUTES.items():
            if option in kind.fixed:
                fixed[name] = config[option], None
            elif option in config and option not in _CHOOSING_RULES:
                fixed[name] = config[option], option
        return fixed

    def _with_note_on_flags(self, message: str) -> str:
        """The core's messages name flags that TrackEval does not have."""
        if " --" not in message:
            return message
        can_skip_rules = "DO_PREPROC" in self.config and "DO_PREPROC" not in self.kind.fixed
        if "--protocol plain" in message and can_skip_rules and getattr(self, "do_preproc", False):
            return f"{message} (That flag belongs to `trackscore eval`. Here, set DO_PREPROC to False.)"
        return f"{message} (Such flags belong to `trackscore eval`.)"

    def _warn_of_untracked(self, tracker: str, counts: Mapping[str, SequenceCounts]) -> None:
        parts = [part for each in counts.values() for part in each.classes.values()]
        rows = sum(part.set_aside["untracked"] + part.set_aside["gt-untracked"] for part in parts)
        if rows and isinstance(self._layout, MotChallenge):
            warn(
                f"{tracker or self.tracker_fol}: {counted(rows, 'row')} with id -1 went unscored. TrackEval "
                "counts such rows under another track's id, so its numbers differ."
            )

    def _check_options(self) -> None:
        config, defaults, name = self.config, self.kind.defaults, self.get_name()
        refuse_changed(config, {key: defaults[key] for key in self.kind.fixed}, name)
        for key in ("TRACKERS_TO_EVAL", "TRACKER_DISPLAY_NAMES", "CLASSES_TO_EVAL"):
            if isinstance(config[key], str):
                raise TrackEvalException(f"{name}: {key} must be a list, such as [{quoted(config[key])}].")
        for key in ("OUTPUT_FOLDER", "SEQMAP_FOLDER", "SEQMAP_FILE"):
            # As `update_config` leaves them.
            if isinstance(config.get(key), list):
                raise TrackEvalException(f"{name}: {key} must be one path, not the list {config[key]}.")
        if not isinstance(config.get("SEQ_INFO") or {}, Mapping):
            raise TrackEvalException(f"{name}: SEQ_INFO must be a dict of lengths by sequence.")
        if not self.kind.has_splits and config["SPLIT_TO_EVAL"] != defaults["SPLIT_TO_EVAL"]:
            message = f"{name}: SPLIT_TO_EVAL chooses nothing here; GT_FOLDER and TRACKERS_FOLDER do."
            if config["GT_FOLDER"] == defaults["GT_FOLDER"]:
                raise TrackEvalException(message)
            warn(message)

    def _valid(self, given: str) -> str:
        label = given if given in self._classes else str(given).lower()
        if label not in self._classes:
            raise TrackEvalException(
                f"{quoted(given)} is an invalid class. {suggestion(label, self._classes)}"
            )
        return label

    def _trackers(self) -> dict[str, str]:
        """The name to display for each."""
        given, shown = self.config["TRACKERS_TO_EVAL"], self.config["TRACKER_DISPLAY_NAMES"]
        if shown is not None and (given is None or len(given) != len(shown)):
            raise TrackEvalException("TRACKER_DISPLAY_NAMES needs one name for each of TRACKERS_TO_EVAL.")
        trackers = subfolders(self._layout.trackers_folder) if given is None else list(map(os.fspath, given))
        if not trackers:
            raise TrackEvalException(
                f"There is no tracker's folder to score in {self.tracker_fol}. If the results lie there "
                "themselves, set TRACKERS_TO_EVAL to one empty name and TRACKER_SUB_FOLDER to ''."
            )
        return dict(zip(trackers, shown or trackers, strict=True))


# To tell when a script has replaced one, even on the base class.
_OUR_HOOKS = {name: vars(Dataset).get(name) for name in _HOOKS}
