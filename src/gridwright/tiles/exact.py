"""Solving a record's regions exactly, each by the method that is estimated to be cheapest."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gridwright.core.arrays import Int32s
from gridwright.core.errors import LimitError
from gridwright.tiles.board import linkable_sides
from gridwright.tiles.carving import merges, trees
from gridwright.tiles.obstacles import place_of
from gridwright.tiles.record import Record
from gridwright.tiles.sweep import exact as sweep
from gridwright.tiles.sweep.diagram import BYTES_PER_STATE, WIDEST, Diagram, TooManyStatesError
from gridwright.tiles.sweep.steps import Regions, joined

# Work is counted in entries of the sweep's tables, of which a core fills some ten billion a second.
_NARROW_WORK_PER_CELL = 2**12
_PLANNING_WORK_PER_CELL = 2**19
_TREE_PASSES = 400
_THICKEST_CARVED = 20
_MOST_CARVED_CELLS = 100_000
_WIDEST_DIAGRAM_WORK = 2**24


class PlainRegions:
    """The regions of free edges, for a record with neither connectivity nor limits."""

    def __init__(self, record: Record, seed: int) -> None:
        self._record, self._seed, self._dice = record, seed, np.array([seed], np.int64)
        self.regions = Regions(record.board, record.board.free, *record.free_regions)
        self.is_open = np.ones(self.regions.count, np.bool_)
        self._trees: dict[int, trees.Tree | None] = {}

    @property
    def work(self) -> float:
        return float(self.regions.work[self.is_open].sum())

    def solve_narrow(self) -> None:
        """Solve the regions whose sweep takes no longer than a pass of strips."""
        self.sweep(np.flatnonzero(self.is_open & (self.regions.work <= _NARROW_WORK_PER_CELL * self.regions.sizes)))

    def solve_within(self, allowance: float) -> None:
        """Solve the regions that fit in the memory and in their share, by size, of this much work."""
        record, regions, memory = self._record, self.regions, self._record.budget.memory
        share = allowance / max(1, regions.sizes[self.is_open].sum())
        for region in sorted(np.flatnonzero(self.is_open).tolist(), key=lambda region: regions.work[region]):
            if record.finished:
                return
            cells, work, tree = regions.cells_of(region), regions.work[region], self._trees.get(region)
            planning, most = _PLANNING_WORK_PER_CELL * len(cells), share * len(cells)
            if 2 * planning < min(most, work, tree.work if tree else work) and not _is_thick(record, cells):
                tree = self._plan(region)
            if tree and tree.work < min(work, most) and merges.memory_of(tree, record.scores) < memory:
                self._carve(region, tree)
            elif work < most and sweep.memory_of(work, len(cells), record.scores) < memory:
                self.sweep([region])

    def sweep(self, chosen: Sequence[int] | NDArray[np.intp]) -> None:
        record, regions = self._record, self.regions
        for batch in regions.batches(list(chosen)):
            if record.finished:
                break
            record.begin("sweep")
            memory = sweep.memory_of(regions.work[batch].sum(), int(regions.sizes[batch].sum()), record.scores)
            record.budget.require_memory(memory, "a sweep of this mask")
            steps = regions.steps_of(batch)
            patterns = sweep.best_fill(steps, record.scores, self._dice, record.budget)
            if patterns is not None:
                record.fix(*steps.spelled(patterns))
                self.is_open[batch] = False
            elif len(batch) == 1:
                self._refute(batch[0])
            else:
                for region in batch:
                    self.sweep([region])
        if record.reason is None:
            record.take_stock()

    def carve_all(self, annealed: bool) -> tuple[str, int]:
        """Solve every region by carving. Returns the trees as text, and their greatest width."""
        record, texts, width = self._record, [], 0
        for region in range(self.regions.count):
            if record.reason or record.budget.spent:
                break
            cells, tree = self.regions.cells_of(region), None
            if len(cells) <= _MOST_CARVED_CELLS:
                tree = self._plan(region) if annealed else trees.partition_tree(record.board, cells)
            if tree is None:
                raise LimitError(
                    f"carving takes regions of {_MOST_CARVED_CELLS:,} cells and trees {trees.WIDEST - 1} wide"
                )
            record.budget.require_memory(merges.memory_of(tree, record.scores), f"a tree of width {tree.width}")
            texts.append(trees.tree_text(tree, record.board, cells))
            width = max(width, tree.width)
            self._carve(region, tree)
        return " ".join(texts), width

    def _plan(self, region: int) -> trees.Tree | None:
        """The best tree so far, after one more try."""
        record, self._seed = self._record, self._seed + 1
        record.budget.report("planning a tree")
        tree = trees.annealed_tree(
            record.board, self.regions.cells_of(region), _TREE_PASSES, self._seed, record.budget.flag
        )
        self._trees[region] = min(
            filter(None, (tree, self._trees.get(region))), key=lambda tree: tree.work, default=None
        )
        return self._trees[region]

    def _carve(self, region: int, tree: trees.Tree) -> None:
        record, cells = self._record, self.regions.cells_of(region)
        record.begin("carving")
        tiles = merges.best_fill(record.board, cells, tree, record.scores, self._dice, record.budget)
        if tiles is None:
            self._refute(region)
        else:
            record.fix(cells, tiles)
            self.is_open[region] = False
            record.take_stock()

    def _refute(self, region: int) -> None:
        place = place_of(self._record.board, self.regions.cells_of(region)[0])
        self._record.refute(f"every way to fill the region at {place} ends at a cell that no tile fits")


def _is_thick(record: Record, cells: Int32s) -> bool:
    """Whether a region holds a square so large that any tree is too wide."""
    rows, cols = np.divmod(cells, record.board.cols)
    square = np.zeros((np.ptp(rows) + 1, np.ptp(cols) + 1), np.bool_)
    square[rows - rows.min(), cols - cols.min()] = record.board.free[cells] == 15
    for _ in range(_THICKEST_CARVED - 2):
        square = square[1:, 1:] & square[1:, :-1] & square[:-1, 1:] & square[:-1, :-1]
    return bool(square.any())


def ruled_regions(record: Record) -> Regions:
    """The regions of the mask, with every edge that can be on, as a diagram needs them."""
    links = np.empty_like(record.draft)
    linkable_sides(record.board, links)
    return Regions(record.board, links, *record.mask_regions)


def diagram_of(record: Record, regions: Regions, chosen: Sequence[int], most_states: float) -> Diagram:
    """The diagram of these regions under the record's rules.

    Raises
    ------
    TooManyStatesError
        If it is clear at once that it would be too large.
    """
    work, most_states = regions.work[list(chosen)].sum(), min(most_states, record.budget.memory // BYTES_PER_STATE)
    if work > max(_WIDEST_DIAGRAM_WORK, 8 * most_states) or (
        record.connected and work > record.problem.cells << WIDEST + 4
    ):
        raise TooManyStatesError
    pieces = [regions.steps_of([region]) for region in chosen]
    steps = joined(pieces)
    ends = np.cumsum([len(piece.free) for piece in pieces]).tolist()
    return Diagram(steps, ends, record.scores, (record.connected, record.quotas), int(most_states), record.budget)
