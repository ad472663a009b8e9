"""What the editing commands share: `FIELD=VALUE`, their options, and the report of an edit."""

import json
from collections.abc import Callable, Iterable
from functools import wraps
from itertools import zip_longest

import click

from roadflow.api.edits import Edited, EditedField
from roadflow.cli.output import Invocation, json_option, print_json, say
from roadflow.cli.summaries import tell_effects
from roadflow.core.errors import InputError

_MOST_CHANGES = 12
_LONGEST_VALUE = 70


def edit_command(make: Callable[..., Edited]) -> Callable[..., None]:
    """`make` gets the film, the command's own arguments and `author`."""

    @wraps(make)
    def command(invocation: Invocation, /, *, as_json: bool, **arguments: object) -> None:
        edited = make(invocation.film(), **arguments)
        if as_json:
            print_json(edited)
        else:
            _tell(edited)

    author = click.option("--author", metavar="NAME", help="Who makes the change. The default is this computer's user.")
    return author(yes_option(json_option(click.pass_obj(command))))


yes_option = click.option("--yes", is_flag=True, expose_value=False, help="For scripts. Nothing is asked either way.")


def fields_of(assignments: Iterable[str]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals or not name:
            raise InputError(f"{assignment!r} is not FIELD=VALUE", 'write it as framing=close or prompt="Mara waits."')
        if name in fields:
            raise InputError(f"{name} is given twice", fix="give each field once")
        fields[name] = value
    return fields


def _tell(edited: Edited) -> None:
    if not edited.changed:
        say("Nothing changed: the plan has that already.")
        return
    say(f"{edited.summary[0].upper()}{edited.summary[1:]}.")
    for change in edited.changes[:_MOST_CHANGES]:
        say(f"  {_in_words(change)}")
    if len(edited.changes) > _MOST_CHANGES:
        say(f"  and {len(edited.changes) - _MOST_CHANGES} more, which --json lists")
    for note in edited.notes:
        say(note)
    tell_effects(edited.effects)
    if not edited.effects.stale:
        say("No still went stale.")


def _in_words(change: EditedField) -> str:
    where = f"{change.subject} {change.field}".strip()
    if not change.field or isinstance(change.after or change.before, dict):
        return f"{where}: {'removed' if change.after is None else 'added'}"
    before, after = _shown(change.before), _shown(change.after)
    # Of two long texts, the part in which they differ.
    same = next((place for place, pair in enumerate(zip_longest(before, after)) if pair[0] != pair[1]), 0)
    start = max(same - _LONGEST_VALUE // 2, 0)
    return f"{where}: {_excerpt(before, start)} -> {_excerpt(after, start)}"


def _shown(value: object) -> str:
    return "none" if value in (None, "", []) else json.dumps(value, ensure_ascii=False)


def _excerpt(text: str, start: int) -> str:
    end = start + _LONGEST_VALUE
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
