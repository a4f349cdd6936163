"""Converting, and what it says."""

import warnings

import trackscore as ts


def convert(source, output, **options) -> str:
    """All that it warns of, in one text."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ts.convert(source, output, **options)
    return "\n".join(str(each.message) for each in caught if each.category is ts.InputWarning)


def scores(gt, pred, **options):
    """Of every class and sequence. Sequences' names may be incidental, so they are left out."""
    table = ts.evaluate(gt, pred, **options).to_polars()
    return table.select("HOTA", "LocA", "MOTA", "MOTP", "IDF1", "IDSW", "Frag").fill_nan(None).rows()
