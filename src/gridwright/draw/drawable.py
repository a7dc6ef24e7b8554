"""What a result gains by describing itself as a scene: files in every format, and a face in notebooks."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from gridwright.core.documents import encode
from gridwright.core.errors import InputError, printable
from gridwright.core.files import PathLike, atomic_write
from gridwright.core.results import Result
from gridwright.draw.scene import Frame, Scene

if TYPE_CHECKING:
    from rich.text import Text

EXTENSIONS = (".json", ".jsonl", ".txt", ".csv", ".svg", ".png", ".gif", ".pdf")
_NOTEBOOK_CELLS = 10_000


def extension_of(path: PathLike, known: Sequence[str] = EXTENSIONS) -> str:
    """The extension, which chooses a file's format."""
    extension = Path(path).suffix.lower()
    if extension not in known:
        raise InputError(f"cannot tell the format of {printable(str(path))}: end its name in {', '.join(known)}")
    return extension


class Drawable(Result):
    """A result that draws itself."""

    @abstractmethod
    def _scene(self) -> Scene:
        """The still picture."""

    @abstractmethod
    def _frames(self) -> Iterator[Frame]:
        """The animation."""

    @abstractmethod
    def _text(self, columns: int, *, steps: bool) -> "Text":
        """The result for a terminal so many `columns` wide; with `steps`, also how it is reached."""

    @abstractmethod
    def _csv(self) -> str:
        """The solution for a spreadsheet."""

    def __str__(self) -> str:
        return self._text(200, steps=False).plain

    def _repr_svg_(self) -> str | None:
        from gridwright.draw.svg import svg_text

        scene = self._scene()
        return svg_text(scene) if scene.cell_count <= _NOTEBOOK_CELLS else None

    def save(self, path: PathLike) -> None:
        """Write a file, whole or not at all, in the format of its extension.

        Raises
        ------
        InputError
            If the extension is none of json, jsonl, txt, csv, svg, png, gif and pdf.
        OSError
            If the file cannot be written.
        """
        extension = extension_of(path)
        with atomic_write(path) as file:
            self._write(file, extension)

    def _write(self, file: BinaryIO, extension: str) -> None:
        match extension:
            case ".json" | ".jsonl":
                file.write(encode(self._document()) + b"\n")
            case ".txt":
                file.write(f"{self._text(10**9, steps=True).plain}\n".encode())
            case ".csv":
                file.write(self._csv().encode())
            case ".svg":
                from gridwright.draw.svg import svg_text

                file.write(svg_text(self._scene()).encode())
            case ".png":
                from gridwright.draw.raster import write_png

                write_png(file, self._scene())
            case ".gif":
                from gridwright.draw.raster import write_gif

                write_gif(file, self._frames)
            case ".pdf":
                from gridwright.draw.pdf import write_pdf

                write_pdf(file, [self._scene()])
