"""Gives each scene the name that shots, targets and folders know it by."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase

_LONGEST_KEY = 16


def scene_keys(numbers: Sequence[str | None]) -> list[str]:
    """An unnumbered script counts from 1. Otherwise a missing or repeated number is the one before plus a letter."""
    wanted = [spelt_as_key(number) for number in numbers]
    if not any(wanted):
        return [str(position) for position in range(1, len(numbers) + 1)]
    # A made-up key must not take the number of a later scene. Folder names ignore case on macOS and Windows.
    reserved = {key.casefold() for key in wanted}
    used: set[str] = set()
    keys: list[str] = []
    spare = _lettered("0", itself=True)
    for key in wanted:
        if key and key.casefold() not in used:
            spare = _lettered(key)
        else:
            key = next(each for each in spare if each.casefold() not in reserved and each.casefold() not in used)
        used.add(key.casefold())
        keys.append(key)
    return keys


def spelt_as_key(number: str | None) -> str:
    """`006` is scene 6, and `12a` is 12A."""
    pieces = re.findall(r"[^\W_]+|(?<=[^\W_])\.(?=[^\W_])", (number or "")[:_LONGEST_KEY].upper())
    return re.sub(r"(?<!\d)0+(?=\d)", "", "-".join(pieces).replace("-.-", "."), count=1)


def _lettered(key: str, *, itself: bool = False) -> Iterator[str]:
    if itself:
        yield key
    for length in count(1):
        for letters in product(ascii_uppercase, repeat=length):
            yield key + "".join(letters)
