"""A fill as a finite, orthogonal Tiled map, in XML (TMX) or JSON (TMJ)."""

import json
import os
import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from gridwright.core.arrays import Int32Grid
from gridwright.core.documents import Document
from gridwright.core.errors import InputError, notes, printable
from gridwright.tiles.art import SHEET_COLUMNS, Art
from gridwright.tiles.names import SIDES

MAP_EXTENSIONS = (".tmx", ".tmj")

_FLIP_SHIFT = 29
_COLOURS = ({"name": "road", "color": "#4a505c"}, {"name": "ground", "color": "#cfe3b4"})


def map_files(art: Art, looks: Int32Grid, path: Path) -> dict[Path, bytes]:
    """The map to be saved at `path`, last, after the image of its tileset unless it can use the art's own."""
    files = {}
    if art.tileset and os.path.isfile(art.tileset):  # noqa: PTH113 (Path.is_file raises on a name that is too long.)
        tileset: Document = {"firstgid": 1, "source": _path_from(path.resolve().parent, art.tileset)}
        numbers = [look.id for look in art.looks]
    else:
        # Tiled would take a name with a colon for an address.
        image = path.with_name(re.sub(r"[:\\]", "_", printable(path.stem)) + "-tiles.png")
        if art.tileset:
            notes.info(f"{printable(art.tileset)} is gone, so the map takes its tiles from {image.name}")
        files[image], tileset = art.sheet, _own_tileset(art, image.name)
        numbers = [look.sprite for look in art.looks]
    gids = [look.flips << _FLIP_SHIFT | number + 1 for look, number in zip(art.looks, numbers, strict=True)]
    rows = [",".join(map(str, row.tolist())) for row in np.array([*gids, 0])[looks]]
    size = {"width": looks.shape[1], "height": looks.shape[0]}
    head = {"version": "1.8", "orientation": "orthogonal", "renderorder": "right-down", **size}
    head |= {"tilewidth": art.width, "tileheight": art.height, "nextlayerid": 2, "nextobjectid": 1}
    write = _tmx if path.suffix.lower() == ".tmx" else _tmj
    return files | {path: write(head, tileset, {"id": 1, "name": "tiles", **size}, ",\n".join(rows))}


def _path_from(folder: Path, target: str) -> str:
    if not target.isprintable():
        raise InputError(f"a map cannot refer to the tileset {printable(target)}: give it a plainer name")
    try:
        relative = Path(os.path.relpath(target, folder)).as_posix()
    except ValueError:  # It is on another drive.
        return Path(target).as_posix()
    return f"./{relative}" if ":" in relative else relative


def _own_tileset(art: Art, image: str) -> Document:
    """A tileset of the art's sheet, with a Wang set for Tiled's terrain brush."""
    rows = max(look.sprite for look in art.looks) // SHEET_COLUMNS + 1
    tiles = [
        {"tileid": look.sprite, "wangid": [colour for side in SIDES for colour in (2 - (side in look.tile), 0)]}
        for look in art.looks
        if not look.flips
    ]
    colours = [{**colour, "tile": -1, "probability": 1} for colour in _COLOURS]
    return {
        "firstgid": 1,
        "name": "tiles",
        "tilewidth": art.width,
        "tileheight": art.height,
        "tilecount": rows * SHEET_COLUMNS,
        "columns": SHEET_COLUMNS,
        "image": image,
        "imagewidth": SHEET_COLUMNS * art.width,
        "imageheight": rows * art.height,
        "wangsets": [{"name": "roads", "type": "edge", "tile": -1, "colors": colours, "wangtiles": tiles}],
    }


def _tmj(head: Document, tileset: Document, layer: Document, gids: str) -> bytes:
    layer = {**layer, "type": "tilelayer", "x": 0, "y": 0, "opacity": 1, "visible": True, "data": []}
    text = json.dumps({"type": "map", **head, "infinite": False, "tilesets": [tileset], "layers": [layer]})
    before, _, after = text.rpartition("[]")
    return f"{before}[\n{gids}\n]{after}\n".encode()


def _tmx(head: Document, tileset: Document, layer: Document, gids: str) -> bytes:
    def plain(fields: Document) -> dict[str, str]:
        return {key: str(value) for key, value in fields.items() if not isinstance(value, list) and "image" not in key}

    root = Element("map", plain({**head, "infinite": 0}))
    element = SubElement(root, "tileset", plain(tileset))
    if "image" in tileset:
        image: dict[str, Any] = {key: tileset[f"image{key}"] for key in ("width", "height")}
        SubElement(element, "image", plain({"source": tileset["image"], **image}))
        (wang_set,) = tileset["wangsets"]
        element = SubElement(SubElement(element, "wangsets"), "wangset", plain(wang_set))
        for colour in wang_set["colors"]:
            SubElement(element, "wangcolor", plain(colour))
        for tile in wang_set["wangtiles"]:
            SubElement(element, "wangtile", plain(tile), wangid=",".join(map(str, tile["wangid"])))
    SubElement(SubElement(root, "layer", plain(layer)), "data", encoding="csv").text = f"\n{gids}\n"
    indent(root, " ")
    return bytes(tostring(root, "UTF-8", xml_declaration=True)) + b"\n"
