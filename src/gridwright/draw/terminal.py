"""Cells as text for a terminal. Rich adds the colours only where the terminal takes them."""

from rich.style import Style as TextStyle
from rich.text import Text

from gridwright.core.errors import printable
from gridwright.draw.scene import NO_CELL, Cells, Style


def styled(text: str, style: Style) -> Text:
    """`text` in a cell's colours."""
    return Text.assemble((printable(text), TextStyle(color=style.ink, bgcolor=style.fill)))


def cells_text(cells: Cells, columns: int) -> Text | None:
    """The grid's labels in a block at most `columns` wide; None if even the tightest form is wider."""
    widest = max(1, *(len(style.label) for style in cells.styles))
    forms = (" {} ", "{} ", "{}") if widest == 1 else (" {} ", "{} ")
    form = next((form for form in forms if len(form.format(" " * widest)) * cells.kinds.shape[1] <= columns), None)
    if form is None:
        return None
    pieces = {kind: styled(form.format(style.label.rjust(widest)), style) for kind, style in enumerate(cells.styles)}
    pieces[NO_CELL] = Text.assemble((form.format(".".rjust(widest)), "dim"))
    return Text("\n").join(Text("").join(pieces[kind] for kind in row) for row in cells.kinds.tolist())
