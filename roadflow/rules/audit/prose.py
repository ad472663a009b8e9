"""Which expressions hold prose. Python has no type for it, so it is told by names, and followed through copies."""

import ast
import re
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from functools import lru_cache

from roadflow.rules.audit.scopes import Value, called, last_identifier


class Certainty(IntEnum):
    REPLY = auto()
    """A `message`, which is nearly always another program's."""
    UNNAMED = auto()
    """Some text of unknown origin that was lower-cased."""
    LIKELY = auto()
    """A name such as `name` or `text`, which programs also give to identifiers."""
    CERTAIN = auto()


class Shape(Enum):
    TEXT = auto()
    TEXTS = auto()
    WORDS = auto()


@dataclass(frozen=True, slots=True)
class Prose:
    origin: str
    certainty: Certainty
    shape: Shape = Shape.TEXT
    is_prepared: bool = False
    """Lower-cased or cut into words, as text is before it is searched."""


def _set(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


_CERTAIN = _set("label lbl prompt description desc descr caption prose sentence dialogue synopsis narration slugline")
_LIKELY = _set("name text txt title heading note summary alias quote variation orientation utterance logline")
_STORY = _set(
    "shot scene character char entity prop outfit location loc plate member cast ref reference speaker look "
    "person actor room place costume background bg"
)
_OF_A_STORY = _set("action content body line comment detail instruction")
_COPY = _set("lower lowered lowercase low lc l upper folded cf norm normalized normalised clean cleaned stripped raw")
_FORM = _set("str string copy full ko kr en")
_OF_A_NAME = _set("display full short canonical original korean english raw lower")
_PIECES = _set("words tokens parts")
_MECHANICAL = _set(
    "sid cid eid pid "
    "id ids uid key path file filename dir directory folder suffix ext extension url uri host scheme module package "
    "class cls func function method attr field column table env environ var variable model provider dialect driver "
    "os sys platform tag header mime type kind role status mode format encoding codec font check job op step "
    "error err exc exception e response reply stderr stdout node param parameter arg option flag command cmd event "
    "entry parent bucket sheet logger thread process tool schema enum version pack stem identifier "
    "framing focus presence usage angle position secret iterdir listdir namelist glob rglob read"
)
_FOLDING = _set("lower casefold upper title capitalize swapcase")
_KEEPING = _set("strip lstrip rstrip replace removeprefix removesuffix translate format encode decode expandtabs copy")
_SPLITTING = _set("split rsplit partition rpartition findall tokenize tokenise word_tokenize morphs nouns")
_WRAPPING = _set("str repr set frozenset list tuple sorted reversed Counter cast dedent escape sub filter map")
_CLEANING = _set("normalize normalise norm clean fold lower canonical canonicalize slugify squash nfc")
_TEXT_TYPES = _set("str Any object Text FilledText OptionalText AnyStr LiteralString")
_TYPE_WRAPPERS = _set("Optional Union Annotated Final list List tuple Tuple Sequence Iterable Collection set typing")
_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@lru_cache(maxsize=4096)
def parts_of(identifier: str) -> tuple[str, ...]:
    return tuple(part.lower() for part in _NAME_PART.findall(identifier))


def is_mechanical(node: ast.expr) -> bool:
    """Whether a value is named as an id, a path, an error or another thing that only programs read."""
    match node:
        case ast.Call(func=ast.Name(id="Path" | "PurePath" | "PurePosixPath" | "type")):
            return True
        case ast.Call(func=ast.Name(id="str" | "repr"), args=[inner]) | ast.Starred(value=inner):
            return is_mechanical(inner)
        case ast.Call(func=ast.Attribute(attr="findall"), args=[*_, inner]):
            return is_mechanical(inner)
        case ast.Call(func=ast.Attribute() as method) if not last_identifier(node):
            return is_mechanical(method.value) or is_mechanical(method)
    return any(
        part in _MECHANICAL or part.removesuffix("s") in _MECHANICAL or part.removesuffix("es") in _MECHANICAL
        for part in parts_of(last_identifier(node))[-1:]
    )


def prose_in(value: Value, seen: set[ast.expr] | None = None) -> Prose | None:
    seen = set() if seen is None else seen
    if value.node in seen:
        return None
    seen.add(value.node)
    if last_identifier(value.node):
        return _named(value, seen)
    match value.node:
        case ast.Call() as call:
            return _returned(value, call, seen)
        case ast.Subscript(value=inner, slice=ast.Slice()) | ast.Await(value=inner) | ast.NamedExpr(value=inner):
            return prose_in(value.at(inner), seen)
        case ast.FormattedValue(value=inner):
            return _shaped(prose_in(value.at(inner), seen), Shape.TEXT)
        case ast.Starred(value=inner) | ast.Subscript(value=inner):
            whole = prose_in(value.at(inner), seen)
            return _shaped(whole, Shape.TEXT) if whole and whole.shape is not Shape.TEXT else None
        case ast.BoolOp(values=options) | ast.JoinedStr(values=options):
            return _surest([value.at(option) for option in options], seen)
        case ast.IfExp(body=one, orelse=other) | ast.BinOp(left=one, op=ast.Add() | ast.Mod(), right=other):
            return _surest([value.at(one), value.at(other)], seen)
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            return _shaped(_surest([value.at(item) for item in items], seen), Shape.TEXTS)
        case ast.ListComp(elt=item) | ast.SetComp(elt=item) | ast.GeneratorExp(elt=item):
            each = prose_in(value.at(item), seen)
            return _shaped(each, Shape.WORDS if each and each.is_prepared else Shape.TEXTS)
    return None


def _shaped(prose: Prose | None, shape: Shape) -> Prose | None:
    return prose and replace(prose, shape=shape)


def _surest(values: list[Value], seen: set[ast.expr]) -> Prose | None:
    found = filter(None, (prose_in(value, seen) for value in values))
    return max(found, key=lambda prose: (prose.certainty, prose.is_prepared), default=None)


def _named(value: Value, seen: set[ast.expr]) -> Prose | None:
    bound = value.scope.module.values(value)
    if isinstance(value.node, ast.Name) and _is_not_text(value.node.id, value, bound):
        return None
    own, inherited = _by_name(value), _surest(bound, seen)
    if own and inherited:
        return replace(inherited, origin=own.origin, certainty=max(own.certainty, inherited.certainty))
    if own and own.certainty < Certainty.CERTAIN and any(_is_of_a_machine(each.node) for each in bound):
        return None
    if inherited and inherited.certainty < Certainty.CERTAIN and is_mechanical(value.node):
        return None
    return own or inherited


def _is_of_a_machine(node: ast.expr) -> bool:
    """Such as `path`, `path.name` or `str(error.orig)`."""
    if isinstance(node, ast.Call) and called(node) == "str" and node.args:
        node = node.args[0]
    return is_mechanical(node) or (isinstance(node, ast.Attribute) and is_mechanical(node.value))


def _is_not_text(identifier: str, value: Value, bound: list[Value]) -> bool:
    owner = value.scope.owner(identifier)
    if identifier in owner.keyed or identifier in value.scope.keyed:
        return True
    if annotation := owner.annotations.get(identifier):
        types = set(re.findall(r"\w+", ast.unparse(annotation))) - {"None"}
        return not (types & _TEXT_TYPES and types <= _TEXT_TYPES | _TYPE_WRAPPERS)
    return any(
        isinstance(each.node, ast.Dict | ast.DictComp)
        or (isinstance(each.node, ast.Call) and called(each.node) in ("dict", "defaultdict", "loads"))
        for each in bound
    )


def _by_name(value: Value) -> Prose | None:
    identifier = last_identifier(value.node)
    parts, shape, is_prepared = list(parts_of(identifier)), Shape.TEXT, False
    while len(parts) > 1 and (parts[-1] in _COPY or parts[-1] in _FORM or parts[-1] in _PIECES):
        part = parts.pop()
        shape, is_prepared = Shape.WORDS if part in _PIECES else shape, is_prepared or part in _COPY
    if not parts or identifier.isupper() or identifier.endswith("__") or {"by", "to", "per"} & set(parts):
        return None
    head = _singular(parts[-1])
    certainty = _certainty(head, parts[-2] if len(parts) > 1 else "", value)
    # `notes` is as often one text as several.
    is_plural = parts[-1] not in (head, "notes")
    return Prose(identifier, certainty, Shape.TEXTS if is_plural else shape, is_prepared) if certainty else None


def _certainty(head: str, qualifier: str, value: Value) -> Certainty | None:
    """`prop_name` and `prop.name` are prose. `file_name` and `path.name` are not, and `name` alone may be."""
    if head in _CERTAIN:
        return None if qualifier in ("error", "dialect") else Certainty.CERTAIN
    if head in ("message", "msg"):
        return Certainty.REPLY
    if head not in _LIKELY and head not in _OF_A_STORY:
        return None
    if head in _OF_A_STORY and qualifier in _CERTAIN:
        return Certainty.CERTAIN
    holder = _holder(value.node)
    holders = [value.at(holder), *value.scope.module.values(value.at(holder))] if holder else []
    holders = [] if qualifier and head == "name" else holders
    if qualifier in _STORY or any(_is_of_a_story(each.node) for each in holders):
        return Certainty.CERTAIN
    if head not in _LIKELY or qualifier in _MECHANICAL or any(is_mechanical(each.node) for each in holders):
        return None
    return None if head == "name" and qualifier and qualifier not in _OF_A_NAME else Certainty.LIKELY


def _is_of_a_story(node: ast.expr) -> bool:
    whole = node.value if isinstance(node, ast.Starred | ast.Subscript) and not last_identifier(node) else node
    return any(_singular(part) in _STORY for part in parts_of(last_identifier(whole))[-1:])


def _singular(part: str) -> str:
    if part in ("alias", "aliases", "synopsis", "synopses"):
        return "alias" if part[0] == "a" else "synopsis"
    return f"{part[:-3]}y" if part.endswith("ies") else part.removesuffix("s")


def _holder(node: ast.expr) -> ast.expr | None:
    match node:
        case ast.Attribute(value=holder) | ast.Subscript(value=holder):
            return holder
        case ast.Call(func=ast.Attribute(value=holder)) | ast.Call(args=[holder, *_]):
            return holder
    return None


def _returned(value: Value, call: ast.Call, seen: set[ast.expr]) -> Prose | None:
    function, arguments = called(call), [value.at(argument) for argument in call.args]
    receiver = [value.at(call.func.value)] if isinstance(call.func, ast.Attribute) else []
    if function in _FOLDING and receiver:
        subject = (arguments or receiver)[0]
        if prose := prose_in(subject, seen):
            return replace(prose, is_prepared=True)
        is_known = any(_is_of_a_machine(each.node) for each in [subject, *subject.scope.module.values(subject)])
        return None if is_known else Prose(last_identifier(subject.node) or "text", Certainty.UNNAMED, is_prepared=True)
    if function in _SPLITTING:
        whole = _surest(receiver + arguments, seen)
        is_into_words = bool(whole and whole.is_prepared) or (function == "split" and not arguments)
        return whole and replace(whole, shape=Shape.WORDS, is_prepared=is_into_words)
    if function == "splitlines":
        return _shaped(_surest(receiver, seen), Shape.TEXTS)
    if function in _KEEPING and receiver:
        return _surest(receiver + arguments if function == "format" else receiver, seen)
    if function in ("join", "str", "dumps"):
        return _shaped(_surest(arguments, seen), Shape.TEXT)
    if function in _WRAPPING or _CLEANING.intersection(parts_of(function)):
        return _surest(arguments, seen)
    seen |= value.scope.module.arguments_elsewhere(call)
    return _surest(value.scope.module.values(value), seen) or (
        _by_name(value.at(call.func)) if parts_of(function)[:1] == ("get",) or not arguments else None
    )
