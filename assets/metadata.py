"""Metadata that the UI shows well. Users' text goes into tables and code blocks, or is escaped: it is never markup."""

import base64
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import dagster as dg

# mypy wants the type argument, and Dagster does not recognise the annotation with one.
if TYPE_CHECKING:
    Result = dg.MaterializeResult[None]
else:
    Result = dg.MaterializeResult

_PREVIEW_SIDE = 360
# An underscore inside a word, as in `S8_Shot4`, is no markup.
_MARKUP = re.compile(r"[\\`*~#&<>\[\]]|(?<![^\W_])_|_(?![^\W_])")


def table(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> dg.TableMetadataValue | str:
    """Empty columns are left out. Each costs the history as much as several rows do."""
    cells = [{name: _cell(row.get(name)) for name in columns} for row in rows]
    filled = [name for name in columns if any(row[name] for row in cells)]
    records = [dg.TableRecord({name: row[name] for name in filled}) for row in cells]
    return dg.MetadataValue.table(records, dg.TableSchema(list(map(dg.TableColumn, filled)))) if filled else "none"


def verbatim(text: str) -> dg.MarkdownMetadataValue:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return dg.MetadataValue.md(f"{fence}text\n{text}\n{fence}")


def plain(sentences: Iterable[object]) -> str | None:
    """For a check's description, which the UI reads as Markdown."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(" ".join(map(str, sentences)).split())) or None


def preview(thumbnail: Path) -> dg.MarkdownMetadataValue:
    """Inline, because the UI may run on another machine than the one that drew it. Small, as the history keeps it."""
    from PIL import Image

    saved = io.BytesIO()
    with Image.open(thumbnail) as image:
        image.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
        image.save(saved, "WEBP", quality=50, method=2)
    return dg.MetadataValue.md(f"![preview](data:image/webp;base64,{base64.b64encode(saved.getvalue()).decode()})")


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else "" if value is None else str(value)
