"""The actions of the towers page."""

from gridwright import towers
from gridwright.core.documents import Document, problem_in, typed
from gridwright.towers.formats import city_from_document
from gridwright.towers.solve import TIME_LIMIT
from gridwright.web.jobs import Action, Job, Timed, within_caps


class _Solve(Timed):
    problem: Document
    method: str = "auto"
    fewest_moves: bool = False


def solve(request: Document, job: Job) -> towers.Answer:
    asked = typed(request, _Solve, "request")
    return towers.solve(
        city_from_document(within_caps(problem_in(request, "towers"))),
        fewest_moves=asked.fewest_moves,
        method=asked.method,
        time_limit=job.seconds(asked, TIME_LIMIT),
        seed=asked.seed,
        **job.resources,
    )


ACTIONS: dict[str, Action] = {"solve": solve}
