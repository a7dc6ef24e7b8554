"""A fill as text, as a scene, and as sprites in a PNG or an SVG."""

import base64
import io
from collections.abc import Iterator
from functools import partial
from html import escape
from typing import BinaryIO

import numpy as np

from gridwright.core import limits
from gridwright.core.arrays import BoolGrid, Int32Grid
from gridwright.core.errors import printable
from gridwright.core.machine import usable_cores
from gridwright.draw.scene import Box, Frame, Line, Point, Scene, Shape
from gridwright.tiles.art import GROUND, STROKES, Art, assemble, road_art, sprites_of
from gridwright.tiles.names import EAST, EMPTY, GLYPHS, NORTH, SOUTH, WEST
from gridwright.tiles.rules import HOLE, Fill, Problem

_ROAD_SIDES = (32, 16, 8, 4)  # Our own art takes the first size that keeps a picture within `_USUAL_PIXELS`.
_USUAL_PIXELS = 20_000_000
_STRIP_PIXELS = 2**20
_FRAMES = 24


def box_drawing(fill: Fill, columns: int) -> str | None:
    """The fill in box-drawing characters, two to a cell if they fit in `columns`; None if even one does not."""
    if fill.shape[1] > columns:
        return None
    spaced = 2 * fill.shape[1] <= columns
    pieces = [glyph + ("─" if tile & EAST else " ") * spaced for tile, glyph in enumerate(GLYPHS)] + [
        " " * (1 + spaced)
    ]
    return "\n".join("".join([pieces[tile] for tile in row]).rstrip() for row in fill.tolist())


def scene(fill: Fill, title: str = "") -> Scene:
    """The fill as roads, each straight stretch in one line."""
    limits.require_within(fill.size, limits.VECTOR_CELLS, "cells in an SVG, PDF or GIF (a PNG takes more)")
    tiles = fill.clip(EMPTY)
    # A row is a little too high, so that no seam shows between it and the next.
    shapes: list[Shape] = [Box(start, row, stop - start, 1.02, GROUND) for row, start, stop in _runs(fill != HOLE)]
    roads: list[list[Point]] = [
        [(start / 2, row + 0.5), (stop / 2, row + 0.5)] for row, start, stop in _runs(_halves(tiles, WEST, EAST))
    ]
    for column, start, stop in _runs(_halves(tiles.T, NORTH, SOUTH)):
        roads.append([(column + 0.5, start / 2), (column + 0.5, stop / 2)])
    shapes += [Line(road, colour, width) for colour, width in STROKES for road in roads]
    return Scene(fill.shape[1], fill.shape[0], shapes, title)


def _halves(tiles: Fill, first: int, second: int) -> BoolGrid:
    """Whether each half of each cell, along a row, has a road."""
    return np.stack([tiles & first, tiles & second], axis=2).reshape(len(tiles), -1) > 0


def _runs(marks: BoolGrid) -> Iterator[tuple[int, int, int]]:
    """The row, start and stop of each run of marks."""
    rows, columns = np.nonzero(np.diff(marks, axis=1, prepend=False, append=False))
    return zip(rows[::2].tolist(), columns[::2].tolist(), columns[1::2].tolist(), strict=True)


def frames(fill: Fill) -> Iterator[Frame]:
    """The tiles being laid, from the top left."""
    distance = np.add.outer(np.arange(fill.shape[0]), np.arange(fill.shape[1]))
    for reach in np.unique(np.linspace(0, distance.max(), _FRAMES).astype(int)):
        yield Frame(scene(np.where(distance < reach, fill, fill.clip(max=EMPTY))), 0.1)
    yield Frame(scene(fill), 2.5)


def art_for(problem: Problem) -> Art:
    """The problem's own art, or else ours at a size that suits it."""
    fitting = (side for side in _ROAD_SIDES if problem.mask.size * side * side <= _USUAL_PIXELS)
    return problem.art or road_art(next(fitting, _ROAD_SIDES[-1]))


def write_png(file: BinaryIO, art: Art, looks: Int32Grid) -> None:
    """Write the sprites at their own size, as Tiled draws them. Holes are clear."""
    from gridwright.draw.strips import Strip, write_strips

    width, height = looks.shape[1] * art.width, looks.shape[0] * art.height
    limits.require_within(width * height, limits.PICTURE_PIXELS, "pixels")
    sprites, step = sprites_of(art), max(1, _STRIP_PIXELS // (width * art.height))
    strips = (Strip(top, partial(assemble, sprites, looks[top : top + step])) for top in range(0, len(looks), step))
    write_strips(file, width, height, None, strips, {}, usable_cores())


def sprite_svg(art: Art, looks: Int32Grid, title: str) -> str:
    """An SVG that holds each sprite once, and places it wherever it is used."""
    from PIL import Image

    limits.require_within(looks.size, limits.VECTOR_CELLS, "cells in an SVG (a PNG takes more)")
    width, height, sprites = looks.shape[1] * art.width, looks.shape[0] * art.height, sprites_of(art)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" style="image-rendering: pixelated">',
        f"<title>{escape(printable(title))}</title><defs>",
    ]
    for look in np.unique(looks[looks >= 0]):
        Image.fromarray(sprites[look]).save(png := io.BytesIO(), "PNG")
        address = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
        lines.append(f'<image id="look{look}" width="{art.width}" height="{art.height}" href="{address}"/>')
    lines.append("</defs>")
    for row, column in np.argwhere(looks >= 0).tolist():
        lines.append(f'<use href="#look{looks[row, column]}" x="{column * art.width}" y="{row * art.height}"/>')
    return "\n".join([*lines, "</svg>\n"])
