"""The log of changes to plans. Rows are only added: a change is undone by a later one that reverts it."""

from itertools import groupby

from sqlalchemy import Connection, func, select

from roadflow.plan.changes import Action, ChangeNote, Remembered, StoredChange
from roadflow.store.database import Now
from roadflow.store.schema import changes


def next_change(connection: Connection) -> int:
    return int(connection.scalar(select(func.max(changes.c.number))) or 0) + 1


def open_bible(connection: Connection, episode: str, revision: int) -> int | None:
    """The change that settled a story bible just before this revision. To a person, directing is one step."""
    before = (changes.c.episode == episode) & (changes.c.revision == revision - 1)
    return connection.execute(select(changes.c.number).where(before, changes.c.action == Action.BIBLE.value)).scalar()


def log_change(connection: Connection, episode: str, revision: int, number: int, note: ChangeNote) -> None:
    remembers = note.remembers.model_dump_json() if note.remembers != Remembered() else None
    said = {"action": note.action.value, "summary": note.summary, "author": note.author, "remembers": remembers}
    connection.execute(
        changes.insert().values(
            episode=episode, revision=revision, number=number, reverts=note.reverts, created_at=Now(), **said
        )
    )


def read_changes(connection: Connection, *, remembering: bool = False) -> list[StoredChange]:
    """Newest first. `remembering` reads only enough to tell what the project remembers."""
    statement = select(changes).order_by(changes.c.number.desc(), changes.c.revision.desc())
    if remembering:
        statement = statement.where(changes.c.remembers.is_not(None) | changes.c.reverts.is_not(None))
    found, undone = [], set[int | None]()
    for number, group in groupby(connection.execute(statement), lambda row: row.number):
        rows = list(group)
        last = rows[0]
        after = {row.episode: row.revision for row in reversed(rows)}
        spans = {row.episode: (row.revision - 1, after[row.episode]) for row in rows}
        remembers = Remembered.model_validate_json(last.remembers or "{}")
        note = ChangeNote(Action(last.action), last.summary, last.author, last.reverts, remembers)
        found.append(StoredChange(number, note, last.created_at, spans, number in undone))
        if number not in undone:
            undone.add(last.reverts)
    return found
