"""Tells whether anything has changed, without parsing a plan or a receipt: for sensors, which ask all day."""

from sqlalchemy import Connection, func, select

from roadflow.core.hashing import digest
from roadflow.store.database import Database
from roadflow.store.schema import drafts, plans


def plans_mark(database: Database) -> str:
    """Changes when an episode or a plan revision is added."""
    episodes = select(drafts.c.episode).distinct()
    return database.read(lambda connection: digest([sorted(connection.scalars(episodes)), _revisions(connection)])[:16])


def _revisions(connection: Connection) -> list[tuple[str, int]]:
    newest = select(plans.c.episode, func.max(plans.c.number)).group_by(plans.c.episode)
    return sorted((episode, number) for episode, number in connection.execute(newest))
