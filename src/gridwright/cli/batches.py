"""Answering many puzzles: side by side as tasks, or one at a time with every worker."""

import hashlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Generic, TypeVar, cast

from gridwright.cli.console import Bar, progress_bar
from gridwright.cli.options import Settings
from gridwright.core.budget import Budget, Resources
from gridwright.core.dispatch import lanes_of, run_here, run_tasks, task_memory
from gridwright.core.documents import Document
from gridwright.core.errors import InputError, Interrupted, LimitError
from gridwright.core.progress import Progress
from gridwright.core.tasks import Form, Stop, Task
from gridwright.draw.drawable import Drawable
from gridwright.stored import result_from, verify

P = TypeVar("P")


@dataclass(frozen=True)
class Item(Generic[P]):
    """One puzzle of many, or why it could not be read. Its `key` tells it from the others in a checkpoint."""

    key: Any
    label: str
    puzzle: P | InputError
    name: object = None


Results = Generator[tuple[Item[P], Drawable | InputError], None, None]


@dataclass(frozen=True)
class Batch(Generic[P]):
    """How to answer each puzzle.

    `search` may be sent to another process. A puzzle that is `long` is not a task: it is searched from here,
    with all the memory, and its own tasks go to the workers and the checkpoint.
    """

    settings: Settings
    search: Callable[[P, Resources], Drawable]
    long: Callable[[P], bool] = lambda puzzle: False

    def run(
        self,
        items: Iterable[Item[P]],
        count: int,
        content: bytes,
        take: Callable[[Item[P], Drawable | InputError], object],
    ) -> bool:
        """Hand each item's result to `take`, in order, until that returns True. Say whether Ctrl-C ended it.

        `content` is what the puzzles were read from, by which a checkpoint knows them again.
        """
        job = self.settings.job() | {"input": hashlib.sha256(content).hexdigest()} if self.settings.checkpoint else {}
        with progress_bar(logs=self.settings.is_long_run) as bar:
            run = _BatchRun(self, count, job, bar)
            try:
                run.budget.run(lambda: run.answer(items, take))
            except Interrupted:
                return True
        return False


class _BatchRun(Generic[P]):
    def __init__(self, batch: Batch[P], count: int, job: Document, bar: Bar | None) -> None:
        self._batch, self._count, self._bar = batch, count, bar
        self._inner: Progress | None = None
        self._resources = batch.settings.resources(self._show if bar else None)
        self.budget = Budget(None, lambda: job, **self._resources)
        self._form = _form_for(batch.settings.time_limit, self.budget.memory)

    def answer(self, items: Iterable[Item[P]], take: Callable[[Item[P], Drawable | InputError], object]) -> None:
        self.budget.report("solving")
        self.budget.expect_tasks(self._count if self._count > 1 else None)
        for alone, group in groupby(items, self._goes_alone):
            answering = self._one_by_one if alone else self._side_by_side
            with closing(answering(group)) as results:
                for item, result in results:
                    if self._bar:
                        self._bar.hide()
                    if take(item, result):
                        return
            if self.budget.spent:
                return

    def _goes_alone(self, item: Item[P]) -> bool:
        if self.budget.executor is None and min(self._count, self.budget.workers) == 1:
            return True
        return not isinstance(item.puzzle, InputError) and self._batch.long(item.puzzle)

    def _one_by_one(self, items: Iterable[Item[P]]) -> Results[P]:
        for item in items:
            if self.budget.spent:
                return
            yield item, self._alone(item)

    def _alone(self, item: Item[P]) -> Drawable | InputError:
        def show(progress: Progress) -> None:
            self._inner = replace(progress, stage=f"{item.label} {progress.stage}".strip())

        resources = self._resources | {"progress": show, "checkpoint": self.budget.checkpoint.within(item.key)}
        try:
            return run_here(
                Task(item.key, _answer, (self._batch.search, item.puzzle, resources)), self.budget, self._form
            )
        finally:
            self._inner = None

    def _side_by_side(self, items: Iterable[Item[P]]) -> Results[P]:
        budget, waiting = self.budget, dict[Any, Item[P]]()
        share: Resources = {"memory_limit": task_memory(budget), "workers": 1}
        if budget.executor is None and self._count < lanes_of(budget):
            share = {"memory_limit": budget.memory // self._count, "workers": budget.workers // self._count}

        def tasks() -> Iterator[Task[Drawable | InputError]]:
            for item in items:
                waiting[item.key] = item
                yield Task(item.key, _answer, (self._batch.search, item.puzzle, share))

        with closing(run_tasks(tasks(), budget, self._form)) as results:
            for key, result in results:
                if key != next(iter(waiting)):  # The budget ended before an earlier one started.
                    return
                item = waiting.pop(key)
                if isinstance(result, LimitError) and result is not item.puzzle and budget.executor is None:
                    budget.tasks.done -= 1
                    result = self._alone(item)  # It may fit in all the memory.
                yield item, result

    def _show(self, progress: Progress) -> None:
        assert self._bar
        self._bar.show(self._inner or progress)


def _answer(
    stop: Stop, search: Callable[[P, Resources], Drawable], puzzle: P | InputError, resources: Resources
) -> Drawable | InputError:
    if isinstance(puzzle, InputError):
        return puzzle
    try:
        return search(puzzle, resources | {"stop": lambda: stop.spent})
    except InputError as error:
        return error


def _form_for(time_limit: float | None, memory: int) -> Form[Drawable | InputError]:
    """A result is kept as its document. One that is not settled serves only a run with no more time or memory."""
    allowance = {"time_limit": time_limit, "memory": memory}

    def pack(result: Drawable | InputError) -> Document | None:
        return None if isinstance(result, InputError) else allowance | {"result": result._document()}

    def unpack(packed: Document | None) -> Drawable:
        if packed is None:
            raise ValueError("the line was refused, perhaps for a limit that has been raised since")
        result = result_from(packed["result"])
        if not result._settled and any(_exceeds(limit, packed.get(key)) for key, limit in allowance.items()):
            raise ValueError("more time or memory may give a better result")
        verify(result)
        return cast(Drawable, result)

    return Form("result", pack, unpack)


def _exceeds(limit: float | None, earlier: float | None) -> bool:
    """None is no limit."""
    return earlier is not None and (limit is None or limit > earlier)
