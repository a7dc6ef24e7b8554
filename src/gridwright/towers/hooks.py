"""What the commands that serve every family need from this one; see `gridwright.families.Hooks`."""

import numpy as np

from gridwright.core.budget import Budget
from gridwright.core.errors import IllegalSolutionError
from gridwright.core.results import Result
from gridwright.towers.answers import Answer, Construction, check_answer, from_document
from gridwright.towers.rules import City, check
from gridwright.towers.solve import prepare, solve

load = from_document


def verify(result: Result) -> str | None:
    if isinstance(result, Answer):
        check_answer(result)
        return f"{result.problem}: {len(result.solution.moves):,} legal moves reach the value {result.value:,}"
    assert isinstance(result, Construction)
    if result.solution is None:
        return None
    check(result.problem, result.solution)
    if not np.array_equal(result.solution.layout, result.layout):
        raise IllegalSolutionError("the moves build another layout than the one asked for")
    return f"{result.problem}: {len(result.solution.moves):,} legal moves build the layout"


def warm(budget: Budget) -> None:
    prepare(budget)
    from gridwright.towers.annealing.patterns import patterns_for
    from gridwright.towers.bounds.corners import MODEL_SIDES, priced_bound
    from gridwright.towers.record import Record

    for side in MODEL_SIDES:
        record = Record(City.grid(side, side), budget)
        priced_bound(record)
        patterns_for(record)


def demo() -> tuple[str, Answer]:
    return "towers solve 7x7", solve(City.grid(7, 7))
