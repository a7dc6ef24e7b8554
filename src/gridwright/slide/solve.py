"""The public search: `solve`."""

import dataclasses
import numbers
from typing import Literal, Unpack

from gridwright.core.budget import Budget, Resources, whole_number
from gridwright.core.errors import InputError, one_of, quoted
from gridwright.core.results import Status
from gridwright.slide import plain, subgoal
from gridwright.slide.answers import Answer, check_answer
from gridwright.slide.formats import puzzle_document
from gridwright.slide.position import NO_STEPS, Position
from gridwright.slide.record import PROVEN_CELLS, Record
from gridwright.slide.rules import Moves, Puzzle, Stage, opposite, play, require_puzzle

METHODS = ("auto", "ida", "beam", "subgoal", "constructive", "bfs", "astar")
HEURISTICS = ("misplaced", "manhattan", "linear-conflict", "pdb")
SHORT_TIME_LIMIT = 1.0
LONG_TIME_LIMIT = 60.0

_KERNEL_MODULES = (
    "constructive",
    "estimates",
    "depth_first",
    "patterns.index",
    "patterns.search",
    "beam.levels",
    "strategy",
)
_HEAVIEST_WEIGHT = 100
_PLAIN_CELLS = 9
_PLAIN_DISTANCE = 12

_prepared: set[tuple[str, ...]] = set()


def prepare(budget: Budget, *more: str) -> None:
    """Import the methods and make their kernels ready, off the clock."""
    if more not in _prepared:
        with budget.preparing():
            from gridwright.core.kernel import load_kernels

            load_kernels(budget, *(f"gridwright.slide.{module}" for module in (*_KERNEL_MODULES, *more)))
        _prepared.add(more)


def usual_time_limit(method: str, optimal: bool) -> float:
    """The default limit, for a puzzle that is not `always_proven`."""
    return SHORT_TIME_LIMIT if method in ("auto", "beam") and not optimal else LONG_TIME_LIMIT


def always_proven(puzzle: Puzzle) -> bool:
    """Whether `auto` takes as long as the proof does."""
    return puzzle.board.size <= PROVEN_CELLS[puzzle.metric]


