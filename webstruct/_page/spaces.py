"""Whitespace in a page's text."""

import re

import numpy as np

_SHORT = 2_000
"""Up to this many characters, splitting into words is the faster way."""
_SPACE = ord(" ")
# The rest of Unicode's whitespace in UTF-8, by first byte.
_WIDE_SPACES = {
    0xC2: re.compile(rb"\xc2[\x85\xa0]"),
    0xE1: re.compile(rb"\xe1\x9a\x80"),
    0xE2: re.compile(rb"\xe2(?:\x80[\x80-\x8a\xa8\xa9\xaf]|\x81\x9f)"),
    0xE3: re.compile(rb"\xe3\x80\x80"),
}


def collapse(text: str) -> str:
    """The text with one space for each run of whitespace, and none at its ends."""
    if len(text) <= _SHORT:
        return " ".join(text.split())
    encoded = text.encode("utf-8", "surrogatepass")
    for first, spaces in _WIDE_SPACES.items():
        if first in encoded:
            encoded = spaces.sub(b" ", encoded)
    data = np.frombuffer(encoded, np.uint8)
    if ((data < 0x09) | ((data > 0x0D) & (data < 0x1C))).any():  # Controls that are not spaces.
        return " ".join(text.split())
    kept = data > _SPACE
    kept[1:] |= kept[:-1].copy()
    return str(np.maximum(data[kept], _SPACE).data, "utf-8", "surrogatepass").rstrip(" ")
