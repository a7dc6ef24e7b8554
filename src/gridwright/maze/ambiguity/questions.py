"""The public questions about all the puzzles of a size: `census` and `smallest`."""

from contextlib import closing
from itertools import count, islice, product
from typing import Any, Unpack

from gridwright.core import limits
from gridwright.core.budget import Budget, Resources
from gridwright.core.dispatch import run_tasks, task_memory
from gridwright.core.errors import InputError, one_of
from gridwright.core.tasks import Form, Task
from gridwright.maze.ambiguity.reports import Ambiguity, Census, Smallest
from gridwright.maze.moves import as_path
from gridwright.maze.rules import MEANINGS, Puzzle, check_paths, counts_of, require_size
from gridwright.maze.slices import load

TIME_LIMIT = 600.0
MOST_CELLS = 64  # In a whole census. The tile set of a half must share a word with its cut.
KERNELS = ("ambiguity.halves", "ambiguity.tally", "ambiguity.shortest")

_TASK_CELLS = 12  # A task fixes the clues of all but the last row or so of the top half.
_COUNTED_TASKS = 50_000  # For the progress bar; more take too long to count.
_BYTES_PER_PATTERN = 256  # Building the bottom half, for each subset of its cells.

# A checkpoint holds only tasks that ran to their end, so neither form meets the None of a stopped one.
_TALLIES = Form[Any]("tally", list, tuple)
_GROUPS = Form[Any]("ambiguous groups", list, list)


def census(
    rows: int,
    cols: int,
    *,
    distinct: str = "tiles",
    minimal: bool = False,
    first: bool = False,
    time_limit: float | None = TIME_LIMIT,
    **resources: Unpack[Resources],
) -> Census:
    """Count the paths from corner to corner, their tile sets and their clue sets, and find the least ambiguous ones.

    Parameters
    ----------
    distinct
        `tiles` or `order`: when two paths are different.
    minimal
        Find only the least ambiguous total and its clue sets, which can be done for far larger boards.
    first
        With `minimal`, list one such clue set and not all. The total is still proven least.
    time_limit
        Seconds, or None. If they run out, the result is not `complete` and its counts are lower bounds.
    memory_limit, workers, executor, checkpoint, progress, stop
        As in `help(gridwright)`. A task takes the paths whose top rows have given clues.

    Raises
    ------
    LimitError
        If a whole census is asked of more than 64 cells, or does not fit the memory.

    Examples
    --------
    >>> table = census(4, 4, distinct="order")
    >>> table.paths, table.ambiguous, table.least_total
    (184, 22, 22)
    """
    require_size(rows, cols)
    rows, cols, distinct = int(rows), int(cols), one_of(distinct, MEANINGS, "meaning of distinct")
    budget = Budget(
        time_limit, lambda: {"command": "maze census", "size": (rows, cols), "distinct": distinct}, **resources
    )
    if first and not minimal:
        raise InputError("--first goes with --minimal")
    if not minimal:
        limits.require_within(rows * cols, MOST_CELLS, "cells in a whole census (--minimal takes more)")

    def work() -> Census:
        load(budget, *(KERNELS[-1:] if minimal else KERNELS))
        figures, tallied = ({}, True) if minimal else _figures(max(rows, cols), min(rows, cols), distinct, budget)
        found, searched = ((), True) if figures.get("ambiguous") == 0 else _least(rows, cols, distinct, first, budget)
        return Census(
            size=(rows, cols),
            distinct=distinct,
            minimal=found,
            first=first,
            complete=tallied and searched,
            seconds=budget.seconds,
            **figures,
        )

    return budget.run(work)


def smallest(
    *, distinct: str = "tiles", time_limit: float | None = TIME_LIMIT, **resources: Unpack[Resources]
) -> Smallest:
    """The smallest square with an ambiguous clue set, and those of its clue sets that have the least total.

    Examples
    --------
    >>> found = smallest()
    >>> found.size, found.least_total, len(found.minimal)
    (5, 26, 6)
    """
    distinct = one_of(distinct, MEANINGS, "meaning of distinct")
    budget = Budget(time_limit, lambda: {"command": "maze smallest", "distinct": distinct}, **resources)

    def work() -> Smallest:
        load(budget, KERNELS[-1])
        for size in count(1):
            found, complete = _least(size, size, distinct, False, budget)
            if found or not complete:
                break
        least = size if found else None
        return Smallest(size=least, distinct=distinct, minimal=found, complete=complete, seconds=budget.seconds)

    return budget.run(work)


def _figures(height: int, width: int, distinct: str, budget: Budget) -> tuple[dict[str, int], bool]:
    """The figures of a board that is no wider than high, and whether every task was finished."""
    from gridwright.maze.ambiguity.tally import Figures, bottom_rows, tally

    budget.require_memory(_BYTES_PER_PATTERN << width * bottom_rows(height), f"the census of {height}x{width}")
    if width == 1:
        return Figures(1, 1, 1, 0, 1)._asdict(), True  # One column has one path, and may be too high for a word.
    fixed = max(0, height - bottom_rows(height) - max(1, _TASK_CELLS // width))
    memory = task_memory(budget)
    tasks = (
        Task(clues, tally, (height, width, clues, distinct, memory))
        for clues in product(range(1, width + 1), repeat=fixed)
    )
    budget.report("counting")
    budget.expect_tasks(width**fixed)
    figures, done = Figures(), 0
    for _, part in run_tasks(tasks, budget, _TALLIES, needs=(load, *KERNELS)):
        if part is not None:
            figures, done = figures.joined(Figures(*part)), done + 1
    return figures._asdict(), done == width**fixed


def _least(rows: int, cols: int, distinct: str, first: bool, budget: Budget) -> tuple[tuple[Ambiguity, ...], bool]:
    """The ambiguous clue sets of the least total, and whether the search ran to its end."""
    from gridwright.maze.ambiguity.shortest import ambiguous_groups, first_clues

    height, width, memory = max(rows, cols), min(rows, cols), task_memory(budget)
    for length in range(height + width - 1, height * width + 1, 2) if width > 1 else ():
        budget.report(f"total {2 * length}")
        shares = sum(1 for _ in islice(first_clues(height, width, length), _COUNTED_TASKS))
        budget.expect_tasks(shares if shares < _COUNTED_TASKS else None)
        tasks = (
            Task((height, length, clues), ambiguous_groups, (height, width, length, clues, distinct, memory))
            for clues in first_clues(height, width, length)
        )
        found: list[Ambiguity] = []
        complete = True
        with closing(run_tasks(tasks, budget, _GROUPS, needs=(load, KERNELS[-1]))) as results:
            for _, groups in results:
                complete &= groups is not None
                found += (_ambiguity(group, rows, cols, distinct) for group in groups or ())
                if found and first:
                    return (found[0],), True
        complete &= not budget.spent  # Else some tasks may never have started.
        if found or not complete:
            return tuple(sorted(found, key=lambda entry: (entry.rows, entry.cols))), complete
    return (), True


def _ambiguity(group: list[str], rows: int, cols: int, distinct: str) -> Ambiguity:
    """The checked clue set of some paths, given as moves on the board turned upright."""
    paths = [as_path(moves, (0, 0)) for moves in group]
    if cols > rows:
        paths = [tuple(cell[::-1] for cell in path) for path in paths]
    puzzle = Puzzle(*counts_of(paths[0], rows, cols), distinct=distinct)
    check_paths(puzzle, paths)
    return Ambiguity(tuple(filter(None, puzzle.rows)), tuple(filter(None, puzzle.cols)), tuple(paths))