def solve(
    puzzle: Puzzle,
    *,
    optimal: bool = False,
    method: str = "auto",
    heuristic: str | None = None,
    weight: float = 1.0,
    time_limit: float | Literal["auto"] | None = "auto",
    seed: int = 0,
    **resources: Unpack[Resources],
) -> Answer:
    """The shortest solution that can be found, and a lower bound on any other.

    Parameters
    ----------
    optimal
        Spend the time on a proof, and build the large tables if they will repay it.
    method
        `auto`, `ida`, `beam`, `subgoal`, `constructive`, `bfs` or `astar`.
    heuristic
        For A* and IDA*: `misplaced`, `manhattan`, `linear-conflict` or `pdb`. By default A* takes linear conflict,
        and IDA* starts with that and goes over to tables when they are worth it.
    weight
        For A*, to two decimals: the heuristic counts this many times, and the solution is at most that much too long.
    time_limit
        Seconds, or None for no limit. By default the method `auto` has none up to 16 cells (in the multi-tile
        metric, 10); beyond, it and `beam` have 1 s; `optimal` and the other methods have 60 s.
    seed
        Varies the beam. The same seed and tables give the same answer whenever the clock does not end the search.
    memory_limit, workers, executor, checkpoint, progress, stop
        As in `help(gridwright)`. The tasks are shares of the iterations of IDA*.

    Raises
    ------
    InputError
        If the options do not go together.
    LimitError
        If the chosen method or heuristic, or any solution at all, does not fit the board or the memory.
    Interrupted
        On Ctrl-C. Its `result` is the best answer so far.

    Examples
    --------
    >>> answer = solve(Puzzle([[1, 2, 3], [4, 5, 6], [0, 7, 8]]))
    >>> answer.status.value, answer.value, answer.solution.moves, answer.solution.tiles.tolist()
    ('optimal', 2, 'L2', [7, 8])

    Notes
    -----
    Which of several shortest solutions is returned may change between releases. Only `bfs`, `astar` and `subgoal`
    can end without a solution; the others take the time for a first one even if that is past the limit.
    """
    require_puzzle(puzzle)
    method, seed = one_of(method, METHODS, "method"), whole_number(seed, "the seed", 0)
    heuristic = None if heuristic is None else one_of(heuristic, HEURISTICS, "heuristic")
    _require_fitting(puzzle, optimal, method, heuristic, weight)
    prove = optimal or (method == "auto" and always_proven(puzzle))
    if time_limit == "auto":
        time_limit = None if method == "auto" and always_proven(puzzle) else usual_time_limit(method, optimal)
    budget = Budget(time_limit, lambda: {"command": "slide solve", "problem": puzzle_document(puzzle)}, **resources)
    if not puzzle.solvable:
        return Answer(
            problem=puzzle,
            status=Status.INFEASIBLE,
            value=None,
            bound=None,
            solution=None,
            method="parity",
            reason=puzzle._why_unsolvable(),
            seconds=budget.seconds,
        )

    def search() -> Answer:
        record, stages = Record(Position.of(puzzle).standard(), puzzle.metric, budget), list[Stage]()
        if record.position.cols == 1:
            plain.solve_line(record)
        elif not record.bound:
            record.offer(NO_STEPS, method)
        elif method == "subgoal":
            found, stages = subgoal.solve(puzzle, budget)
            steps = None if found.steps is None else record.position.own(found.steps)
            record.add(dataclasses.replace(found, steps=steps), method)
        else:
            easy = puzzle.board.size <= _PLAIN_CELLS or record.bound <= _PLAIN_DISTANCE
            if easy and (method, heuristic, puzzle.metric) == ("auto", None, "single"):
                plain.solve_easy(record)
            if not record.proven:
                keeps_boards = method in ("bfs", "astar") or (puzzle.metric == "multi" and always_proven(puzzle))
                prepare(budget, *["best_first"] * keeps_boards)
                from gridwright.slide import strategy

                strategy.run(record, method, heuristic, weight, seed, prove=prove, builds_large=optimal)
        return _answer_from(puzzle, record, method, stages)

    return budget.run(search)


def _require_fitting(puzzle: Puzzle, optimal: bool, method: str, heuristic: str | None, weight: float) -> None:
    if not (isinstance(weight, numbers.Real) and 0 <= float(weight) <= _HEAVIEST_WEIGHT):
        raise InputError(f"the weight must be a number from 0 to {_HEAVIEST_WEIGHT}, not {quoted(weight)}")
    if weight != 1 and method != "astar":
        raise InputError("a weight applies only to the method astar")
    if heuristic and method not in ("auto", "ida", "astar"):
        raise InputError(f"the method {method} takes no heuristic: choose astar or ida")
    if heuristic == "pdb" and puzzle.metric == "multi":
        raise InputError("the pattern tables count single steps, so they give no bound in the multi-tile metric")
    if optimal and (method in ("beam", "subgoal", "constructive") or weight > 1):
        raise InputError(
            f"{'a weight above 1' if weight > 1 else f'the method {method}'} cannot prove a solution optimal"
        )


def _answer_from(puzzle: Puzzle, record: Record, method: str, stages: list[Stage]) -> Answer:
    record.budget.report("checking")
    solution = None
    if record.steps is not None:
        directions = opposite(record.position.original(record.steps))
        solution = Moves(play(puzzle.board, directions)[1], directions)
    answer = Answer(
        problem=puzzle,
        status=Status.UNKNOWN if solution is None else Status.OPTIMAL if record.proven else Status.FEASIBLE,
        value=record.length,
        bound=record.bound,
        solution=solution,
        method="ida" if method == "ida" and record.proven else record.method or method,
        heuristic=record.heuristic,
        expanded=record.expanded,
        generated=record.generated,
        peak_states=record.peak_states,
        stages=tuple(stages),
        seconds=0.0,
    )
    check_answer(answer)
    return dataclasses.replace(answer, seconds=record.budget.seconds)
