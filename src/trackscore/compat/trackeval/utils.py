"""`trackeval.utils`: TrackEval's name for where its exception and its files' functions live."""

from trackscore.compat.trackeval.config import TrackEvalException
from trackscore.compat.trackeval.files import load_detail, write_detailed_results, write_summary_results

__all__ = ["TrackEvalException", "load_detail", "write_detailed_results", "write_summary_results"]
