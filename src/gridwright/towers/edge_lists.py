"""Reading a graph from an edge list, from adjacency lists, or from an adjacency matrix of 0 and 1."""

import csv
import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from gridwright.core import limits
from gridwright.core.documents import Document
from gridwright.core.errors import notes, quoted
from gridwright.core.numbers import parse_number, without_comment
from gridwright.core.rows import Line, Row, is_blank, pieces_of, too_many
from gridwright.core.text import Source

_HEADERS = re.compile(r"(source|target|from|to|src|dst|start|end|(node|vertex|plot)[ _]?[12ab])", re.IGNORECASE)
_WEIGHT = re.compile(r"[+-]?\d*[.,]?\d+(?:e[+-]?\d+)?", re.IGNORECASE)
_ATTRIBUTES = re.compile(r"(?<=[\s,])\{(?:[^{}]*:[^{}]*)?\}(?=\s*$|\))")  # As NetworkX writes them.
_ARROW = re.compile(r"<->|--?>|--|[→↔]|\s[-\u2013\u2014]\s")
_DASHED_NUMBERS = re.compile(r"\d+(?:-\d+)+")
_PLAIN_EDGE = re.compile(r"(\w++)([ ,\t])(\w++)")
_PLAIN_EDGES = re.compile(r"^(?:\w++[ ,\t]\w++\n)++", re.MULTILINE)
_NEIGHBOURS = re.compile(r"\s*([^\s:,;]+):(?:\s(.*))?")
_OUTER_BRACKET = re.compile(r"\s*(?:\w+\s*=\s*)?(?:[\w.]+\()?[\[({]\s*(?:[\[({]|$)")
_BRACKETED = re.compile(r"[\[({]([^\[\](){}]+)[\])}]")
_NUMBERED_EDGE = r"\d++(?:(?:-\d++)++| \d++(?=[,;]|$))"
_EDGES_ON_A_LINE = re.compile(rf"(?:{_NUMBERED_EDGE}[,;\s]*+)++")  # `0-1 1-2` or `0 1, 1 2`.
# Many lines of these would pass for edges.
_OTHER_FORMATS = re.compile(
    r"^\s*+(?:(?P<DIMACS>p (?:edge|col|sp) +\d)|(?P<Graphviz>(?:strict +)?(?:di)?graph\b[^\n{]{0,200}\s?\{)"
    r"|(?P<GML>graph\s?\[)|(?P<Pajek>\*vertices\b)|(?P<MatrixMarket>%%MatrixMarket)"
    r"|(?P<Mermaid>(?:graph|flowchart) (?:TD|TB|BT|LR|RL)\b))",
    re.MULTILINE | re.IGNORECASE,
)
_OPENING_CHARACTERS = 4096
_NAMES_IN_HEADINGS = 6


def read_edge_list(source: Source) -> Document:
    """The `problem` object. A line has two nodes and perhaps a weight, which is ignored, or one node by itself."""
    _require_few_nodes(source)
    if other := _OTHER_FORMATS.search(source.text, endpos=_OPENING_CHARACTERS):
        raise source.error(f"{other.lastgroup} files are not read: keep only the two nodes of each edge")
    rows = _rows(source)
    if problem := _adjacency_matrix(_filled(rows)) or _adjacency_matrix(rows := _without_headings(source, rows)):
        return problem
    if not any(len(row.fields) > 1 for row in rows):
        raise source.error("there are no edges here")
    if _counts_the_rest(rows):
        cause = "this line may count the nodes and edges, or be part of the graph: delete it, or move it down"
        raise source.error(cause, rows[0].line)
    _require_no_neighbour_lists(source, rows)
    for row in rows:
        if not _is_edge(row):
            raise source.error(f"an edge is two nodes, but this line has {len(row.fields)} fields", row.line)
        if row.fields[:1] == row.fields[1:2]:
            raise source.error(f"node {quoted(row.fields[0])} is joined to itself", row.line)
    names = _names(rows)
    if all(name.isdecimal() for name in names):
        names.sort(key=lambda name: (len(name), name))
    _note_doubts(source, rows, names)
    number = {name: index for index, name in enumerate(names)}
    edges = [(number[row.fields[0]], number[row.fields[1]]) for row in rows if len(row.fields) > 1]
    return {"nodes": len(names), "edges": edges, "names": names}


