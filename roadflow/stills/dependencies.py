"""Walks from stills to all that they are built on."""

from collections.abc import Callable, Iterable, Sequence

from roadflow.stills.resolved import ResolvedPicture


def inputs_first(
    resolved_pictures: Iterable[ResolvedPicture],
    needs_of: Callable[[ResolvedPicture], Sequence[ResolvedPicture]] = lambda resolved: resolved.needs,
) -> list[ResolvedPicture]:
    """The pictures and what they need, each once and after its own needs."""
    ordered: dict[str, ResolvedPicture] = {}
    for root in resolved_pictures:
        stack = [root]
        while stack:
            resolved = stack[-1]
            waiting = [need for need in needs_of(resolved) if need.key not in ordered]
            if waiting and resolved.key not in ordered:
                stack += reversed(waiting)
            else:
                ordered.setdefault(resolved.key, stack.pop())
    return list(ordered.values())


def missing_needs(resolved: ResolvedPicture) -> list[ResolvedPicture]:
    """What must be made before this can be. A blocked still buys nothing, and neither does an approved one."""
    return [need for need in resolved.needs if need.chosen is None] if resolved.can_be_made else []


def to_make(resolved_pictures: Iterable[ResolvedPicture]) -> list[ResolvedPicture]:
    """What making these would make."""
    return [resolved for resolved in inputs_first(resolved_pictures, missing_needs) if resolved.can_be_made]
