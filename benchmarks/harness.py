"""What the benchmarks share: registering cases, measuring, and printing each figure beside its target."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

CASES = {}


@dataclass
class Figure:
    """One row of the report. `met` is None where there is no target."""

    work: str
    measured: str
    target: str = ""
    met: bool | None = None
    peer: str = ""

    def __str__(self):
        verdict = {True: "met", False: "MISSED", None: ""}[self.met]
        return f"| {self.work} | {self.measured} | {self.peer} | {self.target} | {verdict} |"


def case(*, by_default=True):
    """Register a generator of figures as `<module>.<function>`. It receives the command line's options."""

    def register(function):
        CASES[f"{function.__module__.split('.')[1]}.{function.__name__}"] = function, by_default
        return function

    return register


def timed(function, repeats=1):
    """The function's result, and the least of its wall times."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - started)
    return result, min(times)


@dataclass
class Process:
    output: bytes
    seconds: float
    peak_bytes: int

    @property
    def document(self):
        return json.loads(self.output)


def python_process(*arguments):
    """Run Python, timing the whole process and sampling its resident memory."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE) as process:
        while True:
            try:
                peak = max(peak, process.memory_info().rss)
                output, _ = process.communicate(timeout=0.02)
                return Process(output, time.perf_counter() - started, peak)
            except subprocess.TimeoutExpired:
                continue


def command(*arguments):
    """Run `gridwright` as a user would."""
    return python_process("-m", "gridwright", *arguments)


def data_lines(options, name):
    """The objects in a JSON Lines file of the --data folder; none if there is no such file."""
    path = options.data and Path(options.data, name)
    return [json.loads(line) for line in path.read_text().splitlines()] if path and path.exists() else []
