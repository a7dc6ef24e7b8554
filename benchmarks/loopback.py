"""A real Dask scheduler and its workers as processes on 127.0.0.1, for the benchmarks and the tests."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Self

_LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
_IMPATIENT = {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s"}  # Else a killed worker's results are awaited for 30 s.
_QUIET = {"DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False", "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s"}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Loopback:
    """A scheduler that runs until the `with` block ends. Its logs and scratch files go to `folder`."""

    def __init__(self, folder: Path, tls: tuple[str, ...] = ()) -> None:
        self._folder, self._tls, port = folder, tls, free_port()
        self.address = f"{'tls' if tls else 'tcp'}://127.0.0.1:{port}"
        self.workers: list[subprocess.Popen[bytes]] = []
        protocol = self.address.partition(":")[0]
        self.scheduler = self._start("scheduler", ["--port", str(port), "--protocol", protocol], "Scheduler at")

    def add_worker(self, name: str, **environment: str) -> subprocess.Popen[bytes]:
        """Start a worker with one thread, and wait until it has joined."""
        options = [self.address, "--name", name, "--nthreads", "1", "--no-nanny", "--memory-limit", "4GB"]
        self.workers.append(self._start("worker", options, "Registered to", name, environment))
        return self.workers[-1]

    def _start(
        self, role: str, options: list[str], ready: str, name: str = "", environment: dict[str, str] | None = None
    ) -> subprocess.Popen[bytes]:
        log = self._folder / f"{role}-{name}.log"
        command = [sys.executable, "-m", "dask", role, *options, *_LOOPBACK_ONLY, *self._tls]
        scratch = {"DASK_TEMPORARY_DIRECTORY": str(self._folder)}
        settings = os.environ | _IMPATIENT | _QUIET | scratch | (environment or {})
        with log.open("wb") as file:
            process = subprocess.Popen(command, stdout=file, stderr=file, env=settings)
        while ready not in log.read_text():
            if process.poll() is not None:
                raise RuntimeError(log.read_text())
            time.sleep(0.02)
        return process

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()
