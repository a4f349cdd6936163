"""`Result`: the scores of a run, ways to look them up, and their JSON form."""

import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from trackscore.display import Displayed
from trackscore.errors import ChoiceError, InputError, InputWarning
from trackscore.forks import require_polars
from trackscore.metrics.catalogue import (
    DEFAULT_METRICS,
    families_named,
    field_named,
    refuse_if_at_best,
    why_absent,
)
from trackscore.metrics.family import Family
from trackscore.metrics.hota import USUAL_ALPHAS
from trackscore.wording import listed, quoted

if TYPE_CHECKING:
    import polars as pl

SCHEMA = 1
GROUP, POOLED, CLASS_MEAN = "group", "pooled", "class-mean"
_LONGEST_KEY_PART = 60  # MLflow takes keys of up to 250 characters


@dataclass(frozen=True)
class Row:
    """The scores of one tracker on one class, in one sequence or, where that is None, in all."""

    tracker: str
    label: str
    class_kind: str  # "all", "class", "group", "pooled" or "class-mean"
    sequence: str | None
    fields: dict[str, Any]
    curves: dict[str, list[Any]]
    set_aside: dict[str, int]
    more: dict[str, Any] = field(default_factory=dict)  # further keys of its JSON, kept for writing back


_ROW_KEYS = ("tracker", "class", "class_kind", "sequence", "fields", "curves", "set_aside")
_RESULT_KEYS = ("schema", "signature", "protocol", "ground_truth", "warnings", "results")


