"""A Wang set as tiles: a side connects where its edge has the chosen colour.

A wangid is eight colours, clockwise from the top edge with the corners in between; 0 is unset.
"""

import math
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gridwright.core import limits
from gridwright.core.errors import InputError, LimitError, notes, quoted
from gridwright.core.text import Source
from gridwright.draw.colours import channels, parse_colour
from gridwright.tiles import art
from gridwright.tiles.art import FLIP_DIAGONAL, FLIP_HORIZONTAL, FLIP_VERTICAL, Art, Look, Sprites
from gridwright.tiles.names import EMPTY, NAMES
from gridwright.tiles.tiled.documents import TiledFile, Transformations, WangSet, file_beside, pick, read_tiled

_SIDES_AFTER = {FLIP_DIAGONAL: (3, 2, 1, 0), FLIP_HORIZONTAL: (0, 3, 2, 1), FLIP_VERTICAL: (2, 1, 0, 3)}
_TURNS = (0, FLIP_DIAGONAL | FLIP_HORIZONTAL, FLIP_HORIZONTAL | FLIP_VERTICAL, FLIP_DIAGONAL | FLIP_VERTICAL)
_MOST_TILESETS = 256


class Choice(NamedTuple):
    """Which Wang set and colour to use, each by name or number, and the id of the picture for the empty tile."""

    wangset: str | None = None
    colour: str | None = None
    empty_tile: int | None = None


class _Tileset(NamedTuple):
    content: TiledFile
    folder: Path | None
    path: Path | None  # None for one that is embedded in a map.


def read_wang_set(source: Source, path: Path | None, choice: Choice) -> tuple[dict[str, float], Art]:
    """The weight of each tile in the chosen set of a tileset or a map, and their art."""
    tiled = read_tiled(source)
    with source.blamed():
        sets = [(tileset, wang_set) for tileset in _tilesets(tiled, path) for wang_set in tileset.content.wangsets]
        if not sets:
            raise InputError("there is no Wang set here: in Tiled, give the tileset a terrain set of the edge type")
        if choice.wangset is None:
            sets = [pair for pair in sets if pair[1].type != "corner"] or sets[:1]
        tileset, wang_set = sets[pick([found.name for _, found in sets], choice.wangset, "Wang set", "--wangset")]
        tiles = _tiles_of(wang_set, choice.colour)
        if choice.empty_tile is not None:
            tiles = {number: entry for number, entry in tiles.items() if entry[0] != EMPTY}
            tiles[choice.empty_tile] = EMPTY, 1.0
        looks = _looks(tileset.content, tiles)
        weights = {NAMES[EMPTY]: 1.0} | {look.tile: 0.0 for look in looks}
        for look in looks:
            weights[look.tile] += look.chance
        copies = len(_flips_allowed(tileset.content)) if not tileset.content.transformations.preferuntransformed else 1
        if choice.empty_tile is not None or all(look.tile != NAMES[EMPTY] for look in looks):
            weights[NAMES[EMPTY]] = copies  # As likely as any one tile of the sheet, with its copies.
        own_file = str(tileset.path.resolve()) if tileset.path else None
        return weights, art.art_of(_sprites(tileset, tiles), looks, own_file)


def _tilesets(tiled: TiledFile, path: Path | None) -> list[_Tileset]:
    folder = path and path.parent
    limits.require_within(len(tiled.tilesets), _MOST_TILESETS, "tilesets")
    found = [] if tiled.tilesets else [_Tileset(tiled, folder, path)]
    for entry in tiled.tilesets:
        if entry.source:
            content = read_tiled(file_beside(folder, entry.source))
            own = Path(folder or "", entry.source.replace("\\", "/"))
            found.append(_Tileset(content, own.parent, own))
        else:
            found.append(_Tileset(entry, folder, None))
    return found


def _tiles_of(wang_set: WangSet, wanted: str | None) -> dict[int, tuple[int, float]]:
    """For each usable tile id, its tile and the product of its colours' probabilities."""
    name, colours = quoted(wang_set.name), wang_set.colors or wang_set.edgecolors
    limits.require_within(8 * len(wang_set.wangtiles), 8 * art.MOST_LOOKS, "edges and corners in a Wang set")
    ids = {tile.tileid: _colours_in(tile.wangid, len(colours)) for tile in wang_set.wangtiles}
    if wang_set.type == "corner" or (ids and not any(any(wangid[::2]) for wangid in ids.values())):
        raise InputError(f"{name} is a corner set, but connections need an edge set or a mixed one")
    if not colours:
        raise InputError(f"the Wang set {name} has no colours")
    road = 1 + pick([colour.name for colour in colours], wanted, "colour", "--colour")
    # Only one other colour may stand for "no connection": two would meet, and not match.
    beside = Counter(c for wangid in ids.values() if road in wangid[::2] for c in wangid[::2] if c not in (0, road))
    plain = {0, *(colour for colour, _ in beside.most_common(1))}
    tiles = {
        number: (
            sum(1 << side for side in range(4) if wangid[2 * side] == road),
            math.prod(colours[colour - 1].probability for colour in wangid if colour),
        )
        for number, wangid in ids.items()
        if set(wangid[::2]) <= {road, *plain} and set(wangid[1::2]) <= plain
    }
    if all(tile == EMPTY for tile, _ in tiles.values()):
        raise InputError(f"no tile of {name} has {quoted(colours[road - 1].name)} on an edge and on no corner")
    if len(tiles) < len(ids):
        notes.info(f"Left out {len(ids) - len(tiles)} of the {len(ids)} tiles of {name}, for corners or other colours.")
    return tiles


