"""`render`: a power and a way to look at it, which is drawn only when it is saved or shown."""

import io
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, BinaryIO

import msgspec
import numpy as np

from gridwright.core import limits
from gridwright.core.budget import Budget, whole_number
from gridwright.core.documents import FORMAT, Document, encode, typed
from gridwright.core.errors import InputError
from gridwright.core.files import PathLike, atomic_write
from gridwright.draw import drawable
from gridwright.draw.scene import Cells, Scene, Style
from gridwright.draw.strips import write_strips
from gridwright.fractal import fit, formats, outlines, series, values
from gridwright.fractal.answers import Finding, StoredFinding
from gridwright.fractal.canvas import Canvas, View
from gridwright.fractal.deadlines import in_time
from gridwright.fractal.formats import Integer
from gridwright.fractal.integers import brief, decimal, parse_integer, stored
from gridwright.fractal.palettes import PALETTES, parse_palette
from gridwright.fractal.rules import Power

if TYPE_CHECKING:
    from rich.text import Text

EXTENSIONS = (*drawable.EXTENSIONS, ".npy")
DEFAULT_PALETTE = next(iter(PALETTES))

_NOTEBOOK_SIDE = 729
_INLINE_ENTRIES = 81


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Picture(Finding):
    """A picture's recipe. `save` draws it, and so do `print` and a notebook, at the depth that fits them."""

    kind = "render"
    _view: View

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the PNG, in pixels."""
        if self._view.moduli:
            return series.sheet_size(self._canvas.enlarged(series.PANEL_SIDE))
        return self._canvas.width, self._canvas.height

    @property
    def drawn_depth(self) -> int:
        """The number of levels that show: those that fit in the pixels, or all of them in an average."""
        return self.problem.depth if self._view.average else self._canvas.depth

    def save(
        self,
        path: PathLike,
        *,
        time_limit: float | None = None,
        memory_limit: int | str | None = None,
        workers: int | None = None,
    ) -> None:
        """Write a file, whole or not at all, in the format of its extension. A PNG uses `workers` threads.

        Raises
        ------
        InputError
            If the extension is none of png, svg, gif, pdf, npy, csv, txt, json and jsonl.
        LimitError
            If the picture is too large for that format, or for the memory.
        OSError
            If the file cannot be written; a TimeoutError if that is because the time limit ended.
        """
        extension = drawable.extension_of(path, EXTENSIONS)
        budget = Budget(time_limit, memory_limit=memory_limit, workers=workers)
        with atomic_write(path) as file:
            self._write(file, extension, budget)

    @cached_property
    def _canvas(self) -> Canvas:
        return Canvas.fitting(self.problem, self._view)

    def _write(self, file: BinaryIO, extension: str, budget: Budget | None = None) -> None:
        canvas, budget = self._canvas, budget or Budget()
        fit.require_file(canvas, extension, budget)
        match extension:
            case ".png":
                text = {
                    formats.RECIPE_KEYWORD: encode({"format": FORMAT, "family": self.family, **self._recipe()}).decode()
                }
                if self._view.moduli:
                    series.write_sheet(file, canvas.enlarged(series.PANEL_SIDE), text, budget)
                else:
                    strips, threads = in_time(canvas.strips(), budget), fit.png_threads(budget)
                    write_strips(file, canvas.width, canvas.height, canvas.colours, strips, text, threads)
            case ".gif":
                series.write_gif(file, canvas.enlarged(series.GIF_SIDE), budget)
            case ".svg":
                outlines.write_svg(file, canvas.enlarged(series.GIF_SIDE), str(self.problem), budget)
            case ".npy":
                values.write_npy(file, self.problem, self._view.window, budget)
            case ".csv":
                file.writelines(map(str.encode, in_time(values.csv_lines(self.problem, self._view.window), budget)))
            case _:
                super()._write(file, extension)

    def _lines(self, *, steps: bool) -> list[str]:
        width, height = self.size
        return [f"{self._describe(self._canvas)} in {width:,} x {height:,} pixels"]

    def _describe(self, canvas: Canvas) -> str:
        power, cells, window, moduli = canvas.power, canvas.cells, self._view.window, self._view.moduli
        parts = [str(power)]
        if not power.then and len(power.matrix) * len(power.matrix[0]) <= _INLINE_ENTRIES:
            parts[0] = parts[0].replace("matrix", f"matrix '{formats.inline(power.matrix)}'")
        if moduli and power is self.problem:
            parts = [parts[0].partition(" mod ")[0], f"under {len(moduli)} moduli"]
        if self._view.average:
            return f"{', '.join(parts)}: the average of {brief(window.width)} x {brief(window.height)} cells"
        if canvas.depth < power.depth:
            parts.append(f"drawn at depth {canvas.depth:,}")
        return f"{', '.join(parts)}: {cells.width:,} x {cells.height:,} cells"

    def _text(self, columns: int, *, steps: bool) -> "Text":
        from rich.text import Text

        from gridwright.fractal.preview import fitted, preview

        canvas = fitted(self.problem, self._view, columns)
        panels = series.sweep(canvas) if self._view.moduli else [canvas]
        return Text("\n\n").join(
            Text("\n").join([preview(panel, columns), Text(self._describe(panel))]) for panel in panels
        )

    def _scene(self) -> Scene:
        cells, colours = self._canvas.painted_cells()
        styles = [Style(f"#{bytes(colour[:3]).hex()}") for colour in colours.tolist()]
        return Scene(cells.shape[1], cells.shape[0], [Cells(cells.astype(np.int32), styles)], str(self.problem))

    def _csv(self) -> str:
        return "".join(values.csv_lines(self.problem, self._view.window))

    def _repr_svg_(self) -> None:
        """A notebook is given the PNG."""

    def _repr_png_(self) -> bytes:
        side = series.PANEL_SIDE if self._view.moduli else _NOTEBOOK_SIDE
        view, longest = self._view, max(self._canvas.width, self._canvas.height)
        if longest > 2 * side:
            view = replace(view, width=side, height=side, scale=None)
        elif not view.is_sized:
            view = replace(view, scale=max(1, side // longest))
        replace(self, _view=view)._write(file := io.BytesIO(), ".png")
        return file.getvalue()

    def _recipe(self) -> Document:
        view = self._view
        whole = (view.window.height, view.window.width) == self.problem.shape
        window = None if whole else formats.window_document(view.window)
        options = vars(view) | {"window": window, "moduli": list(map(stored, view.moduli))}
        return {"problem": formats.power_document(self.problem), "view": options}

    def _document(self) -> Document:
        rows, cols = decimal(self._view.window.height), decimal(self._view.window.width)
        width, height = self.size
        drawn = {"depth": self.drawn_depth, "width": width, "height": height}
        return self._envelope(**self._recipe(), rows=rows, cols=cols, drawn=drawn)


def render(
    power: Power,
    *,
    window: Sequence[int] | None = None,
    width: int | None = None,
    height: int | None = None,
    scale: int | None = None,
    average: bool = False,
    palette: str | Sequence[str] = DEFAULT_PALETTE,
    transparent: bool = False,
    moduli: Sequence[int] = (),
) -> Picture:
    """A picture of a power, ready to `save`. A cell is one pixel unless a size is given.

    Parameters
    ----------
    window
        The row, column, height and width of the part to draw.
    width, height
        The pixels to fit in, keeping the proportions. The finest levels are left out until the rest fit.
    scale
        In their place: the pixels to a cell.
    average
        Leave no level out: give each pixel the mean colour of all the cells under it.
    palette
        A name in `PALETTES`, or colours: one for 0, and then the stops of a ramp for the other values.
    transparent
        Leave cells of value 0 clear.
    moduli
        Draw the power under each of these in place of its own: a PNG is a contact sheet, and a GIF a sweep.

    Raises
    ------
    InputError
        If an option is wrong, or the window is not inside the power.
    LimitError
        If the picture would be too large.

    Examples
    --------
    >>> picture = render(Power([[1, 0], [1, 1]], depth=100), width=512)
    >>> picture.size, picture.drawn_depth
    ((512, 512), 9)
    """
    started = time.perf_counter()
    given = {"width": width, "height": height, "scale": scale}
    sizes: Document = {key: whole_number(value, f"the {key}", 1) for key, value in given.items() if value is not None}
    if "scale" in sizes and len(sizes) > 1:
        raise InputError("give either --scale, or --width and --height")
    limits.require_within(len(moduli), formats.MOST_MODULI, "moduli")
    view = View(
        power._window(window),
        parse_palette(palette),
        **sizes,
        average=bool(average),
        transparent=bool(transparent),
        moduli=tuple(whole_number(mod, "a modulus", 1) for mod in moduli),
    )
    fit.require_picture(Canvas.fitting(power, view))
    return Picture(problem=power, _view=view, complete=True, seconds=time.perf_counter() - started)


class _StoredView(msgspec.Struct, forbid_unknown_fields=True):
    window: list[Integer] | None = None
    palette: str | list[str] = DEFAULT_PALETTE
    width: int | None = None
    height: int | None = None
    scale: int | None = None
    average: bool = False
    transparent: bool = False
    moduli: list[Integer] = []


def options_in(document: Document) -> Document:
    """The options of `render` that a document's `view` holds."""
    view = typed(document.get("view", {}), _StoredView, "view")
    return msgspec.structs.asdict(view) | {
        "window": view.window and formats.parse_window(view.window),
        "moduli": [parse_integer(mod, "a modulus") for mod in view.moduli],
    }


def picture_from_document(document: Document) -> Picture:
    shared = typed(document, StoredFinding, "result").shared()
    return replace(render(shared["problem"], **options_in(document)), **shared)
