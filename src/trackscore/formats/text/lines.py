"""The lines of a text file, measured against the limits before any is parsed."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.files.paths import InputPath, decode
from trackscore.formats.tables.totals import without_labelled_totals
from trackscore.tracks.origin import Origin

LARGE_BYTES = 2**24  # from here on a file is read in blocks

_LINE = re.compile(rb"([^\r\n]*)(?:\r\r\n|\r\n|\n|\r|\Z)")
_FEED, _RETURN = b"\n\r"


class TextFile:
    """Without the rows of totals at its end."""

    def __init__(self, path: InputPath, origin: Origin) -> None:
        self.path, self.origin = path, origin
        self.content: bytes | None = None  # of a file that is not large
        if path.size() <= LARGE_BYTES:
            self.content = without_labelled_totals(path.read())
            _refuse_long_lines(self.content, origin)

    @cached_property
    def most_lines(self) -> int:
        """No fewer than the lines that hold anything."""
        doing = f"Counting the rows of {self.path.name}"
        count, last = 0, b""
        for block in self.path.blocks(doing) if self.content is None else [self.content]:
            count += _line_ends(block) + (last == b"\r" and block[:1] not in b"\r\n")
            last = block[-1:]
        return count + (last != b"\n")

    def refuse_past_limits(self, titles: int, width: int) -> None:
        if self.content is not None and len(self.content) * width <= limits.ROWS:
            return
        lines, where, advice = self.most_lines, self.origin.name, limits.SPLIT_THE_SEQUENCE
        limits.refuse_past(limits.ROWS, lines - titles, "rows", where, advice)
        advice = f"Leave out the columns that are not scored. {advice}"
        limits.refuse_past(limits.TABLE_CELLS, lines * width, "cells", where, advice)

    def first_lines(self) -> Iterator[str]:
        """One by one, since only the first few are wanted."""
        name = self.origin.name
        for block, before in self.blocks() if self.content is None else [(self.content, 0)]:
            for number, match in enumerate(_LINE.finditer(block), start=before + 1):
                if self.content is None and not match[0]:
                    break
                limits.refuse_past(limits.PREAMBLE_LINES, number, "lines before the first row", name)
                yield decode(match[1], name, number)

    def blocks(self, doing: str = "") -> Iterator[tuple[bytes, int]]:
        """Whole lines that end in line feeds, with the number of lines before them."""
        before = 0
        for block in self._whole_rows(doing):
            block = with_line_feeds(block)
            _refuse_long_lines(block, self.origin, before)
            yield block, before
            before += int(np.count_nonzero(np.frombuffer(block, np.uint8) == _FEED))

    def _whole_rows(self, doing: str) -> Iterator[bytes]:
        """The last block is never short, so that it holds all the totals and shows what a usual row is."""
        blocks = self.path.blocks(doing)
        held, ahead, passed = next(blocks, b""), next(blocks, b""), 0
        for further in blocks:
            end = _end_of_rows(held)
            yield held[:end]
            held, ahead, passed = held[end:] + ahead, further, passed + end
        yield without_labelled_totals(held + ahead, lambda word: self._holds(word, passed))

    def _holds(self, word: bytes, end: int) -> bool:
        """Whether it stands below the first line and before this many bytes."""
        tail, left = b"", end
        for number, block in enumerate(self.path.blocks()):
            if left <= 0:
                break
            start = 0 if number else max(block.find(b"\n"), 0)
            if word in tail + block[start:left]:
                return True
            tail, left = block[-len(word) :], left - len(block)
        return False


def with_line_feeds(content: bytes) -> bytes:
    if b"\r" not in content:
        return content
    # Python's csv module on Windows ends lines with two carriage returns unless told not to.
    return content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _end_of_rows(block: bytes) -> int:
    """The end of its last line; or of an earlier one, if that line ends within a quoted cell."""
    ending = b"\n" if b"\n" in block else b"\r"
    last = end = (block.rfind(b"\n") + 1) or (block.rstrip(b"\r").rfind(b"\r") + 1)
    if not last:
        return len(block) if len(block) > limits.LINE_BYTES else 0
    marks = block.count(b'"', 0, end) if b'"' in block else 0
    while marks % 2 and last - end < limits.LINE_BYTES:
        earlier = block.rfind(ending, 0, end - 1) + 1
        marks, end = marks - block.count(b'"', earlier, end), earlier
    # A mark that nothing closes nearby is part of a word, or else a fault that the parser will name.
    return last if marks % 2 else end


def _line_ends(block: bytes) -> int:
    """Line feeds, and carriage returns that text follows."""
    codes = np.frombuffer(block, np.uint8)
    count = np.count_nonzero(codes == _FEED)
    if b"\r" in block:
        count += np.count_nonzero((codes[:-1] == _RETURN) & (codes[1:] != _FEED) & (codes[1:] != _RETURN))
    return int(count)


def _refuse_long_lines(content: bytes, origin: Origin, lines_before: int = 0) -> None:
    start = 0
    while (end := start + limits.LINE_BYTES + 1) <= len(content):
        last = content.rfind(b"\n", start, end)
        last = content.rfind(b"\r", start, end) if last < 0 else last
        if last < 0:
            # For a binary file, that it is not text is the better message.
            decode(content[: content.rfind(b"\n", 0, limits.LINE_BYTES) + 1], origin.name, lines_before + 1)
            line = lines_before + (content.count(b"\n", 0, start) or content.count(b"\r", 0, start)) + 1
            raise InputError(f"{origin.at(line)}: the line is past the limit of {limits.LINE_BYTES:,} bytes.")
        start = last + 1
