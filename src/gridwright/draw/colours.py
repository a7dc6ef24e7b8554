"""Colour arithmetic."""

from collections.abc import Sequence

from gridwright.draw.scene import INK, PAPER


def channels(colour: str) -> tuple[int, int, int]:
    """Red, green and blue, each 0 to 255."""
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def along(stops: Sequence[str], fraction: float) -> str:
    """The colour `fraction` of the way along a ramp through evenly spaced `stops`.

    >>> along(["#000000", "#ff0000", "#ffffff"], 0.25)
    '#800000'
    """
    position = fraction * (len(stops) - 1)
    index = min(int(position), len(stops) - 2)
    pairs = zip(channels(stops[index]), channels(stops[index + 1]), strict=True)
    return "#" + bytes(round(low + (high - low) * (position - index)) for low, high in pairs).hex()


def ink_on(fill: str) -> str:
    """The text colour that reads best on `fill`."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in channels(fill))
    return INK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.22 else PAPER
