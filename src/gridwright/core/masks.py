"""Reading masks: which cells of a rectangle exist.

A mask is written in one style: `#` and `.`, `1` and `0`, or `x` with spaces or dots. Or it is a PNG.
"""

import io
import re
import warnings
from collections.abc import Sequence

import numpy as np

from gridwright.core import limits
from gridwright.core.arrays import BoolGrid
from gridwright.core.errors import InputError, notes, quoted
from gridwright.core.numbers import parse_number
from gridwright.core.rows import (
    Line,
    Row,
    data_lines,
    is_blank,
    pieces_of,
    require_few_fields,
    require_rectangle,
    split_fields,
    too_many,
)
from gridwright.core.text import Source, parse_size

_HOLE_OF = {"#": ".", "1": "0", "x": "."}
_PACKED_ROW = re.compile(r"^(?:[#.]++|[01]++|[xX.]++)$", re.MULTILINE)
_WORD = re.compile(r"(?<![#.\w])(?!(?:x+|true|false)\b)\w*[^\W\d_]{2}", re.IGNORECASE)
# A `#` is also a cell, so it starts a comment only if what follows is no mark and holds a word or a rule.
_REMARK = r"#\s(?=\s*[^#.\s,;])(?=.*(?:[^\W_]{2}|[-=*]{3}))"
_TAG = r"#(?=([^\W\dxX])(?!\1)[^\W\dxX][^#]*$)"  # `#harbour`, but not the mistyped row `#oo`.
_COMMENT = re.compile(rf"""^\s*+"?(?://|%|{_TAG}|{_REMARK}).*|(?<!\s)\s++(?://|{_REMARK}).*""")


def read_mask(source: Source) -> BoolGrid:
    """The mask in `source`, true where there is a cell."""
    if source.is_png:
        mask = _read_png(source)
    else:
        _require_few_marks(source)
        lines = data_lines(source, _without_comment, _is_title)
        if len(lines) == 1 and (size := parse_size(lines[0].text)):
            return np.ones(size, np.bool_)
        if not any(line.text.strip("xX ") for line in lines):
            rows = _spaced_rows(source, lines)
        else:
            _note_gaps(source, lines)
            rows = _marked_rows(source, split_fields(source, lines))
        require_rectangle(source, [line.number for line in rows], [len(line.text) for line in rows])
        mask = _from_strings([line.text for line in rows])
    if not mask.any():
        raise source.error("the mask has no cells")
    return mask


def _require_few_marks(source: Source) -> None:
    """Refuse at a glance a text that is too long for a mask. Marks that are run together are one field."""
    packed = marks = 0
    for piece in pieces_of(source.text):
        packed += sum(map(len, _PACKED_ROW.findall(piece)))
        marks += sum(map(piece.count, "#.xX" if "0.0" in piece or "1.0" in piece else "#.xX01"))
        if packed > limits.GRID_CELLS or marks > 2 * limits.GRID_CELLS:
            raise too_many(source, "cells", limits.GRID_CELLS)
    require_few_fields(source)


def _is_title(line: str) -> bool:
    """Whether the line has a word. `XOO` is none: it is a row with a wrong mark."""
    return bool(_WORD.search(line)) and len(set(filter(str.isalpha, line.lower())) - {"x"}) > 1


def _note_gaps(source: Source, lines: list[Line]) -> None:
    """Warn where `#`s do not line up, as if the spaces between them were meant as holes."""
    rows = {line.text.rstrip() for line in lines} - {""}
    if len(rows) > 1 and any(" " in row for row in rows) and not any(row.strip("# ") for row in rows):
        notes.warning(f"{source.name}: spaces among #s are not holes: write . for a hole")


def _without_comment(line: str) -> str:
    return _COMMENT.sub("", line) if line.strip("#./ \t,;|") else line


def _spaced_rows(source: Source, lines: list[Line]) -> list[Line]:
    """Rows of `x` and spaces, in `#.` form. Editors strip trailing spaces, so short rows are padded."""
    width = max(len(line.text.rstrip()) for line in lines)
    limits.require_within(width * len(lines), limits.GRID_CELLS, "cells")
    for row, line in enumerate(lines):
        if not line.text and not source.inline:
            cause = "an empty line among x's may be a row of holes or nothing: fill it with dots, or delete it"
            raise source.error(cause, line.number, row)
    marks = str.maketrans("xX ", "##.")
    return [Line(line.number, line.text.rstrip().ljust(width).translate(marks)) for line in lines]


