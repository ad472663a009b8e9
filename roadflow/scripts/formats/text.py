"""Reads plain text, Markdown and Fountain. Lines keep the file's own numbers."""

import re
from collections.abc import Iterator

from roadflow.scripts.formats import fountain
from roadflow.scripts.formats.markup import hash_line, without_emphasis
from roadflow.scripts.lines import Document, Line, Role, make_line, width

_MARKDOWN = re.compile(r"^(?:#{2,6} \S|\*\*[^*\n]{1,200}\*\*)", re.MULTILINE)
_MARKDOWN_RULE = re.compile(r"(?:[-*_] ?){3,}|\|[-:| ]+\||```\w*")


def read_text(text: str, suffix: str, *, as_script: bool) -> Document:
    """The suffix only settles what the content leaves open: a file with no markup reads the same under any name."""
    # Word's soft line break and Unicode's separators end a line without counting as one in an editor.
    text = re.sub(r"[\x0b\x85\u2028\u2029]", "\n", text)
    # Scripts saved from web archives keep the tags that set their headings and names in bold.
    if as_script and text.count("<b>") > 2:
        text = re.sub(r"</?(?:b|pre)>", "", text)
    text = text.replace("&amp;", "&") if as_script else text
    if as_script and fountain.is_fountain(text, suffix):
        document = fountain.read_markup(text, plain_lines)
    elif as_script and (suffix in (".md", ".markdown") or len(_MARKDOWN.findall(text)) > 1):
        document = Document(list(_without_markdown(plain_lines(text))))
    else:
        document = Document(plain_lines(text))
    for line in document.lines:
        line.right = line.indent + width(line.text.expandtabs())
    return document


def plain_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    gap, page = True, 1 if "\f" in text.strip() else None
    for number, raw in enumerate(text.split("\n"), 1):
        page = page and page + raw.count("\f")
        line = make_line(raw.replace("\f", ""), number)
        if line:
            line.gap, line.page, line.edge = gap, page, page is not None
            lines.append(line)
        gap = line is None
    return lines


def _without_markdown(lines: list[Line]) -> Iterator[Line]:
    gap = False
    for line in lines:
        line.gap = line.gap or gap
        if gap := _MARKDOWN_RULE.fullmatch(line.text) is not None:
            continue
        text = re.sub(r"</?(?:center|b|i|u|br|p)\s*/?>|\\$", "", line.text)
        if quoted := re.match(r"(?:> ?)+", text):
            text, line.indent = text[quoted.end() :], line.indent + 4
        if text.startswith("|") and text.endswith("|"):
            text = "\t".join(cell.strip() for cell in text.strip("|").split("|"))
        line.text, line.bold = without_emphasis(text.strip())
        hash_line(line, Role.OUTLINE)
        if line.text:
            yield line
