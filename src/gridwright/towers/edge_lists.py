"""Reading a graph from an edge list, or from an adjacency matrix of 0 and 1."""

import csv
import re
from dataclasses import replace

import numpy as np

from gridwright.core.documents import Document
from gridwright.core.errors import notes, quoted
from gridwright.core.numbers import without_comment
from gridwright.core.rows import Row, is_blank
from gridwright.core.text import Source

_HEADERS = re.compile(r"(source|target|from|to|src|dst|start|end|(node|vertex|plot)[ _]?[12ab])", re.IGNORECASE)
_WEIGHT = re.compile(r"[+-]?\d*[.,]?\d+(?:e[+-]?\d+)?", re.IGNORECASE)
_ATTRIBUTES = re.compile(r"\s*\{.*\}\s*$")  # As NetworkX writes them.
_DASH = re.compile(r"(.+?)\s+(?:--?>?|<->)\s+(.+)|(\d+)-(\d+)")


def read_edge_list(source: Source) -> Document:
    """The `problem` object. A line has two nodes and perhaps a weight, which is ignored, or one node by itself."""
    rows = _without_headings(source, _rows(source))
    if not any(len(row.fields) > 1 for row in rows):
        raise source.error("there are no edges here")
    if len(rows) > 2 and all(len(row.fields) == len(rows) and set(row.fields) <= {"0", "1"} for row in rows):
        matrix = np.array([row.fields for row in rows]) == "1"
        return {"nodes": len(rows), "edges": np.argwhere(matrix).tolist()}
    if len(rows) > 2 and rows[0].fields in ([nodes := str(len(_names(rows[1:])))], [nodes, str(len(rows) - 1)]):
        cause = "this line may count the nodes and edges, or be part of the graph: delete it, or move it down"
        raise source.error(cause, rows[0].line)
    for row in rows:
        if not _is_edge(row):
            raise source.error(f"an edge is two nodes, but this line has {len(row.fields)} fields", row.line)
        if row.fields[:1] == row.fields[1:2]:
            raise source.error(f"node {quoted(row.fields[0])} is joined to itself", row.line)
    names = _names(rows)
    if all(name.isdecimal() for name in names):
        names.sort(key=lambda name: (len(name), name))
    spellings: dict[str, str] = {}
    for name in names:
        if len(name) > 1 and (other := spellings.setdefault(name.casefold().rstrip("."), name)) != name:
            notes.warning(f"{source.name}: {quoted(other)} and {quoted(name)} are read as different nodes")
    number = {name: index for index, name in enumerate(names)}
    edges = [(number[row.fields[0]], number[row.fields[1]]) for row in rows if len(row.fields) > 1]
    return {"nodes": len(names), "edges": edges, "names": names}


def _rows(source: Source) -> list[Row]:
    lines = [(number, without_comment(line)) for number, line in enumerate(source.lines, start=1)]
    if source.inline:
        lines = [(number, part) for number, line in lines for part in line.split("/")]
    kept = [
        (number, _ATTRIBUTES.sub("", line).strip(" "))
        for number, line in lines
        if not is_blank(line) and not line.lower().startswith("sep=")
    ]
    # A name may hold a delimiter, so the one on most lines goes first.
    delimiters = sorted("\t;,|", key=lambda mark: -sum(mark in line.rstrip() for _, line in kept))
    return [_split(source, number, line, delimiters) for number, line in kept]


def _without_headings(source: Source, rows: list[Row]) -> list[Row]:
    """The rows after any title and header, without empty fields. A header that names the ends picks their columns."""
    for index, header in enumerate(rows[:3]):
        ends = [column for column, field in enumerate(header.fields) if _HEADERS.fullmatch(field)]
        after_titles = all(len(row.fields) - row.fields.count("") == 1 or not _is_edge(row) for row in rows[:index])
        if (
            len(ends) == 2
            and after_titles
            and not any(header.fields[ends[0]] in row.fields for row in rows[index + 1 :])
        ):
            notes.info(f"{source.name}: read line {header.line} as a header")
            return _filled(
                [
                    replace(row, fields=[field for end in ends for field in row.fields[end : end + 1]])
                    for row in rows[index + 1 :]
                ]
            )
    rows = _filled(rows)
    for _ in ("a title", "a header"):
        if len(rows) > 1 and _is_heading(rows[0], rows[1:]):
            heading = rows.pop(0)
            notes.info(f"{source.name}: skipped line {heading.line} as a title: {quoted(' '.join(heading.fields))}")
    return rows


def _filled(rows: list[Row]) -> list[Row]:
    return [replace(row, fields=list(filter(None, row.fields))) for row in rows if not row.is_empty]


def _split(source: Source, number: int, line: str, delimiters: list[str]) -> Row:
    delimiter = next((mark for mark in delimiters if mark in line.rstrip()), " ")
    line = line.strip() if delimiter == " " else line
    if delimiter == " " and (dashed := _DASH.fullmatch(line)):
        return Row(number, [name for name in dashed.groups() if name], delimited=False)
    try:
        fields = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True), [])
    except csv.Error as error:
        raise source.error(f"a quoted name is malformed ({error})", number) from None
    return Row(number, [field.strip() for field in fields], delimited=delimiter != " ")


def _names(rows: list[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row.fields[:2]))


def _is_edge(row: Row) -> bool:
    return len(row.fields) <= 2 or (len(row.fields) == 3 and bool(_WEIGHT.fullmatch(row.fields[2])))


def _is_heading(first: Row, others: list[Row]) -> bool:
    """Whether the first row has words that are not nodes of the others, in a form that no edge of theirs has."""
    if not any(map(str.isalpha, "".join(first.fields[:2]))) or set(first.fields[:2]) & set(_names(others)):
        return not _is_edge(first) and any(map(str.isalpha, first.fields[0]))
    return (
        not _is_edge(first)
        or all(name.isdecimal() for name in _names(others[1:] or others))
        or (len(first.fields) == 1 and len(others[0].fields) > 1)
        or first.delimited < others[0].delimited
    )
