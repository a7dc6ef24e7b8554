"""Puzzles as plain text: labelled lists, two bare lines of clues, or a Path Puzzle file.

Each is turned into a `problem` object.
"""

import re

from gridwright.core import limits
from gridwright.core.documents import Document
from gridwright.core.errors import InputError, notes, quoted
from gridwright.core.numbers import parse_number, without_comment
from gridwright.core.rows import data_lines, is_blank
from gridwright.core.text import Source, parse_size
from gridwright.maze import tracks
from gridwright.maze.rules import LONGEST_SIDE, MOST_PIECES, MOST_PUZZLES, Puzzle, require_size

_LONGEST_TEXT = 2**20
_MOST_LINES = 50_000

_KEYS = {key[0]: key for key in ("rows", "cols", "start", "end", "pieces", "distinct")}  # By a label's first letter.
_LABEL = re.compile(
    r"""\b((?:rows?|cols?|columns?)(?: clues)?|start|end|pieces?|distinct)\b["']? *[:=]?["']?""", re.IGNORECASE
)
_MISSING = ("?", "-", "_", ".", "*", "-1", "null", "none")
_MARGIN = " \t,;|\"'"
_EMPTY_FIELD = "a list of clues has an empty field: write ? for a missing clue"

# What Python or LaTeX puts round two lists, and between them.
_WRAPPING = re.compile(r"\\(?:begin|end)\{\w+\}(?:\{\w+\})?|(?:np\.)?array(?=\()|\$")
_LIST_BREAK = re.compile(r"[\])]\s*+,?\s*+[\[(]|\\\\")
_PLAIN = str.maketrans("[]&", "  ,")

_STARTS_AS_DATA = re.compile(rf"\W*+(?:distinct\b|{_LABEL.pattern}[^\w?]*+[\d?])", re.IGNORECASE)
_ENDS_AS_DATA = re.compile(rf"\b\d{{1,3}}[{_MARGIN}]++\d{{1,3}}[{_MARGIN}]*+(?:[nesw]{{2}})?\W*+$", re.IGNORECASE)


def _fields(text: str, separators: str = ",;|\t") -> list[str]:
    """The words of a list. An empty field between two others is kept, as it may have meant a missing clue."""
    plain = re.sub(r"[\[\]()\"']", " ", text).strip(_MARGIN)
    return re.split(f" *+[{separators}] *+| +", plain) if plain else []


def _number(field: str, what: str) -> int:
    if (number := parse_number(field)) is None:
        raise InputError(f"{what} must be whole numbers, and {quoted(field)} is not one")
    return number


def parse_clues(text: str) -> list[int | None]:
    """A list of clues, with `?` for a missing one. Beside semicolons or tabs, a comma is a decimal mark.

    >>> parse_clues("3, ?, 0"), parse_clues("3,0;2,0")
    ([3, None, 0], [3, 2])
    """
    fields = _fields(text, ";\t" if set(text.strip(_MARGIN)) & set(";\t") else ",|")
    limits.require_within(len(fields), LONGEST_SIDE, "clues in a list")
    if "" in fields or re.match(r" *+[,;\t]", text):
        raise InputError(_EMPTY_FIELD)
    return [None if field.lower() in _MISSING else _number(field, "clues (or ? if missing)") for field in fields]


def parse_cell(text: str) -> list[int]:
    fields = _fields(text)
    if len(fields) != 2:
        raise InputError(f"{quoted(text.strip())} is not a cell: write its row and column, such as 0,3")
    return [_number(field, "a row and a column") for field in fields]


