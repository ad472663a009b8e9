"""How large an input may be. Each limit is far above any real script, and keeps memory bounded."""

from roadflow.core.errors import InputError

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 50 * MEGABYTE
MAX_PAGES = 2_000
MAX_LINES = 300_000
MAX_CHARACTERS = 12_000_000
MAX_PAGE_CHARACTERS = 100_000
MAX_UNPACKED_BYTES = 200 * MEGABYTE
MAX_XML_BYTES = 64 * MEGABYTE
MAX_HWP_BODY_BYTES = 16 * MEGABYTE
MAX_XML_ELEMENTS = 1_000_000
MAX_XML_DEPTH = 100


def too_large(name: str, limit: str) -> InputError:
    return InputError(
        f"{name} is too large: the limit is {limit}",
        fix="save each episode as a file of its own, without pictures, or save it as plain text",
        case="file_too_large",
    )


def damaged(name: str, kind: str) -> InputError:
    return InputError(
        f"{name} is a damaged or truncated {kind} file",
        fix="download or copy it again, or open it in the program that made it and save a new copy",
        case="file_damaged",
    )


def locked(name: str) -> InputError:
    return InputError(
        f"{name} is password-protected",
        fix="open it with its password, and save a copy without the password",
        case="file_locked",
    )


def check_length(name: str, lines: int, characters: int) -> None:
    if lines > MAX_LINES:
        raise too_large(name, f"{MAX_LINES:,} lines")
    if characters > MAX_CHARACTERS:
        raise too_large(name, f"{MAX_CHARACTERS:,} characters")
