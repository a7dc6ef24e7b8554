"""Puzzles as text and JSON, in and out."""

import re
from math import isqrt
from typing import Any

import msgspec

from gridwright.core.arrays import Int32Grid
from gridwright.core.documents import Document, decode_one, problem_in, typed
from gridwright.core.errors import notes, quoted
from gridwright.core.files import PathLike
from gridwright.core.numbers import parse_number, read_numbers, without_comment
from gridwright.core.rows import is_blank
from gridwright.core.text import Source, parse_size
from gridwright.slide.rules import BoardLike, Puzzle, as_board, named_goal

_BLANK_MARKS = "_x.-*"
_PACKED_CELLS = 10  # So few tiles have a digit each, and may be written without spaces.
_FARTHEST_NUMBER = 2**62
_SIZE_LINE = re.compile(r'[\s",;]*(\d{1,9})[\s",;]*')


class _Problem(msgspec.Struct, forbid_unknown_fields=True):
    """The `problem` object."""

    board: list[list[int] | int] | str
    goal: list[list[int] | int] | str = "blank-last"
    metric: str = "single"


def puzzle_document(puzzle: Puzzle) -> Document:
    """The `problem` object, with every default filled in."""
    return {"board": puzzle.board, "goal": puzzle.goal, "metric": puzzle.metric}


def puzzle_from_document(problem: Document, goal: str | BoardLike | None = None, metric: str | None = None) -> Puzzle:
    """The puzzle of a `problem` object. A `goal` or `metric` that is given replaces its own."""
    stored = typed(problem, _Problem, "problem")
    board: Any = stored.board
    if isinstance(board, str):
        board = read_board(Source.from_text(board, "board"))
    target: Any = stored.goal if goal is None else goal
    if isinstance(target, str) and not _is_name(target):
        target = read_board(Source.from_text(target, "goal"))
    return Puzzle(board, target, metric or stored.metric)


def puzzle_from_source(source: Source, goal: str | BoardLike | None = None, metric: str | None = None) -> Puzzle:
    """The puzzle in a board's text, a `problem` object or a result."""
    if source.is_json:
        document = decode_one(source)
        with source.blamed():
            return puzzle_from_document(problem_in(document, "slide"), goal, metric)
    board = read_board(source)
    with source.blamed():
        return Puzzle(board, "blank-last" if goal is None else goal, metric or "single")


def solved_puzzle(rows: int, cols: int, goal: str | BoardLike | None = None, metric: str | None = None) -> Puzzle:
    """The puzzle whose board is its goal."""
    goal = "blank-last" if goal is None else goal
    board = named_goal(goal, rows, cols) if isinstance(goal, str) else as_board(goal, "goal", (rows, cols))
    return Puzzle(board, board, metric or "single")


def read_board(source: Source) -> BoardLike:
    """The rows of a board, or a flat list where the text is one line that may stand for a square."""
    source, side = _without_size_line(source)
    words = re.findall(r"[\d_xX]+", " ".join(map(without_comment, source.lines)))
    packed = len("".join(words)) <= _PACKED_CELLS and all(len(word) > 1 for word in words)
    rows = [
        [max(-_FARTHEST_NUMBER, min(number or 0, _FARTHEST_NUMBER)) for number in row]
        for row in read_numbers(_with_marked_blank(source), blanks=_BLANK_MARKS, digits=packed)
    ]
    if side is not None and (len(rows), len(rows[0])) not in ((side, side), (1, side * side)):
        raise source.error(f"the first line gives the size {side}, but the board is {len(rows)}x{len(rows[0])}")
    if len(rows) > 1 or any(without_comment(line).rstrip().endswith("/") for line in source.lines):
        return rows
    return rows[0]


def _without_size_line(source: Source) -> tuple[Source, int | None]:
    """The 42 school's files have the side of the square on a line of its own, above the rows."""
    lines = source.lines
    data = [index for index, line in enumerate(lines) if not is_blank(without_comment(line))]
    if data and re.search(r"[^\W\d_]{2}", without_comment(lines[data[0]])):  # A title.
        data = data[1:]
    if len(data) == 1 and parse_size(without_comment(lines[data[0]])):
        raise source.error("a size is not a board: `gridwright slide scramble SIZE` makes one")
    size = len(data) > 1 and _SIZE_LINE.fullmatch(without_comment(lines[data[0]]))
    if not size or len(re.findall(r"[^\s,;\"]+", without_comment(lines[data[1]]))) < 2:
        return source, None
    if re.search(r"[\t,;]", lines[data[0]]) and len(data) - 1 != int(size[1]):  # A first row that holds the blank.
        return source, None
    lines[data[0]] = "#"
    return Source(source.name, "\n".join(lines).encode(), source.inline), int(size[1])


