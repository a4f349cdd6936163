"""What a prompt or a notebook shows for a result, an explanation, a comparison, a sweep or a check."""

from trackscore.render.layout.document import Block, as_html, as_text
from trackscore.render.layout.terminal import Terminal
from trackscore.render.scores import scores_document, warning_blocks
from trackscore.result import Result


def text_of(shown: object) -> str:
    return as_text(_document(shown), Terminal())


def html_of(shown: object) -> str:
    return as_html(_document(shown))


def _document(shown: object) -> list[Block]:
    if isinstance(shown, Result):
        return scores_document(shown) + warning_blocks(shown.warnings)
    # These load Polars, which showing a result should not wait for.
    from trackscore.analysis.comparison.data import ComparisonData
    from trackscore.analysis.explanation.data import ExplanationData
    from trackscore.analysis.suspects.data import CheckData
    from trackscore.analysis.sweep.data import SweepData
    from trackscore.render.comparison import comparison_document
    from trackscore.render.explanation.sections import explanation_document
    from trackscore.render.explanation.selection import Selection
    from trackscore.render.suspects import check_document
    from trackscore.render.sweep import sweep_document

    match shown:
        case CheckData():
            return check_document(shown) + warning_blocks(shown.warnings)
        case ExplanationData():
            blocks = explanation_document(shown, Selection())
        case ComparisonData():
            blocks = comparison_document(shown)
        case SweepData():
            blocks = sweep_document(shown)
        case _:
            raise TypeError(f"There is no document for a {type(shown).__name__}.")
    return blocks + warning_blocks(shown.result.warnings)
