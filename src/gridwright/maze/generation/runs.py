"""The public `generate`: attempts as tasks, each result proven unique again by search."""

import itertools
from contextlib import closing
from dataclasses import replace
from typing import Unpack

from gridwright.core import limits
from gridwright.core.budget import Budget, Resources, whole_number
from gridwright.core.dispatch import run_tasks
from gridwright.core.documents import Document
from gridwright.core.errors import GridwrightError, IllegalSolutionError
from gridwright.core.tasks import Form, Task
from gridwright.maze.answers import Answer, View
from gridwright.maze.formats import puzzle_from_document
from gridwright.maze.generation.request import Request, requests_for
from gridwright.maze.rules import MOST_PUZZLES, Puzzle
from gridwright.maze.slices import finish, load
from gridwright.maze.solve import SEARCH_KERNELS, TIME_LIMIT, Verdict

KERNELS = ("deduction.named", "generation.paths", "generation.climb", "generation.attempts", *SEARCH_KERNELS)

_PATIENCE_CELLS = 1200  # Fruitless attempts in a row, times cells, before giving up.
_LEAST_PATIENCE, _MOST_PATIENCE = 6, 100
_ATTEMPTS = Form[Document | None]("attempt", lambda made: made, lambda made: made)


class GenerationError(GridwrightError):
    """Fewer puzzles were found than were asked for. `found` holds those that were."""

    def __init__(self, message: str, found: list[Answer]) -> None:
        super().__init__(message)
        self.found = found

    def __reduce__(self) -> tuple[type["GenerationError"], tuple[str, list[Answer]]]:
        return GenerationError, (str(self), self.found)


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
    time_limit
        Seconds for each puzzle, or None.
    memory_limit, workers, executor, checkpoint, progress, stop
        As in `help(gridwright)`. The tasks are the attempts. A resumed run may ask for a greater `count`.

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
    requests, seed = requests_for(rows, cols, style, grade, fill), whole_number(seed, "the seed", 0)
    limits.require_within(whole_number(count, "the count", 1), MOST_PUZZLES, "puzzles")
    each = Budget(time_limit).time_limit
    job = {
        "command": "maze generate",
        "size": requests[0][:2],
        "style": requests[0].style,
        "grade": requests[0].grade,
        "fill": fill,
        "seed": seed,
    }
    budget = Budget(None if each is None else each * count, lambda: job, **resources)
    answers = budget.run(lambda: _different_puzzles(requests, seed, count, budget))
    if len(answers) < count:
        kind = requests[0]
        amount = f"only {len(answers)} of {count} different {kind} puzzles" if answers else f"no {kind} puzzle"
        timed_out = budget.time_limit is not None and budget.seconds >= budget.time_limit
        cause = "in time" if timed_out else "in many attempts, and there may be none to find"
        raise GenerationError(f"found {amount} {cause}: try another size, grade or fill", answers)
    return answers


def _different_puzzles(requests: list[Request], seed: int, count: int, budget: Budget) -> list[Answer]:
    """Attempt the requests in turn, until there are `count` puzzles or too many attempts in a row have added none."""
    load(budget, *KERNELS)
    from gridwright.maze.generation.attempts import attempt

    tasks = (
        Task(number, attempt, (request, f"{seed} {number} {request}"))  # So that two grades do not share their paths.
        for number, request in enumerate(itertools.cycle(requests))
    )
    cells = requests[0].height * requests[0].width
    patience = min(_MOST_PATIENCE, max(_LEAST_PATIENCE, _PATIENCE_CELLS // cells))
    found: dict[Puzzle, Answer] = {}
    failures, repeats, since = 0, 0, 0.0
    with closing(run_tasks(tasks, budget, _ATTEMPTS, needs=(load, *KERNELS))) as results:
        for number, made in results:
            if made is None:
                failures += 1
            elif (puzzle := puzzle_from_document(made["problem"])) in found:
                repeats += 1
            elif answer := _proven(puzzle, made["grade"], budget):
                found[puzzle] = replace(answer, seconds=budget.seconds - since)
                failures, repeats, since = 0, 0, budget.seconds
                budget.report(f"{len(found):,} of {count:,} puzzles")
                budget.tasks.total = max(budget.tasks.done, (number + 1) * count // len(found))
            if len(found) == count or failures >= patience or repeats >= patience + 10 * len(found):
                break
    return list(found.values())


def _proven(puzzle: Puzzle, grade: str, budget: Budget) -> Answer | None:
    """The answer of a search that shares nothing with the rules; None if the time ends first."""
    verdict = Verdict(puzzle)
    if not finish(verdict.decide("auto", 0, budget), budget):
        return None
    if not verdict.by_order:
        raise IllegalSolutionError(f"the rules solved {puzzle}, but it is not unique: please report this")
    return replace(verdict.answer(budget), grade=grade, _view=View(solution=False))
