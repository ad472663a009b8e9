"""What a change did, read from the plans before and after it, so that it can be worded in any language."""

from dataclasses import dataclass, field

from roadflow.plan.model import Plan
from roadflow.planning.editing.clashes import differences


@dataclass(frozen=True)
class Alterations:
    """Shots and scenes go by their labels, entities by their names, and plates by their ids."""

    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)
    """Those that differ in what was changed, or in the plan itself."""
    reordered: bool = False


def alterations(before: Plan, after: Plan) -> Alterations:
    names = {each.id: each.name for each in (*before.entities, *after.entities)}
    labels = {shot.uid: shot.label for shot in (*before.shots, *after.shots)}
    added, removed, changed, fields = [], [], [], []
    for (section, *path), was, now in differences(before, after):
        if not path:
            fields.append(section)
            continue
        name = (
            f"S{path[0]}"
            if section == "scenes"
            else labels[path[0]]
            if section == "shots"
            else names.get(path[0], path[0])
        )
        if len(path) > 1 or section == "scenes":  # A scene has an entry only once something is said of it.
            changed.append(name)
            fields += path[1:2]
        elif was is None:
            added.append(name)
        elif now is None:
            removed.append(name)
    reordered = _shared_order(before, after) != _shared_order(after, before)
    return Alterations(added, removed, [*dict.fromkeys(changed)], [*dict.fromkeys(fields)], reordered)


def _shared_order(plan: Plan, other: Plan) -> list[str | None]:
    shared = {shot.uid for shot in other.shots}
    return [shot.uid for shot in plan.shots if shot.uid in shared]
