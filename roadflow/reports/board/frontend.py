"""The browser's code and words, which lie in `roadflow/frontend`: as files for the app, and inlined for the board."""

import base64
import json
import posixpath
import re
from functools import cache
from pathlib import Path

from roadflow.reports.board.labels import Language, all_labels, read_labels

FRONTEND = Path(__file__).parents[2] / "frontend"
BOARD_ENTRY = "board.js"
_IMPORT = re.compile(r'(?<= from ")\.\.?/[\w./-]+\.js(?=";)')
_BOARD_STYLES = ("base", "controls", "shell", "cards", "panel", "viewer", "print")


@cache
def page_words() -> dict[Language, dict[str, str]]:
    return {each: all_labels(each) | read_labels(FRONTEND / "words.toml", each) for each in Language}


@cache
def board_styles() -> str:
    return "".join((FRONTEND / "styles" / f"{name}.css").read_text(encoding="utf-8") for name in _BOARD_STYLES)


@cache
def board_import_map() -> str:
    """A browser will not import a file from a page that is itself a file, but it will import a data URL."""
    imports, due = dict[str, str](), [BOARD_ENTRY]
    while due:
        if (name := due.pop()) not in imports:
            source, imported = _with_bare_imports(name)
            imports[name] = f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(source.encode()).decode()}"
            due += imported
    return json.dumps({"imports": imports})


def _with_bare_imports(name: str) -> tuple[str, list[str]]:
    """Nothing is relative to a data URL, so each module goes by its path from the top."""

    def bare(relative: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))

    source = (FRONTEND / name).read_text(encoding="utf-8")
    return _IMPORT.sub(lambda match: bare(match[0]), source), list(map(bare, _IMPORT.findall(source)))