def _require_few_nodes(source: Source) -> None:
    """Refuse at a glance a list whose plain lines name too many nodes. The exact limit is applied once it is read."""
    lines = source.text.count("\n")
    limits.require_within(lines, limits.GRAPH_EDGES, "lines in an edge list")
    names: set[str] = set()
    for piece in pieces_of(source.text) if 2 * lines > limits.GRAPH_NODES else ():
        names.update("".join(_PLAIN_EDGES.findall(piece)).replace(",", " ").split())
        if len(names) > limits.GRAPH_NODES + _NAMES_IN_HEADINGS:
            raise too_many(source, "nodes", limits.GRAPH_NODES)


def _adjacency_matrix(rows: list[Row]) -> Document | None:
    """The `problem` object, if the rows are a square of 0 and 1, perhaps with the nodes' names above and beside it."""
    if len(rows) < 3 or len(rows[-1].fields) != len(rows):
        return None
    square, names = [row.fields for row in rows], [row.fields[0] for row in rows[1:]]
    is_named = square[0] == names or (square[0][1:] == names and not "".join(names).isdecimal())
    if is_named:
        square = [fields[1:] for fields in square[1:]]
    if not all(len(fields) == len(square) and set(fields) <= {"0", "1"} for fields in square):
        return None
    edges = np.argwhere(np.array(square) == "1").tolist()
    return {"nodes": len(square), "edges": edges, "names": names if is_named else None}


def _counts_the_rest(rows: list[Row]) -> bool:
    """Whether the first row gives the number of nodes in the others, and perhaps of edges."""
    nodes, *edges = rows[0].fields
    return len(rows) > 2 and edges in ([], [str(len(rows) - 1)]) and nodes == str(len(_names(rows[1:])))


def _require_no_neighbour_lists(source: Source, rows: list[Row]) -> None:
    """Refuse lines of unequal length that each list one node's neighbours: the second would pass for a weight."""
    longer = [row for row in rows if len(row.fields) > 2]
    if 0 < len(longer) < len(rows):
        heads = {row.fields[0] for row in rows}
        if len(heads) == len(rows) and all(heads.issuperset(row.fields) for row in rows):
            raise source.error("if each line lists a node's neighbours, put a colon after the node", longer[0].line)


def _note_doubts(source: Source, rows: list[Row], names: list[str]) -> None:
    """Say how what may be a slip was read."""
    if any(len(row.fields) > 2 for row in rows):
        notes.info(f"{source.name}: read the third number on a line as the edge's weight, and ignored it")
    if odd := next(filter(_ARROW.search, names), None):
        notes.warning(f"{source.name}: read {quoted(odd)} as the name of one node")
    spellings: dict[str, str] = {}
    for name in names:
        if len(name) > 1 and (other := spellings.setdefault(name.casefold().rstrip("."), name)) != name:
            notes.warning(f"{source.name}: {quoted(other)} and {quoted(name)} are read as different nodes")
    first = set(rows[0].fields[:2])
    stands_apart = len(rows) > 1 and all(first.isdisjoint(row.fields) for row in rows[1:])
    if stands_apart and not source.inline and any(map(str.isalpha, "".join(first))):
        notes.warning(
            f"{source.name}: read line {rows[0].line} as part of the graph; if it is a title, put # before it"
        )


def _rows(source: Source) -> list[Row]:
    """A row for each edge, lone node, heading or row of a matrix."""
    texts = [(number, without_comment(line)) for number, line in enumerate(source.lines, start=1)]
    if source.inline:
        texts = [(number, part) for number, text in texts for part in text.split("/")]
    lines = [
        Line(number, _ATTRIBUTES.sub("", text).strip(" "))
        for number, text in texts
        if not is_blank(text) and not text.lower().startswith("sep=")
    ]
    if not lines:
        return []
    if _OUTER_BRACKET.match(lines[0].text) or all(_BRACKETED.fullmatch(line.text.rstrip(",")) for line in lines):
        lines = _bracketed(source, lines)
    elif all(_NEIGHBOURS.fullmatch(line.text) for line in lines):
        return [row for line in lines for row in _neighbour_rows(line)]
    elif len(lines) == 1 and _EDGES_ON_A_LINE.fullmatch(lines[0].text):
        lines = [Line(lines[0].number, edge) for edge in re.findall(_NUMBERED_EDGE, lines[0].text)]
    # A name may hold a delimiter, so the one on most lines goes first.
    delimiters = sorted("\t;,|", key=lambda mark: -sum(mark in line.text.rstrip() for line in lines))
    return [row for line in lines for row in _split(source, line, delimiters)]


