"""Holds a picture that was paid for and could not be stored, until a later run on this machine can store it."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from roadflow.core.errors import StorageError
from roadflow.core.files import write_bytes
from roadflow.core.hashing import digest
from roadflow.core.partials import partial_name
from roadflow.rules.records import Sent

_FOLDER = "rescued"


class Rescue:
    """The project's own folder will do when a server is away. When its disk is full, the system's may have room."""

    def __init__(self, state: Path, request: str, attempt: int) -> None:
        self._state = state
        self._name = rescue_name(request, attempt)
        self._descriptor: int | None = None

    @contextmanager
    def following(self) -> Iterator[None]:
        """Keeps the project's folder open, to reach it even if it is renamed. Windows renames no folder in use."""
        with suppress(OSError):
            self._descriptor = os.open(self._state, os.O_RDONLY)
        try:
            yield
        finally:
            if self._descriptor is not None:
                os.close(self._descriptor)
            self._descriptor = None

    def hold(self, data: bytes, sent: Sent) -> None:
        content = sent.model_dump_json().encode() + b"\n" + data
        if self._descriptor is not None and not self._state.is_dir():
            with suppress(OSError):
                return _write_within(self._descriptor, self._name, content)
        for folder in _folders(self._state):
            with suppress(OSError, StorageError):
                folder.mkdir(mode=0o700, exist_ok=True)
                if _is_own(folder):
                    return write_bytes(folder / self._name, content, durable=True)
        return None

    def held(self) -> tuple[bytes, Sent] | None:
        for folder in _folders(self._state):
            with suppress(OSError, ValueError):
                if _is_own(folder):
                    sent, _, data = (folder / self._name).read_bytes().partition(b"\n")
                    return data, Sent.model_validate_json(sent)
        return None

    def release(self) -> None:
        for folder in _folders(self._state):
            with suppress(OSError):
                (folder / self._name).unlink()
                folder.rmdir()


def rescue_name(request: str, attempt: int) -> str:
    return f"{request}-{attempt}"


def rescued_names(state: Path) -> set[str]:
    """Of the answers that need no call."""
    return {path.name for folder in _folders(state) if folder.is_dir() and _is_own(folder) for path in folder.iterdir()}


def _folders(state: Path) -> Iterator[Path]:
    yield state / _FOLDER
    with suppress(FileNotFoundError):  # No temporary folder has room either.
        yield Path(tempfile.gettempdir()) / f"roadflow-rescued-{digest(str(state))[:16]}"


def _write_within(state: int, name: str, content: bytes) -> None:
    with suppress(FileExistsError):
        os.mkdir(_FOLDER, 0o700, dir_fd=state)
    unfinished = f"{_FOLDER}/{partial_name()}"
    with open(unfinished, "wb", opener=partial(os.open, mode=0o600, dir_fd=state)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    os.replace(unfinished, f"{_FOLDER}/{name}", src_dir_fd=state, dst_dir_fd=state)


def _is_own(folder: Path) -> bool:
    """Anyone can make a folder of that name among the temporary files."""
    return sys.platform == "win32" or folder.lstat().st_uid == os.getuid()
