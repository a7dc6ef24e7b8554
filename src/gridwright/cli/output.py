"""Standard output and the `-o` files."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from gridwright.cli.console import say
from gridwright.cli.options import Settings
from gridwright.core.documents import Document, encode
from gridwright.core.errors import InputError, printable
from gridwright.core.files import atomic_write, require_writable
from gridwright.draw.drawable import EXTENSIONS, Drawable, extension_of

_NUMBER = "{n}"
_JSON = (".json", ".jsonl")
_PIPED_COLUMNS = 1000


def print_line(line: bytes) -> None:
    """Print UTF-8, as JSON must be, whatever the terminal's encoding."""
    sys.stdout.flush()
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


def print_result(result: Drawable, *, steps: bool = False, piped_columns: int = _PIPED_COLUMNS) -> None:
    from rich.console import Console

    console = Console(soft_wrap=True)
    text = result._text(console.width if console.is_terminal else piped_columns, steps=steps)
    if console.is_terminal:
        console.print(text)
    else:
        sys.stdout.write(f"{text.plain}\n")
    sys.stdout.flush()


class Output:
    """Where a command's results go. The paths are checked at once, before any time is spent.

    A file that cannot be written is reported and sets `failed`; everything else is still written. With
    `several` results, a JSON file without {n} collects them all, and the `summaries` extensions are left to
    `write_summary`. A command with formats or drawing options of its own gives `extensions` and `save`.
    """

    def __init__(
        self,
        settings: Settings,
        *,
        several: bool = False,
        summaries: Sequence[str] = (),
        extensions: Sequence[str] = EXTENSIONS,
        save: Callable[[Any, str], None] = lambda result, path: result.save(path),
    ) -> None:
        self._save = save
        self.failed = False
        self._as_json = settings.as_json
        self._count = 0
        self._lines: list[bytes] = []
        self._each: list[str] = []
        self._collecting: list[str] = []
        self._summaries: list[str] = []
        for name in settings.outputs:
            extension = extension_of(name, extensions)
            require_writable(Path(name.replace(_NUMBER, "1")))
            if not several or _NUMBER in name:
                self._each.append(name)
            elif extension in (*_JSON, *summaries):
                (self._collecting if extension in _JSON else self._summaries).append(name)
            else:
                example = printable(str(Path(name).with_stem(f"{Path(name).stem}-{_NUMBER}")))
                raise InputError(f"there are several results, so number their files: -o {example}")

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        for name in self._collecting if self._lines or kind is None else ():
            self._write_bytes(name, lambda: b"".join(line + b"\n" for line in self._lines))

    def emit(self, result: Drawable, *, name: object = None, show: bool = True, steps: bool = False) -> None:
        """Write one result's files, and print it. `name` is repeated from a batch's line."""
        self._count += 1
        try:
            self.emit_document(({} if name is None else {"name": name}) | result._document())
            if show and not self._as_json:
                heading = "\n" * (self._count > 1) + ("" if name is None else f"{printable(str(name))}\n")
                sys.stdout.write(heading)
                print_result(result, steps=steps)
        finally:  # Even if standard output is closed.
            for path in self._each:
                self._write(path.replace(_NUMBER, str(self._count)), partial(self._save, result))

    def skip(self) -> None:
        """Leave the next number unused."""
        self._count += 1

    def emit_document(self, document: Document) -> None:
        """Print a document if JSON was asked for, and add it to the files that collect them."""
        if self._as_json or self._collecting:
            line = encode(document)
            self._lines += [line] * bool(self._collecting)
            if self._as_json:
                print_line(line)

    def write_summary(self, extension: str, content: Callable[[], bytes]) -> None:
        """Write `content()` to the files with this extension that stand for all the results together."""
        for name in self._summaries:
            if Path(name).suffix.lower() == extension:
                self._write_bytes(name, content)

    def _write_bytes(self, name: str, content: Callable[[], bytes]) -> None:
        def save(path: str) -> None:
            with atomic_write(path) as file:
                file.write(content())

        self._write(name, save)

    def _write(self, path: str, save: Callable[[str], None]) -> None:
        try:
            save(path)
        except (OSError, InputError) as error:
            say(f"gridwright: cannot write {path}: {getattr(error, 'strerror', None) or error}")
            self.failed = True
