"""What the commands that serve every family need from this one; see `gridwright.families.Hooks`."""

from gridwright.core.budget import Budget
from gridwright.core.results import Result
from gridwright.tiles.answers import Answer, check_answer, from_document
from gridwright.tiles.rules import Problem
from gridwright.tiles.solve import CARVING_MODULES, prepare, sample

load = from_document


def warm(budget: Budget) -> None:
    prepare(budget, *CARVING_MODULES)


def verify(result: Result) -> str | None:
    if not isinstance(result, Answer):
        return None
    check_answer(result)
    return None if result.solution is None else f"{result.problem}: the fill is legal and scores {result.value:,}"


def demo() -> tuple[str, Answer]:
    level = sample(Problem("14x36", "roads", connected=True), density=0.45)
    return "tiles sample 14x36 --tiles roads --connected --density 0.45", level
