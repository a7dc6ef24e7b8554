"""Boards as text for a terminal."""

from collections.abc import Sequence
from itertools import pairwise

from rich.text import Text

from gridwright.core.errors import printable
from gridwright.maze.picture import Panel
from gridwright.maze.rules import EAST, SIDE_BITS, SOUTH, WEST, Cell, side_towards

_GLYPHS = "·╵╶└╷│┌├╴┘─┴┐┤┬┼"  # By the set of sides.
_GAP = "    "


def _sides_of(panel: Panel) -> dict[Cell, int]:
    sides = {(row, column): sum(map(SIDE_BITS.__getitem__, pair)) for row, column, pair in panel.puzzle.pieces}
    for step in pairwise(panel.path):
        for cell, other in (step, step[::-1]):
            sides[cell] = sides.get(cell, 0) | SIDE_BITS.get(side_towards(cell, other) or "", 0)
    return sides


def _board_lines(panel: Panel) -> list[str]:
    """Four characters to a column, and two lines to a row."""
    puzzle, sides, (height, width) = panel.puzzle, _sides_of(panel), panel.puzzle.size
    names = {puzzle.end: "B", puzzle.start: "A"}
    lines = ["".join(f"{'?' if clue is None else clue:>2}  " for clue in puzzle.cols)]
    for row, clue in enumerate(puzzle.rows):
        line = between = ""
        for column in range(width):
            here, east, south = (
                sides.get((row + down, column + across), 0) for down, across in ((0, 0), (0, 1), (1, 0))
            )
            line += "─" if here & WEST else " "
            line += names.get((row, column), _GLYPHS[here]) + ("─" if here & EAST else " ")
            line += "─" if here & EAST and east & WEST else " "
            between += " │  " if here & SOUTH or south & SIDE_BITS["N"] else "    "
        lines += [f"{line}{'?' if clue is None else clue}", between][: 2 if row < height - 1 else 1]
    return [line.ljust(4 * width + 3) for line in lines]


def listing(panels: Sequence[Panel], summary: Sequence[str], columns: int) -> Text:
    """The boards, in pairs if they fit, and then the summary, whose first line is the verdict."""
    text = Text()
    width = 4 * len(panels[0].puzzle.cols) + 3 if panels else 0
    across = 2 if 2 * width + len(_GAP) <= columns else 1
    if width > columns:
        text.append("The board is too wide for this terminal: write it to a file with -o.\n", "dim")
    for first in range(0, len(panels) if width <= columns else 0, across):
        for parts in zip(*map(_board_lines, panels[first : first + across]), strict=True):
            text.append(_GAP.join(parts).rstrip() + "\n")
        text.append("\n")
    for pattern, style in (("[─│└┌┘┐]+", "bright_blue"), ("·", "dim"), (r"\b[AB]\b", "bold reverse")):
        text.highlight_regex(pattern, style)
    text.append(printable(summary[0]), "bold")
    return text.append("".join(f"\n{printable(line)}" for line in summary[1:]))
