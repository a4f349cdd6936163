"""One tracker's rows of a result, as gates look them up."""

from trackscore.errors import ChoiceError, InputError
from trackscore.metrics.catalogue import why_absent
from trackscore.metrics.family import Field
from trackscore.result import CLASS_MEAN, POOLED, Result, Row, all_rows, headline_rows

_MATCHES = ("HOTA_TP", "CLR_TP", "IDTP", "Det_TP", "HOTA_TP_paper")


class Scores:
    """`whose` begins each message. A class or sequence with nothing on either side may have no row."""

    def __init__(self, result: Result, whose: str) -> None:
        self.result, self.whose = result, whose
        headline = headline_rows(result)
        self.classes = {row.label: row for row in headline if row.class_kind in ("all", "class")}
        self._combined = {row.class_kind: row for row in headline if row.class_kind in (POOLED, CLASS_MEAN)}
        self._named = {row.label: row for row in headline} | self.classes

    @property
    def pooled(self) -> Row:
        return self._combined.get(POOLED) or next(iter(self.classes.values()))

    @property
    def class_mean(self) -> Row:
        return self._combined.get(CLASS_MEAN) or self.pooled

    def row(self, label: str | None) -> Row | None:
        """Over all sequences. With one class, the pooled row and the mean are that class's row."""
        if label in self._named:
            return self._named[label]
        return self.pooled if label in (None, POOLED, CLASS_MEAN) else None

    def sequences(self, label: str | None = None) -> dict[str, Row]:
        """Each sequence's row for one class, or for all classes together."""
        chosen = self.row(label)
        return {
            row.sequence: row
            for row in all_rows(self.result)
            if chosen and row.sequence is not None
            if (row.label, row.class_kind) == (chosen.label, chosen.class_kind)
        }

    def value(self, row: Row | None, field: Field) -> float | None:
        """None where it is undefined. Where there is no row, there was nothing to count."""
        if row is None:
            return 0 if field.unit == "count" else None
        if field.name == "Frames" and field.name not in row.fields:
            raise InputError(f"{self.whose}: Frames is given only for single sequences.")
        if field.name not in row.fields:
            raise ChoiceError(f"{self.whose}: {why_absent(field, row.fields)}")
        value: float | None = row.fields[field.name]
        return value


def has_truth(row: Row | None) -> bool:
    return bool(row and row.fields.get("GT_Dets"))


def has_predictions(row: Row | None) -> bool:
    return bool(row and row.fields.get("Dets"))


def has_matches(row: Row) -> bool:
    """Where no metric counted matches, rows on both sides stand for them."""
    counts = [row.fields[name] for name in _MATCHES if name in row.fields]
    return any(counts) if counts else has_truth(row) and has_predictions(row)
