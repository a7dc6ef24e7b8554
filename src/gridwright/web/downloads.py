"""A result as a file for the browser to save."""

import io
import mimetypes
from collections.abc import Sequence

from gridwright.core.errors import one_of
from gridwright.draw.drawable import Drawable
from gridwright.web.jobs import File

PAGE_CELLS = 10_000
"""The largest board that is drawn for a page. Drawing has no budget, so it is the size that bounds it."""


def file_of(result: Drawable, form: str, offered: Sequence[str]) -> File:
    """What `-o` would write to a file whose extension is `form`."""
    extension = f".{one_of(form, offered, 'format')}"
    result._write(file := io.BytesIO(), extension)
    return File(file.getvalue(), mimetypes.types_map.get(extension, "application/octet-stream"))
