"""What the commands that serve every family need from this one; see `gridwright.families.Hooks`."""

import numpy as np

from gridwright.core.budget import Budget
from gridwright.core.errors import IllegalSolutionError
from gridwright.core.results import Result, Status
from gridwright.slide.answers import Answer, Replay, Scramble, check_answer, from_document
from gridwright.slide.formats import read
from gridwright.slide.patterns.groups import partitions_for
from gridwright.slide.rules import replay
from gridwright.slide.solve import prepare, solve

load = from_document

_DEMO_BOARD = "5 1 7 3/9 2 11 4/13 6 15 8/0 10 14 12"


def verify(result: Result) -> str | None:
    if isinstance(result, Scramble):
        if not result.problem.solvable:
            raise IllegalSolutionError("the scrambled board cannot reach its goal")
        return f"{result.problem}: the board is solvable"
    if isinstance(result, Replay):
        if not np.array_equal(replay(result.problem.board, result.moves), result.board):
            raise IllegalSolutionError("the moves lead to another board than the one given")
        return f"{result.problem}: {len(result.moves.tiles):,} legal steps lead to the board"
    assert isinstance(result, Answer)
    check_answer(result)
    if result.solution is not None:
        return f"{result.problem}: {result.value:,} legal moves reach the goal"
    return f"{result.problem}: the board cannot reach its goal" if result.status == Status.INFEASIBLE else None


def warm(budget: Budget) -> None:
    prepare(budget, "best_first", "patterns.build")
    from gridwright.slide.patterns.store import tables_for

    for partition in (*partitions_for(4, 4, 0), *partitions_for(5, 5, 0)):
        if partition.memory <= budget.memory:
            tables_for(partition, budget)


def demo() -> tuple[str, Answer]:
    return f"slide solve '{_DEMO_BOARD}'", solve(read(_DEMO_BOARD))
