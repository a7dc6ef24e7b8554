"""What `solve`, `generate` and `count` return."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import BinaryIO

from gridwright.core import results
from gridwright.core.documents import Document
from gridwright.core.errors import IllegalSolutionError, InputError, quoted
from gridwright.core.files import PathLike, atomic_write
from gridwright.core.results import Outcome, Status
from gridwright.draw.drawable import Drawable
from gridwright.maze import booklet, tracks
from gridwright.maze.drawn import DrawnBoards
from gridwright.maze.formats import puzzle_document
from gridwright.maze.moves import moves_of
from gridwright.maze.picture import Panel
from gridwright.maze.rules import MEANINGS, Path, Puzzle, check_paths


@dataclass(frozen=True)
class View:
    """How an answer is drawn."""

    solution: bool = True
    width_mm: float | None = None
    paper: str = "a4"
    per_page: int | None = None

    def __post_init__(self) -> None:
        if self.width_mm is not None and not (isinstance(self.width_mm, int | float) and 0 < self.width_mm < math.inf):
            raise InputError(f"the width must be a number of millimetres above 0, not {quoted(self.width_mm)}")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Answer(DrawnBoards, results.Answer[Puzzle, tuple[Path, ...] | None]):
    """A puzzle's verdict. `solution` holds one path, or two that differ; each is a tuple of cells.

    `unique_by_order` and `unique_by_tiles` are None where there is no solution, or where that was not decided.
    A generated puzzle has its `grade`.
    """

    value: None = None
    bound: None = None
    unique_by_order: bool | None = None
    unique_by_tiles: bool | None = None
    grade: str | None = None
    _view: View = field(default_factory=View)

    @property
    def paths(self) -> tuple[Path, ...]:
        """The paths found, if any."""
        return self.solution or ()

    @property
    def unique(self) -> bool | None:
        """Whether there is only one solution, in the puzzle's own meaning."""
        return self.unique_by_order if self.problem.distinct == "order" else self.unique_by_tiles

    @property
    def id(self) -> str | None:
        """The Tracks game ID, if Tracks can express the puzzle and it is unique by order."""
        return tracks.tracks_id(self.problem) if self.unique_by_order and not tracks.why_no_id(self.problem) else None

    def save(self, path: PathLike, *, solution: bool | None = None, width_mm: float | None = None) -> None:
        """Write a file, whole or not at all: json, txt, csv, svg, png, gif, or pdf (a sheet, then its answer).

        Without its `solution`, a picture is of the puzzle alone. `width_mm` is the width of an SVG in print.
        """
        shown = self._view.solution if solution is None else solution
        view = replace(self._view, solution=shown, width_mm=self._view.width_mm if width_mm is None else width_mm)
        Drawable.save(replace(self, _view=view), path)

    def _write(self, file: BinaryIO, extension: str) -> None:
        if extension == ".pdf":
            write_answers(file, [self], self._view)
        elif extension == ".svg":
            from gridwright.draw.svg import svg_text

            file.write(svg_text(self._scene(), self._view.width_mm).encode())
        else:
            super()._write(file, extension)

    @property
    def _settled(self) -> bool:
        return self.status == Status.INFEASIBLE or self.unique is not None

    def _panels(self) -> list[Panel]:
        return [Panel(self.problem, path) for path in (self.paths if self._view.solution else ()) or [()]]

    def _verdict(self) -> str:
        meaning = MEANINGS[self.problem.distinct]
        if self.solution is None:
            return f"No solution {meaning}" if self._settled else f"Undecided {meaning}: none found in time"
        if self.unique is None:
            return f"A solution; whether it is unique {meaning} is undecided"
        return f"Unique {meaning}" if self.unique else f"Several solutions {meaning}"

    def _summary(self) -> list[str]:
        lines = [self._verdict() + (f", {self.grade}" if self.grade else "")]
        if self.reason:
            lines.append(f"Reason: {self.reason}")
        if self.unique_by_order is False and self.unique_by_tiles:
            lines.append("It is unique by tile set but not by order: the same cells can be walked in another order")
        elif self.unique is False and self.unique_by_tiles is None:
            lines.append("These two use the same cells; --distinct tiles decides whether all do")
        if self._view.solution:
            lines += [f"Path of {len(path)} cells from A: {moves_of(path)}" for path in self.paths]
        if self.id:
            lines.append(f"Tracks ID: {self.id}")
        return [*lines, f"{self.problem}, rows from the top ({self.method}, {self.seconds:.3f} s)"]

    def _document(self) -> Document:
        return self._envelope(
            puzzle_document(self.problem),
            None if self.solution is None else {"paths": self.solution},
            unique=self.unique,
            unique_by_order=self.unique_by_order,
            unique_by_tiles=self.unique_by_tiles,
            **{key: value for key, value in (("grade", self.grade), ("id", self.id)) if value},
        )