def _colours_in(wangid: list[int] | str, colours: int) -> list[int]:
    if isinstance(wangid, list):
        found = wangid
    elif re.fullmatch(r"0x[0-9a-fA-F]{1,8}", wangid):  # Before Tiled 1.5, with corner colours of their own.
        found = [int(wangid, 16) >> 4 * place & 15 for place in range(8)]
        return [-1 if place % 2 and colour else min(colour, colours) for place, colour in enumerate(found)]
    else:
        found = [int(field) if re.fullmatch(r"\s*[0-9]{1,3}\s*", field) else -1 for field in wangid.split(",", 8)]
    if len(found) != 8 or min(found) < 0 or (colours and max(found) > colours):
        raise InputError(f"the wangid {quoted(wangid)} is not eight colours of its set")
    return found


def _flips_allowed(tileset: TiledFile) -> list[int]:
    allowed: Transformations = tileset.transformations
    if allowed.rotate and tileset.tilewidth == tileset.tileheight:
        return list(range(8) if allowed.hflip or allowed.vflip else _TURNS)
    return sorted({h | v for h in (0, FLIP_HORIZONTAL * allowed.hflip) for v in (0, FLIP_VERTICAL * allowed.vflip)})


def flipped(tile: int, flips: int) -> int:
    """The tile that Tiled shows for a picture of `tile` with these flags."""
    for flag, sides in _SIDES_AFTER.items():
        if flips & flag:
            tile = sum(1 << sides[side] for side in range(4) if tile >> side & 1)
    return tile


def _looks(tileset: TiledFile, tiles: dict[int, tuple[int, float]]) -> list[Look]:
    chances = {tile.id: tile.probability for tile in tileset.tiles}
    drawn = {tile for tile, _ in tiles.values()} if tileset.transformations.preferuntransformed else set()
    looks = [
        Look(NAMES[flipped(tile, flips)], sprite, flips, chance * chances.get(number, 1.0), number)
        for sprite, (number, (tile, chance)) in enumerate(tiles.items())
        for flips in _flips_allowed(tileset)
        if not flips or flipped(tile, flips) not in drawn
    ]
    limits.require_within(len(looks), art.MOST_LOOKS, "tiles and flipped copies")
    return looks


def _sprites(tileset: _Tileset, tiles: dict[int, tuple[int, float]]) -> Sprites:
    """The picture of each tile id; ours, if the tileset's images cannot be had."""
    content, width, height = tileset.content, tileset.content.tilewidth, tileset.content.tileheight
    limits.require_within(max(16, len(tiles)) * width * height, art.SHEET_PIXELS, "pixels of tiles")
    images = {tile.id: tile.image for tile in content.tiles if tile.image and tile.id in tiles}
    try:
        if not content.image:
            return np.stack([_whole_image(tileset, images.get(number, ""), number) for number in tiles])
        pixels = art.read_image(file_beside(tileset.folder, content.image))
    except LimitError:
        raise
    except InputError as error:
        notes.warning(f"Pictures use the built-in art: {error}")
        return art.road_sprites(width, height)[[tile for tile, _ in tiles.values()]]
    if content.transparentcolor:
        pixels[(pixels[..., :3] == channels(parse_colour(content.transparentcolor))).all(axis=2)] = 0
    pixels, across, down = pixels[content.margin :, content.margin :], width + content.spacing, height + content.spacing
    rows, cols = (pixels.shape[0] + content.spacing) // down, (pixels.shape[1] + content.spacing) // across
    if not 0 <= min(tiles) <= max(tiles) < rows * cols:
        raise InputError(f"tile ids run from {min(tiles)} to {max(tiles)}, but the image holds {rows * cols} tiles")
    return np.stack([pixels[number // cols * down :, number % cols * across :][:height, :width] for number in tiles])


def _whole_image(tileset: _Tileset, name: str, number: int) -> Sprites:
    if not name:
        raise InputError(f"tile {number} has no image")
    pixels = art.read_image(file_beside(tileset.folder, name))
    if pixels.shape[:2] != (tileset.content.tileheight, tileset.content.tilewidth):
        raise InputError(f"{quoted(name)} is not as large as the tileset's tiles")
    return pixels
