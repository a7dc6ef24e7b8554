"""What all the family's results share: each is some boards and a summary."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gridwright.draw.drawable import Drawable
from gridwright.draw.scene import Frame, Label, Scene
from gridwright.maze import picture
from gridwright.maze.picture import Panel

if TYPE_CHECKING:
    from rich.text import Text


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


class DrawnBoards(Drawable):
    family = "maze"

    @abstractmethod
    def _panels(self) -> list[Panel]: ...

    @abstractmethod
    def _summary(self) -> list[str]:
        """The verdict, and then any details."""

    def _steps(self) -> list[str]:
        return []

    def _scene(self) -> Scene:
        if panels := self._panels():
            return picture.scene(panels, self._summary()[0])
        return Scene(16, 1, [Label(8, 0.5, self._summary()[0], 0.4)], self._summary()[0])

    def _frames(self) -> Iterator[Frame]:
        panels = self._panels()
        return picture.frames(panels, self._summary()[0]) if panels else iter([Frame(self._scene(), 1.0)])

    def _text(self, columns: int, *, steps: bool) -> "Text":
        from gridwright.maze.listing import listing

        return listing(self._panels(), self._summary() + (self._steps() if steps else []), columns)

    def _csv(self) -> str:
        """Each board's cells, numbered along the path from 1 and otherwise 0; an empty line parts two boards."""
        boards = []
        for panel in self._panels():
            numbers, (height, width) = {cell: at for at, cell in enumerate(panel.path, 1)}, panel.puzzle.size
            rows = (",".join(str(numbers.get((row, column), 0)) for column in range(width)) for row in range(height))
            boards.append("".join(f"{row}\n" for row in rows))
        return "\n".join(boards)

    def __repr__(self) -> str:
        return f"<maze.{type(self).__name__}: {self._summary()[0]}>"
