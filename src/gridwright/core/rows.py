"""The forgiving reader's first half: from lines of text to rows of fields.

It sheds what surrounds a grid (comments, a title, a spreadsheet's empty margins) and splits the rest.
What a field means is left to `masks` and `numbers`.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from gridwright.core import limits
from gridwright.core.errors import LimitError, notes, quoted
from gridwright.core.pasted import plain_lines
from gridwright.core.text import Source

_DELIMITERS = "\t;,|"
_FILLING = str.maketrans("", "", _DELIMITERS + "\"'")
_SHEET_ERROR = re.compile(r'\s*"?(#N/A|#[A-Z]+(?:/0)?[!?])"?(?:[,;\t]|$)')
_SEPARATOR_HINT = re.compile(r'"?sep=.?"?\s*', re.IGNORECASE)
_TABLE_RULE = re.compile(r"\s*+\|(?: *+:?-{3,}+:? *+\|)++\s*+")  # Under the first row of a Markdown table.
_FIELD = re.compile(rf"""[^\s{_DELIMITERS}"']+""")
_NO_TITLE = re.compile(r"\W*(?:nan?|inf|none|null|true|false|0x[0-9a-f]+)\W*", re.IGNORECASE)
_SECOND_MATRIX = re.compile(r"\][\s,]*+\][^\[\]]*+\[")
_ROW_END_IN_ONE_LIST = r""";|(?<=[#.]{2}["']),"""  # `[1 0; 1 1]` or `["#.", "##"]`.
_SEPARATORS = str.maketrans(dict.fromkeys(_DELIMITERS + "/&", " "))
_PLAIN_NUMBERS = re.compile(r"^((?:[0-9.,;| \t]++|-(?=[0-9]))++\n)", re.MULTILINE)
_COUNTED_AT_ONCE = 2**18


@dataclass(frozen=True)
class Line:
    """One row's text, and the line of the source on which it stands."""

    number: int
    text: str


@dataclass(frozen=True)
class Row:
    """One row's fields. `delimited` rows had commas or the like, so a field of theirs may be empty."""

    line: int
    fields: list[str]
    delimited: bool

    @property
    def is_empty(self) -> bool:
        return not any(self.fields)


def pieces_of(text: str) -> Iterator[str]:
    """The text in short pieces, which end with a line if they can, so that counting takes little memory."""
    start = 0
    while start < len(text):
        end = text.rfind("\n", start, start + _COUNTED_AT_ONCE) + 1 or start + _COUNTED_AT_ONCE
        yield text[start:end]
        start = end


def require_few_fields(source: Source, most_cells: int = limits.GRID_CELLS) -> None:
    """Refuse at a glance a text that is too long for a grid. The exact limit is applied once it is read.

    A line of plain numbers is surely data, or else a size. Any other may be a comment, so those get some slack.
    """
    limits.require_within(source.text.count("\n"), limits.GRID_CELLS, "lines")
    plain = others = 0
    for piece in pieces_of(source.text):
        parts = _PLAIN_NUMBERS.split(piece)  # Other text and plain lines, by turns.
        others += _count_fields(parts[::2])
        plain += _count_fields(parts[1::2])
        if plain > most_cells + 2 or plain + others > most_cells + most_cells // 10:
            raise too_many(source, "cells", most_cells)


def _count_fields(parts: list[str]) -> int:
    return len("".join(parts).translate(_SEPARATORS).split())


def too_many(source: Source, what: str, limit: int) -> LimitError:
    """The refusal of a text that was counted only until it passed the limit."""
    return LimitError(f"{source.name}: there are too many {what}: the limit is {limit:,}")


def data_lines(source: Source, uncomment: Callable[[str], str], is_title: Callable[[str], bool]) -> list[Line]:
    """The rows of a grid as text, blank ones between them included.

    `uncomment` gives a line without its comment, and `is_title` judges the first line that is left.
    """
    lines: list[Line] = []
    for number, raw in enumerate(plain_lines(source), start=1):
        if error := _SHEET_ERROR.match(raw):  # It would pass for a comment, and its row would be lost.
            raise source.error(f"{quoted(error[1])} is a spreadsheet's error, not data", number)
        text = "" if _TABLE_RULE.fullmatch(raw) else uncomment(raw)
        was_comment = text != raw and is_blank(text)
        if not was_comment and (lines or not (is_blank(text) or _SEPARATOR_HINT.fullmatch(text))):
            lines.append(Line(number, text))
    second = next((line for line in lines[1:] if not is_blank(line.text)), None)
    if second and is_title(lines[0].text) and not _is_spoilt_row(lines[0].text, second.text):
        title = lines.pop(0)
        if _are_numbered(title, lines):
            raise source.error("the first column seems to number the rows: delete it, or this line", title.number)
        shown = quoted(title.text.strip(_DELIMITERS + ' "'))
        notes.info(f"{source.name}: skipped line {title.number} as a title: {shown}")
    brackets = sum(line.text.count("[") for line in lines)
    if brackets > 1:
        lines = _unwrapped(source, lines)
    rows = [Line(line.number, part) for line in lines for part in _split_rows(line.text, brackets)]
    filled = [index for index, row in enumerate(rows) if not is_blank(row.text)]
    if not filled:
        raise source.error("there is no grid here")
    return rows[filled[0] : filled[-1] + 1]


