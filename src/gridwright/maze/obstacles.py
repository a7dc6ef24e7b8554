"""The reasons for having no solution that can be seen without a search."""

from gridwright.maze.rules import Puzzle, faults

NO_PATH = "a complete search finds no path that meets every clue"


def plain_obstacle(puzzle: Puzzle) -> str | None:
    """Why the puzzle has no solution, if that is plain. With one cell for both ends, None means that it has one."""
    if puzzle.start == puzzle.end:
        return next(faults(puzzle, (puzzle.start,)), None)
    return _line_obstacle(puzzle) or _length_obstacle(puzzle) or piece_obstacle(puzzle)


def path_length(puzzle: Puzzle) -> int | None:
    """The number of cells in every solution, if the rows or the columns have all their clues."""
    return next((sum(filter(None, clues)) for clues in (puzzle.rows, puzzle.cols) if None not in clues), None)


def _line_obstacle(puzzle: Puzzle) -> str | None:
    for axis, (name, clues) in enumerate((("row", puzzle.rows), ("column", puzzle.cols))):
        room = puzzle.size[1 - axis]
        if (most := max(filter(None, clues), default=0)) > room:
            return f"{name} {clues.index(most)} has a clue of {most} but only {room} cell{'s' * (room > 1)}"
        first, last = sorted((puzzle.start[axis], puzzle.end[axis]))
        if 0 in clues[first : last + 1]:
            return f"{name} {clues.index(0, first)} has a clue of 0, but the path cannot avoid it"
    return None


def _length_obstacle(puzzle: Puzzle) -> str | None:
    length = path_length(puzzle)
    if length is None:
        return None
    by_rows, by_cols = sum(filter(None, puzzle.rows)), sum(filter(None, puzzle.cols))
    if (None not in puzzle.cols and by_rows > by_cols) or (None not in puzzle.rows and by_cols > by_rows):
        return f"the sums differ: the row clues add up to {by_rows} and the column clues to {by_cols}"
    shortest = abs(puzzle.start[0] - puzzle.end[0]) + abs(puzzle.start[1] - puzzle.end[1]) + 1
    if length < shortest:
        return f"the clues add up to {length} cells, but the shortest path has {shortest}"
    if (length - shortest) % 2:
        return (
            "checkerboard parity: each step changes colour, so a path between these ends has an "
            f"{'odd' if shortest % 2 else 'even'} number of cells, but the clues add up to {length}"
        )
    return None


def piece_obstacle(puzzle: Puzzle) -> str | None:
    for row, column, sides in puzzle.pieces:
        cell = row, column
        inward = puzzle._inner_sides(row, column, sides).bit_count()
        if cell in (puzzle.start, puzzle.end):
            if inward != 1:
                return f"the piece {sides} is at the end {cell}, so exactly one of its sides must point off the board"
        elif inward != 2:
            return f"the piece {sides} at {cell} points off the board, but is not at an end"
    return None
