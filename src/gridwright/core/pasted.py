"""Matrices as they are pasted from Python, NumPy, MATLAB, Mathematica and LaTeX, made plain.

Lines keep their places, so that messages can name them.
"""

import re

from gridwright.core.text import Source

_LATEX = re.compile(r"\\begin\{(\w*matrix|array|tabular)\}(?:\{[lcr| ]*\})?")
_LATEX_ROW_END = re.compile(r"\\\\(?:\[[^\]\n]{0,20}\])?")
_LATEX_FACTOR = re.compile(r"(?:[=$]|^)\s*(?:-|-?[0-9]+|-?\\frac\S+)\s*(?:\\cdot\s*|\\times\s*)?\Z")
_OPENING = re.compile(r"\s*(?:[\w.]+\s*=\s*)?(?:[\w.]+\(\s*)?(?=\[)")
_CLOSING = re.compile(r"(?<=\])(?:,? *dtype *= *[\w.']+)? *+\)? *+;? *+$|^\s*dtype *= *[\w.']+\)")
_NESTED = re.compile(r"\s*(?:[\w.]+\s*=\s*)?([{(])\s*\1")
_SQUARED = str.maketrans("{}()", "[][]")


def plain_lines(source: Source) -> list[str]:
    """The source's lines, without the notation of any such language around the rows."""
    lines = source.lines
    text = "\n".join(lines)
    if text.startswith("%%MatrixMarket"):  # Its lines of row, column and value would pass for a matrix.
        raise source.error("MatrixMarket files are not read: write the matrix out row by row")
    if openings := list(_LATEX.finditer(text)):
        if len(openings) > 1:
            raise source.error(f"there are {len(openings)} LaTeX matrices here, not one")
        start = openings[0].start()
        if _LATEX_FACTOR.search(text[max(0, start - 80) : start]) or re.search(r"matrix\}\s*\^", text):
            raise source.error("a factor or a power stands beside this matrix: write out its entries alone")
        return _latex_lines(text, openings[0])
    if _NESTED.match(text):
        lines = [line.translate(_SQUARED) for line in lines]
    elif "[" not in text:
        return lines
    return [_CLOSING.sub("", line[opening.end() :] if (opening := _OPENING.match(line)) else line) for line in lines]


def _latex_lines(text: str, opening: re.Match[str]) -> list[str]:
    body = text[opening.end() :].partition(rf"\end{{{opening[1]}}}")[0]
    lines = [""] * (1 + text.count("\n"))
    number = text.count("\n", 0, opening.end())
    for row in _LATEX_ROW_END.split(re.sub(r"(?<!\\)%.*|\\hline|\$", "", body)):
        if row.strip():
            place = number + row.count("\n", 0, len(row) - len(row.lstrip()))
            lines[place] += "/" * bool(lines[place]) + " ".join(row.split()).replace("&", ",").replace("\\#", "#")
        number += row.count("\n")
    return lines
