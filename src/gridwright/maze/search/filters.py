"""Ruling out colourings that are in no solution: along each line exactly, and by reach from the border.

Sets of rows, of columns and of counts are each the bits of one word, which limits a side to 62 cells.
"""

from typing import NamedTuple

from gridwright.core.arrays import Floats, Int32s, Int64Grid, UInt16s
from gridwright.core.intrinsics import lowest_bit
from gridwright.core.kernel import helper
from gridwright.maze.rules import MISSING
from gridwright.maze.search.colourings import NORTH_EAST, NORTH_WEST, SOUTH_WEST, UNUSED, USED, transposed

_FAILED = -1
_ACROSS, _DOWN, _OPEN, _REACHED = range(4)  # The columns of `Board.scratch` during a flood.


class Board(NamedTuple):
    """`clues` and `failures` have an entry per line. `scratch` has four words per corner of the longest line."""

    height: int
    width: int
    clues: Int32s
    failures: Floats
    scratch: Int64Grid


@helper
def _carried(options: int, before: int, after: int, counts: int, used: int) -> int:
    """`counts`, or `used` if the colouring with these two sides uses the cell; nothing if it is no option."""
    colouring = before | after << 2
    allowed = -((options & (USED | UNUSED)) >> colouring & 1)
    return allowed & (counts if UNUSED >> colouring & 1 else used)


@helper
def _filter_line(board: Board, options: UInt16s, index: int, is_column: bool) -> int:
    """Keep the colourings that lie on a run which meets the line's clue; return the places changed, or _FAILED.

    Between two cells are two corners, so four states. Sweeping forwards, each state holds the counts of used
    cells that can lead to it; sweeping backwards, the counts from which the clue can still be met.
    """
    first, stride, length = (index, board.width, board.height) if is_column else (index * board.width, 1, board.width)
    clue, reachable = board.clues[index + board.height * is_column], board.scratch
    for state in range(4):
        reachable[0, state] = 1
    for place in range(length - 1):
        here = transposed(options[first + place * stride]) if is_column else options[first + place * stride]
        before = reachable[place, 0], reachable[place, 1], reachable[place, 2], reachable[place, 3]
        for after in range(4):
            counts = 0
            for state in range(4):
                counts |= _carried(here, state, after, before[state], before[state] << 1)
            reachable[place + 1, after] = counts
    goal = -1 if clue == MISSING else 1 << clue
    wanted, changed = (goal, goal, goal, goal), 0
    for place in range(length - 1, -1, -1):
        cell = first + place * stride
        here = transposed(options[cell]) if is_column else options[cell]
        kept_0, wanted_0 = _step_back(here, 0, reachable[place, 0], wanted)
        kept_1, wanted_1 = _step_back(here, 1, reachable[place, 1], wanted)
        kept_2, wanted_2 = _step_back(here, 2, reachable[place, 2], wanted)
        kept_3, wanted_3 = _step_back(here, 3, reachable[place, 3], wanted)
        kept, wanted = kept_0 | kept_1 | kept_2 | kept_3, (wanted_0, wanted_1, wanted_2, wanted_3)
        if not kept:
            return _FAILED
        options[cell] = transposed(kept) if is_column else kept
        changed |= (kept != here) << place
    return changed


@helper
def _step_back(options: int, state: int, reachable: int, wanted: tuple[int, int, int, int]) -> tuple[int, int]:
    """The useful colourings that leave `state`, and the counts that are wanted at it."""
    kept = counts = 0
    for after in range(4):
        useful = reachable & _carried(options, state, after, wanted[after], wanted[after] >> 1)
        kept |= (useful != 0) << (state | after << 2)
        counts |= useful
    return kept, counts


@helper
def _flood(board: Board, options: UInt16s, colour: int) -> None:
    """Find the corners that can be joined to the border by corners of this colour, a word for each row of them."""
    height, width, words = board.height, board.width, board.scratch
    flip = 0 if colour else 0xFFFF
    corner = NORTH_WEST ^ flip
    north_side, west_side = corner & (NORTH_EAST ^ flip), corner & (SOUTH_WEST ^ flip)
    for row in range(height):
        across = down = may = 0
        cells = options[row * width : (row + 1) * width]  # Indexed from 0, the loop is vectorised.
        for column in range(width):
            here = cells[column]
            across |= (here & north_side != 0) << column
            down |= (here & west_side != 0) << column
            may |= (here & corner != 0) << column
        words[row, _ACROSS], words[row, _DOWN], words[row, _OPEN] = across, down, may
        words[row, _REACHED] = 1 | 1 << width
    words[0, _REACHED] = words[height, _REACHED] = -1
    growing, downwards = True, True
    while growing:
        growing = False
        for step in range(1, height):
            row = step if downwards else height - step
            reached = words[row, _REACHED] | words[row - 1, _REACHED] & words[row - 1, _DOWN]
            reached |= words[row + 1, _REACHED] & words[row, _DOWN]
            across, before = words[row, _ACROSS], 0
            while reached != before:
                before = reached
                reached |= (reached & across) << 1 | reached >> 1 & across
            growing |= reached != words[row, _REACHED]
            words[row, _REACHED] = reached
        downwards = not downwards


@helper
def _drop_islands(board: Board, options: UInt16s) -> tuple[int, int]:
    """Deny each colour to the corners that it cannot reach; return the rows and columns changed.

    An island of one colour would be the inside of a loop.
    """
    rows = columns = 0
    for colour in range(2):
        _flood(board, options, colour)
        for row in range(1, board.height):
            cut_off = board.scratch[row, _OPEN] & ~board.scratch[row, _REACHED]
            rows |= (cut_off != 0) << row
            columns |= cut_off
            while cut_off:
                options[row * board.width + lowest_bit(cut_off)] &= ~NORTH_WEST if colour else NORTH_WEST
                cut_off &= cut_off - 1
    return rows, columns


@helper
def narrow(board: Board, options: UInt16s, rows: int, columns: int) -> bool:
    """Filter these lines, and all that they affect, until nothing changes. False if no solution is left."""
    while rows | columns:
        while rows:
            row = lowest_bit(rows)
            changed = _filter_line(board, options, row, False)
            if changed == _FAILED:
                board.failures[row] += 1
                return False
            rows, columns = rows & rows - 1, columns | changed
        while columns:
            column = lowest_bit(columns)
            changed = _filter_line(board, options, column, True)
            if changed == _FAILED:
                board.failures[board.height + column] += 1
                return False
            rows, columns = rows | changed, columns & columns - 1
        if not rows:
            rows, columns = _drop_islands(board, options)
    return True