def _with_marked_blank(source: Source) -> Source:
    """The source with a mark in an empty cell that the reader would take for the end of a line or a margin.

    That is done only where no blank is to be seen: at an end of a single line, or in a gap among aligned rows.
    """
    lines = source.lines
    data = [(index, text) for index, line in enumerate(lines) if re.search(r"\d", text := without_comment(line))]
    data = [(index, text) for index, text in data if not re.search(r"[^\W\d_]{2}", text)]
    fields = [field for _, text in data for field in re.findall(r"[^\s,;|/\"'\[\]]+", text)]
    if not all(map(parse_number, fields)):
        return source
    if len(data) == 1 and "/" not in data[0][1]:
        index, text = data[0]
        if not re.search(r"\d *([,;|\t]) *\1[ ,;|\t]*\d", text):
            lines[index] = re.sub(r"^ *(?=[,;|\t])|(?<=[,;|\t]) *$", "_", text, count=1)
    elif data:
        counts = [len(text.split()) for _, text in data]
        index, text = data[counts.index(min(counts))]
        if sum(counts) == len(fields) == max(counts) * len(data) - 1 and "\t" not in text:
            lines[index] = _gap_marked(text, data[counts.index(max(counts))][1])
            if lines[index] != text:
                notes.info(f"{source.name}: took the gap in line {index + 1} for the blank: {quoted(lines[index])}")
    return Source(source.name, "\n".join(lines).encode(), source.inline)


def _gap_marked(short: str, full: str) -> str:
    """`short` with a mark in its gap, if its numbers stand in the columns of `full`'s."""
    for edge in (re.Match.end, re.Match.start):
        columns, numbers = [edge(word) for word in re.finditer(r"\S+", full)], re.finditer(r"\S+", short)
        found = {edge(word): word[0] for word in numbers}
        if set(found) <= set(columns):
            return " ".join(found.get(column, "_") for column in columns)
    return short


def split_name(line: str) -> tuple[str | None, str]:
    """A batch line's name and puzzle: one number more in front of a square's tiles is a name."""
    fields = re.split(r"\s*[,;]\s*|\s+", without_comment(line).strip())
    side = isqrt(len(fields) - 1)
    if (
        side > 1
        and side * side == len(fields) - 1
        and not set(line) & set("/{[")
        and fields[0].isdigit()
        and all(fields)
    ):
        return fields[0], " ".join(fields[1:])
    return None, line


def _is_name(goal: str) -> bool:
    return bool(re.fullmatch(r"\s*[A-Za-z][A-Za-z_-]+\s*", goal))


def parse_goal(word: str) -> str | BoardLike:
    """A goal's name, or the board that `word` is or names."""
    if _is_name(word):
        return word
    source = Source.from_argument(word)
    if source.is_json:
        return puzzle_from_source(source).board
    return read_board(Source.from_text(word, "the goal") if source.inline else source)


def read(source: PathLike, *, goal: str | BoardLike | None = None, metric: str | None = None) -> Puzzle:
    """The puzzle in a file or a string, read as `gridwright slide solve` reads its input.

    That is a board as text, a JSON problem or a result. The options override what it says.

    Raises
    ------
    InputError
        Naming the file, the line and the cause.

    Examples
    --------
    >>> read("1 3 _/8 2 4/7 6 5", goal="snail")
    <Puzzle: 3x3, goal snail, single-tile metric>
    """
    return puzzle_from_source(Source.from_argument(source), parse_goal(goal) if isinstance(goal, str) else goal, metric)


def board_text(board: Int32Grid) -> str:
    """A board on one line, which reads back as the same board."""
    return "/".join(" ".join(map(str, row)) for row in board.tolist()) + "/" * (len(board) == 1)


def board_csv(board: Int32Grid) -> str:
    return "".join(",".join(map(str, row)) + "\n" for row in board.tolist())
