"""Reads Final Draft's FDX."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from roadflow.scripts.formats.containers import attribute, parse_xml
from roadflow.scripts.formats.flow import role_of_style
from roadflow.scripts.lines import Document, Line, Role, clean, make_line, squeeze

_NOT_PRINTED = re.compile(r"Outline.*|Note|Summary|Sequence", re.IGNORECASE)


def read_fdx(text: str, name: str) -> Document:
    # The text is decoded already, so the declaration's encoding no longer holds.
    root = parse_xml(re.sub(r"^\s*<\?xml[^>]*>", "", text).encode(), name, "Final Draft")
    # Final Draft keeps the letters as they were typed, and prints these types in capitals.
    capitals = {
        each.get("Type", "")
        for each in root.findall("ElementSettings")
        if "AllCaps" in (attribute(each, "FontSpec", "Style") or "")
    }
    lines: list[Line] = []
    for paragraph in _paragraphs(root.find("Content")):
        lines += _lines(paragraph, len(lines) + 1, capitals)
    if not any(line.role is Role.CUE for line in lines):
        # Pasted in and never typed: its speeches are told by their layout, as in any other format.
        for line in lines:
            line.role = None if line.role is Role.ACTION else line.role
    cover = [words for each in _paragraphs(root.find("TitlePage/Content")) if (words := squeeze(clean(_text(each))))]
    return Document(lines, paragraphs=True, title=cover[0] if cover else None, title_page="\n".join(cover))


def _paragraphs(parent: Element | None) -> Iterator[Element]:
    for child in () if parent is None else parent:
        if child.tag == "Paragraph" and not _NOT_PRINTED.fullmatch(child.get("Type", "")):
            yield child
        if child.tag in ("Paragraph", "DualDialogue"):
            yield from _paragraphs(child)


def _text(paragraph: Element) -> str:
    return "".join("".join(run.itertext()) for run in paragraph.findall("Text"))


def _lines(paragraph: Element, number: int, capitals: set[str]) -> list[Line]:
    style = paragraph.get("Type", "General")
    role = role_of_style(style) or (None if style == "General" else Role.ACTION)
    lines: list[Line] = []
    for raw in (_text(paragraph).upper() if style in capitals else _text(paragraph)).split("\n"):
        if line := make_line(raw, number + len(lines)):
            line.role = Role.ACTION if lines and role is Role.HEADING else role
            lines.append(line)
    if lines:
        lines[0].gap = role not in (Role.DIALOGUE, None)
        lines[0].scene_number = paragraph.get("Number") or attribute(paragraph, "SceneProperties", "Number") or None
    return lines
