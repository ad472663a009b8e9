"""Files that are still being written. Each is named for its writer, so that one left by a kill can be told apart."""

import os
import re
import socket
import time
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from roadflow.core.hashing import digest

PATTERN = ".*.partial"
# Whether a process on another machine lives cannot be asked, and no file takes this long to write.
_ABANDONED_AFTER_S = 24 * 3600
_NAME = re.compile(r"\.[0-9a-f]{32}(?:\.(?P<pid>\d+)-(?P<machine>\w+))?\.partial")


def partial_name() -> str:
    return f".{uuid.uuid4().hex}.{os.getpid()}-{_machine()}.partial"


def remove_abandoned(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            if _is_abandoned(path):
                path.unlink()


def _is_abandoned(path: Path) -> bool:
    import psutil

    if (name := _NAME.fullmatch(path.name)) is None:
        return False
    if name["machine"] not in (None, _machine()):
        return time.time() - path.stat().st_mtime > _ABANDONED_AFTER_S
    try:
        return name["pid"] is None or psutil.Process(int(name["pid"])).status() == psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)


def _machine() -> str:
    return digest(socket.gethostname())[:6]
