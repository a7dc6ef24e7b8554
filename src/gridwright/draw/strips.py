"""Palette PNGs written strip by strip, so that an image never has to fit in memory."""

import struct
import zlib
from collections.abc import Iterable, Sequence
from typing import BinaryIO

import numpy as np

from gridwright.core.arrays import UInt8Grid
from gridwright.draw.colours import channels

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PALETTE_IMAGE = 3


def write_strips(file: BinaryIO, width: int, height: int, palette: Sequence[str], strips: Iterable[UInt8Grid]) -> None:
    """Write the image whose rows of palette indexes `strips` gives, from the top."""
    depth = next(bits for bits in (1, 2, 4, 8) if len(palette) <= 2**bits)
    file.write(_SIGNATURE)
    _write_chunk(file, b"IHDR", struct.pack(">IIBB3x", width, height, depth, _PALETTE_IMAGE))
    _write_chunk(file, b"PLTE", b"".join(bytes(channels(colour)) for colour in palette))
    compressor = zlib.compressobj(level=3)
    for strip in strips:
        _write_chunk(file, b"IDAT", compressor.compress(_scanlines(strip, depth).data))
    _write_chunk(file, b"IDAT", compressor.flush())
    _write_chunk(file, b"IEND", b"")


def _scanlines(strip: UInt8Grid, depth: int) -> UInt8Grid:
    """Each row as a zero byte (no filter) and then its pixels, the first in the highest bits."""
    per_byte = 8 // depth
    lines = np.zeros((len(strip), 1 - strip.shape[1] // -per_byte), np.uint8)
    for place in range(per_byte):
        pixels = strip[:, place::per_byte]
        lines[:, 1 : 1 + pixels.shape[1]] |= pixels << (8 - depth * (place + 1))
    return lines


def _write_chunk(file: BinaryIO, kind: bytes, data: bytes) -> None:
    file.write(struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind))))
