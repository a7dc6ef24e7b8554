"""How many cores and how much memory this process may use."""

import math
import os
import re
from functools import cache
from pathlib import Path

from gridwright.core.errors import InputError, quoted

_CONTROL_GROUP = Path("/sys/fs/cgroup")
_UNITS = "KMGT"


def _container_numbers(*files: str) -> list[int]:
    """The positive numbers in these control-group files; none where the container sets no limit."""
    try:
        words = [word for file in files for word in (_CONTROL_GROUP / file).read_text().split()]
    except OSError:
        return []
    return [int(word) for word in words] if all(word.isdigit() for word in words) else []


@cache
def usable_cores() -> int:
    """The cores that the scheduler and the container's quota allow."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    share = _container_numbers("cpu.max") or _container_numbers("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")
    return min(cores, math.ceil(share[0] / share[1])) if share else cores


@cache
def total_memory() -> int:
    """The bytes that the machine, or its container, has."""
    import psutil

    container = _container_numbers("memory.max") or _container_numbers("memory/memory.limit_in_bytes")
    return min([psutil.virtual_memory().total, *container])


def parse_bytes(text: str) -> int:
    """The bytes in a size such as `4G`, `512 MB` or `1.5GiB`.

    >>> parse_bytes("1.5K")
    1536
    """
    match = re.fullmatch(rf"(\d{{1,18}}(?:\.\d+)?) *(?:([{_UNITS}])I?)?B?", text.strip().upper())
    if not match:
        raise InputError(f"{quoted(text)} is not an amount of memory: write 512M or 4G")
    return int(float(match[1]) * 1024 ** (_UNITS.index(match[2]) + 1 if match[2] else 0))


def format_bytes(count: int) -> str:
    """A number of bytes for people.

    >>> format_bytes(3 * 2**29)
    '1.5 GB'
    """
    power = min(max(count.bit_length() - 1, 0) // 10, len(_UNITS))
    if count >= 1024 ** (len(_UNITS) + 1):
        return "over 1,000 TB"
    return f"{count / 1024**power:.1f} {_UNITS[power - 1]}B" if power else f"{count} bytes"
