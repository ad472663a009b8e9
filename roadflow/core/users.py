"""Who is at this computer."""

import getpass
from contextlib import suppress


def user_name() -> str | None:
    # A container's user may have no name.
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return None
