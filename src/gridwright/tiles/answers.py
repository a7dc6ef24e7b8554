"""What the tiles family returns, and how that is written to JSON and read back."""

import decimal
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO, ClassVar

import msgspec
import numpy as np

from gridwright.core import results
from gridwright.core.arrays import BoolGrid, Int32Grid
from gridwright.core.documents import Document, typed
from gridwright.core.errors import IllegalSolutionError, InputError, printable, quoted
from gridwright.core.files import PathLike, atomic_write
from gridwright.core.masks import as_mask, mask_strings
from gridwright.core.results import Status
from gridwright.draw import drawable
from gridwright.draw.scene import Frame, Scene
from gridwright.tiles import picture
from gridwright.tiles.art import Art, choose_looks, road_art
from gridwright.tiles.formats import fill_from, names_of, problem_document, problem_from_document
from gridwright.tiles.names import EMPTY
from gridwright.tiles.rules import HOLE, Fill, Problem, check
from gridwright.tiles.tiled.export import MAP_EXTENSIONS, map_files

if TYPE_CHECKING:
    from rich.text import Text

EXTENSIONS = (*drawable.EXTENSIONS, *MAP_EXTENSIONS)


def _bare(mask: BoolGrid) -> Fill:
    return np.where(mask, EMPTY, HOLE).astype(np.int8)


class _DrawnFill(drawable.Drawable):
    """A result that shows a fill, or a bare mask."""

    family = "tiles"
    _extensions: ClassVar[tuple[str, ...]] = EXTENSIONS

    @property
    @abstractmethod
    def _shown(self) -> Fill: ...

    @abstractmethod
    def _summary(self) -> list[str]: ...

    def _sprites(self) -> tuple[Art, Int32Grid]:
        """The art, and the look of each cell."""
        return road_art(16), self._shown.astype(np.int32)

    def _scene(self) -> Scene:
        return picture.scene(self._shown, self._summary()[0])

    def _frames(self) -> Iterator[Frame]:
        return picture.frames(self._shown)

    def _text(self, columns: int, *, steps: bool) -> "Text":
        from rich.text import Text

        return Text("\n".join(map(printable, self._summary())))

    def save(self, path: PathLike) -> None:
        """Write a file, whole or not at all, in the format of its extension.

        A Tiled map (tmx or tmj) refers to the tileset that the tiles came from. If there is none, the image
        NAME-tiles.png is written beside it.

        Raises
        ------
        InputError
            If the extension is none of json, jsonl, txt, csv, svg, png, gif, pdf, tmx and tmj.
        OSError
            If the file cannot be written.
        """
        if drawable.extension_of(path, EXTENSIONS) not in MAP_EXTENSIONS:
            super().save(path)
            return
        for name, content in map_files(*self._sprites(), Path(path)).items():
            with atomic_write(name) as file:
                file.write(content)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Answer(results.Answer[Problem, Fill | None], _DrawnFill):
    """A fill, or the `reason` why there is none. `solution` is rows of bit masks, with -1 outside the mask.

    Attributes
    ----------
    art_seed
        With the fill, it chooses among the variants of each tile in the art.
    exact
        For a sample, whether it was drawn exactly in proportion to the weights; otherwise None.
    cures
        If there is no fill: the tiles that are known to allow one when added alone.
    tree, width
        With the method `carving`: the tree, as nested pairs of (row, column), and its width.
    """

    art_seed: int = 0
    exact: bool | None = None
    cures: tuple[str, ...] | None = None
    tree: str | None = None
    width: int | None = None
    _out_of_effort: bool = False

    @property
    def grid(self) -> list[list[str | None]] | None:
        """The rows of tile names, with None outside the mask."""
        return None if self.solution is None else names_of(self.solution)

    @property
    def density(self) -> float | None:
        """The share of the cells that are not empty."""
        return None if self.solution is None else int((self.solution > EMPTY).sum()) / self.problem.cells

    @property
    def _settled(self) -> bool:
        return super()._settled or self.exact is not None or self._out_of_effort

    @property
    def _shown(self) -> Fill:
        return _bare(self.problem.mask) if self.solution is None else self.solution

    def _sprites(self) -> tuple[Art, Int32Grid]:
        art = picture.art_for(self.problem)
        return art, choose_looks(art, self._shown, self.art_seed)

    def _summary(self) -> list[str]:
        width = "" if self.width is None else f" of width {self.width}"
        detail = f"{self.problem} ({self.method}{width}, {self.seconds:.3f} s)"
        if self.value is None or self.solution is None:
            claim = "There is no fill" if self.status == Status.INFEASIBLE else "No fill was found"
            return [f"{claim}: {self.reason}" if self.reason else claim, detail]
        if self.exact is not None:
            drawn = "drawn exactly by the weights" if self.exact else "not drawn exactly by the weights"
            return [f"A sample with {self.density:.0%} of the cells used, {drawn}", detail]
        claim = "proven optimal" if self.bound == self.value else "no bound is known"
        if self.bound is not None and self.bound > self.value:
            gap = f" (gap {(self.bound - self.value) / self.bound:.2%})" if self.value > 0 else ""
            claim = f"no fill scores more than {self.bound:,}{gap}"
        return [f"Score {self.value:,}, {claim}", detail]

    def _text(self, columns: int, *, steps: bool) -> "Text":
        text = super()._text(columns, steps=steps)
        if self.solution is not None:
            drawing = picture.box_drawing(self.solution, columns)
            text.plain = f"{drawing or 'The fill is too wide to show here: write it with -o FILE.png'}\n{text.plain}"
        if steps and self.tree:
            text.append(f"\nTree: {printable(self.tree)}")
        return text

    def _csv(self) -> str:
        return "".join(",".join(name or "" for name in row) + "\n" for row in self.grid or ())

    def _write(self, file: BinaryIO, extension: str) -> None:
        if extension == ".png":
            picture.write_png(file, *self._sprites())
        elif extension == ".svg" and self.problem.art:
            file.write(picture.sprite_svg(*self._sprites(), self._summary()[0]).encode())
        else:
            super()._write(file, extension)

    def _repr_svg_(self) -> str | None:
        if self.problem.mask.size > drawable._NOTEBOOK_CELLS:
            return None
        return picture.sprite_svg(*self._sprites(), self._summary()[0]) if self.problem.art else super()._repr_svg_()

    def _document(self) -> Document:
        extras = {key: getattr(self, key) for key in ("exact", "cures", "width", "tree")}
        extras["art_seed"] = self.art_seed if self.problem.art else None
        claims = {key: value for key, value in extras.items() if value is not None}
        solution = None if self.solution is None else {"grid": self.grid}
        return self._envelope(problem_document(self.problem), solution, **claims)

    def __repr__(self) -> str:
        return f"<tiles.Answer: {self.problem}; {self.status}, value {self.value}, bound {self.bound}>"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Count(results.Report, _DrawnFill):
    """The number of legal fills. Unless it is `complete`, there are at least so many."""

    kind = "count"
    problem: Problem
    count: int
    method: str

    @property
    def _digits(self) -> str:
        return str(decimal.Decimal(self.count))  # `str` refuses an int of more than 4,300 digits.

    @property
    def _shown(self) -> Fill:
        return _bare(self.problem.mask)

    def _summary(self) -> list[str]:
        amount = f"{self.count:,}" if self.count < 10**30 else self._digits
        claim = f"{'' if self.complete else 'At least '}{amount} fill{'s' * (self.count != 1)}"
        return [claim, f"{self.problem} ({self.method}, {self.seconds:.3f} s)"]

    def _csv(self) -> str:
        return f"count,complete\n{self._digits},{str(self.complete).lower()}\n"

    def _document(self) -> Document:
        return self._envelope(problem=problem_document(self.problem), count=self._digits, method=self.method)

    def __repr__(self) -> str:
        return f"<tiles.Count: {self.problem}; {self._summary()[0]}>"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Mask(results.Report, _DrawnFill):
    """What `gridwright tiles mask` writes. As text, CSV, PNG, JSON or a map, it can be read back as a mask."""

    kind = "mask"
    mask: BoolGrid

    @property
    def _shown(self) -> Fill:
        return _bare(self.mask)

    def _summary(self) -> list[str]:
        return mask_strings(self.mask)

    def _csv(self) -> str:
        return "".join(",".join(map(str, row)) + "\n" for row in self.mask.astype(int).tolist())

    def _write(self, file: BinaryIO, extension: str) -> None:
        if extension == ".png":
            from PIL import Image

            Image.fromarray(~self.mask).save(file, "PNG")
        else:
            super()._write(file, extension)

    def _document(self) -> Document:
        return self._envelope(mask=mask_strings(self.mask))


