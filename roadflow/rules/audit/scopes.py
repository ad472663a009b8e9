"""What each name in a module may stand for.

Order is ignored: a name stands for everything that its scope ever binds to it. A parameter also stands for the
arguments of the calls in its own module. "One item of `x`" is written as the node `*x`.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
Importer = Callable[[str, int], "Module | None"]
"""Finds a module by its dotted name and the number of leading dots."""


class Value(NamedTuple):
    node: ast.expr
    scope: "Scope"

    def at(self, node: ast.expr) -> "Value":
        return Value(node, self.scope.module.scope_of.get(node, self.scope))


@dataclass(eq=False)
class Scope:
    module: "Module"
    parent: "Scope | None" = None
    is_class: bool = False
    bound: dict[str, list[Value]] = field(default_factory=dict)
    annotations: dict[str, ast.expr] = field(default_factory=dict)
    keyed: set[str] = field(default_factory=set)
    """Names that are used as mappings."""
    returns: list[Value] = field(default_factory=list)

    def owner(self, identifier: str) -> "Scope":
        return self if identifier in self.bound or self.parent is None else self.parent.owner(identifier)


def called(call: ast.Call) -> str:
    return last_identifier(call.func)


def last_identifier(node: ast.expr) -> str:
    """`c` of `a.b.c`, `a["c"]`, `a.get("c")` and `getattr(a, "c")`."""
    match node:
        case ast.Name(id=identifier) | ast.Attribute(attr=identifier):
            return identifier
        case (
            ast.Subscript(slice=ast.Constant(value=str(key)))
            | ast.Call(func=ast.Attribute(attr="get" | "pop" | "setdefault"), args=[ast.Constant(value=str(key)), *_])
            | ast.Call(func=ast.Name(id="getattr"), args=[_, ast.Constant(value=str(key)), *_])
        ):
            return key
    return ""


class Module:
    def __init__(self, tree: ast.Module, importer: Importer) -> None:
        self.top = Scope(self)
        self.scope_of: dict[ast.AST, Scope] = {}
        self.imports: dict[str, tuple[str, int, str]] = {}
        """By local name: the module, its leading dots, and the name taken from it, if any."""
        self._importer = importer
        self._classes = {"self", "cls"}
        self._members: dict[str, list[Value]] = defaultdict(list)
        self._functions: dict[str, list[tuple[Function, Scope]]] = defaultdict(list)
        self._passed: dict[Function, list[tuple[ast.Call, ast.expr]]] = defaultdict(list)
        self._inner: dict[ast.AST, Scope] = {}
        self._index(tree)

    def values(self, value: Value) -> list[Value]:
        """What a name, a member of a class or module, or a call of a local function may stand for."""
        match value.node:
            case ast.Name(id=identifier):
                return value.scope.owner(identifier).bound.get(identifier) or self._imported(identifier)
            case ast.Attribute(value=ast.Name(id=owner), attr=member) if owner in self.imports:
                dotted, level, taken = self.imports[owner]
                module = self._importer(".".join(filter(None, (dotted, taken))), level)
                return module.top.bound.get(member, []) if module else []
            case ast.Attribute(value=ast.Name(id=owner), attr=member) if owner in self._classes or member.isupper():
                return self._members.get(member, [])
            case ast.Call() as call:
                return [result for _, scope in self._callees(call) for result in scope.returns]
        return []

    def arguments_elsewhere(self, call: ast.Call) -> set[ast.expr]:
        """What other calls pass to the same function. It has no bearing on what this call returns."""
        passed = (each for function, _ in self._callees(call) for each in self._passed[function])
        return {argument for caller, argument in passed if caller is not call}

    def _imported(self, identifier: str) -> list[Value]:
        if identifier not in self.imports:
            return []
        dotted, level, taken = self.imports[identifier]
        module = self._importer(dotted, level) if taken else None
        return module.top.bound.get(taken, []) if module else []

    def _callees(self, call: ast.Call) -> list[tuple[Function, Scope]]:
        match call.func:
            case ast.Name(id=identifier) | ast.Attribute(value=ast.Name(id="self" | "cls"), attr=identifier):
                return self._functions.get(identifier, [])
        return []

    def _index(self, tree: ast.Module) -> None:
        pending: list[tuple[ast.AST, Scope]] = [(tree, self.top)]
        while pending:
            node, scope = pending.pop()
            self.scope_of[node] = scope
            if isinstance(node, Function | Comprehension | ast.ClassDef):
                scope = self._inner[node] = Scope(self, scope, is_class=isinstance(node, ast.ClassDef))
            pending += [(child, scope) for child in ast.iter_child_nodes(node) if child._fields]
        for node, scope in self.scope_of.items():
            self._record(node, scope)
        for node, scope in self.scope_of.items():
            if isinstance(node, ast.Call):
                self._pass_arguments(node, scope)

    def _record(self, node: ast.AST, scope: Scope) -> None:
        match node:
            case ast.Name() | ast.Constant():
                pass
            case ast.Subscript(value=ast.Name(id=identifier), slice=ast.Constant(value=str())):
                scope.keyed.add(identifier)
            case ast.Attribute(value=ast.Name(id=identifier), attr="get" | "items" | "keys" | "values"):
                scope.keyed.add(identifier)
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._bind(target, value, scope)
            case ast.AnnAssign(target=target, annotation=annotation, value=assigned):
                scope.annotations[last_identifier(target)] = annotation
                if assigned:
                    self._bind(target, assigned, scope)
            case ast.AugAssign(target=target, value=value) | ast.NamedExpr(target=target, value=value):
                self._bind(target, value, scope)
            case ast.For() | ast.AsyncFor() | ast.comprehension():
                self._bind(node.target, ast.Starred(node.iter), scope)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                self._declare(node)
            case ast.ClassDef(name=identifier):
                self._classes.add(identifier)
            case ast.Return(value=ast.expr() as value):
                scope.returns.append(Value(value, scope))
            case ast.Import(names=aliases):
                self.imports |= {each.asname or each.name: (each.name, 0, "") for each in aliases}
            case ast.ImportFrom(module=dotted, level=level, names=aliases):
                self.imports |= {each.asname or each.name: (dotted or "", level, each.name) for each in aliases}

    def _declare(self, function: Function) -> None:
        scope, signature = self._inner[function], function.args
        positional = [*signature.posonlyargs, *signature.args]
        for parameter in filter(None, [*positional, *signature.kwonlyargs, signature.vararg]):
            scope.bound.setdefault(parameter.arg, [])
            if parameter.annotation and parameter is not signature.vararg:
                scope.annotations[parameter.arg] = parameter.annotation
        for parameter, default in [
            *zip(reversed(positional), reversed(signature.defaults), strict=False),
            *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
        ]:
            if default:
                scope.bound[parameter.arg].append(Value(default, self.scope_of[function]))
        if isinstance(function, ast.Lambda):
            scope.returns.append(Value(function.body, scope))
        else:
            self._functions[function.name].append((function, scope))

    def _bind(self, target: ast.expr, value: ast.expr, scope: Scope) -> None:
        match target:
            case ast.Name(id=identifier):
                scope.bound.setdefault(identifier, []).append(Value(value, scope))
                if scope.is_class:
                    self._members[identifier].append(Value(value, scope))
                if isinstance(value, ast.Lambda):
                    self._functions[identifier].append((value, self._inner[value]))
            case ast.Attribute(value=ast.Name(id="self" | "cls"), attr=member):
                self._members[member].append(Value(value, scope))
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for index, each in enumerate(targets):
                    self._bind(each, _part(value, index), scope)

    def _pass_arguments(self, call: ast.Call, scope: Scope) -> None:
        for function, inner in self._callees(call):
            for parameter, argument in _matched(function.args, call):
                if parameter in inner.bound:
                    inner.bound[parameter].append(Value(argument, scope))
                    self._passed[function].append((call, argument))
        match call:
            case ast.Call(func=ast.Name(id="map" | "filter"), args=[ast.Lambda() as function, items]):
                for first in function.args.args[:1]:
                    self._inner[function].bound[first.arg].append(Value(ast.Starred(items), scope))


def _matched(signature: ast.arguments, call: ast.Call) -> Iterator[tuple[str, ast.expr]]:
    positional = [each.arg for each in (*signature.posonlyargs, *signature.args) if each.arg not in ("self", "cls")]
    yield from zip(positional, call.args, strict=False)
    yield from ((keyword.arg, keyword.value) for keyword in call.keywords if keyword.arg)
    if signature.vararg:
        yield signature.vararg.arg, ast.Tuple(call.args[len(positional) :])


def _part(value: ast.expr, index: int) -> ast.expr:
    """What unpacking `value` gives its target number `index`."""
    match value:
        case ast.Tuple(elts=parts) | ast.List(elts=parts) if index < len(parts):
            return parts[index]
        case ast.Starred(value=ast.Call(func=ast.Name(id="enumerate"), args=[items, *_])):
            return ast.Starred(items) if index else ast.Constant(0)
        case ast.Starred(value=ast.Call(func=ast.Name(id="zip"), args=columns)) if index < len(columns):
            return ast.Starred(columns[index])
        case ast.Starred(value=ast.Call(func=ast.Attribute(value=mapping, attr="items"))):
            return ast.Starred(ast.Call(ast.Attribute(mapping, "values"), [], []) if index else mapping)
    return ast.Subscript(value, ast.Constant(index))
