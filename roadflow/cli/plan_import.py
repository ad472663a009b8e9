"""`roadflow plan --import`: says what a file changes, and asks before it takes back work."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from roadflow.api.film import Film
from roadflow.api.plan_files import EditedField, PlanImported
from roadflow.cli.output import can_ask, say, warn
from roadflow.cli.summaries import labels, tell_effects
from roadflow.core.counts import counted, listed

_MOST_CHANGES = 12
_LONGEST_VALUE = 48
_TAKEN_BACK = {
    "merged": "The file no longer has these edits from its last import",
    "restored": "The file is an old export with no edits, so it restores that revision",
    "replaced": "The file names no revision of this episode as its base, so it replaces the plan",
}
_OTHER_COPY = "If this is another person's copy, give it a name of its own and import that: both are then kept."


def import_file(film: Film, episode: str, file: Path, *, yes: bool, dry_run: bool) -> None:
    imported = film.import_plan(episode, file, yes=yes, ask=can_ask() and not yes, dry_run=dry_run)
    for line in _lines(imported, is_whole=dry_run):
        say(line)
    if dry_run:
        say("This was a dry run. Nothing was changed.")
    elif not imported.applied:
        if not click.confirm("Go on?", default=False, err=True):
            say("Nothing was imported.")
            return
        shown, imported = imported, film.import_plan(episode, file, yes=yes)
        # Someone may have changed the plan while the question was open.
        for line in _lines(imported, is_whole=False) if imported.changes != shown.changes else [_outcome(imported)]:
            say(line)
    if imported.applied:
        _tell_consequences(imported)


def _lines(imported: PlanImported, *, is_whole: bool) -> Iterator[str]:
    """Work that is overruled or taken back is always listed in full."""
    yield _outcome(imported)
    apart = {(each.subject, each.field) for each in (*imported.conflicts, *imported.taken_back)}
    plain = [each for each in imported.changes if (each.subject, each.field) not in apart]
    yield from map(_change, plain if is_whole else plain[:_MOST_CHANGES])
    if not is_whole and len(plain) > _MOST_CHANGES:
        yield f"  and {len(plain) - _MOST_CHANGES} more"
    if imported.conflicts:
        yield "These were changed here too since the export, and the file wins:"
        yield from map(_change, imported.conflicts)
    if imported.taken_back:
        yield f"{_TAKEN_BACK[imported.mode]}. That takes back:"
        yield from map(_change, imported.taken_back)
    if imported.needs_consent and imported.mode == "merged":
        yield _OTHER_COPY
    yield from imported.notes
    if outdated := imported.outdated:
        yield f"The file is older than the script. The script's lines and dialogue stay in {listed(outdated)}."
    if imported.comments:
        verb = "Added" if imported.applied else "It would add"
        yield f"{verb} {counted(imported.comments, 'comment')} from its notes."
    if columns := imported.ignored_columns:
        yield f"Ignored, as a plan has no such column: {', '.join(columns)}. Comments go in the Notes column."
    if not imported.applied and (stale := imported.effects.stale):
        yield f"{counted(len(stale), 'picture')} would no longer be current: {listed(labels(stale))}."


def _outcome(imported: PlanImported) -> str:
    episode, verb = imported.episode, "Imported" if imported.applied else "It would import"
    if not imported.changed:
        return f"{episode} has this plan already. Nothing changed." if not imported.comments else "No shot changed."
    if imported.mode == "merged":
        return f"{verb} {counted(len(imported.changes), 'change')} into {episode}."
    return f"{verb} {counted(imported.shots, 'shot')} into {episode}."


def _change(change: EditedField) -> str:
    if not change.field:
        return f"  {change.subject}: {'added' if change.before is None else 'removed'}"
    return f"  {change.subject}, {change.field}: {' -> '.join(_contrasted(change.before, change.after))}"


def _contrasted(*values: object) -> list[str]:
    """Long texts are shown from shortly before the place where they differ."""
    texts = list(map(_shown, values))
    alike = next(
        (place for place, pair in enumerate(zip(*texts, strict=False)) if pair[0] != pair[1]), min(map(len, texts))
    )
    start = max(alike - _LONGEST_VALUE // 3, 0) if max(map(len, texts)) > _LONGEST_VALUE else 0
    end = start + _LONGEST_VALUE
    return ["…" * (start > 0) + text[start:end] + "…" * (len(text) > end) for text in texts]


def _shown(value: object) -> str:
    if value in (None, "", []):
        return "nothing"
    return " ".join(value.split()) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _tell_consequences(imported: PlanImported) -> None:
    if imported.removed:
        say(f"Removed, as the file lacks them: {listed(imported.removed)}. Their takes stay in the store.")
    for other, ids in imported.also_changed.items():
        say(f"{', '.join(ids)} changed in {other} too, as episodes share their entities and plates.")
    tell_effects(imported.effects)
    if blocked := imported.effects.blocked:
        warn(f"The gates block {listed(labels(blocked))}. `roadflow status {imported.episode}` says why.")
