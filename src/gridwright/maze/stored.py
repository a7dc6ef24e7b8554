"""Reading the family's results back from JSON."""

from typing import Annotated, Any, Literal

import msgspec

from gridwright.core.documents import Document, typed
from gridwright.core.errors import InputError, quoted
from gridwright.core.results import Result, StoredAnswer
from gridwright.core.text import parse_size
from gridwright.maze.ambiguity.reports import FIGURES, Ambiguity, Census, Smallest
from gridwright.maze.answers import Answer, Count
from gridwright.maze.deduction.reports import Grading, Hint, Review, Step
from gridwright.maze.formats import puzzle_from_document
from gridwright.maze.rules import Cell, Path

_Decimal = Annotated[str, msgspec.Meta(pattern="^[0-9]{1,4000}$")]
_Grade = Literal["easy", "tricky", "hard", "extreme"]


class _Solution(msgspec.Struct):
    paths: tuple[Path, ...]


class _Answer(StoredAnswer, kw_only=True):
    solution: _Solution | None = None
    unique: bool | None = None
    unique_by_order: bool | None = None
    unique_by_tiles: bool | None = None
    grade: _Grade | None = None


class _Report(msgspec.Struct, kw_only=True):
    complete: bool = True
    seconds: float = 0.0


class _Count(_Report, kw_only=True):
    problem: Document
    count: _Decimal
    method: str = "unknown"


class _Reasoned(_Report, kw_only=True):
    problem: Document
    steps: tuple[Step, ...] = ()
    reason: str | None = None
    solvable: bool | None = None


class _Grading(_Reasoned, kw_only=True):
    grade: _Grade | None = None


class _Hint(_Reasoned, kw_only=True):
    path: Path = ()
    mistake: str | None = None
    move: Literal["U", "D", "L", "R"] | None = None
    cell: Cell | None = None
    rule: str | None = None


class _Review(_Report, kw_only=True):
    problem: Document
    path: Path
    faults: tuple[str, ...]


class _Least(_Report, kw_only=True):
    distinct: Literal["order", "tiles"]
    minimal: tuple[Ambiguity, ...]


class _Census(_Least, kw_only=True):
    size: Annotated[str, msgspec.Meta(pattern="^[0-9]{1,9}x[0-9]{1,9}$")]
    first: bool = False
    paths: _Decimal | None = None
    tile_sets: _Decimal | None = None
    clue_sets: _Decimal | None = None
    ambiguous: _Decimal | None = None
    most_solutions: _Decimal | None = None


class _Smallest(_Least, kw_only=True):
    size: int | None


_REPORTS: dict[str, tuple[Any, type[_Report]]] = {
    Count.kind: (Count, _Count),
    Grading.kind: (Grading, _Grading),
    Hint.kind: (Hint, _Hint),
    Review.kind: (Review, _Review),
    Census.kind: (Census, _Census),
    Smallest.kind: (Smallest, _Smallest),
}


def from_document(document: Document) -> Result:
    """The result that a document holds. Nothing is replayed yet."""
    if "kind" not in document:
        return _answer(typed(document, _Answer, "answer"))
    if str(document["kind"]) not in _REPORTS:
        raise InputError(f"maze has no results of the kind {quoted(document['kind'])}")
    kind, shape = _REPORTS[document["kind"]]
    fields = msgspec.structs.asdict(typed(document, shape, "result"))
    fields |= {key: int(fields[key]) for key in (*FIGURES, "count") if fields.get(key)}
    if "problem" in fields:
        fields["problem"] = puzzle_from_document(fields["problem"])
    if kind is Census:
        fields["size"] = parse_size(fields["size"])
    report: Result = kind(**fields)
    return report


def _answer(stored: _Answer) -> Answer:
    puzzle = puzzle_from_document(stored.problem)
    unique = {"order": stored.unique_by_order, "tiles": stored.unique_by_tiles} | {puzzle.distinct: stored.unique}
    return Answer(
        problem=puzzle,
        status=stored.status,
        solution=stored.solution.paths if stored.solution else None,
        unique_by_order=unique["order"],
        unique_by_tiles=unique["tiles"],
        grade=stored.grade,
        reason=stored.reason,
        method=stored.method,
        seconds=stored.seconds,
    )