def parse_pieces(text: str) -> list[tuple[int, int, str]]:
    fields = list(filter(None, _fields(text.replace(":", " "))))
    limits.require_within(len(fields) // 3, MOST_PIECES, "pieces")
    if len(fields) % 3:
        raise InputError("each piece is a row, a column and two sides, such as 2,0,NE")
    triples = zip(fields[::3], fields[1::3], fields[2::3], strict=True)
    return [(_number(row, "rows"), _number(column, "columns"), sides) for row, column, sides in triples]


def _is_title(line: str) -> bool:
    """Whether a first line is no part of the puzzle. One with a misspelt label, such as `from 1 0`, is a part."""
    if tracks.is_id(line) or _STARTS_AS_DATA.match(line) or _ENDS_AS_DATA.search(line):
        return False
    words = re.findall(r"[^\W\d_]{2,}", _LABEL.sub(" ", line).lower())
    return any(word not in _MISSING for word in words)


def _plain(line: str) -> str:
    """A line without its comment and its wrapping, and with a `/` between two lists."""
    bare = _WRAPPING.sub("", without_comment(tracks.without_link(line)))
    return _LIST_BREAK.sub("/", bare).translate(_PLAIN)


def data_of(source: Source) -> list[str]:
    """The lines that are not blank, comments or a title. A `/` also ends a line."""
    with source.blamed():
        limits.require_within(len(source.content), _LONGEST_TEXT, "bytes in one puzzle")
        limits.require_within(sum(map(source.text.count, "\n/]")), _MOST_LINES, "lines in one puzzle")
    if not any(without_comment(line).strip(_MARGIN) for line in source.lines):
        raise source.error("there is no puzzle here")
    if "=" in source.text:  # To the shared reader, `cols = [1, 2]` is a matrix, whose name means nothing.
        source = Source.from_text(_LABEL.sub(lambda label: label[0].replace("=", ":"), source.text), source.name)
    return [line.text for line in data_lines(source, _plain, _is_title) if not is_blank(line.text)]


def split_list(source: Source) -> list[Source]:
    """The lines of a list of puzzles; or `source` itself, unless two of its lines are whole puzzles."""
    with source.blamed():
        limits.require_within(source.text.count("\n"), MOST_PUZZLES, "lines in a list of puzzles")
    lines = [(number, without_comment(line)) for number, line in enumerate(source.lines, 1)]
    lines = [(number, line) for number, line in lines if not is_blank(line)]
    title = lines.pop(0) if lines and _is_title(_plain(lines[0][1])) else None
    if sum(tracks.is_id(line) or "/" in line for _, line in lines) < 2:
        return [source]
    if title:
        notes.info(f"{source.name}: skipped line {title[0]} as a title: {quoted(title[1].strip(_MARGIN))}")
    return [Source.from_text(line, f"{source.name}, line {number}") for number, line in lines]


def problem_from_lines(lines: list[str], name: str) -> Document:
    """The problem in the data lines of the source with this `name`. A size may come first, or stand alone."""
    size = parse_size(lines[0].strip(_MARGIN))
    if size:
        require_size(*size)
        lines = lines[1:]
    if any(_LABEL.search(line) for line in lines) or (size and not lines):
        problem = _labelled(lines, size)
    else:
        problem = _bare_lines(lines) if len(lines) <= 2 else _path_puzzle(lines)
    height, width = len(problem["rows"]), len(problem["cols"])
    if size and size != (height, width):
        raise InputError(f"the size is {size[0]}x{size[1]}, but there are {height} row and {width} column clues")
    if not size and height != width and any(re.search(r"^ *+[,;]|[,;\t] *+$", line) for line in lines):
        notes.info(f"{name}: read as {height}x{width}, without the empty margins. Write ? for a missing clue.")
    return problem


def _labelled(lines: list[str], size: tuple[int, int] | None) -> Document:
    before, *parts = _LABEL.split(" ".join(line.strip(_MARGIN) for line in lines))
    if before.strip(_MARGIN):
        raise InputError(f"{quoted(before.strip())} has no label: use rows, cols, start, end, pieces or distinct")
    parsers = {"rows": parse_clues, "cols": parse_clues, "start": parse_cell, "end": parse_cell, "pieces": parse_pieces}
    problem: Document = {}
    for label, text in zip(parts[::2], parts[1::2], strict=True):
        key = _KEYS[label[0].casefold()]
        if key in problem:
            raise InputError(f"{key} is given twice: use --batch for several puzzles, one to a line")
        value = re.sub(r"^ *+[,;|\t]", "", text)
        problem[key] = parsers[key](value) if key in parsers else value.strip(_MARGIN)
    for axis, key in enumerate(("rows", "cols")):
        if size:
            problem.setdefault(key, [None] * size[axis])
        elif key not in problem:
            raise InputError(f"no list of clues is labelled {key}")
    return problem


def _bare_lines(lines: list[str]) -> Document:
    """The row clues and then the column clues, less an empty margin that they share."""
    if len(lines) < 2:
        raise InputError("give the row clues and then the column clues, such as 1,3,1/2,1,2; or a Tracks ID, or a size")
    margins = [line[: len(line) - len(line.lstrip(_MARGIN))] for line in lines]
    if len({sum(map(margin.count, ",;\t")) for margin in margins}) > 1:
        raise InputError(_EMPTY_FIELD)
    rows, cols = (parse_clues(line.lstrip(_MARGIN)) for line in lines)
    if len(rows) == len(cols) == 1 and (rows[0] or 0) > 9:
        raise InputError("put commas or spaces between the clues, such as 1,3,1/2,1,2")
    return {"rows": rows, "cols": cols}


def _path_puzzle(lines: list[str]) -> Document:
    """`H W`, two doors as `row col` from 1, the row clues and the column clues."""
    limits.require_within(len(lines), 6 + 2 * LONGEST_SIDE, "lines of clues")
    numbers = [clue for line in lines for clue in parse_clues(line.strip(_MARGIN))]
    head = [number or 0 for number in numbers[:6]]
    if len(head) < 6 or not all(head) or len(numbers) != 6 + head[0] + head[1]:
        raise InputError(
            "this is neither two lines of clues nor a Path Puzzle file (the size, two doors, then a clue for each line)"
        )
    start, end = ([row - 1, column - 1] for row, column in (head[2:4], head[4:]))
    return {"rows": numbers[6 : 6 + head[0]], "cols": numbers[6 + head[0] :], "start": start, "end": end}


def puzzle_text(puzzle: Puzzle) -> str:
    """The labelled form, on one line."""
    lists = {"rows": puzzle.rows, "cols": puzzle.cols, "start": puzzle.start, "end": puzzle.end}
    parts = [" ".join([label, *("?" if item is None else str(item) for item in lists[label])]) for label in lists]
    if puzzle.pieces:
        parts.append("pieces " + ", ".join(" ".join(map(str, piece)) for piece in puzzle.pieces))
    return " / ".join([*parts, f"distinct {puzzle.distinct}"])
