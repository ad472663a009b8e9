"""The board's own font, so that Hangul shows on a machine that has none. It holds only the characters in use."""

import base64
import io
import json
from functools import cache, lru_cache
from pathlib import Path

from roadflow.core.files import write_json
from roadflow.core.fonts import font_path

_ASCII = bytes(range(128))
# Every system draws the alphabets below Hangul's first block.
_FIRST = "\u1100"
_LATIN = range(0x20, 0x100)
_UNUSED_TABLES = ["BASE", "DSIG", "GDEF", "GPOS", "GSUB", "VORG", "vhea", "vmtx"]


def characters_in(text: bytes) -> frozenset[str]:
    """Those of a UTF-8 text that not every system can draw."""
    return frozenset(each for each in set(text.translate(None, _ASCII).decode("utf-8")) if each >= _FIRST)


@cache
def common_syllables() -> frozenset[str]:
    """The 2,350 of the Korean national standard, with which nearly all text is written."""
    return frozenset(chr(code) for code in range(0xAC00, 0xD7A4) if len(chr(code).encode("euc_kr")) == 2)


def font_for(used: frozenset[str], kept: Path) -> bytes:
    """A WOFF file in base64.

    Cutting takes most of a second, so it is done again only for characters that the cached cut lacks.
    """
    held, font = _cached(kept)
    if not used <= held:
        font = _cut(held | used)
        write_json(kept, {"characters": "".join(sorted(held | used)), "woff": base64.b64encode(font).decode()})
    return base64.b64encode(font)


def _cached(file: Path) -> tuple[frozenset[str], bytes]:
    try:
        kept = json.loads(file.read_bytes())
        return frozenset(kept["characters"]), base64.b64decode(kept["woff"], validate=True)
    except (OSError, ValueError, KeyError, TypeError):
        return frozenset(), b""


@lru_cache(maxsize=8)
def _cut(characters: frozenset[str]) -> bytes:
    from fontTools import subset  # type: ignore[import-untyped]
    from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

    # Every name is kept, because the font's licence is among them.
    cutter = subset.Subsetter(subset.Options(hinting=False, drop_tables=_UNUSED_TABLES, name_IDs=["*"]))
    cutter.populate(unicodes=[*_LATIN, *map(ord, characters)])
    saved = io.BytesIO()
    with TTFont(font_path(), lazy=True, recalcBBoxes=False, recalcTimestamp=False) as font:
        cutter.subset(font)
        font.flavor = "woff"
        font.save(saved)
    return saved.getvalue()
