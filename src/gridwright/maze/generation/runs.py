"""The public `generate`: attempts as tasks, each result proven unique again by search."""

import itertools
import math
from contextlib import closing
from dataclasses import replace
from typing import Unpack

from gridwright.core import limits
from gridwright.core.budget import Budget, Resources, whole_number
from gridwright.core.dispatch import run_tasks
from gridwright.core.errors import GridwrightError, IllegalSolutionError, InputError, one_of, quoted
from gridwright.core.tasks import Task
from gridwright.maze.answers import Answer, View
from gridwright.maze.deduction.catalogue import GRADES
from gridwright.maze.rules import Puzzle, require_size
from gridwright.maze.slices import finish, load
from gridwright.maze.solve import SEARCH_KERNELS, TIME_LIMIT, Verdict

STYLES = ("counts", "tracks")
KERNELS = ("deduction.named", "generation.paths", "generation.climb", "generation.attempts", *SEARCH_KERNELS)
LONGEST_SIDE = 60
MOST_PUZZLES = 100_000

_USUAL_FILL = {"counts": 0.5, "tracks": 0.6}
_SMALL_CELLS = 36  # Such boards have few puzzles of any one length, so by default every length is tried.
_PATIENCE_CELLS = 1200  # Fruitless attempts in a row, times cells, before giving up.
_LEAST_PATIENCE, _MOST_PATIENCE = 6, 100


class GenerationError(GridwrightError):
    """Fewer puzzles were found than were asked for. `found` holds those that were."""

    def __init__(self, message: str, found: list[Answer]) -> None:
        super().__init__(message)
        self.found = found


def generate(
    rows: int,
    cols: int,
    *,
    style: str = "counts",
    grade: str | None = None,
    fill: float | None = None,
    count: int = 1,
    seed: int = 0,
    time_limit: float | None = TIME_LIMIT,
    **resources: Unpack[Resources],
) -> list[Answer]:
    """Different puzzles, each proven unique by order, with their solutions and grades.

    Parameters
    ----------
    style
        `counts` runs from corner to corner and has only clues. `tracks` runs from the west edge to the south
        edge, and has a piece at each door and no other that its grade can do without.
    grade
        `easy`, `tricky` or `hard`; None takes any of them.
    fill
        The share of the cells that the path uses, met to within a cell or two. The default is 0.5 for counts
        and 0.6 for tracks; on a board of up to 36 cells, it varies.
    seed
        The same seed gives the same puzzles, with any number of workers.
    time_limit, memory_limit, workers, executor, progress
        As for `solve`, but the time is for each puzzle. Attempts are tasks for the workers or the executor.

    Raises
    ------
    InputError
        If no path can have that fill.
    GenerationError
        If the attempts or the time run out. No puzzle of another grade is ever given instead.

    Examples
    --------
    >>> (made,) = generate(8, 8, style="tracks", grade="tricky")
    >>> made.unique, made.grade, made.id[:4]
    (True, 'tricky', '8x8:')
    """
    style, grade = one_of(style, STYLES, "style"), None if grade is None else one_of(grade, GRADES, "grade")
    seed, lengths = whole_number(seed, "the seed", 0), _lengths(rows, cols, style, fill)
    limits.require_within(whole_number(count, "the count", 1), MOST_PUZZLES, "puzzles")
    each = Budget(time_limit).time_limit
    budget = Budget(None if each is None else each * count, **resources)
    found: dict[Puzzle, Answer] = {}

    def work() -> list[Answer]:
        load(budget, *KERNELS)
        from gridwright.maze.generation.attempts import Request, attempt

        tasks = (
            Task(number, attempt, (Request(rows, cols, style, grade, length), f"{seed} {number}"))
            for number, length in enumerate(itertools.cycle(lengths))
        )
        failures = repeats = 0
        patience, since = min(_MOST_PATIENCE, max(_LEAST_PATIENCE, _PATIENCE_CELLS // (rows * cols))), 0.0
        with closing(run_tasks(tasks, budget)) as results:
            for _, made in results:
                if made and made[0] not in found and (answer := _proven(*made, budget)):
                    found[made[0]], since = replace(answer, seconds=budget.seconds - since), budget.seconds
                    failures = repeats = 0
                    budget.report(f"{len(found):,} of {count:,} puzzles")
                else:
                    failures, repeats = failures + (made is None), repeats + (made is not None)
                if len(found) == count or failures >= patience or repeats >= patience + 10 * len(found):
                    break
        return list(found.values())

    answers = budget.run(work)
    if len(answers) < count:
        kind = " ".join(filter(None, (grade, f"{rows}x{cols}", style)))
        amount = f"only {len(answers)} of {count} different {kind} puzzles" if answers else f"no {kind} puzzle"
        timed_out = budget.time_limit is not None and budget.seconds >= budget.time_limit
        cause = "in time" if timed_out else "in many attempts, and there may be none to find"
        raise GenerationError(f"found {amount} {cause}: try another size, grade or fill", answers)
    return answers


def _lengths(rows: int, cols: int, style: str, fill: float | None) -> list[int]:
    """The lengths that the attempts take in turn."""
    require_size(rows, cols)
    limits.require_within(max(rows, cols), LONGEST_SIDE, "cells on a side of a generated puzzle")
    if min(rows, cols) < 2:
        raise InputError("a generated puzzle needs at least two rows and two columns")
    cells, shortest = rows * cols, rows + cols - 1
    if fill is None:
        usual = max(shortest, math.ceil(_USUAL_FILL[style] * cells))
        return [*range(usual, cells + 1), *range(shortest, usual)] if cells <= _SMALL_CELLS else [usual]
    if isinstance(fill, bool) or not (isinstance(fill, int | float) and 0 < fill <= 1):
        raise InputError(f"the fill must be a share of the cells, above 0 and at most 1, not {quoted(fill)}")
    length = math.ceil(round(fill * cells, 6))
    if length < shortest:
        least = math.ceil(100 * shortest / cells) / 100
        raise InputError(f"a path that meets every line of {rows}x{cols} has {shortest} cells, a fill of {least:g}")
    return [length]


def _proven(puzzle: Puzzle, grade: str, budget: Budget) -> Answer | None:
    """The answer of a search that shares nothing with the rules; None if the time ends first."""
    verdict = Verdict(puzzle)
    if not finish(verdict.decide("auto", 0, budget), budget):
        return None
    if not verdict.by_order:
        raise IllegalSolutionError(f"the rules solved {puzzle}, but it is not unique: please report this")
    return replace(verdict.answer(budget), grade=grade, _view=View(solution=False))
