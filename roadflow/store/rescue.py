"""Holds a picture that was paid for and could not be stored, until a later run on this machine can store it."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from roadflow.core.errors import StorageError
from roadflow.core.files import write_bytes
from roadflow.core.hashing import digest
from roadflow.rules.records import Sent


class Rescue:
    """The project's own folder will do when a server is away. When its disk is full, the system's may have room."""

    def __init__(self, state: Path, request: str, attempt: int) -> None:
        self._state = state
        self._name = f"{request}-{attempt}"

    def hold(self, data: bytes, sent: Sent) -> None:
        for folder in self._folders():
            with suppress(OSError, StorageError):
                folder.mkdir(mode=0o700, exist_ok=True)
                if _is_own(folder):
                    write_bytes(folder / self._name, sent.model_dump_json().encode() + b"\n" + data, durable=True)
                    return

    def held(self) -> tuple[bytes, Sent] | None:
        for folder in self._folders():
            with suppress(OSError, ValueError):
                if _is_own(folder):
                    sent, _, data = (folder / self._name).read_bytes().partition(b"\n")
                    return data, Sent.model_validate_json(sent)
        return None

    def release(self) -> None:
        for folder in self._folders():
            with suppress(OSError):
                (folder / self._name).unlink()
                folder.rmdir()

    def _folders(self) -> Iterator[Path]:
        yield self._state / "rescued"
        with suppress(FileNotFoundError):  # No temporary folder has room either.
            yield Path(tempfile.gettempdir()) / f"roadflow-rescued-{digest(str(self._state))[:16]}"


def _is_own(folder: Path) -> bool:
    """Anyone can make a folder of that name among the temporary files."""
    return sys.platform == "win32" or folder.lstat().st_uid == os.getuid()
