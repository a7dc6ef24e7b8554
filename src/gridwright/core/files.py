"""Reading users' files, and writing files whole or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from gridwright.core import limits
from gridwright.core.errors import InputError, printable

PathLike = str | os.PathLike[str]


def read_bytes(path: PathLike) -> bytes:
    """The content of a file, or of standard input for `-`."""
    try:
        if path == "-":
            content = _read_stream(sys.stdin.buffer)
        else:
            limits.require_within(Path(path).stat().st_size, limits.FILE_BYTES, "bytes in one file")
            with Path(path).open("rb") as file:
                content = _read_stream(file)
    except OSError as error:
        raise InputError(f"cannot read {printable(str(path))}: {error.strerror}") from None
    return content


def _read_stream(stream: BinaryIO) -> bytes:
    content = bytearray()
    while piece := stream.read(2**20):
        content += piece
        limits.require_within(len(content), limits.FILE_BYTES, "bytes in one file")
    return bytes(content)


def require_writable(path: Path) -> None:
    """Refuse an output path that cannot work, before any time is spent on what goes there."""
    if path.is_dir():
        cause = "it is a folder"
    elif not path.parent.is_dir():
        cause = "its folder does not exist"
    elif not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        cause = "permission denied"
    else:
        return
    raise InputError(f"cannot write {printable(str(path))}: {cause}")


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete."""
    target = Path(path).resolve()
    draft = target.with_name(f".gridwright-{secrets.token_hex(6)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