@dataclass(frozen=True, repr=False)
class Result(Displayed):
    """Scores by tracker, class and sequence. Ratios are fractions.

    `result["HOTA"]` is the score over all sequences. Where there are several trackers or classes, narrow the
    result first with `select`, `trackers` or `classes`.
    """

    _rows: tuple[Row, ...]
    signature: str
    protocol: dict[str, Any]
    warnings: list[InputWarning]
    _digests: dict[str, str]  # of each sequence's ground truth
    _more: dict[str, Any] = field(default_factory=dict)
    # By sequence, a digest of each part of the ground truth. A pickle that lacks it falls back on this default.
    _digest_parts: dict[str, dict[str, str]] | None = None
    # If only some of the ground truth was scored: {"of": how many sequences it has, "places": those of ours}.
    _shard: dict[str, Any] | None = field(default=None, compare=False)

    def __getitem__(self, name: str) -> Any:
        fields = self._only_row().fields
        if name in fields:
            return fields[name]
        refuse_if_at_best(str(name), fields)
        known = field_named(str(name))
        if known.name == "Frames" and known.name not in fields:
            raise ChoiceError("Frames is given only for single sequences.")
        if known.name not in fields:
            raise why_absent(known, fields)
        return fields[known.name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def keys(self) -> list[str]:
        return list(self.fields)

    @property
    def fields(self) -> dict[str, Any]:
        """Every field; one with a value for each alpha is given as its mean."""
        return dict(self._only_row().fields)

    @property
    def curves(self) -> dict[str, NDArray[Any]]:
        """The fields that have a value for each threshold: for HOTA's, each alpha."""
        return {
            name: np.array(curve, dtype=float if None in curve else None)
            for name, curve in self._only_row().curves.items()
        }

    @property
    def set_aside(self) -> dict[str, int]:
        """How many rows the protocol left out, by reason."""
        return dict(self._only_row().set_aside)

    @property
    def trackers(self) -> dict[str, Self]:
        return self._grouped("tracker")

    @property
    def classes(self) -> dict[str, Self]:
        return self._grouped("label")

    @property
    def sequences(self) -> dict[str, Self]:
        return self._grouped("sequence")

    def select(
        self,
        *,
        tracker: str | None = None,
        label: str | int | None = None,
        sequence: str | None = None,
        class_kind: str | None = None,
    ) -> Self:
        """The part that fits. `class_kind` tells the "pooled" row from a user's class of that name."""
        chosen = self
        for key, name in {
            "tracker": tracker,
            "label": label,
            "sequence": sequence,
            "class_kind": class_kind,
        }.items():
            chosen = chosen if name is None else chosen._grouped(key)[str(name)]
        return chosen

    def flat(self, prefix: str = "") -> dict[str, float]:
        """The scores as plain numbers, under keys that MLflow, Weights & Biases and TensorBoard accept.

        A key is the prefix, the tracker if there are several, the class if there are several, and the field:
        "val/HOTA", "val/car/HOTA" or "val/ours/car/HOTA". The pooled row has no class in its keys. Characters
        other than letters, digits and hyphens become underscores. Undefined values are left out.

        >>> from trackscore import Tracks, evaluate
        >>> gt = Tracks(frame=[1], id=[1], xywh=[[0, 0, 10, 10]])
        >>> evaluate(gt, gt).flat("val/")["val/HOTA_0"]
        1.0
        """
        rows = headline_rows(self)
        fields = {name: _key_part(name) for row in rows for name in row.fields}
        trackers = _key_parts({row.tracker: row.tracker for row in rows}, ())
        named = {
            (row.label, row.class_kind): row.label
            for row in rows
            if row.class_kind not in (POOLED, CLASS_MEAN)
        }
        # In MLflow's file store, a key cannot also be the folder of other keys.
        classes = _key_parts(named, [*fields.values(), CLASS_MEAN]) | {(CLASS_MEAN, CLASS_MEAN): CLASS_MEAN}
        rows_of = Counter(row.tracker for row in rows)
        classes_of = Counter(row.tracker for row in rows if row.class_kind == "class")
        flat: dict[str, float] = {}
        for row in rows:
            start = f"{prefix}{trackers[row.tracker]}/" if len(trackers) > 1 else prefix
            is_only_class = row.class_kind == "class" and classes_of[row.tracker] == 1
            if rows_of[row.tracker] > 1 and row.class_kind != POOLED and not is_only_class:
                start += f"{classes[row.label, row.class_kind]}/"
            flat |= {start + fields[name]: value for name, value in row.fields.items() if value is not None}
        return flat

    def to_polars(self) -> "pl.DataFrame":
        """A row for each tracker, class and sequence; `sequence` is null in the combined rows."""
        require_polars("to_polars")
        import polars as pl

        records = [
            dict(zip(_ROW_KEYS[:4], vars(row).values(), strict=False)) | row.fields for row in self._rows
        ]
        return pl.DataFrame(records, infer_schema_length=None, schema_overrides={"sequence": pl.String})

    def to_json(self) -> str:
        return json.dumps(self._document(), allow_nan=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            document = json.loads(text.lstrip("\ufeff") if isinstance(text, str) else text)
            if document["schema"] != SCHEMA:
                raise InputError(
                    f"This result has schema {quoted(document['schema'])}; this version of trackscore reads "
                    f"schema {SCHEMA}. Upgrade trackscore."
                )
            return cls._of_document(document)
        except InputError:
            raise
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
            raise InputError(f"This is not the JSON of a trackscore result: {cause}.") from None

    def _document(self) -> dict[str, Any]:
        rows = [dict(zip(_ROW_KEYS, vars(row).values(), strict=False)) | row.more for row in self._rows]
        warnings = [asdict(warning) for warning in self.warnings]
        truth: dict[str, Any] = {"sequences": self._digests}
        if self._digest_parts is not None:
            truth["parts"] = self._digest_parts
        if self._shard is not None:
            truth["shard"] = self._shard
        known = (SCHEMA, self.signature, self.protocol, truth, warnings, rows)
        return dict(zip(_RESULT_KEYS, known, strict=True)) | self._more

    @classmethod
    def _of_document(cls, document: dict[str, Any]) -> Self:
        warnings = [
            InputWarning(each["code"], each["message"], each.get("tracker"), each.get("sequence"))
            for each in document.get("warnings", [])
        ]
        rows = tuple(map(_row_of, document["results"]))
        if not rows:
            raise ValueError("it holds no scores")
        truth = document.get("ground_truth", {})
        digests = dict(truth.get("sequences", {}))
        parts = {name: dict(each) for name, each in truth["parts"].items()} if "parts" in truth else None
        more = {key: value for key, value in document.items() if key not in _RESULT_KEYS}
        signature, protocol = str(document["signature"]), dict(document["protocol"])
        if (shard := truth.get("shard")) is not None:
            shard = {
                "of": int(shard["of"]),
                "places": {name: int(at) for name, at in shard["places"].items()},
            }
        return cls(rows, signature, protocol, warnings, digests, more, parts, shard)

    def _only_row(self) -> Row:
        rows = headline_rows(self)
        # Beside a single class, further rows are only for those who ask.
        if not any(row.class_kind == POOLED for row in rows):
            rows = [row for row in rows if row.class_kind != GROUP] or rows
        for key in ("tracker", "label", "class_kind", "sequence"):
            if len(choices := _distinct(getattr(row, key) for row in rows)) > 1:
                raise ChoiceError(
                    f"There are several scores. Choose one with .select({key}=...): "
                    f"{listed(map(repr, choices), most=20, last='or')}."
                )
        return rows[0]

    def _grouped(self, key: str) -> dict[str, Self]:
        groups: dict[str, list[Row]] = {}
        for row in self._rows:
            if (name := getattr(row, key)) is not None:
                groups.setdefault(name, []).append(row)
        parts = _Choices()
        for name, rows in groups.items():
            warnings = [each for each in self.warnings if getattr(each, key, None) in (None, name)]
            parts[name] = replace(self, _rows=tuple(rows), warnings=warnings)
        return parts


# What the rest of the package needs of a result is here, since every public member is a promise to users.


def all_rows(result: Result) -> tuple[Row, ...]:
    return result._rows  # noqa: SLF001


def headline_rows(result: Result) -> list[Row]:
    """The rows over all sequences, unless the result has been narrowed to one."""
    rows = all_rows(result)
    return [row for row in rows if row.sequence is None] or list(rows)


def overall(result: Result) -> Result:
    """One tracker's scores over all its classes."""
    kinds = {row.class_kind for row in all_rows(result)}
    if len(kinds) == 1:
        return result
    return result.select(class_kind=POOLED if POOLED in kinds else "class")


class TruthDigests(NamedTuple):
    """By sequence, what the ground truth was."""

    whole: dict[str, str]
    parts: dict[str, dict[str, str]]  # empty in a result of version 0.1.0


def truth_digests(result: Result) -> TruthDigests:
    return TruthDigests(result._digests, result._digest_parts or {})  # noqa: SLF001


def with_rows(result: Result, rows: Iterable[Row]) -> Result:
    return replace(result, _rows=tuple(rows))


def with_truth_digests(result: Result, digests: TruthDigests) -> Result:
    return replace(result, _digests=digests.whole, _digest_parts=digests.parts)


class Places(NamedTuple):
    """Where a shard's sequences stand among all those of the ground truth."""

    of: int
    places: dict[str, int]


def places_of(result: Result) -> Places | None:
    shard = result._shard  # noqa: SLF001
    return None if shard is None else Places(**shard)


def with_places(result: Result, places: Places | None) -> Result:
    """A result that holds every sequence is no shard."""
    return replace(result, _shard=places._asdict() if places and len(places.places) < places.of else None)


def with_json_keys(result: Result, keys: dict[str, Any]) -> Result:
    """With these keys in its JSON, after the usual ones."""
    return replace(result, _more=keys)


class _Choices(dict[str, Any]):
    def __missing__(self, name: object) -> Any:
        # Classes are often numbers.
        if str(name) in self:
            return self[str(name)]
        raise ChoiceError(
            f"There is no {quoted(name)}. Choose from {listed(map(repr, self), most=20, last='or')}."
        )


def _row_of(given: Mapping[str, Any]) -> Row:
    label, sequence, fields = str(given["class"]), given["sequence"], dict(given["fields"])
    if not all(value is None or isinstance(value, int | float) for value in fields.values()):
        raise ValueError("a field is not a number")
    return Row(
        str(given["tracker"]),
        label,
        str(given.get("class_kind", label if label in ("all", POOLED, CLASS_MEAN) else "class")),
        None if sequence is None else str(sequence),
        fields,
        dict(given.get("curves", {})),
        dict(given.get("set_aside", {})),
        {key: value for key, value in given.items() if key not in _ROW_KEYS},
    )


def _key_part(name: str) -> str:
    """
    >>> [_key_part(name) for name in ("HOTA(0)", "J&F", "ALTA@1.5s", "../traffic light")]
    ['HOTA_0', 'J_F', 'ALTA_1_5s', 'traffic_light']
    """
    return "_".join(re.findall(r"[\w-]+", name))


def _key_parts(names: Mapping[Any, str], reserved: Iterable[str]) -> dict[Any, str]:
    """A distinct part of a key for each of users' names, even where case is ignored, as it is in some file systems.

    Names that would clash gain a checksum, which does not depend on their order.
    """
    parts = {key: _key_part(name)[:_LONGEST_KEY_PART] for key, name in names.items()}
    uses = Counter(part.casefold() for part in [*parts.values(), *reserved, ""])
    unaltered = Counter(
        part.casefold()
        for part in [*(parts[key] for key in parts if parts[key] == names[key]), *reserved, ""]
    )
    for key, part in parts.items():
        if (unaltered if part == names[key] else uses)[part.casefold()] > 1:
            parts[key] = f"{part}_{zlib.crc32(ascii(key).encode()):08x}"
    return parts


def _distinct(items: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(items))


def families_of(result: Result) -> tuple[Family[Any], ...]:
    """They say what its fields mean, where several families have one of that name."""
    return families_named(tuple(result.protocol.get("metrics", DEFAULT_METRICS)), 0.5)


def alphas_of(result: Result) -> list[float]:
    """Those of HOTA's curves. A result that does not list them has the usual ones."""
    return list(result.protocol.get("alphas", USUAL_ALPHAS))
