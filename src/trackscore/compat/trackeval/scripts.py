"""TrackEval's run_*.py scripts, from the table of data sets."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from trackscore.compat.trackeval import datasets, metrics
from trackscore.compat.trackeval.challenges import print_burst_means, robmots_configs, write_robmots_results
from trackscore.compat.trackeval.config import EVALUATION, Config, TrackEvalException
from trackscore.compat.trackeval.datasets.catalogue import KINDS, Kind
from trackscore.compat.trackeval.evaluator import Evaluator
from trackscore.compat.trackeval.flags import like_default
from trackscore.compat.trackeval.metrics.base import Metric
from trackscore.wording import quoted, suggestion

_LISTS = ("TRACKERS_TO_EVAL", "TRACKER_DISPLAY_NAMES", "CLASSES_TO_EVAL", "SEQ_INFO", "METRICS", "BENCHMARKS")
_METRIC_ORDER = ("HOTA", "CLEAR", "Identity", "VACE", "IDEucl", "JAndF", "TrackMAP")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TrackEvalException(f"{message}. See {self.prog} --help.")


def run_script(arguments: Sequence[str]) -> bool:
    """Whether every tracker was scored. The first argument names the data set."""
    given = vars(_parser().parse_args(arguments))
    kind = given.pop("kind")
    config = _defaults(kind) | {key: _value(key, each, _defaults(kind)[key]) for key, each in given.items()}
    evaluator, chosen = Evaluator(config), _metrics(kind, config)
    parts = robmots_configs(config) if kind.name == "RobMOTS" else [config]
    data = [getattr(datasets, kind.name)(each) for each in parts]
    results, messages = evaluator.evaluate(data, chosen)
    if any(message != "Success" for each in messages.values() for message in each.values()):
        return False
    if kind.name == "BURST":
        print_burst_means(results[kind.name], data[0])
    if kind.name == "RobMOTS":
        write_robmots_results(results, config)
    return True


def _defaults(kind: Kind) -> Config:
    return EVALUATION | kind.defaults | kind.script


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        "trackscore trackeval", description="TrackEval's scripts, with their flags and output files."
    )
    commands = parser.add_subparsers(metavar="DATASET", required=True)
    for kind in KINDS:
        command = commands.add_parser(kind.command, help=kind.name, argument_default=argparse.SUPPRESS)
        command.set_defaults(kind=kind)
        for key, default in _defaults(kind).items():
            shown = " ".join(default) if isinstance(default, list) else repr(default)
            metavar = "True|False" if isinstance(default, bool) else "NAME" if key in _LISTS else "VALUE"
            command.add_argument(
                f"--{key}", nargs="+" if key in _LISTS else None, metavar=metavar, help=shown
            )
    return parser


def _value(key: str, given: Any, default: Any) -> Any:
    if given in ("None", ["None"]) and (default is None or key in ("LOG_ON_ERROR", "OUTPUT_FOLDER")):
        return None
    if key == "SEQ_INFO":
        return dict.fromkeys(given)
    return like_default(key, given, default)


def _metrics(kind: Kind, config: Config) -> list[Metric]:
    """In the script's own order, whatever the order of the flag's values. Count comes unasked."""
    known = dict.fromkeys([*kind.metric_order, *_METRIC_ORDER])
    for name in config["METRICS"]:
        if name not in (*known, "Count"):
            raise TrackEvalException(
                f"--METRICS: there is no metric {quoted(name)}. {suggestion(name, known)}"
            )
    shared = {key: config[key] for key in ("PRINT_CONFIG", "THRESHOLD") if key in config}
    chosen = (name for name in known if name in config["METRICS"])
    return [getattr(metrics, name)(shared | kind.metric_configs.get(name, {})) for name in chosen]
