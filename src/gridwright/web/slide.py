"""The actions of the slide page."""

import math

import msgspec

from gridwright import slide
from gridwright.core import limits
from gridwright.core.documents import Document, problem_in, typed
from gridwright.core.errors import LimitError
from gridwright.core.text import parse_size
from gridwright.slide import formats
from gridwright.slide.position import Position
from gridwright.slide.solve import always_proven, usual_time_limit
from gridwright.web.jobs import Action, Job, Timed, in_field, typed_text

_LONGEST_SIDE = 12
_SECONDS_PER_DISTANCE = 4e-6  # A first solution ignores the clock, and grows with the tiles' distances from home.


class _Solve(Timed):
    problem: Document
    method: str = "auto"
    optimal: bool = False


class _Typed(msgspec.Struct):
    text: str
    goal: str


def solve(request: Document, job: Job) -> slide.Answer:
    asked = typed(request, _Solve, "request")
    puzzle = formats.puzzle_from_document(problem_in(request, "slide"))
    first_seconds = sum(Position.of(puzzle).distances()) * _SECONDS_PER_DISTANCE
    if first_seconds > max(1, job.caps.seconds) and puzzle.solvable:
        raise LimitError(f"even a first solution of this board would pass the server's limit of {job.caps.seconds:g} s")
    usual = math.inf if always_proven(puzzle) else usual_time_limit(asked.method, asked.optimal)
    return slide.solve(
        puzzle,
        optimal=asked.optimal,
        method=asked.method,
        time_limit=job.seconds(asked, usual),
        seed=asked.seed,
        **job.resources,
    )


def read(request: Document, job: Job) -> Document:
    """The puzzle that was typed; for a size, a scrambled one."""
    asked = typed(request, _Typed, "request")
    with in_field("board"):
        size = parse_size(asked.text)
        puzzle = None if size else formats.puzzle_from_source(typed_text(asked.text), asked.goal)
        rows, cols = puzzle.board.shape if puzzle else size or ()
        limits.require_within(max(rows, cols), _LONGEST_SIDE, "tiles on a side of a board to play")
        puzzle = puzzle or slide.scramble(rows, cols, goal=asked.goal).problem
    return {"problem": formats.puzzle_document(puzzle), "reason": None if puzzle.solvable else puzzle._why_unsolvable()}


ACTIONS: dict[str, Action] = {"solve": solve, "read": read}
