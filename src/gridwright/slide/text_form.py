"""A board as text, in and out.

The shared reader takes any grid of numbers. What is peculiar to boards is put right before it sees them: a line
with the size, digits written without spaces, and a blank that is written as nothing at all.
"""

import re
from itertools import groupby
from math import isqrt

from gridwright.core.arrays import Int32Grid
from gridwright.core.errors import notes, quoted
from gridwright.core.numbers import parse_number, read_numbers, without_comment
from gridwright.core.rows import Line, data_lines, is_blank, require_few_fields
from gridwright.core.text import Source, parse_size
from gridwright.slide.rules import BoardLike

_BLANK_MARKS = "_x.-*"
_LONG_BLANK = re.compile(r"__+|[xX]{2,}|--+|\.\.+|\*\*+|\b(?:None|null)\b")
_FIELD = re.compile(r"[^\s,;|\"']+")
_PACKED_LENGTH = 1000
_FARTHEST_NUMBER = 2**62
_SIZE_LINE = re.compile(r'[\s",;]*([0-9]{1,9})(?:(?:\s*[xX×*]\s*|[\s",;]+)([0-9]{1,9}))?[\s",;]*')
_RULE = re.compile(r"(?=.*[-=]{3})(?=.*[+|])[-=+|: ]+")


def read_board(source: Source) -> BoardLike:
    """The rows of a board, or a flat list where the text is one line that may stand for a square."""
    require_few_fields(source)
    lines = [
        Line(line.number, _LONG_BLANK.sub(lambda mark: "_".rjust(len(mark[0])), row))
        for line in data_lines(source, _uncommented, _is_title)
        for row in _rows_in(line.text)
    ]
    if all(is_blank(line.text) for line in lines):
        raise source.error("there is no board here")
    if len(lines) == 1 and size_in(lines[0].text):
        raise source.error("a size is not a board: `gridwright slide scramble SIZE` makes one")
    shape, lines = _without_size(_unpacked(lines))
    lines = _with_marked_blank(source, _unpacked(lines))
    rows = [
        [max(-_FARTHEST_NUMBER, min(number or 0, _FARTHEST_NUMBER)) for number in row]
        for row in read_numbers(_rewritten(source, lines), blanks=_BLANK_MARKS)
    ]
    found = len(rows), len(rows[0])
    if shape and found == (1, shape[0] * shape[1]):
        return [rows[0][start : start + shape[1]] for start in range(0, found[1], shape[1])]
    if shape and found != shape:
        raise source.error(
            f"the first line gives the size {shape[0]}x{shape[1]}, but the board is {found[0]}x{found[1]}"
        )
    if len(rows) > 1 or any(without_comment(line).rstrip().endswith("/") for line in source.lines):
        return rows
    if isqrt(found[1]) ** 2 != found[1] and found[1] > 5:
        notes.info(f"{source.name}: read {found[1]} numbers as a single row; for several rows, put a / between them")
    return rows[0]


def size_in(text: str) -> tuple[int, int] | None:
    """Rows and columns, if `text` is a size. `123x45678` is a board."""
    return None if sorted(text.strip().lower()) == list("12345678x") else parse_size(text)


def _uncommented(line: str) -> str:
    """The line without its comment; nothing of a rule between the rows of a drawn table."""
    return "" if _RULE.fullmatch(line) else without_comment(line)


def _is_title(line: str) -> bool:
    return any(word != "array" for word in re.findall(r"[^\W\d_]{2,}", _LONG_BLANK.sub("", line)))


def _rows_in(text: str) -> list[str]:
    """The rows in tuples, as Python prints them, or between semicolons, as MATLAB takes them."""
    if "(" in text or ")" in text:
        return [row.strip("(), \t") for row in re.split(r"\)[\s,]*\(", text)]
    rows = text.rstrip("; ").split(";")
    return rows if all(len(_FIELD.findall(row)) > 1 for row in rows) and len(rows) > 1 else [text]


