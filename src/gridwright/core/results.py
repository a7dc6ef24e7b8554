"""What searches return: `Answer` for solving, and `Report` for everything else."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import ClassVar, Generic, Literal, TypeVar

import msgspec

from gridwright.core.documents import FORMAT, Document, encode
from gridwright.core.errors import IllegalSolutionError

ProblemT = TypeVar("ProblemT")
SolutionT = TypeVar("SolutionT")


class Status(StrEnum):
    """What an answer claims. `OPTIMAL` and `INFEASIBLE` are said only when proven."""

    OPTIMAL = "optimal"
    FEASIBLE = "feasible"
    INFEASIBLE = "infeasible"
    UNKNOWN = "unknown"


class Outcome(IntEnum):
    """How a command ends; the values are its exit statuses."""

    ANSWERED = 0
    IMPOSSIBLE = 1
    BAD_INPUT = 2
    EMPTY = 3
    INTERRUPTED = 130


class Result(ABC):
    """Anything that can be written as one JSON document."""

    family: ClassVar[str]

    @abstractmethod
    def _document(self) -> Document:
        """The document's keys. Values may be NumPy arrays."""

    @property
    @abstractmethod
    def _settled(self) -> bool:
        """Whether more time could not improve the result."""

    @property
    def _outcome(self) -> Outcome:
        return Outcome.ANSWERED

    def to_json(self) -> str:
        """The result as one line of JSON, which `gridwright.load` reads back."""
        return encode(self._document()).decode()

    def to_dict(self) -> Document:
        """The result as plain dicts and lists, equal to its JSON."""
        return dict(json.loads(self.to_json()))


@dataclass(frozen=True, kw_only=True, eq=False)
class Answer(Result, Generic[ProblemT, SolutionT]):
    """The best solution found, and a bound that no solution can beat.

    `seconds` is the time of solving and checking, without imports, compiling or stored tables.
    """

    problem: ProblemT
    status: Status
    value: int | None
    bound: int | None
    solution: SolutionT
    method: str
    seconds: float
    reason: str | None = None

    @property
    def _settled(self) -> bool:
        return self.status in (Status.OPTIMAL, Status.INFEASIBLE)

    @property
    def _outcome(self) -> Outcome:
        return {Status.INFEASIBLE: Outcome.IMPOSSIBLE, Status.UNKNOWN: Outcome.EMPTY}.get(self.status, Outcome.ANSWERED)

    def _envelope(self, problem: Document, solution: Document | None, **claims: object) -> Document:
        """The keys that every family's answer has, around the family's own `claims`."""
        return {
            "format": FORMAT,
            "family": self.family,
            "problem": problem,
            "status": self.status.value,
            "value": self.value,
            "bound": self.bound,
            **claims,
            "solution": solution,
            "method": self.method,
            "seconds": round(self.seconds, 4),
            **({"reason": self.reason} if self.reason else {}),
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class Report(Result):
    """A result that is not an answer. If it is not `complete`, the budget cut it short."""

    kind: ClassVar[str]
    complete: bool
    seconds: float

    @property
    def _settled(self) -> bool:
        return self.complete

    def _envelope(self, **findings: object) -> Document:
        head = {"format": FORMAT, "family": self.family, "kind": self.kind}
        return {**head, **findings, "complete": self.complete, "seconds": round(self.seconds, 4)}


class StoredAnswer(msgspec.Struct, kw_only=True):
    """The shared keys of an answer as read from JSON. Other keys, such as a batch's `name`, are let pass."""

    problem: Document
    status: Status
    value: int | None = None
    bound: int | None = None
    method: str = "unknown"
    seconds: float = 0.0
    reason: str | None = None


def check_claims(answer: Answer[ProblemT, SolutionT], value: int, goal: Literal["max", "min"]) -> None:
    """Reject an answer whose status, value and bound do not fit the `value` that its replay gave."""
    if answer.status not in (Status.OPTIMAL, Status.FEASIBLE):
        raise IllegalSolutionError(f"an answer that is {answer.status} cannot have a solution")
    if answer.value != value:
        raise IllegalSolutionError(f"the solution is worth {value}, not {answer.value}")
    if answer.bound is not None and (value > answer.bound if goal == "max" else value < answer.bound):
        raise IllegalSolutionError(f"the value {value} beats its own bound, {answer.bound}")
    if answer.status == Status.OPTIMAL and answer.bound != value:
        raise IllegalSolutionError(f"it is called optimal, but its value is {value} and its bound {answer.bound}")
