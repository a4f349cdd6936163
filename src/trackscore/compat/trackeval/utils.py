"""`trackeval.utils`: TrackEval's name for where its exception and its scripts' helpers live."""

from trackscore.compat.trackeval.config import TrackEvalException, get_code_path, init_config
from trackscore.compat.trackeval.evaluator import validate_metrics_list
from trackscore.compat.trackeval.files import load_detail, write_detailed_results, write_summary_results
from trackscore.compat.trackeval.flags import update_config

__all__ = [
    "TrackEvalException",
    "get_code_path",
    "init_config",
    "load_detail",
    "update_config",
    "validate_metrics_list",
    "write_detailed_results",
    "write_summary_results",
]
