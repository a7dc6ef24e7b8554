"""Turning what a user gives (a file, standard input, a typed word) into plain text."""

import codecs
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gridwright.core import files, limits
from gridwright.core.errors import InputError, printable

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f\u3000", " "),
        **dict.fromkeys("\ufeff\u200b\u2060", ""),
        **{chr(0xFEE0 + code): chr(code) for code in range(ord("!"), ord("~") + 1)},  # The full-width forms.
        "\u2212": "-",
        "\u2026": "...",
    }
)
_SIZE = re.compile(r"\s*(\d{1,30})\s*[x×*]\s*(\d{1,30})\s*", re.IGNORECASE)
_PREAMBLE = re.compile(r"(?:\s*+(?:```|//|# ).*+)*+\s*")
_JSON_OBJECT = re.compile(r"\{(?!\s*\{)")
_EXTENSION = re.compile(r"[^.#\s]\.[A-Za-z][A-Za-z0-9]{0,7}$")


@dataclass(frozen=True)
class Source:
    """Input, and the name by which messages call it. In `inline` text a `/` ends a row."""

    name: str
    content: bytes
    inline: bool = False

    @classmethod
    def from_file(cls, path: files.PathLike) -> "Source":
        return cls("standard input" if path == "-" else printable(str(path)), files.read_bytes(path))

    @classmethod
    def from_text(cls, text: str, name: str = "the input") -> "Source":
        return cls(name, text.encode(errors="replace"), inline=True)

    @classmethod
    def from_argument(cls, word: files.PathLike) -> "Source":
        """Standard input for `-`, a file if `word` names one or ends in an extension, else `word` itself."""
        if not isinstance(word, str) or word == "-" or _exists(word) or _looks_like_path(word):
            return cls.from_file(word)
        return cls.from_text(word)

    @cached_property
    def text(self) -> str:
        """The content with `\\n` for line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
        try:
            text = self.content.decode(_encoding(self.content))
        except UnicodeDecodeError:
            text = self.content.decode("cp1252", errors="replace")
        if "\0" in text:
            advice = ": save the sheet as CSV" if self.content.startswith((b"PK", b"\xd0\xcf")) else ""
            raise self.error(f"this is not text{advice}")
        return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")

    @property
    def lines(self) -> list[str]:
        """The lines, without Markdown fences, and with the characters that word processors slip in made plain."""
        text = self.text if self.text.isascii() else unicodedata.normalize("NFC", self.text).translate(_LOOKALIKES)
        return ["" if line.startswith("```") else line for line in text.split("\n")]

    @property
    def is_json(self) -> bool:
        return not self.is_png and bool(_JSON_OBJECT.match(self.text, self.json_start))

    @property
    def json_start(self) -> int:
        """Where JSON would begin, after any Markdown fence and lines of comment."""
        return preamble.end() if (preamble := _PREAMBLE.match(self.text)) else 0

    @property
    def is_png(self) -> bool:
        return self.content.startswith(b"\x89PNG\r\n\x1a\n")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this source's name before any input error raised within."""
        try:
            yield
        except InputError as error:
            raise type(error)(f"{self.name}: {error}") from None

    def error(self, cause: str, line: int | None = None, row: int | None = None) -> InputError:
        """An error that says where. Lines count from 1, as in an editor; rows of a grid count from 0."""
        place = [self.name]
        if line is not None and (not self.inline or "\n" in self.text):
            place.append(f"line {line}")
        if row is not None:
            place.append(f"row {row}")
        return InputError(f"{', '.join(place)}: {cause}")


def _encoding(content: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    start = content[:200]
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if 2 * high_bytes.count(0) > len(high_bytes):
            return encoding
    return "utf-8"


def _exists(word: str) -> bool:
    try:
        return Path(word).exists() and not (Path(word).is_dir() and set(word) <= set("./"))
    except (OSError, ValueError):
        return False


def _looks_like_path(word: str) -> bool:
    last_part = word.rsplit("/", 1)[-1]
    return "\n" not in word and bool(_EXTENSION.search(word)) and not set(last_part) <= set("xX.")


def parse_size(text: str) -> tuple[int, int] | None:
    """Rows and columns, if `text` is a size.

    >>> parse_size("4 × 7"), parse_size("#.#")
    ((4, 7), None)
    """
    match = _SIZE.fullmatch(text)
    if not match:
        return None
    rows, cols = int(match[1]), int(match[2])
    if not rows or not cols:
        raise InputError(f"a size needs at least one row and one column, not {rows}x{cols}")
    limits.require_within(rows * cols, limits.GRID_CELLS, "cells")
    return rows, cols
