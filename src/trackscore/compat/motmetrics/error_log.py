"""The log of errors that OC-SORT's scripts ask for, from the copy of py-motmetrics that they come with."""

from collections.abc import Iterator

from trackscore.compat.motmetrics.events import FP, MISS, RAW, SWITCH, TRANSFER, Events


def log_lines(events: Events) -> Iterator[str]:
    """A miss is `FN frame object`, and a false positive `FP frame hypothesis`.

    A SWITCH or ASCEND gives the object, the frame and hypothesis of its last match, and the new frame and
    hypothesis. A TRANSFER or MIGRATE gives the same with the sides exchanged.
    """
    last_of_object: dict[float, tuple[float, float]] = {}
    last_frame: dict[float, float] = {}  # by hypothesis
    # By hypothesis. An object that only keeps its partner does not become its owner again.
    owner: dict[float, float] = {}
    transfers = False
    for frame, kind, gt, pred in _without_raw(events):
        if kind == MISS:
            yield _line("FN", frame, gt)
        elif kind == FP:
            yield _line("FP", frame, pred)
        elif kind >= TRANSFER:
            # These come just before their pair's MATCH or SWITCH.
            transfers |= kind == TRANSFER
        else:
            if kind == SWITCH:
                yield _line("SWITCH" if pred in owner else "ASCEND", gt, *last_of_object[gt], frame, pred)
            if transfers:
                word = "TRANSFER" if gt in last_of_object else "MIGRATE"
                yield _line(word, pred, last_frame[pred], owner[pred], frame, gt)
            if transfers or pred not in owner:
                owner[pred] = gt
            last_of_object[gt], last_frame[pred], transfers = (frame, pred), frame, False


def _without_raw(events: Events) -> Iterator[tuple[float, int, float, float]]:
    columns = events.frame_ids.take(events.step), events.kind, events.gt_id, events.pred_id
    return zip(*(column[events.kind != RAW].tolist() for column in columns), strict=True)


def _line(word: str, *numbers: float) -> str:
    return f"{word} {' '.join(str(int(number)) for number in numbers)}\n"
