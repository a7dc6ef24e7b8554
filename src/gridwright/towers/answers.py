"""What the towers family returns, and how that is written to JSON and read back."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from gridwright.core import results
from gridwright.core.arrays import Int32Grid, Int32s
from gridwright.core.documents import Document, typed
from gridwright.core.errors import IllegalSolutionError, InputError, quoted
from gridwright.core.results import Outcome, Status
from gridwright.draw.drawable import Drawable
from gridwright.draw.scene import Frame, Scene
from gridwright.towers import picture
from gridwright.towers.formats import Int32, city_document, city_from_document, layout_csv
from gridwright.towers.rules import City, Plan, check

if TYPE_CHECKING:
    from rich.text import Text


class _DrawnCity(Drawable):
    """A result that shows a layout and, if it has one, the plan for it."""

    family = "towers"
    problem: City

    @property
    @abstractmethod
    def _plan(self) -> Plan: ...

    @abstractmethod
    def _summary(self) -> list[str]: ...

    @property
    def grid(self) -> Int32Grid | None:
        """The layout as rows of tiers, with 0 at holes; None for a graph."""
        return None if self.problem.mask is None else self.problem._grid_of(self._plan.layout)

    def _scene(self) -> Scene:
        return picture.scene(self.problem, self._plan.layout, self._summary()[0])

    def _frames(self) -> Iterator[Frame]:
        return picture.frames(self.problem, self._plan)

    def _text(self, columns: int, *, steps: bool) -> "Text":
        from gridwright.towers.listing import listing

        return listing(self.problem, self._plan, self._summary(), columns, steps=steps)

    def _csv(self) -> str:
        return layout_csv(self.problem, self._plan.layout)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Answer(results.Answer[City, Plan], _DrawnCity):
    """A city's best plan. `status` is optimal or feasible, since doing nothing is always legal.

    `moves_bound` is set when the fewest moves were asked for: no layout of this value takes fewer.
    """

    value: int
    moves_bound: int | None = None

    @property
    def _plan(self) -> Plan:
        return self.solution

    def _summary(self) -> list[str]:
        moves = len(self.solution.moves)
        claim = "proven optimal" if self.bound == self.value else "no bound is known"
        if self.bound is not None and self.bound > self.value:
            share = (self.bound - self.value) / self.bound if self.value > 0 else 0
            gap = f" (gap {share:.2%})" if share >= 1e-4 else ""
            claim = f"no city is worth more than {self.bound:,}{gap}"
        length = f"{moves:,} move{'s' * (moves != 1)}"
        if self.moves_bound is not None:
            length += ", proven fewest" if self.moves_bound == moves else f", at least {self.moves_bound:,} are needed"
        return [f"Value {self.value:,}, {claim}", f"{length} ({self.method}, {self.seconds:.2f} s)"]

    def _document(self) -> Document:
        claims = {} if self.moves_bound is None else {"moves_bound": self.moves_bound}
        return self._envelope(city_document(self.problem), _plan_document(self.solution), **claims)

    def __repr__(self) -> str:
        return f"<towers.Answer: {self.problem}; {self.status}, value {self.value}, bound {self.bound}>"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Construction(results.Report, _DrawnCity):
    """Whether `layout` can be built: the `solution` that does it, or the `reason` why none does."""

    kind = "build"
    problem: City
    layout: Int32s
    solution: Plan | None
    reason: str | None

    @property
    def buildable(self) -> bool | None:
        """None if the budget ended before that was decided."""
        return self.solution is not None if self.complete else None

    @property
    def _outcome(self) -> Outcome:
        return {True: Outcome.ANSWERED, False: Outcome.IMPOSSIBLE, None: Outcome.EMPTY}[self.buildable]

    @property
    def _plan(self) -> Plan:
        return self.solution or Plan(self.layout, np.zeros((0, 2), np.int32))

    def _summary(self) -> list[str]:
        if self.solution is None:
            return ["It cannot be built", f"Reason: {self.reason}"] if self.complete else ["Undecided"]
        moves = len(self.solution.moves)
        return [f"It can be built in {moves:,} move{'s' * (moves != 1)}", f"Value {self.problem._value(self.layout):,}"]

    def _document(self) -> Document:
        return self._envelope(
            problem=city_document(self.problem),
            layout=self.layout,
            buildable=self.buildable,
            solution=self.solution and _plan_document(self.solution),
            reason=self.reason,
        )

    def __repr__(self) -> str:
        return f"<towers.Construction: {self.problem}; buildable {self.buildable}>"


def check_answer(answer: Answer) -> None:
    """Replay the answer's plan, and hold its claims against each other."""
    results.check_claims(answer, check(answer.problem, answer.solution), "max")
    moves, fewest = len(answer.solution.moves), answer.moves_bound
    if fewest is not None and (moves < fewest or (moves > fewest and answer.status == Status.OPTIMAL)):
        raise IllegalSolutionError(f"its {moves} moves do not fit the status {answer.status} and moves_bound {fewest}")


def _plan_document(plan: Plan) -> Document:
    return {"layout": plan.layout, "moves": plan.moves}


class _StoredPlan(msgspec.Struct):
    layout: list[Int32]
    moves: list[tuple[Int32, Int32]]

    def plan(self) -> Plan:
        return Plan(np.array(self.layout, np.int32), np.array(self.moves, np.int32).reshape(-1, 2))


class _StoredAnswer(results.StoredAnswer, kw_only=True):
    value: int
    solution: _StoredPlan
    moves_bound: int | None = None


class _StoredConstruction(msgspec.Struct, kw_only=True):
    problem: Document
    layout: list[Int32]
    solution: _StoredPlan | None = None
    buildable: bool | None = None
    reason: str | None = None
    complete: bool = True
    seconds: float = 0.0


def from_document(document: Document) -> Answer | Construction:
    """The result that a document holds. Nothing is replayed yet."""
    if "kind" not in document:
        stored = typed(document, _StoredAnswer, "answer")
        fields: Document = {"problem": city_from_document(stored.problem), "solution": stored.solution.plan()}
        return Answer(**msgspec.structs.asdict(stored) | fields)
    if document["kind"] != Construction.kind:
        raise InputError(f"towers has no results of the kind {quoted(document['kind'])}")
    report = typed(document, _StoredConstruction, "result")
    city, plan = city_from_document(report.problem), report.solution and report.solution.plan()
    fields = {"problem": city, "layout": city._layout_from(report.layout), "solution": plan}
    construction = Construction(**fields, reason=report.reason, complete=report.complete, seconds=report.seconds)
    if report.buildable not in (None, construction.buildable):
        raise IllegalSolutionError("whether it is `buildable` does not fit its `solution`")
    return construction