def check_answer(answer: Answer) -> None:
    """Replay the answer's paths, and hold its claims against them."""
    if (answer.status == Status.FEASIBLE) != (answer.solution is not None) or answer.status == Status.OPTIMAL:
        raise IllegalSolutionError(f"the status is {answer.status}, but a maze is feasible exactly when it has a path")
    if answer.solution is None:
        return
    if len(answer.paths) != (2 if answer.unique is False else 1):
        raise IllegalSolutionError(f"unique is {str(answer.unique).lower()}, but there are {len(answer.paths)} paths")
    check_paths(answer.problem, answer.paths)
    if len(answer.paths) > 1 and (
        answer.unique_by_order or (answer.unique_by_tiles and set(answer.paths[0]) != set(answer.paths[1]))
    ):
        raise IllegalSolutionError("it is called unique in a meaning in which its two paths differ")


def write_answers(file: BinaryIO, answers: Iterable[Answer], view: View) -> None:
    entries = []
    for answer in answers:
        remark = (answer.grade or "") if answer.unique else answer._verdict().lower()
        size = "x".join(map(str, answer.problem.size))
        entries.append(booklet.Entry(answer.problem, (*answer.paths, ())[0], ", ".join(filter(None, (size, remark)))))
    booklet.write_booklet(file, entries, view.paper, view.per_page)


def save_booklet(answers: Iterable[Answer], path: PathLike, *, paper: str = "a4", per_page: int | None = None) -> None:
    """Write a PDF of the puzzles, with their Tracks IDs, and their answers at the back.

    `paper` is `a4` or `letter`. `per_page` is 1, 2, 4, 6, 9 or 12; by default it suits the largest puzzle.
    """
    with atomic_write(path) as file:
        write_answers(file, answers, View(paper=paper, per_page=per_page))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Count(DrawnBoards, results.Report):
    """The number of solutions, in the puzzle's meaning. Unless it is `complete`, there are at least so many."""

    kind = "count"
    problem: Puzzle
    count: int
    method: str

    @property
    def _outcome(self) -> Outcome:
        return Outcome.ANSWERED if self.complete or self.count else Outcome.EMPTY

    def _panels(self) -> list[Panel]:
        return [Panel(self.problem)]

    def _summary(self) -> list[str]:
        amount = f"{'' if self.complete else 'At least '}{self.count:,} solution{'s' * (self.count != 1)}"
        detail = f"{self.problem}, rows from the top ({self.method}, {self.seconds:.3f} s)"
        return [f"{amount} {MEANINGS[self.problem.distinct]}", detail]

    def _csv(self) -> str:
        return f"distinct,count,complete\n{self.problem.distinct},{self.count},{str(self.complete).lower()}\n"

    def _document(self) -> Document:
        problem = puzzle_document(self.problem)
        return self._envelope(
            problem=problem, distinct=self.problem.distinct, count=str(self.count), method=self.method
        )
