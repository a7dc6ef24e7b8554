"""Reading stored results back, and checking them, whatever their family."""

from typing import Any

from gridwright.core.documents import Document, decode_all, require_known_format
from gridwright.core.errors import InputError, one_of
from gridwright.core.files import PathLike
from gridwright.core.results import Result
from gridwright.core.text import Source
from gridwright.families import FAMILIES, hooks_of


def load(path: PathLike) -> list[Any]:
    """The results in a JSON file that Gridwright wrote, as the objects that their families return.

    The error lines of a batch are left out. Nothing is replayed: `verify` does that.

    Raises
    ------
    InputError
        If the file cannot be read, or holds anything else.
    """
    source = Source.from_file(path)
    documents = [document for document in decode_all(source) if not is_error(document)]
    with source.blamed():
        return [result_from(document) for document in documents]


def verify(result: Result) -> bool:
    """Replay a result's solution and recompute its value. Bounds are not proven again.

    Returns False if there is no solution to replay.

    Raises
    ------
    IllegalSolutionError
        If the solution breaks a rule, or the status, value and bound do not fit it.
    """
    return hooks_of(result.family).verify(result) is not None


def is_error(document: Document) -> bool:
    """Whether the document is a batch's report of a bad line."""
    return document.get("status") == "error"


def result_from(document: Document) -> Result:
    require_known_format(document)
    if "family" not in document:
        raise InputError("this is not an answer: it has no `family` (write one with --json or -o FILE.json)")
    return hooks_of(one_of(document["family"], FAMILIES, "family")).load(document)
