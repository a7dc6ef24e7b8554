"""A picture in the terminal."""

from dataclasses import replace
from functools import cache
from itertools import zip_longest

from rich.style import Style
from rich.text import Text

from gridwright.fractal.canvas import Canvas, View
from gridwright.fractal.rules import Power

SIDE = 128

_DENSITIES = "░▒▓█"
_HALVES = {(False, False): " ", (True, False): "▀", (False, True): "▄", (True, True): "█"}


def fitted(power: Power, view: View, columns: int) -> Canvas:
    """The deepest picture that fits the terminal and the view."""
    width, height = min(view.width or SIDE, columns, SIDE), min(view.height or SIDE, SIDE)
    return Canvas.fitting(power, replace(view, width=max(width, 1), height=height, scale=None))


def preview(canvas: Canvas, columns: int) -> Text:
    """The cells in colour. Without it, the text still shows which are filled and, given the room, their shades."""
    cells, colours = canvas.painted_cells()
    paper, rows = canvas.view.palette[0], cells.tolist()
    shades = [f"#{bytes(colour[:3]).hex()}" if colour[3] else paper for colour in colours.tolist()]
    backdrop = None if canvas.view.transparent else paper
    if len(shades) > 2 and 2 * len(rows[0]) <= columns:
        squares = [
            ("  ", Style(bgcolor=backdrop))
            if shade == paper
            else (
                2 * _DENSITIES[len(_DENSITIES) * max(index - 1, 0) // (len(shades) - 1)],
                Style(color=shade, bgcolor=shade),
            )
            for index, shade in enumerate(shades)
        ]
        return Text("\n").join(Text.assemble(*(squares[index] for index in row)) for row in rows)

    @cache
    def character(upper: int | None, lower: int | None) -> tuple[str, Style]:
        top, bottom = (paper if index is None else shades[index] for index in (upper, lower))
        if paper not in (top, bottom) and top != bottom:
            return "▀", Style(color=top, bgcolor=bottom)
        return _HALVES[top != paper, bottom != paper], Style(color=bottom if top == paper else top, bgcolor=backdrop)

    pairs = zip_longest(rows[::2], rows[1::2], fillvalue=[None] * len(rows[0]))
    return Text("\n").join(Text.assemble(*map(character, upper, lower)) for upper, lower in pairs)
