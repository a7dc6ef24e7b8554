"""Paths with row and column counts: Invisible Mazes, Train Tracks and Path Puzzles.

A *path* steps from cell to neighbouring cell, from the *start* to the *end*, and never meets itself. A *line* is
a row or a column, and its *clue* is the number of the path's cells in it. A *piece* gives the two *sides* by
which the path goes through a cell, and a *door* is the side by which it enters or leaves the board. Two paths
differ *by order* if their steps do, and *by tile set* only if their cells do.

>>> from gridwright import maze
>>> answer = maze.solve(maze.Puzzle(rows=[3, 2, 2], cols=[1, 3, 3]))
>>> answer.unique, maze.moves_of(answer.paths[0])
(True, 'RRDLDR')
"""

from gridwright.maze.ambiguity.questions import census, smallest
from gridwright.maze.ambiguity.reports import Ambiguity, Census, Smallest
from gridwright.maze.answers import Answer, Count, save_booklet
from gridwright.maze.deduction.advice import grade, hint
from gridwright.maze.deduction.reports import Grading, Hint, Step
from gridwright.maze.formats import read
from gridwright.maze.generation.runs import GenerationError, generate
from gridwright.maze.moves import moves_of
from gridwright.maze.rules import Puzzle
from gridwright.maze.solve import check, count, solve
from gridwright.maze.tracks import tracks_id

__all__ = [
    "Ambiguity",
    "Answer",
    "Census",
    "Count",
    "GenerationError",
    "Grading",
    "Hint",
    "Puzzle",
    "Smallest",
    "Step",
    "census",
    "check",
    "count",
    "generate",
    "grade",
    "hint",
    "moves_of",
    "read",
    "save_booklet",
    "smallest",
    "solve",
    "tracks_id",
]