def check_answer(answer: Answer) -> None:
    """Check the answer's fill, and hold its claims against each other."""
    if answer.solution is not None:
        results.check_claims(answer, check(answer.problem, answer.solution), "max")
    elif answer.status in (Status.OPTIMAL, Status.FEASIBLE):
        raise IllegalSolutionError(f"it is called {answer.status}, but has no fill")


class _StoredFill(msgspec.Struct):
    grid: list[list[str | None]]


class _StoredAnswer(results.StoredAnswer, kw_only=True):
    solution: _StoredFill | None = None
    art_seed: Annotated[int, msgspec.Meta(ge=0)] = 0
    exact: bool | None = None
    cures: tuple[str, ...] | None = None
    tree: str | None = None
    width: int | None = None


class _StoredCount(msgspec.Struct, kw_only=True):
    problem: Document
    count: Annotated[str, msgspec.Meta(pattern=r"\A[0-9]{1,300000}\Z")]
    method: str = "unknown"
    complete: bool = True
    seconds: float = 0.0


def from_document(document: Document) -> Answer | Count | Mask:
    """The result that a document holds. Nothing is checked yet."""
    fields: dict[str, Any]
    if "kind" not in document:
        stored = typed(document, _StoredAnswer, "answer")
        solution = stored.solution and fill_from(stored.solution.grid)
        fields = {"problem": problem_from_document(stored.problem), "solution": solution}
        return Answer(**msgspec.structs.asdict(stored) | fields)
    if document["kind"] == Count.kind:
        report = typed(document, _StoredCount, "result")
        fields = {"problem": problem_from_document(report.problem), "count": int(decimal.Decimal(report.count))}
        return Count(**msgspec.structs.asdict(report) | fields)
    if document["kind"] == Mask.kind:
        seconds = typed(document.get("seconds", 0.0), float, "seconds")
        return Mask(mask=as_mask(document.get("mask")), complete=True, seconds=seconds)
    raise InputError(f"tiles has no results of the kind {quoted(document['kind'])}")
