"""What the commands that serve every family need from this one; see `gridwright.families.Hooks`."""

from gridwright.core.budget import Budget
from gridwright.core.errors import IllegalSolutionError
from gridwright.core.results import Result
from gridwright.maze import slices
from gridwright.maze.ambiguity import questions
from gridwright.maze.ambiguity.reports import LeastAmbiguous
from gridwright.maze.answers import Answer, check_answer
from gridwright.maze.generation import runs
from gridwright.maze.rules import MEANINGS, Puzzle, check_paths
from gridwright.maze.solve import solve
from gridwright.maze.stored import from_document

load = from_document


def verify(result: Result) -> str | None:
    if isinstance(result, Answer):
        check_answer(result)
        meaning = MEANINGS[result.problem.distinct]
        replayed = "a legal path (uniqueness is not proven again)", f"two legal paths that differ {meaning}"
        return f"{result.problem}: {replayed[len(result.paths) - 1]}" if result.paths else None
    if not isinstance(result, LeastAmbiguous) or not result.minimal:
        return None
    for entry in result.minimal:
        check_paths(Puzzle(entry.rows, entry.cols, distinct=result.distinct), entry.paths)
        if len(entry.paths) < 2 or 2 * len(entry.paths[0]) != result.least_total:
            raise IllegalSolutionError(f"rows {entry.rows} with cols {entry.cols} lack two paths of the least total")
    return f"{len(result.minimal):,} clue sets of total {result.least_total} are ambiguous {MEANINGS[result.distinct]}"


def warm(budget: Budget) -> None:
    slices.load(budget, *runs.KERNELS, *questions.KERNELS, "frontier.sweep")


def demo() -> tuple[str, Answer]:
    puzzle = Puzzle([3, 5, 3, 1, 1], [2, 2, 3, 2, 4], distinct="tiles")
    return "maze solve --rows 3,5,3,1,1 --cols 2,2,3,2,4 --distinct tiles", solve(puzzle)
