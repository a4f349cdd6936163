"""The lists of events that the overview's counts open. Each event is a line of text and a link to the player."""

from collections.abc import Iterator, Sequence
from typing import Any

from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.shared.tables import video_numbers
from trackscore.arrays import Ints
from trackscore.html_report import budget
from trackscore.html_report.budget import short_name
from trackscore.html_report.overview import event_runs
from trackscore.html_report.overview.event_runs import EventFinder, Events
from trackscore.html_report.overview.links import Links
from trackscore.html_report.scenes.packing import packed
from trackscore.immutable import immutable
from trackscore.render.layout.data_frames import frame_range
from trackscore.wording import counted

_SENTENCES = {
    event_runs.MISSED: "Object {gt} is missed",
    event_runs.FALSE: "Track {pred} is false",
    event_runs.LOOSE: "Track {pred} lies loosely on object {gt}",
    event_runs.MISNAMED: "Object {gt} is reported as {pred}",
    event_runs.SWITCHED: "Object {gt} goes from track {former} to {pred}",
    event_runs.HANDED_OVER: "Track {pred} goes from object {former} to {gt}",
}
_CHANGES_OF_ID = (event_runs.SWITCHED, event_runs.HANDED_OVER)


@immutable
class _List:
    title: str
    tracker: str
    parts: Sequence[AnalysedPart]
    starts: Ints  # of each part's rows, on the side that the events are of
    events: Events  # no more than a list may hold
    total: int


class EventLists:
    """Collects the lists of all trackers, so that they can share the budget."""

    def __init__(self, links: Links) -> None:
        self._links = links
        self._lists: list[_List] = []

    def add(self, title: str, tracker: str, finder: EventFinder, events: Events) -> int | None:
        """The list's number, or None if it would be empty."""
        if not events:
            return None
        side = finder.pred if events.what[0] == event_runs.FALSE else finder.gt
        kept = events.take(list(range(min(len(events), budget.EVENTS_IN_A_LIST))))
        self._lists.append(_List(title, tracker, finder.parts, side.starts, kept, len(events)))
        return len(self._lists) - 1

    def packed(self) -> str:
        shares = budget.fair_shares([len(each.events) for each in self._lists], budget.EVENTS)
        return packed([self._document(*each) for each in zip(self._lists, shares, strict=True)])

    def _document(self, listed: _List, most: int) -> dict[str, Any]:
        events = listed.events.take(slice(max(1, most)))
        note = f"There {'is' if listed.total == 1 else 'are'} {counted(listed.total, 'event')}."
        if len(events) < listed.total:
            note = f"These are the longest {len(events):,} of {listed.total:,} events; "
            note += "trackscore explain --show matches has every error."
        if any(what in _CHANGES_OF_ID for what in events.what.tolist()):
            note += " The length of a change of id is the number of frames matched until the next."
        if not all(what in _CHANGES_OF_ID for what in events.what.tolist()):
            note += " Errors in consecutive frames are one event."
        rows = list(self._rows(listed, events))
        return {"title": listed.title, "note": note, "columns": list(zip(*rows, strict=True))}

    def _rows(self, listed: _List, events: Events) -> Iterator[tuple[str, str, str, int, str | None]]:
        """Where, when, what, how long, and the link."""
        by_class = len({part.label for part in listed.parts}) > 1
        of_part = listed.starts.searchsorted(events.first, side="right") - 1
        first_rows, last_rows = (rows - listed.starts[of_part] for rows in (events.first, events.last))
        columns = (of_part, events.what, first_rows, last_rows, events.length, events.former)
        for at, what, row, last_row, length, former in zip(*(c.tolist() for c in columns), strict=True):
            part = listed.parts[at]
            frames = (part.facts.pred if what == event_runs.FALSE else part.facts.gt).frame
            first, last, video = int(frames[row]), int(frames[last_row]), None
            if part.videos:
                joined = part.videos[video_numbers(part, frames[row : row + 1])[0]]
                first, last, video = first - joined.shift, last - joined.shift, joined.name
            names = _names(part, what, row, former)
            subject = {"pred": names["pred"]} if what == event_runs.FALSE else {"gt": names["gt"]}
            yield (
                short_name(video or part.sequence) + (f" · {short_name(part.label)}" if by_class else ""),
                frame_range(first, last),
                _SENTENCES[what].format_map({key: short_name(name) for key, name in names.items()}),
                length,
                self._links.to(
                    part.sequence, part.label, listed.tracker, video=video, frame=first, **subject
                ),
            )


def _names(part: AnalysedPart, what: int, row: int, former: int) -> dict[str, str]:
    """For the event's sentence."""
    gt, pred = part.details.gt, part.details.pred
    if what == event_runs.FALSE:
        return {"pred": pred.names[pred.track[row]]}
    names = {"gt": gt.names[gt.track[row]]}
    if what != event_runs.MISSED:
        names["pred"] = pred.names[pred.track[part.facts.seen.of_gt[row]]]
    if what in _CHANGES_OF_ID:
        names["former"] = (pred if what == event_runs.SWITCHED else gt).names[former]
    return names
