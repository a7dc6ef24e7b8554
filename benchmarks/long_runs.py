"""Long runs: what a second thread or worker gains, and what a task and a checkpoint cost.

The cluster is a real scheduler and two one-thread workers on 127.0.0.1, which share the cores with the client.
"""

import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unittest import mock

import psutil

from benchmarks.harness import Figure, case, timed
from benchmarks.loopback import Loopback
from gridwright import Cluster, maze, slide
from gridwright.core import dispatch
from gridwright.core.budget import Budget
from gridwright.core.tasks import Form, Task
from gridwright.slide.deepening import Deepening
from gridwright.slide.position import Position
from gridwright.slide.record import Record

ROUNDS = 3
LEAST_NODES = 30_000_000


@contextmanager
def two_workers():
    with tempfile.TemporaryDirectory() as folder, Loopback(Path(folder)) as loopback:
        loopback.add_worker("one")
        loopback.add_worker("two")
        with Cluster(loopback.address) as cluster:
            yield cluster, psutil.Process(loopback.scheduler.pid)


def with_checkpoint(work, *arguments, **resources):
    with tempfile.TemporaryDirectory(dir=Path.home()) as folder:  # The usual place for these may be in memory.
        return work(*arguments, checkpoint=Path(folder, "run.db"), **resources)


def spreading(name, work):
    """The ways take turns, so that a slow spell of the machine falls on all alike."""
    with two_workers() as (cluster, _):
        ways = {
            "one": partial(work, workers=1),
            "two threads": partial(work, workers=2),
            "two one-thread workers": partial(work, executor=cluster),
            "checkpoint": partial(with_checkpoint, work, workers=2),
        }
        runs = [{way: timed(run) for way, run in ways.items()} for _ in range(ROUNDS)]
    (result,) = {result for run in runs for result, _ in run.values()}
    seconds = {way: min(run[way][1] for run in runs) for way in ways}
    yield Figure(f"{name}, one thread", f"{seconds['one']:.2f} s; {result}")
    for way in ("two threads", "two one-thread workers"):
        gain = seconds["one"] / seconds[way]
        yield Figure(f"{name}, {way}", f"{gain:.2f} times as fast", "1.7", gain >= 1.7)
    cost = seconds["checkpoint"] / seconds["two threads"] - 1
    yield Figure(f"{name}, with a checkpoint", f"{cost:+.1%}", "under 3%", cost < 0.03)


@case()
def census(options):
    def work(**resources):
        return f"{maze.census(7, 7, **resources).paths:,} paths"

    yield from spreading("7x7 census", work)


@case()
def iteration(options):
    """The first iteration on a random 5x5 board that has so many nodes. It finds nothing, so no luck is in it."""
    position = Position.of(slide.scramble(5, 5, goal="blank-first", seed=2024).problem)

    def iterate(bound, nodes, **resources):
        budget = Budget(None, dict, **resources)
        record = Record(position, "single", budget)
        deepening = Deepening(record, "pdb", builds_large=True)
        record.raise_bound(bound)
        bound, deepening.next_nodes = record.bound, nodes
        budget.run(lambda: deepening.run_while(lambda: record.bound == bound))
        assert not record.proven
        return record, deepening

    bound, nodes = 0, 1
    while (found := iterate(bound, nodes))[0].expanded < LEAST_NODES:
        bound, nodes = found[0].bound, found[1].next_nodes

    def work(**resources):
        return f"{iterate(bound, nodes, **resources)[0].expanded:,} nodes"

    yield from spreading("an IDA* iteration", work)


def nothing(stop, number):
    return number


def empty_tasks(count, **resources):
    budget, form = Budget(None, dict, **resources), Form("number", int, int)
    tasks = (Task(number, nothing, (number,)) for number in range(count))
    assert budget.run(lambda: sum(1 for _ in dispatch.run_tasks(tasks, budget, form))) == count


@case()
def task_cost(options):
    """Processor time for each task that does nothing."""

    def cost(work, count, scheduler=None):
        def spent():
            return time.process_time(), sum(scheduler.cpu_times()[:2]) if scheduler else 0

        before = spent()
        work(count)
        client, scheduling = (1000 * (now - then) / count for now, then in zip(spent(), before, strict=True))
        return f"{client:.3f} ms" + (f" in the client, {scheduling:.3f} ms in the scheduler" if scheduler else "")

    yield Figure("a task on threads", cost(empty_tasks, 20_000))
    yield Figure("the same, with a checkpoint", cost(partial(with_checkpoint, empty_tasks), 20_000))
    with two_workers() as (cluster, scheduler):
        on_cluster = partial(empty_tasks, executor=cluster)
        on_cluster(100)
        with mock.patch.object(dispatch, "_LARGEST_BUNDLE", 1):
            yield Figure("a task on a cluster, sent alone", cost(on_cluster, 2000, scheduler))
        yield Figure("the same, in full bundles", cost(on_cluster, 200_000, scheduler))
