"""The sliding puzzle in plain Python: the oracle for the other tests. A board is a tuple in reading order."""

import random
from collections import deque
from functools import cache

import numpy as np

from gridwright import slide

GOALS = {
    (2, 2): [(1, 2, 3, 0), (3, 0, 1, 2)],
    (2, 3): [(1, 2, 3, 4, 5, 0), (0, 1, 2, 3, 4, 5), (1, 2, 3, 0, 5, 4), (4, 0, 2, 5, 1, 3)],
    (4, 2): [(1, 2, 3, 4, 5, 6, 7, 0), (3, 7, 1, 2, 0, 6, 5, 4)],
    (2, 4): [(1, 2, 3, 4, 5, 6, 7, 0), (0, 1, 2, 3, 4, 5, 6, 7)],
    (3, 3): [(1, 2, 3, 4, 5, 6, 7, 8, 0), (1, 2, 3, 8, 0, 4, 7, 6, 5), (5, 2, 8, 4, 1, 0, 7, 6, 3)],
}


def successors(board, cols, metric):
    """The boards one move away."""
    for down, right in (0, 1), (1, 0), (0, -1), (-1, 0):
        cells = list(board)
        row, column = divmod(board.index(0), cols)
        while 0 <= row + down < len(board) // cols and 0 <= column + right < cols:
            blank, row, column = row * cols + column, row + down, column + right
            cells[blank], cells[row * cols + column] = cells[row * cols + column], 0
            yield tuple(cells)
            if metric == "single":
                break


@cache
def distances(goal, cols, metric="single"):
    """Every board that reaches the goal, and its fewest moves."""
    found, waiting = {goal: 0}, deque([goal])
    while waiting:
        board = waiting.popleft()
        for near in successors(board, cols, metric):
            if near not in found:
                found[near] = found[board] + 1
                waiting.append(near)
    return found


def cases(shape, count, metric="single", goals=None):
    """Puzzles with their fewest moves: for each goal the farthest board, and `count` others or all."""
    for goal in GOALS[shape][:goals]:
        known = distances(goal, shape[1], metric)
        boards = list(known)
        for board in boards if count is None else [boards[-1], *random.Random(1).sample(boards, count)]:
            yield slide.Puzzle(np.reshape(board, shape), np.reshape(goal, shape), metric), known[board]


def replayed_length(answer):
    """The solution's length, after sliding its tiles by their numbers."""
    puzzle = answer.problem
    place = {tile: divmod(cell, puzzle.board.shape[1]) for cell, tile in enumerate(puzzle.board.ravel().tolist())}
    ways = []
    for tile in answer.solution.tiles.tolist():
        ways.append((place[0][0] - place[tile][0], place[0][1] - place[tile][1]))
        assert abs(ways[-1][0]) + abs(ways[-1][1]) == 1
        place[0], place[tile] = place[tile], place[0]
    assert all(puzzle.goal[cell] == tile for tile, cell in place.items())
    if puzzle.metric == "single":
        return len(ways)
    return sum(way != last for way, last in zip(ways, [None, *ways], strict=False))
