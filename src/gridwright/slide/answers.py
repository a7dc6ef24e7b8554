"""What the slide family returns, and how that is written to JSON and read back."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated

import msgspec
import numpy as np

from gridwright.core import results
from gridwright.core.arrays import Int32Grid
from gridwright.core.documents import Document, typed
from gridwright.core.errors import IllegalSolutionError, InputError, quoted
from gridwright.core.results import Status
from gridwright.draw.drawable import Drawable
from gridwright.draw.scene import Frame, Scene
from gridwright.slide import picture
from gridwright.slide.formats import puzzle_document, puzzle_from_document
from gridwright.slide.notation import parse_directions
from gridwright.slide.rules import LETTERS, OPPOSITE, Moves, Puzzle, Stage, as_board, check, length_in
from gridwright.slide.text_form import board_csv, board_text

if TYPE_CHECKING:
    from rich.text import Text


def _moves_text(count: int, metric: str) -> str:
    return f"{count:,} {'multi-tile ' * (metric == 'multi')}move{'s' * (count != 1)}"


class _DrawnPuzzle(Drawable):
    """A result that shows a board and, if it has any, moves from the puzzle's."""

    family = "slide"
    problem: Puzzle

    @abstractmethod
    def _summary(self) -> list[str]: ...

    @property
    def _moves(self) -> Moves | None:
        return None

    @property
    def _stages(self) -> tuple[Stage, ...]:
        return ()

    def _scene(self) -> Scene:
        if self._moves is None or not len(self._moves.tiles):
            return picture.scene(self.problem, self.problem.board, self._summary()[0])
        return picture.sheet(self.problem, self._moves, self._stages, self._summary()[0])

    def _frames(self) -> Iterator[Frame]:
        return picture.frames(self.problem, self._moves)

    def _text(self, columns: int, *, steps: bool) -> "Text":
        from gridwright.slide.listing import listing

        puzzle = self.problem
        return listing(puzzle, puzzle.board, self._summary(), self._moves, self._stages, columns, steps=steps)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Answer(results.Answer[Puzzle, Moves | None], _DrawnPuzzle):
    """A puzzle's shortest known solution, of length `value`; none is shorter than `bound`.

    Attributes
    ----------
    expanded, generated
        The boards whose moves were tried, and the boards that those gave, in all the searches that ran.
    peak_states
        The most boards held at once: all that were met by `bfs` and `astar`, a beam's width, or the depth of IDA*.
    heuristic
        What last guided A* or IDA*, such as `pdb 7-8`.
    stages
        The parts of a `subgoal` solution.
    """

    expanded: int = 0
    generated: int = 0
    peak_states: int = 0
    heuristic: str | None = None
    stages: tuple[Stage, ...] = ()

    @property
    def _moves(self) -> Moves | None:
        return self.solution

    @property
    def _stages(self) -> tuple[Stage, ...]:
        return self.stages

    def _summary(self) -> list[str]:
        if self.status == Status.INFEASIBLE:
            return ["Unsolvable", f"Reason: {self.reason}"]
        metric = self.problem.metric
        least = "" if self.bound is None else f": it takes at least {_moves_text(self.bound, metric)}"
        claim = f"No solution was found{least}"
        if self.value is not None:
            least = "" if self.bound is None else f": at least {self.bound:,} are needed"
            proof = "proven optimal" if self.status == Status.OPTIMAL else f"not proven optimal{least}"
            claim = f"{_moves_text(self.value, metric)}, {proof}"
        work = f"{self.expanded:,} expanded, {self.generated:,} generated, {self.peak_states:,} held at most"
        facts = [self.method, self.heuristic, work * bool(self.expanded), f"{self.seconds:.2f} s"]
        return [claim, f"({', '.join(filter(None, facts))})"]

    def _csv(self) -> str:
        steps = (
            zip(self.solution.tiles.tolist(), self.solution.directions.tolist(), strict=True) if self.solution else ()
        )
        lines = (
            f"{step},{tile},{LETTERS[way]},{LETTERS[way ^ OPPOSITE]}\n" for step, (tile, way) in enumerate(steps, 1)
        )
        return "step,tile,tile goes,blank goes\n" + "".join(lines)

    def _document(self) -> Document:
        return self._envelope(
            puzzle_document(self.problem),
            None if self.solution is None else _moves_document(self.solution),
            expanded=self.expanded,
            generated=self.generated,
            peak_states=self.peak_states,
            **({"heuristic": self.heuristic} if self.heuristic else {}),
            **({"stages": [asdict(stage) for stage in self.stages]} if self.stages else {}),
        )

    def __repr__(self) -> str:
        return f"<slide.Answer: {self.problem}; {self.status}, value {self.value}, bound {self.bound}>"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Scramble(results.Report, _DrawnPuzzle):
    """A solvable `problem`, with the length of its shortest solution if a `distance` was asked for.

    If it is not `complete`, the time ended first, and it is the farthest board found.
    """

    kind = "scramble"
    problem: Puzzle
    distance: int | None = None

    @property
    def board(self) -> Int32Grid:
        return self.problem.board

    def _summary(self) -> list[str]:
        if self.distance is None:
            return ["Scrambled"]
        return [f"{_moves_text(self.distance, self.problem.metric)} from the goal"]

    def _text(self, columns: int, *, steps: bool) -> "Text":
        from rich.text import Text

        return Text(board_text(self.board))

    def _csv(self) -> str:
        return board_csv(self.board)

    def _document(self) -> Document:
        return self._envelope(problem=puzzle_document(self.problem), board=self.board, distance=self.distance)

    def __repr__(self) -> str:
        return f"<slide.Scramble: {self.problem}>"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Replay(results.Report, _DrawnPuzzle):
    """The `board` to which `moves` take the puzzle's."""

    kind = "apply"
    problem: Puzzle
    moves: Moves
    board: Int32Grid

    @property
    def solved(self) -> bool:
        return np.array_equal(self.board, self.problem.goal)

    @property
    def length(self) -> int:
        """The number of moves, in the puzzle's metric."""
        return length_in(self.problem.metric, self.moves.directions)

    @property
    def _moves(self) -> Moves:
        return self.moves

    def _summary(self) -> list[str]:
        return [f"After {_moves_text(self.length, self.problem.metric)}: {'solved' if self.solved else 'not solved'}"]

    def _text(self, columns: int, *, steps: bool) -> "Text":
        from gridwright.slide.listing import SHOWN_CELLS, listing

        summary = self._summary()
        if self.board.size <= SHOWN_CELLS:
            summary.append(f"Board: {board_text(self.board)}")
        return listing(self.problem, self.board, summary, self.moves, (), columns, steps=steps)

    def _csv(self) -> str:
        return board_csv(self.board)

    def _document(self) -> Document:
        findings = {"board": self.board, "solved": self.solved, "length": self.length}
        return self._envelope(problem=puzzle_document(self.problem), **findings, **_moves_document(self.moves))

    def __repr__(self) -> str:
        return f"<slide.Replay: {self.problem}; {self._summary()[0].lower()}>"


