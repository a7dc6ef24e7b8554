"""The public searches: `solve`, `count` and `check`."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import Protocol, Unpack

from gridwright.core.budget import Budget, Resources, whole_number
from gridwright.core.errors import IllegalSolutionError, LimitError, one_of
from gridwright.core.results import Status
from gridwright.maze.answers import Answer, Count
from gridwright.maze.moves import Drawn, as_strands
from gridwright.maze.obstacles import NO_PATH, plain_obstacle
from gridwright.maze.rules import Path, Puzzle, check_paths, faults, require_puzzle
from gridwright.maze.slices import Sliced, at_most, load, run_sliced

METHODS = ("auto", "search", "cpsat")
COUNT_METHODS = ("auto", "frontier", "search", "cpsat")
TIME_LIMIT = 60.0
SEARCH_KERNELS = ("search.colourings", "search.tree", "search.driver")

_SEARCH_SIDE = 62  # A line's counts and a row of corners are each one word.
_SEARCH_BYTES = 8  # For each cell squared: two stacks of boards, two levels deep for each cell.
_CPSAT_BYTES = 20_000  # For each cell.
_COURTESY_SLICES = 100  # For the meaning that was not asked about.
_FEW_SOLUTIONS = 2000  # A search that has met more is left waiting while the sweep runs.


class Finder(Protocol):
    """A method at work on a puzzle with no plain obstacle. It meets only solutions that begin with the drawn steps."""

    def first(self) -> Sliced[Path | None]:
        """A solution; None if there is none."""

    def other(self, distinct: str) -> Sliced[Path | None]:
        """A solution that differs from the first. Ask by order before asking by tiles."""

    def counts(self, distinct: str) -> Generator[int, None, None]:
        """The number of solutions met in each slice of one whole search."""


def choose_method(puzzle: Puzzle, method: str) -> str:
    """`search` or `cpsat`."""
    fits = None not in puzzle._doors and max(puzzle.size) <= _SEARCH_SIDE
    if method == "search" and not fits:
        raise LimitError(f"the search needs both ends on the border and no side above {_SEARCH_SIDE}: use cpsat")
    return "search" if fits and method != "cpsat" else "cpsat"


def finder_for(puzzle: Puzzle, method: str, budget: Budget, seed: int = 0, drawn: Path = ()) -> Finder:
    cells = len(puzzle.rows) * len(puzzle.cols)
    if method == "search":
        budget.require_memory(_SEARCH_BYTES * cells**2, "the search")
        load(budget, *SEARCH_KERNELS)
        from gridwright.maze.search.driver import Search

        return Search(puzzle, seed, drawn)
    budget.require_memory(_CPSAT_BYTES * cells, "CP-SAT")
    with budget.preparing():
        from gridwright.maze.cpsat import Circuit
    return Circuit(puzzle, seed, drawn, budget.memory)


@dataclass
class Verdict:
    """What is known so far about a puzzle's solutions."""

    puzzle: Puzzle
    method: str = "rules"
    paths: tuple[Path, ...] = ()
    reason: str | None = None
    by_order: bool | None = None
    by_tiles: bool | None = None

    def decide(self, method: str, seed: int, budget: Budget) -> Sliced[None]:
        self.reason = plain_obstacle(self.puzzle)
        if self.reason:
            return
        if self.puzzle.start == self.puzzle.end:
            self.paths, self.by_order, self.by_tiles = ((self.puzzle.start,),), True, True
            return
        self.method = choose_method(self.puzzle, method)
        finder = finder_for(self.puzzle, self.method, budget, seed)
        first = yield from finder.first()
        if first is None:
            self.reason = NO_PATH
            return
        self.paths = (first,)
        second = yield from finder.other("order")
        self.by_order = second is None
        if second is None:
            self.by_tiles = True
        elif set(first) != set(second):
            self.paths, self.by_tiles = (first, second), False
        elif self.puzzle.distinct == "tiles":
            yield from self._decide_by_tiles(finder)
        else:
            self.paths = first, second
            yield from at_most(_COURTESY_SLICES, self._decide_by_tiles(finder))

    def _decide_by_tiles(self, finder: Finder) -> Sliced[None]:
        other = yield from finder.other("tiles")
        self.by_tiles = other is None
        self.paths = (self.paths[0], other) if other else self.paths

    def answer(self, budget: Budget) -> Answer:
        check_paths(self.puzzle, self.paths)
        return Answer(
            problem=self.puzzle,
            status=Status.FEASIBLE if self.paths else Status.INFEASIBLE if self.reason else Status.UNKNOWN,
            solution=self.paths or None,
            unique_by_order=self.by_order,
            unique_by_tiles=self.by_tiles,
            reason=self.reason,
            method=self.method,
            seconds=budget.seconds,
        )


