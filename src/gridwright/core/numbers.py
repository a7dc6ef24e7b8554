"""Reading grids and lists of whole numbers."""

import re
from fractions import Fraction

from gridwright.core import limits
from gridwright.core.errors import InputError, quoted
from gridwright.core.rows import Row, data_lines, require_few_fields, require_rectangle, split_fields
from gridwright.core.text import Source

_WHOLE = re.compile(r"([+-]?[0-9]{1,4000})(?:[.,](?:0{0,2}|0{4,}))?")  # 1.000 and 1,000 may mean a thousand.
_SCIENTIFIC = re.compile(r"[+-]?[0-9]{1,30}(?:\.[0-9]{0,30})?[eE][+-][0-9]{1,2}")
_COLUMN_NAMES = re.compile(r"\W*+(?:A\W++B(?:\W++[C-Z])*+|([A-Za-z])[01](?:\W++\1\d++)++)\W*+")  # A,B,C or V1,V2,V3.
_COMMENT = re.compile(r'^\s*"?(?:#|//|%).*|\s(?:#|//).*')


def parse_number(field: str) -> int | None:
    """The whole number in `field`, as typed or as a spreadsheet wrote it; None if there is none.

    >>> parse_number("+3"), parse_number("3.0"), parse_number("3.5"), parse_number("3.000e+01")
    (3, 3, None, 30)
    """
    if match := _WHOLE.fullmatch(field):
        return int(match[1])
    # A spreadsheet rounds a long number when it shows it with an exponent, so only short ones are believed.
    if _SCIENTIFIC.fullmatch(field) and (number := Fraction(field)).denominator == 1 and abs(number) < 10**5:
        return int(number)
    return None


def parse_numbers(text: str, what: str) -> list[int]:
    """The numbers in a typed list such as `1,2,3`."""
    numbers = []
    for field in re.split(r"\s*[,;]\s*|\s+", text.strip(" []()").removesuffix(",")):
        if (number := parse_number(field)) is None:
            raise InputError(f"{what} must be whole numbers, and {quoted(field)} is not one")
        numbers.append(number)
    return numbers


def without_comment(line: str) -> str:
    """`line` up to a `#` or `//`; nothing of one that starts with `%`."""
    return _COMMENT.sub("", line)


def read_numbers(
    source: Source, *, blanks: str = "", digits: bool = False, most: int = limits.GRID_CELLS
) -> list[list[int | None]]:
    """A rectangle of at `most` so many whole numbers.

    A field that is empty or one of the marks in `blanks` gives None; without `blanks` it is an error.
    With `digits`, rows written without separators are read as one number per character.
    """

    def is_title(line: str) -> bool:
        words = re.findall(r"[^\W\d_]{2,}", line)
        return any(not set(word.lower()) <= set(blanks) for word in words) or bool(_COLUMN_NAMES.fullmatch(line))

    require_few_fields(source, most)
    rows = split_fields(source, data_lines(source, without_comment, is_title))
    # Where holes are written as empty fields, a row of empty fields is a row of holes.
    keep_empty = bool(blanks) and any("" in row.fields for row in rows if not row.is_empty)
    rows = [row for row in rows if not row.is_empty or (keep_empty and row.delimited)]
    if digits and all(len(row.fields) == 1 for row in rows):
        limits.require_within(sum(len(row.fields[0]) for row in rows), most, "cells")
        rows = [Row(row.line, list(row.fields[0]), row.delimited) for row in rows]
    require_rectangle(source, [row.line for row in rows], [len(row.fields) for row in rows])
    limits.require_within(len(rows) * len(rows[0].fields), most, "cells")
    number_in = {field: parse_number(field) for field in {field for row in rows for field in row.fields}}
    grid = [[number_in[field] for field in row.fields] for row in rows]
    for index, (row, numbers) in enumerate(zip(rows, grid, strict=True)):
        for column, (field, number) in enumerate(zip(row.fields, numbers, strict=True)):
            if number is None and not (blanks and len(field) <= 1 and field.lower() in blanks):
                found = f"holds {quoted(field)}, not a whole number" if field else "is empty"
                raise source.error(f"column {column} {found}", row.line, index)
    return grid