def _unwrapped(source: Source, lines: list[Line]) -> list[Line]:
    """The lines of `[[a], [b]]`, with each row that runs over several, as NumPy prints a long one, joined."""
    if _SECOND_MATRIX.search("".join(line.text for line in lines)):
        raise source.error("the brackets hold more than one matrix")
    groups: list[list[Line]] = []
    depth = 0
    for line in lines:
        if depth < 2:
            groups.append([])
        groups[-1].append(line)
        depth += line.text.count("[") - line.text.count("]")
    return [Line(group[0].number, " ".join(line.text for line in group)) for group in groups]


def is_blank(text: str) -> bool:
    """Whether a line holds nothing but separators."""
    return not text.translate(_FILLING).strip()


def _are_numbered(header: Line, lines: list[Line]) -> bool:
    """Whether the header names every column but the first, which counts the rows, as pandas and R write a table."""
    if not header.text.startswith((*_DELIMITERS, '""', '"V1"', "   ")):
        return False
    spaced = not set(header.text) & set(_DELIMITERS)
    names = len(_FIELD.findall(header.text if spaced else header.text.replace(" ", "")))
    rows = (fields for line in lines if (fields := _FIELD.findall(line.text)))
    first = next(rows)
    return (
        len(first) == names + 1
        and first[0] in ("0", "1")
        and all(row[0] == str(number) for number, row in enumerate(rows, start=int(first[0]) + 1))
    )


def _is_spoilt_row(first: str, second: str) -> bool:
    """Whether a first line is like the second but for one word, or for words such as NaN. `Level 1` is not."""
    if first.rstrip().endswith((":", "=")):  # As MATLAB and Julia announce a matrix.
        return False
    field = rf"[^{_DELIMITERS}]+" if set(second) & set(_DELIMITERS) else r"\S+"
    fields = re.findall(field, first)
    words = [word for word in fields if any(map(str.isalpha, word))]
    one_stray_word = len(words) == 1 and not re.fullmatch(r"\s*[^\W\d]+ +\d+\s*", first)
    alike = 1 < len(fields) == len(re.findall(field, second))
    return alike and (one_stray_word or all(map(_NO_TITLE.fullmatch, words)))


def _split_rows(text: str, brackets: int) -> list[str]:
    """The rows on one line, of a text with so many opening `brackets`: `a/b`, `[a; b]` or `[[a], [b]]`."""
    if brackets:
        rows = (
            row.strip("[], \t") for row in re.split(_ROW_END_IN_ONE_LIST if brackets == 1 else r"\][\s,;]*\[", text)
        )
        return [row for row in rows if row]
    return text.rstrip().removesuffix("/").split("/") if "/" in text else [text]


def split_fields(source: Source, lines: list[Line]) -> list[Row]:
    """Each line's fields, without the empty columns that spreadsheets leave on the left and right."""
    rows, count = [], 0
    for line in lines:
        rows.append(_split(source, line))
        count += len(rows[-1].fields)
        limits.require_within(count, 2 * limits.GRID_CELLS, "fields")
    used = [[column for column, field in enumerate(row.fields) if field] for row in rows if not row.is_empty]
    left, right = min(columns[0] for columns in used), max(columns[-1] for columns in used)
    return [Row(row.line, row.fields[left : right + 1], row.delimited) for row in rows]


def _split(source: Source, line: Line) -> Row:
    delimiter = next((mark for mark in _DELIMITERS if mark in line.text.rstrip("\t ")), None)
    if delimiter is None and "\t" in line.text and " " not in line.text.strip():
        delimiter = "\t"
    if delimiter is None:
        return Row(line.number, [field.strip("\"'") for field in line.text.split()], delimited=False)
    try:
        fields = next(csv.reader([line.text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise source.error(str(error), line.number) from None
    return Row(line.number, [field.strip(" \t'") for field in fields], delimited=True)


def require_rectangle(source: Source, lines: list[int], widths: list[int]) -> None:
    """Refuse rows of unequal width, naming the first that differs from most."""
    if len(set(widths)) > 1:
        ((usual, _),) = Counter(widths).most_common(1)
        row = next(row for row, width in enumerate(widths) if width != usual)
        cause = f"this row is {widths[row]} wide, but row {widths.index(usual)} is {usual} wide"
        raise source.error(cause, lines[row], row)
    limits.require_within(len(widths) * widths[0], limits.GRID_CELLS, "cells")