def solve(
    puzzle: Puzzle,
    *,
    method: str = "auto",
    time_limit: float | None = TIME_LIMIT,
    seed: int = 0,
    **resources: Unpack[Resources],
) -> Answer:
    """Whether the puzzle has no solution, one or several, with a path for one and two paths for several.

    Parameters
    ----------
    method
        `auto`, `search` or `cpsat`.
    time_limit
        Seconds, or None to go on until there is a proof.
    seed
        The same seed gives the same paths whenever the clock does not end the search.
    memory_limit, progress, stop
        As in `help(gridwright)`. The search is not divided into tasks.

    Raises
    ------
    LimitError
        If the method does not fit the puzzle or the memory.
    Interrupted
        On Ctrl-C. Its `result` is the answer so far.

    Examples
    --------
    >>> answer = solve(Puzzle([3, 3, 3], [3, 3, 3]))
    >>> answer.unique, answer.unique_by_tiles, len(answer.paths)
    (False, True, 2)

    Notes
    -----
    When several solutions by order share their cells, about a second more goes to `unique_by_tiles`.
    """
    require_puzzle(puzzle)
    method, seed = one_of(method, METHODS, "method"), whole_number(seed, "the seed", 0)
    budget, verdict = Budget(time_limit, **resources), Verdict(puzzle)
    return run_sliced(verdict.decide(method, seed, budget), lambda: verdict.answer(budget), budget)


@dataclass
class _Tally:
    """A count in progress: a lower bound until it is complete."""

    puzzle: Puzzle
    method: str = "rules"
    count: int = 0
    complete: bool = False

    def run(self, method: str, budget: Budget) -> Sliced[None]:
        if method == "frontier" and self.puzzle.distinct == "tiles":
            raise LimitError("the frontier method counts orders only: tile sets are counted by search or cpsat")
        obstacle = plain_obstacle(self.puzzle)
        if obstacle or self.puzzle.start == self.puzzle.end:
            self.count, self.complete = int(not obstacle), True
            return
        listing = choose_method(self.puzzle, method)
        with closing(self._enumerate(listing, budget)) as search:
            if self.puzzle.distinct == "order" and method in ("auto", "frontier"):
                # Few solutions are soonest listed and many soonest swept, so the two take turns.
                for _ in self._sweep(budget):
                    if method == "auto" and listing == "search" and self.count < _FEW_SOLUTIONS:
                        next(search, None)
                    if self.complete:
                        return
                    yield
            if not self.complete and method == "frontier":
                raise LimitError("the frontier does not fit: the puzzle is too wide, or the memory limit too low")
            if not self.complete:
                yield from search

    def _sweep(self, budget: Budget) -> Sliced[None]:
        load(budget, "frontier.sweep")
        from gridwright.maze.frontier.sweep import count_orders

        self.method = "frontier"
        total = yield from count_orders(self.puzzle, budget.memory)
        if total is not None:
            self.method, self.count, self.complete = "frontier", total, True

    def _enumerate(self, method: str, budget: Budget) -> Sliced[None]:
        with closing(finder_for(self.puzzle, method, budget).counts(self.puzzle.distinct)) as slices:
            for found in slices:
                self.method, self.count = method, self.count + found
                budget.report("counting", best=self.count)
                yield
        self.method, self.complete = method, True

    def report(self, budget: Budget) -> Count:
        return Count(
            problem=self.puzzle, count=self.count, method=self.method, complete=self.complete, seconds=budget.seconds
        )


def count(
    puzzle: Puzzle, *, method: str = "auto", time_limit: float | None = TIME_LIMIT, **resources: Unpack[Resources]
) -> Count:
    """The exact number of solutions; or, if the budget ends first, a lower bound that is not `complete`.

    `method` is `auto`, `frontier` (by order only), `search` or `cpsat`. The other options are as for `solve`.

    Examples
    --------
    >>> count(Puzzle([None] * 10, [None] * 10)).count
    41044208702632496804
    """
    require_puzzle(puzzle)
    method, budget, tally = one_of(method, COUNT_METHODS, "method"), Budget(time_limit, **resources), _Tally(puzzle)
    return run_sliced(tally.run(method, budget), lambda: tally.report(budget), budget)


def check(puzzle: Puzzle, path: Drawn, strays: Iterable[Drawn] = ()) -> None:
    """Replay an attempt against the rules, without any solver.

    `path` is a list of cells, or moves from the start such as "RRDD". `strays` are any other strands that were
    drawn, each a list of cells or "ROW,COL:MOVES".

    Raises
    ------
    IllegalSolutionError
        Naming everything that is wrong: each row, column, piece and stray loop.

    Examples
    --------
    >>> check(Puzzle([1, 3, 1], [2, 1, 2]), "DRRD")
    """
    require_puzzle(puzzle)
    main, *others = as_strands(puzzle, path, strays)
    if found := list(faults(puzzle, main, others)):
        raise IllegalSolutionError("; ".join(found))
