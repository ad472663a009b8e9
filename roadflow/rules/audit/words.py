"""Which expressions hold fixed words, as opposed to ids, punctuation, file suffixes and other syntax."""

import ast
import re
from collections.abc import Iterator

from roadflow.rules.audit.scopes import Value, called

_LETTERS = re.compile(r"[^\W\d_]+")
_INITIALS = re.compile(r"(?:[A-Za-z]\.){2}")
_SYNTAX = re.compile(
    r"[=<>${}\\@`%\x00-\x08]|&\w+;|^--?\w"  # markup and flags
    r"|^/|/$|\w/[a-z]|://|^www\.|^(?:(?:https?|s3):?|data:|file:)$"  # paths, media types and addresses
    r"|^[*]?\.\w|\w\.[a-z]{2,4}$"  # file names
    r"|^[A-Za-z]{1,4}[-_]?\d[\w:.-]*$|^_|_$|_\d|\d_|^0[a-z]|^(?:ep|EP|Shot)$"  # ids and their parts
)
_REGEX_SUFFIXES = re.compile(r"^\*\.\w+$|\\\.(?:\((?:\?:)?[\w|?]+\)|\w+)|https?\??:|(?<!P)</?\w+")
_REGEX_ID_PREFIXES = re.compile(r"\((?:\?:|\?P<\w+>)?[A-Za-z|]+\)(?=[_-]?\(?(?:\?P<\w+>)?(?:\\d|\[0-9\]))")
# An optional group that captures nothing cannot decide whether a pattern matches.
_REGEX_OPTIONAL = re.compile(r"\(\?:[^()]*\)[?*]")
_REGEX_DIGITS = re.compile(r"\\d|\[0-9\]")
_REGEX_SYNTAX = re.compile(
    r"\\N\{[^}]*\}|\\[ux][0-9a-fA-F]+|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?#[^)]*\)|\(\?P=\w+\)|\{[\w,]*\}"
)
_REGEX_GROUPING = re.compile(r"\(\?P?<\w+>|\(\?[aiLmsux-]*[:)]|[()+*?]")
_REGEX_COMMENT = re.compile(r"(?m)\s#.*$")
_REGEX_ID = re.compile(r"[A-Za-z_-]*[0-9][A-Za-z0-9_]*|(?<![A-Za-z])_[A-Za-z]+")
_CARRYING = frozenset({"set", "frozenset", "tuple", "list", "sorted", "compile", "escape", "map", "join", "format"})
_KEEPING = frozenset({"lower", "casefold", "upper", "strip", "keys", "format", "union", "copy", "encode"})


def is_word(literal: str) -> bool:
    """One Hangul syllable can be a word. One Latin letter is the start of an id."""
    return not _SYNTAX.search(literal.strip()) and bool(_spelled(literal) or _INITIALS.search(literal))


def words_of_pattern(pattern: str) -> list[str]:
    """The words that a regular expression spells out. Letters that touch digits are part of an id."""
    rest = _REGEX_COMMENT.sub("", pattern) if "\n" in pattern else pattern
    rest = _REGEX_ID_PREFIXES.sub(" ", _REGEX_SUFFIXES.sub(" ", _REGEX_OPTIONAL.sub("", rest)))
    rest = _REGEX_SYNTAX.sub(lambda found: "0" if _REGEX_DIGITS.fullmatch(found[0]) else " ", rest)
    return _spelled(_REGEX_ID.sub(" ", _REGEX_GROUPING.sub("", rest)))


def is_id_pattern(pattern: str) -> bool:
    return bool(_REGEX_DIGITS.search(pattern)) and not words_of_pattern(pattern)


def _spelled(literal: str) -> list[str]:
    return [run for run in _LETTERS.findall(literal) if len(run) > 1 or not run.isascii()]


def literals_in(value: Value) -> list[str]:
    """Every fixed string that an expression may be, hold or be built from. A mapping gives its keys."""
    return list(dict.fromkeys(_literals(value, set())))


def _literals(value: Value, seen: set[ast.expr]) -> Iterator[str]:
    if value.node in seen:
        return
    seen.add(value.node)
    match value.node:
        case ast.Constant(value=str(literal)):
            yield literal
        case ast.JoinedStr(values=pieces):
            # Kept whole, with a digit in each gap, so that the `_Shot` of an id is not taken for a word.
            yield "".join(str(piece.value) if isinstance(piece, ast.Constant) else "0" for piece in pieces)
            for piece in pieces:
                if isinstance(piece, ast.FormattedValue):
                    yield from _literals(value.at(piece.value), seen)
        case ast.Call(func=ast.Attribute(value=whole, attr="split" | "splitlines")):
            for literal in _literals(value.at(whole), seen):
                yield from re.split(r"[\s,|]+", literal.strip())
        case _:
            if isinstance(value.node, ast.Call):
                seen |= value.scope.module.arguments_elsewhere(value.node)
            for source in _sources(value):
                yield from _literals(source, seen)


def _sources(value: Value) -> list[Value]:
    match value.node:
        case ast.List(elts=nodes) | ast.Tuple(elts=nodes) | ast.Set(elts=nodes) | ast.BoolOp(values=nodes):
            return [value.at(node) for node in nodes]
        case ast.Dict(keys=keys):
            return [value.at(key) for key in keys if key]
        case ast.BinOp(left=one, right=other) | ast.IfExp(body=one, orelse=other):
            return [value.at(one), value.at(other)]
        case ast.Starred(value=inner) | ast.NamedExpr(value=inner):
            return [value.at(inner)]
        case ast.ListComp(elt=inner) | ast.SetComp(elt=inner) | ast.GeneratorExp(elt=inner):
            return [value.at(inner)]
        case ast.Subscript(value=ast.Starred(value=rows), slice=ast.Constant(value=int(index))):
            return [
                row.at(row.node.elts[index])
                for table in displays_of(value.at(rows))
                for row in _sources(table)
                if isinstance(row.node, ast.Tuple | ast.List) and index < len(row.node.elts)
            ]
        case ast.Subscript(value=whole) | ast.Call(func=ast.Attribute(value=whole, attr="values" | "get")):
            return [item for table in displays_of(value.at(whole)) for item in items_of(table)]
        case ast.Call(func=function, args=arguments) as call if called(call) in _CARRYING | _KEEPING:
            is_method = isinstance(function, ast.Attribute) and called(call) in _KEEPING
            receiver = [function.value] if is_method and isinstance(function, ast.Attribute) else []
            return [value.at(node) for node in [*receiver, *arguments]]
    return value.scope.module.values(value)


def displays_of(value: Value) -> list[Value]:
    """The lists, sets and dicts, as written, that a name stands for."""
    return [
        each
        for each in [value, *value.scope.module.values(value)]
        if isinstance(each.node, ast.Dict | ast.List | ast.Tuple | ast.Set)
    ]


def items_of(display: Value) -> list[Value]:
    return [display.at(node) for node in display.node.values] if isinstance(display.node, ast.Dict) else [display]