def _marked_rows(source: Source, rows: list[Row]) -> list[Line]:
    """Rows of marks, packed or separated, in `#.` form."""
    plain = {field: _plain_mark(field) for field in {field for row in rows for field in row.fields}}
    fields = [[plain[field] for field in row.fields] for row in rows]
    marks = "".join(field for row in fields for field in row)
    cell = next((mark for mark in marks if mark in _HOLE_OF), "1" if "0" in marks else "#")
    hole = _HOLE_OF[cell]
    # A sheet that marks no hole leaves its holes empty, and then a row of empty fields is a row of holes.
    empty_is_hole = hole not in marks and any("" in row for row in fields if any(row))
    width = max(map(len, fields))
    if empty_is_hole:
        limits.require_within(width * len(rows), limits.GRID_CELLS, "cells")
    lines: list[Line] = []
    plain_form = str.maketrans(cell + hole, "#.")
    for row, row_fields in zip(rows, fields, strict=True):
        if row.is_empty and not (empty_is_hole and row.delimited):
            continue
        if empty_is_hole:
            row_fields = [field or hole for field in row_fields] + [hole] * (width - len(row_fields))
        if cause := _fault(row_fields, cell, hole):
            raise source.error(cause, row.line, len(lines))
        text = "".join(row_fields).replace(" ", "")
        lines.append(Line(row.line, text.translate(plain_form)))
    return lines


def _plain_mark(field: str) -> str:
    """`1` for TRUE or 1.0, and `0` likewise; any other field in lower case."""
    number = None if field.isdigit() else parse_number(field)
    return str(number) if number in (0, 1) else {"true": "1", "false": "0"}.get(field.lower(), field.lower())


def _fault(fields: list[str], cell: str, hole: str) -> str | None:
    """What is wrong with one row, if anything."""
    for field in dict.fromkeys(fields):
        if not field:
            return f"column {fields.index(field)} is empty, though holes are written as {hole} elsewhere"
        if stray := field.strip(cell + hole + " "):
            shown = field if len(fields) > 1 else stray[0]
            return f"{quoted(shown)} does not belong in a mask of {cell} (a cell) and {hole} (a hole)"
    if len(fields) > 1 and any(len(field) > 1 for field in fields):
        return f"marks are both run together and separated: write {hole} for each hole"
    return None


def _read_png(source: Source) -> BoolGrid:
    """One cell per pixel: the opaque ones if that tells them apart, else the dark ones."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(source.content), formats=["PNG"])
        limits.require_within(image.width * image.height, limits.GRID_CELLS, "cells")
        if image.mode.startswith("I"):
            shade, opaque = np.asarray(image) >> 8, np.ones((image.height, image.width), np.bool_)
        else:
            pixels = np.asarray(image.convert("RGBA").convert("LA"))
            shade, opaque = pixels[..., 0], pixels[..., 1] >= 128
    except InputError:
        raise
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise source.error("this PNG is damaged or far too large") from None
    darkest, lightest = int(shade.min()), int(shade.max())
    if not opaque.all():
        rule, mask = "opaque", opaque
    else:
        rule, mask = "dark", shade < ((darkest + lightest) / 2 if lightest - darkest >= 32 else 128)
    notes.info(f"{source.name}: read the {rule} pixels as cells")
    return np.asarray(mask, np.bool_)


def _from_strings(rows: Sequence[str]) -> BoolGrid:
    marks = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)
    return np.asarray(marks == ord("#"))


def as_mask(value: object) -> BoolGrid:
    """A fresh mask from text, a list of rows as text, or a grid of booleans or of 0 and 1."""
    if isinstance(value, str):
        return read_mask(Source.from_text(value, "the mask"))
    if isinstance(value, list | tuple) and value and all(isinstance(row, str) for row in value):
        limits.require_within(sum(map(len, value)), limits.GRID_CELLS, "cells")
        # Each string is a row, so none may be dropped as a title, a comment or a blank line.
        source = Source.from_text("", "the mask")
        for index, row in enumerate(value):
            if is_blank(row) or row.strip("#.01xX "):
                raise source.error(f"{quoted(row)} is not a row of # (a cell) and . (a hole)", row=index)
        if len(set(map(len, value))) > 1 or "".join(value).strip("#."):
            return read_mask(Source.from_text("/".join(value), "the mask"))
        value = _from_strings(value)
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError("the rows of a mask must be equally long") from None
    if array.ndim != 2 or array.dtype.kind not in "biuf" or not np.isin(array, (0, 1)).all():
        raise InputError("a mask must be rows of # and ., or a grid of 0 and 1")
    limits.require_within(array.size, limits.GRID_CELLS, "cells")
    if not array.any():
        raise InputError("the mask has no cells")
    return np.array(array, np.bool_, order="C")


def mask_strings(mask: BoolGrid) -> list[str]:
    """The mask as rows of `#` and `.`, the form that documents hold."""
    return [row.tobytes().decode() for row in np.where(mask, ord("#"), ord(".")).astype(np.uint8)]
