"""JSON documents, in and out."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
import numpy as np

from gridwright.core.errors import InputError, printable, quoted
from gridwright.core.text import Source

T = TypeVar("T")
Document = dict[str, Any]

FORMAT = 1
"""The version of the documents written. Every earlier version must stay readable."""

_ROWS_AT_ONCE = 2**16
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def encode(document: object) -> bytes:
    """One line of JSON, without its line end. NumPy arrays are written as lists."""
    return msgspec.json.encode(document, enc_hook=_encode_array)


def _encode_array(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        # Piece by piece: as Python lists, millions of moves would take hundreds of megabytes.
        starts = range(0, len(value), _ROWS_AT_ONCE)
        pieces = (msgspec.json.encode(value[start : start + _ROWS_AT_ONCE].tolist())[1:-1] for start in starts)
        return msgspec.Raw(b"[" + b",".join(pieces) + b"]")
    raise NotImplementedError(type(value))


def decode_all(source: Source) -> Iterator[Document]:
    """The objects in `source`: one, one per line, several printed over many lines, or a list of them."""
    text, decoder = source.text, json.JSONDecoder(object_pairs_hook=_without_repeats, parse_float=_whole_or_float)
    space = re.compile(r"\s*(?:```\w*\s*)*")
    position = source.json_start
    if position == len(text):
        raise source.error("there is no JSON here")
    while position < len(text):
        try:
            value, end = decoder.raw_decode(text, position)
            if _SURROGATE.search(text, position, end):
                json.dumps(value, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise source.error("a \\u escape in the JSON is only half of a character") from None
        except json.JSONDecodeError as error:
            raise source.error(f"bad JSON at column {error.colno}: {error.msg}", error.lineno) from None
        except RecursionError:
            raise source.error("the JSON is nested too deeply") from None
        except ValueError as error:
            raise source.error(str(error).partition(";")[0]) from None
        for document in value if isinstance(value, list) else [value]:
            if not isinstance(document, dict):
                raise source.error("expected a JSON object", text.count("\n", 0, position) + 1)
            yield document
        position = gap.end() if (gap := space.match(text, end)) else end


def _whole_or_float(text: str) -> int | float:
    """Data frames write whole numbers as `4.0`. Past fifteen digits, such a number may have been rounded."""
    return int(text[:-2]) if text.endswith(".0") and len(text) <= 17 else float(text)


def _without_repeats(pairs: list[tuple[str, Any]]) -> Document:
    document: Document = {}
    for key, value in pairs:
        if key in document:
            raise InputError(f"the key {quoted(key)} is given twice")
        document[key] = value
    return document


def decode_one(source: Source) -> Document:
    """The only object in `source`."""
    documents = list(decode_all(source))
    if len(documents) != 1:
        raise source.error(f"there are {len(documents)} JSON objects here: use --batch for several problems")
    return documents[0]


def typed(value: object, shape: type[T], what: str) -> T:
    """`value` converted to `shape`, such as a `msgspec.Struct`, or an error that names the faulty key."""
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        cause = printable(str(error)).replace("`$.", "`").replace(" - at ", " at ")
        raise InputError(f"bad {what}: {cause[0].lower()}{cause[1:200]}") from None


def require_known_format(document: Document) -> None:
    """Refuse a document that a later Gridwright wrote."""
    version = document.get("format", FORMAT)
    if version != FORMAT:
        raise InputError(f"format {quoted(version)} is not known: this Gridwright reads format {FORMAT}")


def problem_in(document: Document, family: str) -> Document:
    """The problem object of a document that is one, or has one under `problem`."""
    require_known_format(document)
    if document.get("family", family) != family:
        raise InputError(f"this is a {quoted(document['family'])} document, not one for {family}")
    if "problem" in document:
        return typed(document["problem"], dict[str, Any], "problem")
    return {key: value for key, value in document.items() if key not in ("name", "format", "family")}