def check_answer(answer: Answer) -> None:
    """Replay the answer's solution, and hold its claims against each other."""
    if answer.solution is not None:
        results.check_claims(answer, check(answer.problem, answer.solution), "min")
        steps = [stage.steps for stage in answer.stages]
        if steps and (min(steps) < 1 or sum(steps) != len(answer.solution.tiles)):
            raise IllegalSolutionError("the stages do not add up to the solution")
    elif answer.status in (Status.OPTIMAL, Status.FEASIBLE):
        raise IllegalSolutionError(f"it is called {answer.status}, but has no solution")
    elif answer.status == Status.INFEASIBLE and answer.problem.solvable:
        raise IllegalSolutionError("it is called infeasible, but the board has the parity of its goal")


def _moves_document(moves: Moves) -> Document:
    return {"tiles": moves.tiles, "moves": moves.moves, "blank_moves": moves.blank_moves}


class _StoredMoves(msgspec.Struct, kw_only=True):
    tiles: list[Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)]]
    moves: str
    blank_moves: str | None = None

    def read(self) -> Moves:
        try:
            moves = Moves(np.array(self.tiles, np.int32), parse_directions(self.moves))
        except InputError as error:
            raise IllegalSolutionError(str(error)) from None
        if self.blank_moves not in (None, moves.blank_moves):
            raise IllegalSolutionError("`moves` and `blank_moves` disagree")
        return moves


class _StoredAnswer(results.StoredAnswer, kw_only=True):
    solution: _StoredMoves | None = None
    expanded: int = 0
    generated: int = 0
    peak_states: int = 0
    heuristic: str | None = None
    stages: tuple[Stage, ...] = ()


class _StoredScramble(msgspec.Struct, kw_only=True):
    problem: Document
    distance: int | None = None
    complete: bool = True
    seconds: float = 0.0


class _StoredReplay(_StoredMoves, kw_only=True):
    problem: Document
    board: list[list[int]]
    seconds: float = 0.0


def from_document(document: Document) -> Answer | Scramble | Replay:
    """The result that a document holds. Nothing is replayed yet."""
    if "kind" not in document:
        answer = typed(document, _StoredAnswer, "answer")
        solution = answer.solution and answer.solution.read()
        fields: Document = {"problem": puzzle_from_document(answer.problem), "solution": solution}
        return Answer(**msgspec.structs.asdict(answer) | fields)
    if document["kind"] == Scramble.kind:
        scramble = typed(document, _StoredScramble, "result")
        fields = {"problem": puzzle_from_document(scramble.problem)}
        return Scramble(**msgspec.structs.asdict(scramble) | fields)
    if document["kind"] != Replay.kind:
        raise InputError(f"slide has no results of the kind {quoted(document['kind'])}")
    replay = typed(document, _StoredReplay, "result")
    puzzle = puzzle_from_document(replay.problem)
    board = as_board(replay.board, "last board", puzzle.board.shape)
    return Replay(problem=puzzle, moves=replay.read(), board=board, complete=True, seconds=replay.seconds)
