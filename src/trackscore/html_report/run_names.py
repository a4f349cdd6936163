"""Short labels for runs, whose names are often long and differ in only a word or two."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from trackscore.wording import printable

_SHORT_ENOUGH = 32
_LONGEST = 44
_WORD = re.compile(r"[-_/\\ ,=]*[^-_/\\ ,=]+|[-_/\\ ,=]+")  # with the separators before it
_SEPARATORS = "-_/\\ ,="


def run_labels(names: Iterable[str]) -> dict[str, str]:
    """By name, a distinct label. Long names that begin with the same word lose the other words that they share.

    >>> runs = [f"bytetrack_yolox_x_mot17_lr_{rate}_1440x800_seed1" for rate in (0.1, 0.2)]
    >>> list(run_labels(["sort", *runs]).values())
    ['sort', 'bytetrack…lr_0.1…', 'bytetrack…lr_0.2…']
    """
    labels = {name: printable(name) for name in names}
    families: dict[str, dict[str, list[str]]] = {}
    for name, text in labels.items():
        if len(text) > _SHORT_ENOUGH:
            words = _WORD.findall(text)
            families.setdefault(words[0], {})[name] = words
    for family in families.values():
        shared = _shared_places(list(family.values()))
        labels |= {name: _cut(_without(words, shared)) for name, words in family.items()}
    uses = Counter(labels.values())
    return {
        name: f"{label} ({at})" if uses[label] > 1 else label
        for at, (name, label) in enumerate(labels.items(), start=1)
    }


def relabelled(text: str, labels: Mapping[str, str]) -> str:
    """A sentence with each long name's label in its place."""
    long = sorted((name for name in labels if len(name) > _SHORT_ENOUGH), key=len, reverse=True)
    return re.sub("|".join(map(re.escape, long)), lambda found: labels[found[0]], text) if long else text


def _shared_places(names: Sequence[list[str]]) -> set[int]:
    """Where all have the same word. Places from the end are negative."""
    if len(names) == 1:
        return set()
    if len(set(map(len, names))) == 1:
        return {at for at, words in enumerate(zip(*names, strict=True)) if len(set(words)) == 1}
    start = _alike_at_start(names)
    end = _alike_at_start([words[start:][::-1] for words in names])
    return {*range(start), *range(-end, 0)}


def _alike_at_start(names: Sequence[list[str]]) -> int:
    differing = (at for at, words in enumerate(zip(*names, strict=False)) if len(set(words)) > 1)
    return next(differing, min(map(len, names)))


def _without(words: list[str], shared: set[int]) -> str:
    kept = [at == 0 or not {at, at - len(words)} & shared for at in range(len(words))]
    # A bare number needs the word that says what it is.
    for at in reversed(range(1, len(words))):
        if kept[at] and words[at].lstrip(_SEPARATORS)[:1].isdigit():
            kept[at - 1] = True
    label = words[0]
    for word, keeps, kept_before in zip(words[1:], kept[1:], kept, strict=False):
        if keeps:
            label += word if kept_before else word.lstrip(_SEPARATORS)
        elif kept_before:
            label += "…"
    return label


def _cut(label: str) -> str:
    start = _LONGEST // 3
    return label if len(label) <= _LONGEST else f"{label[:start]}…{label[start + 1 - _LONGEST :]}"
