"""The ways in which Python code can test one text against another."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from roadflow.rules.audit.residue import Rule
from roadflow.rules.audit.scopes import Module, called

Probing = ast.Compare | ast.Call | ast.BinOp | ast.Match

_SEARCHES = frozenset({"find", "rfind", "index", "rindex", "count", "contains", "__contains__"})
_CUTS = frozenset({"partition", "rpartition", "split", "rsplit"})
_SET_TESTS = frozenset({"intersection", "isdisjoint", "issubset", "issuperset"})
_REGEX_MODULES = frozenset({"re", "regex", "re2", "fnmatch"})
_REGEX_ARGUMENTS = {
    **dict.fromkeys(("search", "match", "fullmatch", "findall", "finditer", "split"), ("pattern", "string")),
    **dict.fromkeys(("sub", "subn"), ("pattern", "repl", "string")),
    **dict.fromkeys(("fnmatch", "fnmatchcase"), ("string", "pattern")),
}


@dataclass(frozen=True, slots=True)
class Probe:
    """A test of `subject` against `against`. It is residue if they turn out to be prose and words."""

    rule: Rule
    subject: ast.expr
    against: ast.expr


def probes_in(node: Probing, module: Module) -> Iterator[Probe]:
    match node:
        case ast.Compare(left=first, ops=operators, comparators=others):
            for left, operator, right in zip([first, *others], operators, others, strict=False):
                yield from _comparisons(left, operator, right)
        case ast.BinOp(left=left, op=ast.BitAnd() | ast.Sub(), right=right):
            yield from _either_way(Rule.WORD_SET, left, right)
        case ast.Match(subject=subject, cases=cases):
            for case in cases:
                yield from _patterns(subject, case.pattern)
        case ast.Call():
            call = _applied(node)
            yield from _regex_calls(call, module)
            yield from _method_calls(call)


def _comparisons(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> Iterator[Probe]:
    match operator:
        case ast.In() | ast.NotIn():
            yield Probe(Rule.SUBSTRING, right, left)
            yield Probe(Rule.EQUALITY, left, right)
        case ast.Eq() | ast.NotEq():
            yield from _either_way(Rule.EQUALITY, left, right)
        case ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE():
            yield from _either_way(Rule.WORD_SET, left, right)


def _either_way(rule: Rule, one: ast.expr, other: ast.expr) -> tuple[Probe, Probe]:
    return Probe(rule, one, other), Probe(rule, other, one)


def _patterns(subject: ast.expr, pattern: ast.pattern) -> Iterator[Probe]:
    parts: list[tuple[ast.expr, ast.pattern]] = []
    match pattern:
        case ast.MatchValue(value=value):
            yield Probe(Rule.EQUALITY, subject, value)
        case ast.MatchOr(patterns=options):
            parts = [(subject, option) for option in options]
        case ast.MatchAs(pattern=ast.pattern() as inner):
            parts = [(subject, inner)]
        case ast.MatchSequence(patterns=items) if isinstance(subject, ast.Tuple | ast.List):
            parts = list(zip(subject.elts, items, strict=False))
        case ast.MatchSequence(patterns=items):
            parts = [(ast.Starred(subject), item) for item in items]
        case ast.MatchMapping(keys=keys, patterns=items):
            parts = [(ast.Subscript(subject, key), item) for key, item in zip(keys, items, strict=True)]
        case ast.MatchClass(kwd_attrs=fields, kwd_patterns=items):
            parts = [(ast.Attribute(subject, field), item) for field, item in zip(fields, items, strict=True)]
    for part, inner in parts:
        yield from _patterns(part, inner)


def _applied(call: ast.Call) -> ast.Call:
    """`map(f, items)` is a call of `f` on one item."""
    match call:
        case ast.Call(func=ast.Name(id="map" | "filter"), args=[function, items]):
            return ast.Call(function, [ast.Starred(items)], [])
    return call


def _method_calls(call: ast.Call) -> Iterator[Probe]:
    if not isinstance(call.func, ast.Attribute) or not call.args:
        return
    method, subject, against = call.func.attr, call.func.value, call.args[0]
    match subject:
        case ast.Name(id="str" | "operator") if len(call.args) > 1:
            subject, against = call.args[:2]
        case ast.Attribute(value=column, attr="str"):  # as pandas spells it
            subject = column
    if method in ("startswith", "endswith", "removeprefix", "removesuffix"):
        yield Probe(Rule.PREFIX, subject, against)
    elif method in _SEARCHES | _CUTS:
        yield Probe(Rule.SUBSTRING, subject, against)
    elif method in _SET_TESTS:
        yield from _either_way(Rule.WORD_SET, subject, against)
    elif method == "get":
        yield Probe(Rule.EQUALITY, against, subject)


def _regex_calls(call: ast.Call, module: Module) -> Iterator[Probe]:
    function, arguments = called(call), list(call.args)
    match call.func:
        case ast.Name(id=local) if module.imports.get(local, ("",))[0] in _REGEX_MODULES:
            function = module.imports[local][2]
        case ast.Attribute(value=ast.Name(id=local)) if module.imports.get(local, (local,))[0] in _REGEX_MODULES:
            pass
        case ast.Attribute(value=compiled):
            arguments.insert(0, compiled)
        case _:
            return
    given = dict(zip(_REGEX_ARGUMENTS.get(function, ()), arguments, strict=False))
    given |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    if function in _REGEX_ARGUMENTS and "pattern" in given and "string" in given:
        yield Probe(Rule.REGEX, given["string"], given["pattern"])