def _bracketed(source: Source, lines: list[Line]) -> list[Line]:
    """What each innermost pair of brackets holds, as in `[(0, 1), (1, 2)]`."""
    text, found, index, position = "\n".join(line.text for line in lines), [], 0, 0
    if ":" in _BRACKETED.sub("", text) or re.search(r"[\[({]\s*[\[({]\s*[\[({]", text.replace("([", "[")):
        raise source.error("these brackets are neither a list of pairs nor a matrix")
    for match in _BRACKETED.finditer(text):
        index, position = index + text.count("\n", position, match.start()), match.start()
        found.append(Line(lines[index].number, " ".join(match[1].replace("'", '"').split())))
    return found


def _neighbour_rows(line: Line) -> list[Row]:
    """The edges in `a: b c`."""
    node, _, others = line.text.strip().partition(":")
    ends = [[node, other] for other in re.findall(r"[^\s,;\[\]]+", others)]
    return [Row(line.number, fields, delimited=False) for fields in ends or [[node]]]


def _without_headings(source: Source, rows: list[Row]) -> list[Row]:
    """The rows after any title and header, without empty fields. A header that names the ends picks their columns."""
    if _is_data_frame(rows):
        notes.info(f"{source.name}: read line {rows[0].line} as a header, and the first column as row numbers")
        return _filled([_columns(row, [1, 2]) for row in rows[1:]])
    for index, header in enumerate(rows[:3]):
        ends = [column for column, field in enumerate(header.fields) if _HEADERS.fullmatch(field)]
        after_titles = all(len(row.fields) - row.fields.count("") == 1 or not _is_edge(row) for row in rows[:index])
        if (
            len(ends) == 2
            and after_titles
            and not any(header.fields[ends[0]] in row.fields for row in rows[index + 1 :])
        ):
            notes.info(f"{source.name}: read line {header.line} as a header")
            return _filled([_columns(row, ends) for row in rows[index + 1 :]])
    rows = _filled(rows)
    for _ in ("a title", "a header"):
        if len(rows) > 1 and _is_heading(rows[0], rows[1:]):
            heading = rows.pop(0)
            notes.info(f"{source.name}: skipped line {heading.line} as a title: {quoted(' '.join(heading.fields))}")
    return rows


def _is_data_frame(rows: list[Row]) -> bool:
    """Whether two columns stand under a header and beside row numbers, as pandas and R write them."""
    if len(rows) < 2 or len(rows[0].fields) != 3 or rows[0].fields[0]:
        return False
    first = int(rows[1].fields[0] == "1")
    return all(row.fields[0] == str(number) for number, row in enumerate(rows[1:], start=first))


def _columns(row: Row, columns: list[int]) -> Row:
    return replace(row, fields=[row.fields[column] for column in columns if column < len(row.fields)])


def _filled(rows: list[Row]) -> list[Row]:
    return [
        row if all(row.fields) else replace(row, fields=list(filter(None, row.fields)))
        for row in rows
        if not row.is_empty
    ]


def _split(source: Source, line: Line, delimiters: list[str]) -> list[Row]:
    """The line's row; or for a path such as `a -- b -- c`, one for each edge."""
    if plain := _PLAIN_EDGE.fullmatch(line.text):  # By far the commonest line, in lists of millions.
        return [Row(line.number, [plain[1], plain[3]], delimited=plain[2] != " ")]
    text = line.text.rstrip("; ") if _ARROW.search(line.text) else line.text
    delimiter = next((mark for mark in delimiters if mark in text.rstrip()), " ")
    if delimiter == " ":
        text = text.strip()
        path = text.split("-") if _DASHED_NUMBERS.fullmatch(text) else [end.strip() for end in _ARROW.split(text)]
        if len(path) > 1 and all(path):
            return [Row(line.number, list(ends), delimited=False) for ends in pairwise(path)]
    try:
        fields = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True), [])
    except csv.Error as error:
        raise source.error(f"a quoted name is malformed ({error})", line.number) from None
    return [Row(line.number, [_plain_name(field.strip()) for field in fields], delimited=delimiter != " ")]


def _plain_name(field: str) -> str:
    """A program that has a column of floats writes node 3 as 3.0, or as 3.000e+00."""
    number = parse_number(field) if "." in field else None
    return field if number is None else str(number)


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