def _without_size(lines: list[Line]) -> tuple[tuple[int, int] | None, list[Line]]:
    """The shape that a first line gives, as `3` in the 42 school's files or as `2 3` or `2x3`, and the other lines."""
    first, *rest = lines
    size = _SIZE_LINE.fullmatch(first.text)
    if not size or not rest or rest[0].number == first.number:
        return None, lines
    rows, cols = int(size[1]), int(size[2] or size[1])
    words = [_FIELD.findall(line.text) for line in _unpacked(rest) if not is_blank(line.text)]
    widest = max(map(len, words), default=0)
    if first.text.strip().isdigit() and widest > 2:  # It cannot be a row.
        return (rows, cols), rest
    # A board's own first row may read as a size, as `2 x 3` does. But then the tiles below it run too high.
    fits = rows * cols > 3 and (len(words), widest) in ((rows, cols), (1, rows * cols))
    if fits and all((parse_number(word) or 0) < rows * cols for row in words for word in row):
        return (rows, cols), rest
    return None, lines


def _unpacked(lines: list[Line]) -> list[Line]:
    """Rows such as `123` with spaces between their tiles, if that is how all of a small board is written."""
    if sum(len(line.text) for line in lines) > _PACKED_LENGTH:
        return lines
    words = [(line.number, word) for line in lines for word in line.text.strip(",;\t\"' ").split()]
    marks = "".join(word for _, word in words).lower()
    # Tiles written as `01` repeat a digit, so they are left alone.
    distinct = len(marks) == len(set(marks)) and set(marks) <= set("0123456789" + _BLANK_MARKS)
    if not distinct or not words or any(len(word) < 2 for _, word in words):
        return lines
    return [Line(number, " ".join(word)) for number, word in words]


def _with_marked_blank(source: Source, lines: list[Line]) -> list[Line]:
    """The lines with a mark in an empty cell that the reader would take for the end of a line or a margin.

    That is done only where no blank is to be seen: at an end of a single line, or in a gap among aligned rows.
    """
    filled = [line for line in lines if not is_blank(line.text)]
    if not all(parse_number(field) for line in filled for field in _FIELD.findall(line.text)):
        return lines
    if len(filled) == 1:
        text = filled[0].text
        if not re.search(r"\d *([,;|\t]) *\1[ ,;|\t]*\d", text):
            text = re.sub(r"^ *(?=[,;|\t])|(?<=[,;|\t]) *$", "_", text, count=1)
        return [Line(filled[0].number, text)]
    counts = [len(line.text.split()) for line in filled]
    short, full = filled[counts.index(min(counts))], filled[counts.index(max(counts))]
    own_lines = len({line.number for line in filled}) == len(filled)
    if not own_lines or sum(counts) != max(counts) * len(filled) - 1 or re.search(r"[\t,;|]", short.text):
        return lines
    if (marked := _gap_marked(short.text, full.text)) is None:
        return lines
    notes.info(f"{source.name}: took the gap in line {short.number} for the blank: {quoted(marked)}")
    return [Line(line.number, marked) if line is short else line for line in lines]


def _gap_marked(short: str, full: str) -> str | None:
    """`short` with a mark in its gap, if its numbers stand in the columns of `full`'s."""
    for edge in (re.Match.end, re.Match.start):
        columns = [edge(word) for word in re.finditer(r"\S+", full)]
        found = {edge(word): word[0] for word in re.finditer(r"\S+", short)}
        if set(found) <= set(columns):
            return " ".join(found.get(column, "_") for column in columns)
    return None


def _rewritten(source: Source, lines: list[Line]) -> Source:
    """The source with only these rows, each on its own line number, so that errors point to the right place."""
    texts = ["#"] * lines[-1].number
    for number, rows in groupby(lines, lambda line: line.number):
        texts[number - 1] = "/".join(row.text or " " for row in rows)
    return Source(source.name, "\n".join(texts).encode(), source.inline)


def split_name(line: str) -> tuple[str | None, str]:
    """A batch line's name and puzzle: one number more in front of a square's tiles is a name."""
    fields = [field.strip("\"' ") or "_" for field in re.split(r" *[,;\t] *| +", without_comment(line).strip(" "))]
    while len(fields) > 1 and fields[-1] == "_" and not all(map(parse_number, fields[:-1])):  # Trailing separators.
        fields.pop()
    name, *tiles = fields
    square = len(tiles) > 1 and isqrt(len(tiles)) ** 2 == len(tiles)
    if square and parse_number(name) is not None and not set(line) & set("/{[("):
        return name, " ".join(tiles)
    return None, line


def board_text(board: Int32Grid) -> str:
    """A board on one line, which reads back as the same board."""
    return "/".join(" ".join(map(str, row)) for row in board.tolist()) + "/" * (len(board) == 1)


def board_csv(board: Int32Grid) -> str:
    return "".join(",".join(map(str, row)) + "\n" for row in board.tolist())
