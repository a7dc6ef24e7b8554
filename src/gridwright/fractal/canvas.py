"""From cells to pixels: the depth that fits, each cell's colour, and the rows of the image."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from gridwright.core.arrays import UInt8Grid
from gridwright.core.errors import LimitError
from gridwright.draw.colours import from_light, to_light
from gridwright.draw.strips import Strip
from gridwright.fractal import counting
from gridwright.fractal.palettes import Colouring, spread
from gridwright.fractal.rules import Power, Window
from gridwright.fractal.windows import Blocks, Positions, Values, distinct, shape_of

MOST_AVERAGED = 10_000_000

_STRIP_PIXELS = 2**22
_STRIP_ROWS = 2**16
_RANKED_FACTORS = 256


@dataclass(frozen=True)
class View:
    """How a power is to be drawn; `render` explains the options."""

    window: Window
    palette: tuple[str, ...]
    width: int | None = None
    height: int | None = None
    scale: int | None = None
    average: bool = False
    transparent: bool = False
    moduli: tuple[int, ...] = ()

    @property
    def is_sized(self) -> bool:
        return bool(self.width or self.height or self.scale)


def coarser(window: Window, block_height: int, block_width: int) -> Window:
    """The blocks that a window meets."""
    row, col = window.row // block_height, window.col // block_width
    return Window(row, col, window.rows[-1] // block_height + 1 - row, window.cols[-1] // block_width + 1 - col)


@dataclass(frozen=True, eq=False)
class Canvas:
    """The `cells` of the first `depth` levels that a view shows, stretched over `width` by `height` pixels."""

    power: Power
    view: View
    depth: int
    cells: Window
    width: int
    height: int

    @classmethod
    def fitting(cls, power: Power, view: View) -> "Canvas":
        """The deepest picture that has a pixel for each cell. Nothing is computed yet."""
        depth, cells = power.depth, view.window
        while cells.width > (view.width or cells.width) or cells.height > (view.height or cells.height):
            depth -= 1
            cells = coarser(cells, *power._levels[depth].shape)
        if view.width and view.height and 1 in power.shape:  # A single row or column becomes a bar code.
            return cls(power, view, depth, cells, view.width, view.height)
        sides = ((view.width, cells.width), (view.height, cells.height))
        scale = min((Fraction(pixels, count) for pixels, count in sides if pixels), default=Fraction(view.scale or 1))
        return cls(power, view, depth, cells, round(cells.width * scale), round(cells.height * scale))

    def enlarged(self, side: int) -> "Canvas":
        """This canvas at the largest whole scale within `side` pixels, unless the view gives its size."""
        scale = 1 if self.view.is_sized else max(1, side // max(self.width, self.height))
        return replace(self, width=self.width * scale, height=self.height * scale)

    @property
    def colours(self) -> UInt8Grid:
        """Red, green, blue and alpha for each index that the cells and pixels hold."""
        return self._paint[0]

    def cell_rows(self, rows: range | None = None) -> Values:
        """The colour index of each cell in these rows, or in all."""
        return self._blocks.band(rows or range(self.cells.height), self._paint[1])

    def pixel_rows(self, rows: range | None = None) -> Values:
        """The colour index of each pixel in these rows, or in all."""
        if (self.height, self.width) == self._blocks.shape:
            return self.cell_rows(rows)
        down = cells_under(rows or range(self.height), self.cells.height, self.height)
        cells = self.cell_rows(range(down[0], down[-1] + 1))
        return cells.take(self._cells_across, axis=1).take(down - down[0], axis=0)

    def strips(self) -> Iterator[Strip]:
        """The image from the top. Strips are cut where blocks end, since equal rows of blocks then repeat them."""
        blocks, count = self._blocks, self.cells.height
        step, tile_height = max(1, min(_STRIP_ROWS, _STRIP_PIXELS // self.width)), len(blocks.tile)
        group = tile_height * max(1, step * count // (self.height * tile_height))
        cuts = [-(-row * self.height // count) for row in range(group - blocks.top, count, group)]
        _ = self._paint  # Once, before the threads ask for it.
        for start, stop in pairwise([0, *cuts, self.height]):
            for top in range(start, stop, step):
                rows = range(top, min(top + step, stop))
                first, last = ((row * count // self.height + blocks.top) // tile_height for row in (top, rows[-1]))
                offset = top * count - first * tile_height * self.height
                key = offset, len(rows), *blocks.coarse[first : last + 1].ravel().tolist()
                yield Strip(key, partial(self.pixel_rows, rows))

    @cached_property
    def _cells_across(self) -> Positions:
        return cells_under(range(self.width), self.cells.width, self.width)

    @cached_property
    def _blocks(self) -> Blocks:
        levels = self.power._levels[: self.depth]
        return Blocks.covering(self.power._arithmetic, levels, self.cells.rows, self.cells.cols)

    @cached_property
    def _paint(self) -> tuple[UInt8Grid, Callable[[Values], Values]]:
        """The colours, and the function from values to indexes into them."""
        if self.view.average and self.depth < self.power.depth:
            return self._averages()
        colouring = self._colouring(self._ranked_values)
        return colouring.colours, colouring.indexes

    def _colouring(self, values: Callable[[], Values]) -> Colouring:
        mod, palette, transparent = self.power.mod, self.view.palette, self.view.transparent
        # Under a large modulus that no product reaches, all residues would share the first shade.
        if mod is None or (mod > 256 and self.power._arithmetic.mod is None):
            return Colouring.of_ranks(distinct(values())[0], palette, transparent)
        return Colouring.of_residues(mod, palette, transparent)

    def _ranked_values(self) -> Values:
        """The values in the picture; an even sample, where they are many more than the shades."""
        pairs = ([spread(distinct(part)[0], _RANKED_FACTORS) for part in pair] for pair in self._blocks.factors())
        return np.concatenate(
            [self.power._arithmetic.multiply(coarse[:, None], tile).ravel() for coarse, tile in pairs]
        )

    def _averages(self) -> tuple[UInt8Grid, Callable[[Values], Values]]:
        """A block of value v holds v * u as often as the hidden levels hold u. Its colour is their mean, as light."""
        power, arithmetic = self.power, self.power._arithmetic
        block = Window(0, 0, *shape_of(power._levels[self.depth :]))
        try:
            drawn = counting.histogram(power, self.cells, slice(self.depth))
            hidden = counting.histogram(power, block, slice(self.depth, None))
            if len(drawn) * len(hidden) > MOST_AVERAGED:
                raise LimitError(f"the average takes over {MOST_AVERAGED:,} products: use a smaller --mod or --depth")
        except LimitError as error:
            raise LimitError(f"{error}, or leave out --average") from None
        shown: Values = np.array(list(drawn), arithmetic.dtype)
        products = arithmetic.multiply(shown[:, None], np.array(list(hidden), arithmetic.dtype))
        colouring = self._colouring(lambda: products)
        shares = np.array([count / (block.height * block.width) for count in hidden.values()])
        light = to_light(colouring.colours)
        means = np.array([shares @ light[indexes] for indexes in colouring.indexes(products)])
        colours, places = np.unique(from_light(means), axis=0, return_inverse=True)
        places = places.ravel().astype(np.min_scalar_type(len(colours) - 1))
        # Blocks are computed a little past the window, where other values may occur.
        return colours, lambda values: places.take(np.searchsorted(shown, values), mode="clip")


def cells_under(pixels: range, cells: int, side: int) -> Positions:
    """The cell that each of these pixels shows, where `cells` cells are stretched over `side` pixels."""
    return np.arange(pixels.start, pixels.stop) * cells // side
