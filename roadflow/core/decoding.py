"""Turns the bytes of a text file into NFC text with `\\n` line ends."""

import codecs
import re
import unicodedata

from roadflow.core.errors import InputError

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE = 200_000
_BINARY = re.compile(r"[\x00-\x07\x0e-\x19\x1c-\x1f]")
_HANGUL = re.compile(r"[가-힣]")
_SAVE_AS_UTF8 = "open it in an editor, check that it reads well, and save it as UTF-8"


def decode_text(data: bytes, name: str) -> str:
    """Decode UTF-8, UTF-16, CP949 or Windows-1252, with or without a byte order mark. `name` is for messages."""
    text = _decoded(data, name).rstrip("\x00\x1a")
    if "\x00" in text or len(_BINARY.findall(text, 0, _SAMPLE)) > min(len(text), _SAMPLE) / 50:
        raise _not_text(name)
    return unicodedata.normalize("NFC", re.sub(r"\r\r\n|\r\n?", "\n", text).lstrip("\ufeff"))


def _decoded(data: bytes, name: str) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            if (text := _strictly(data, encoding)) is None:
                raise InputError(f"{name} is cut short or damaged: it is not valid {encoding}", fix=_SAVE_AS_UTF8)
            return text
    if (text := _unmarked_utf16(data)) is not None:
        return text
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        return _legacy(data, name, error.start)


def _strictly(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _unmarked_utf16(data: bytes) -> str | None:
    """Spaces and line ends have a zero byte, and its side gives the byte order even in Korean."""
    if b"\x00" not in data.rstrip(b"\x00") and not data.endswith(b"\n\x00"):
        return None
    readings = [text for encoding in ("utf-16-le", "utf-16-be") if (text := _strictly(data, encoding))]
    best = max(readings, key=_share_of_plain_text, default=None)
    return best if best is not None and _share_of_plain_text(best) > 0.6 else None


def _share_of_plain_text(text: str) -> float:
    sample = text[:_SAMPLE]
    return len(re.findall(r"[\t\n\r -~가-힣\u1100-\u11ff]", sample)) / len(sample)


def _legacy(data: bytes, name: str, bad_byte: int) -> str:
    lenient = data[:_SAMPLE].decode("utf-8", "replace")
    broken = lenient.count("\ufffd")
    if b"\x00" in data:
        raise _not_text(name)
    if len(re.findall(r"[^\x00-\x7f]", lenient)) > 5 * broken:
        line = data.count(b"\n", 0, bad_byte) + 1
        raise InputError(f"{name} is UTF-8 that is cut short or damaged at line {line}", fix=_SAVE_AS_UTF8)
    korean = _strictly(data, "cp949")
    if korean is not None and _reads_as_korean(korean[:_SAMPLE]):
        return korean
    western = _strictly(data, "cp1252")
    if western is not None and _reads_as_western(western[:_SAMPLE]):
        return western
    raise InputError(f"{name} is not text in UTF-8, UTF-16, CP949 or Windows-1252", fix=_SAVE_AS_UTF8)


def _reads_as_korean(text: str) -> bool:
    """Windows-1252 often decodes under CP949 too, but into rare syllables that stand alone in Latin words."""
    foreign = re.findall(r"[^\x00-\x7f]", text)
    usual = [syllable for syllable in _HANGUL.findall(text) if min(syllable.encode("cp949")) >= 0xA1]
    if not usual:
        return len(re.findall(r"[\u2010-\u27ff\u3000-\u303f]", text)) == len(foreign)
    in_latin_words = re.findall(r"(?<=[A-Za-z])[가-힣](?=[A-Za-z])", text)
    return len(usual) - len(in_latin_words) >= 0.4 * len(foreign) and not _mostly_hanja(text, len(usual))


def _mostly_hanja(text: str, syllables: int) -> bool:
    return len(re.findall(r"[\u4e00-\u9fff]", text)) > syllables


def _reads_as_western(text: str) -> bool:
    """Accents and curly quotes stand apart, where another code page read as this one gives long runs of them."""
    in_runs = sum(len(run) for run in re.findall(r"[\xa1-\xff]{4,}", text))
    return in_runs <= len(re.findall(r"[^\x00-\x7f]", text)) / 3


def _not_text(name: str) -> InputError:
    return InputError(f"{name} is not a text file", fix="check that it is the right file, or save it as UTF-8 text")
