"""What `grade` and `hint` return, and the command's review of an attempt."""

from dataclasses import dataclass

from gridwright.core.documents import Document
from gridwright.core.results import Outcome, Report
from gridwright.maze.drawn import DrawnBoards, sentence
from gridwright.maze.formats import puzzle_document
from gridwright.maze.moves import DIRECTIONS
from gridwright.maze.picture import Panel
from gridwright.maze.rules import MEANINGS, Cell, Path, Puzzle


@dataclass(frozen=True)
class Step:
    """One use of a named rule: the cells that it finds `used` or `empty`, and the pairs `linked` or `parted`."""

    rule: str
    grade: str
    reason: str
    used: tuple[Cell, ...] = ()
    empty: tuple[Cell, ...] = ()
    linked: tuple[tuple[Cell, Cell], ...] = ()
    parted: tuple[tuple[Cell, Cell], ...] = ()

    def __str__(self) -> str:
        findings = [
            f"{verb} {', '.join('-'.join(map(str, item)) if verb.endswith('link') else str(item) for item in items)}"
            for verb, items in (
                ("use", self.used),
                ("skip", self.empty),
                ("link", self.linked),
                ("do not link", self.parted),
            )
            if items
        ]
        return f"{self.rule.capitalize()}: {self.reason}, so {'; '.join(findings)}."


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class _Reasoned(DrawnBoards, Report):
    problem: Puzzle
    steps: tuple[Step, ...] = ()
    reason: str | None = None
    solvable: bool | None = None

    @property
    def _outcome(self) -> Outcome:
        return Outcome.IMPOSSIBLE if self.solvable is False else Outcome.ANSWERED if self.complete else Outcome.EMPTY

    def _steps(self) -> list[str]:
        return [f"{number:>4}. {step}" for number, step in enumerate(self.steps, start=1)]

    def _with(self, **findings: object) -> Document:
        return self._envelope(
            problem=puzzle_document(self.problem),
            distinct=self.problem.distinct,
            solvable=self.solvable,
            **findings,
            reason=self.reason,
            steps=[vars(step) for step in self.steps],
        )


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Grading(_Reasoned):
    """How hard a puzzle is, and the `steps` that solve it.

    `grade` is easy, tricky, hard, or extreme if the named rules are not enough. It is None, and `reason` says
    why, unless the puzzle has exactly one solution.
    """

    kind = "grade"
    grade: str | None = None

    def _panels(self) -> list[Panel]:
        return [Panel(self.problem)]

    def _summary(self) -> list[str]:
        meaning = MEANINGS[self.problem.distinct]
        if self.grade is None:
            return [f"No grade {meaning}: {self.reason}"]
        rules = [step.rule for step in self.steps]
        tally = ", ".join(f"{rule} {rules.count(rule)}" for rule in dict.fromkeys(rules))
        return [f"{self.grade.capitalize()}, and unique {meaning}", f"{len(rules)} steps: {tally or 'none is needed'}"]

    def _document(self) -> Document:
        return self._with(grade=self.grade)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Hint(_Reasoned):
    """The next `move` (U, D, L or R), to `cell`, by which `rule` and for what `reason`.

    `path` is as much of the drawn path as is right, and `mistake` says what is wrong with the step after it.
    `steps` are the deductions that lead up to the move. There is no move if the path is complete, or if the
    puzzle is not `solvable`.
    """

    kind = "hint"
    path: Path = ()
    mistake: str | None = None
    move: str | None = None
    cell: Cell | None = None
    rule: str | None = None

    def _panels(self) -> list[Panel]:
        return [Panel(self.problem, (*self.path, self.cell) if self.cell else self.path)]

    def _summary(self) -> list[str]:
        advice = f"go {DIRECTIONS[self.move]} to {self.cell}: " if self.move else ""
        named = f" ({self.rule}; solutions {MEANINGS[self.problem.distinct]})" if self.rule else ""
        return [sentence(text) for text in (self.mistake, f"{advice}{self.reason}{named}") if text]

    def _document(self) -> Document:
        return self._with(path=self.path, mistake=self.mistake, move=self.move, cell=self.cell, rule=self.rule)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Review(DrawnBoards, Report):
    """Everything that is wrong with an attempt."""

    kind = "check"
    problem: Puzzle
    path: Path
    faults: tuple[str, ...]

    @property
    def _outcome(self) -> Outcome:
        return Outcome.IMPOSSIBLE if self.faults else Outcome.ANSWERED

    def _panels(self) -> list[Panel]:
        return [Panel(self.problem, tuple(filter(self.problem._holds, self.path)))]

    def _summary(self) -> list[str]:
        return ["Not a solution", *map(sentence, self.faults)] if self.faults else ["A solution"]

    def _document(self) -> Document:
        problem = puzzle_document(self.problem)
        return self._envelope(problem=problem, path=self.path, correct=not self.faults, faults=self.faults)
