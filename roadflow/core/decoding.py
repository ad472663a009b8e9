"""Turns the bytes of a user's text file into NFC text with `\\n` line ends."""

import re
import unicodedata
from dataclasses import dataclass

from charset_normalizer import from_bytes

from roadflow.core.errors import InputError

# Only what Korean and English crews save. With more to choose from, a short file is taken for another language.
# Only once the library has tried ASCII does it settle for clean UTF-8, and not for a code page that scores better.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp949", "cp1252"]


@dataclass(frozen=True)
class DecodedText:
    content: str
    encoding: str


def decode(data: bytes, name: str) -> DecodedText:
    """`name` is the file's, for the message."""
    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    # A NUL is valid UTF-8, but no writer types one, and PostgreSQL cannot store it.
    if match is None or "\x00" in str(match).rstrip("\x00"):
        raise InputError(
            f"{name} is not text in UTF-8, UTF-16, CP949 or Windows-1252, or it is cut short or damaged",
            fix="open it in an editor, check that it reads well, and save it as UTF-8",
            case="unreadable_format",
        )
    text = re.sub(r"\r\r\n|\r\n?", "\n", str(match)).lstrip("\ufeff").rstrip("\x00\x1a")
    return DecodedText(unicodedata.normalize("NFC", text), match.encoding)


def decode_text(data: bytes, name: str) -> str:
    return decode(data, name).content
