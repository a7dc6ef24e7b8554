"""What `census` and `smallest` return."""

from dataclasses import dataclass

from gridwright.core.documents import Document
from gridwright.core.results import Outcome, Report
from gridwright.maze.drawn import DrawnBoards
from gridwright.maze.picture import Panel
from gridwright.maze.rules import MEANINGS, Path, Puzzle

FIGURES = {
    "paths": "paths",
    "tile_sets": "tile sets",
    "clue_sets": "clue sets",
    "ambiguous": "ambiguous clue sets",
    "most_solutions": "solutions of the most ambiguous",
}
_MOST_DRAWN = 6


@dataclass(frozen=True)
class Ambiguity:
    """A clue set and all its different paths; by tile set, one path for each."""

    rows: tuple[int, ...]
    cols: tuple[int, ...]
    paths: tuple[Path, ...]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class LeastAmbiguous(DrawnBoards, Report):
    """`minimal` holds the ambiguous clue sets of the least total."""

    distinct: str
    minimal: tuple[Ambiguity, ...]

    @property
    def least_total(self) -> int | None:
        """The least sum of row and column clues that is ambiguous; None if there is none, or none was reached."""
        return sum(self.minimal[0].rows) + sum(self.minimal[0].cols) if self.minimal else None

    @property
    def _outcome(self) -> Outcome:
        return Outcome.ANSWERED if self.complete or self.minimal else Outcome.EMPTY

    def _panels(self) -> list[Panel]:
        drawn = self.minimal[:_MOST_DRAWN]
        return [Panel(Puzzle(entry.rows, entry.cols), path) for entry in drawn for path in entry.paths[:2]]

    def _least(self) -> str:
        if not self.minimal:
            return "no clue set is ambiguous" if self.complete else "no ambiguous clue set was reached in time"
        return f"the least ambiguous total is {self.least_total}"

    def _listed(self, *, whole: bool) -> list[str]:
        sets, paths = len(self.minimal), sum(len(entry.paths) for entry in self.minimal)
        drawn = f"; the first {_MOST_DRAWN} are drawn, and --json lists all" * (sets > _MOST_DRAWN)
        amount = f"{'' if whole else 'At least '}{sets:,} clue set{'s' * (sets != 1)} of that total"
        return [f"{amount}, with {paths:,} paths{drawn}. Rows run from the top."] * bool(sets)

    def _csv(self) -> str:
        lines = (
            f"{' '.join(map(str, it.rows))},{' '.join(map(str, it.cols))},{len(it.paths)}\n" for it in self.minimal
        )
        return "rows,cols,solutions\n" + "".join(lines)

    def _findings(self) -> Document:
        return {"least_total": self.least_total, "minimal": [vars(entry) for entry in self.minimal]}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Census(LeastAmbiguous):
    """The table for one size. The five figures are None if only the least total was asked for.

    With `first`, `minimal` holds only one of its clue sets.
    """

    kind = "census"
    size: tuple[int, int]
    first: bool = False
    paths: int | None = None
    tile_sets: int | None = None
    clue_sets: int | None = None
    ambiguous: int | None = None
    most_solutions: int | None = None

    @property
    def _outcome(self) -> Outcome:
        return Outcome.ANSWERED if self.paths else super()._outcome

    def _figures(self) -> dict[str, int]:
        return {key: getattr(self, key) for key in FIGURES if getattr(self, key) is not None}

    def _summary(self) -> list[str]:
        bound = "" if self.complete else "at least "
        return [
            f"{self.size[0]}x{self.size[1]} {MEANINGS[self.distinct]}: {self._least()}",
            *self._listed(whole=self.complete and not self.first),
            *(f"{f'{bound}{figure:,}':>15}  {FIGURES[key]}" for key, figure in self._figures().items()),
        ]

    def _document(self) -> Document:
        figures = {key: str(figure) for key, figure in self._figures().items()}
        first = {"first": True} if self.first else {}
        size = f"{self.size[0]}x{self.size[1]}"
        return self._envelope(size=size, distinct=self.distinct, **figures, **first, **self._findings())


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Smallest(LeastAmbiguous):
    """The side of the smallest square that has an ambiguous clue set; None if the budget ended first."""

    kind = "smallest"
    size: int | None

    def _summary(self) -> list[str]:
        square = f"the smallest ambiguous square is {self.size}x{self.size}, and " * bool(self.size)
        return [f"{MEANINGS[self.distinct].capitalize()}, {square}{self._least()}", *self._listed(whole=self.complete)]

    def _document(self) -> Document:
        return self._envelope(size=self.size, distinct=self.distinct, **self._findings())
