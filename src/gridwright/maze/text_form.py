"""Puzzles as plain text: labelled lists, two bare lines of clues, or a Path Puzzle file.

Each is turned into a `problem` object.
"""

import re

from gridwright.core import limits
from gridwright.core.documents import Document
from gridwright.core.errors import InputError, quoted
from gridwright.core.numbers import parse_number, without_comment
from gridwright.core.rows import data_lines, is_blank
from gridwright.core.text import Source, parse_size
from gridwright.maze import tracks
from gridwright.maze.rules import LONGEST_SIDE, Puzzle, require_size

_KEYS = {"rows": "rows", "cols": "cols", "columns": "cols", "start": "start", "end": "end", "pieces": "pieces"}
_LABEL = re.compile(r"\b(rows|cols|columns|start|end|pieces|distinct)\b[\"']?\s*[:=]?[\"']?", re.IGNORECASE)
_MISSING = ("?", "-", "_", ".", "*", "-1", "null", "none")
_MARGIN = " \t,;|\"'"
_LONGEST_TEXT = 100 * LONGEST_SIDE**2


def _fields(text: str) -> list[str]:
    """The words of a list. An empty field between two others is kept, as it may have meant a missing clue."""
    plain = re.sub(r"[\[\]()\"']", " ", text).strip(_MARGIN)
    return re.split(r" *[,;|\t] *| +", plain) if plain else []


def _number(field: str, what: str) -> int:
    if (number := parse_number(field)) is None:
        raise InputError(f"{what} must be whole numbers, and {quoted(field)} is not one")
    return number


def parse_clues(text: str) -> list[int | None]:
    """A list of clues, with `?` for a missing one.

    >>> parse_clues("3, ?, 0")
    [3, None, 0]
    """
    fields = _fields(text)
    if "" in fields or re.match(r"\s*[,;]", text):
        raise InputError("a list of clues has an empty field: write ? for a missing clue")
    return [None if field.lower() in _MISSING else _number(field, "clues (or ? if missing)") for field in fields]


def parse_cell(text: str) -> list[int]:
    fields = _fields(text)
    if len(fields) != 2:
        raise InputError(f"{quoted(text.strip())} is not a cell: write its row and column, such as 0,3")
    return [_number(field, "a row and a column") for field in fields]


def parse_pieces(text: str) -> list[tuple[int, int, str]]:
    fields = list(filter(None, _fields(text.replace(":", " "))))
    if len(fields) % 3:
        raise InputError("each piece is a row, a column and two sides, such as 2,0,NE")
    triples = zip(fields[::3], fields[1::3], fields[2::3], strict=True)
    return [(_number(row, "rows"), _number(column, "columns"), sides) for row, column, sides in triples]


def _is_title(line: str) -> bool:
    """Whether the line has a word that cannot be data. One that starts with a label and goes on as data has none."""
    words = {word.lower() for word in re.findall(r"[^\W\d_]{2,}", _LABEL.sub(" ", line))} - {
        *_MISSING,
        "tiles",
        "order",
    }
    is_data = tracks.is_id(line.strip(_MARGIN)) or re.match(rf"\W*{_LABEL.pattern}[^\w?]*[\d?]", line, re.IGNORECASE)
    return not is_data and any(not set(word) <= set("nesw") or len(word) > 2 for word in words)


def data_of(source: Source) -> list[str]:
    """The lines that are not blank, comments or a title. A `/` also ends a line."""
    limits.require_within(len(source.content), _LONGEST_TEXT, "bytes in one puzzle")
    if not any(without_comment(line).strip(_MARGIN) for line in source.lines):
        raise source.error("there is no puzzle here")

    def uncomment(line: str) -> str:  # Brackets here hold a list, not a row of a matrix.
        return re.sub(r"\]\s*,?\s*\[", "]/[", without_comment(line)).replace("[", " ").replace("]", " ")

    return [line.text for line in data_lines(source, uncomment, _is_title) if not is_blank(line.text)]


def problem_from_lines(lines: list[str]) -> Document:
    if len(lines) == 1 and (size := parse_size(lines[0].strip(_MARGIN))):
        require_size(*size)
        return {"rows": [None] * size[0], "cols": [None] * size[1]}
    if any(_LABEL.search(line) for line in lines):
        return _labelled(lines)
    if len(lines) == 2:
        return {"rows": parse_clues(lines[0]), "cols": parse_clues(lines[1])}
    if len(lines) == 1:
        raise InputError("give the row clues and then the column clues, such as 1,3,1/2,1,2; or a Tracks ID, or a size")
    return _path_puzzle([clue for line in lines for clue in parse_clues(line.strip(_MARGIN))])


def _labelled(lines: list[str]) -> Document:
    before, *parts = _LABEL.split(" ".join(line.strip(_MARGIN) for line in lines))
    if before.strip(_MARGIN):
        raise InputError(f"{quoted(before.strip())} has no label: use rows, cols, start, end, pieces or distinct")
    parsers = {"rows": parse_clues, "cols": parse_clues, "start": parse_cell, "end": parse_cell, "pieces": parse_pieces}
    problem: Document = {}
    for label, text in zip(parts[::2], parts[1::2], strict=True):
        key, value = _KEYS.get(label.lower(), "distinct"), re.sub(r"^ *[,;|\t]", "", text)
        if key in problem:
            raise InputError(f"{key} is given twice: use --batch for several puzzles, one to a line")
        if key in ("rows", "cols") and re.match(r" *\t", value):
            value = f",{value}"
        problem[key] = parsers[key](value) if key in parsers else value.strip(_MARGIN)
    return problem


def _path_puzzle(numbers: list[int | None]) -> Document:
    """`H W`, two doors as `row col` from 1, the row clues and the column clues."""
    head = [number or 0 for number in numbers[:6]]
    if len(head) < 6 or not all(head) or len(numbers) != 6 + head[0] + head[1]:
        raise InputError(
            "this is neither two lines of clues nor a Path Puzzle file (the size, two doors, then a clue for each line)"
        )
    start, end = ([row - 1, column - 1] for row, column in (head[2:4], head[4:]))
    return {"rows": numbers[6 : 6 + head[0]], "cols": numbers[6 + head[0] :], "start": start, "end": end}


def puzzle_text(puzzle: Puzzle) -> str:
    """The labelled form, on one line."""
    parts = [
        f"{label} {' '.join('?' if value is None else str(value) for value in values)}"
        for label in ("rows", "cols", "start", "end")
        for values in [getattr(puzzle, label)]
    ]
    if puzzle.pieces:
        parts.append("pieces " + ", ".join(" ".join(map(str, piece)) for piece in puzzle.pieces))
    return " / ".join([*parts, f"distinct {puzzle.distinct}"])
