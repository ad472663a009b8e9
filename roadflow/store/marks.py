"""Tells whether anything has changed, without parsing a plan or a receipt: for sensors, which ask all day."""

from collections import defaultdict

from sqlalchemy import Connection, func, select

from roadflow.core.hashing import digest
from roadflow.plan.ids import split_still_key
from roadflow.store.database import Database
from roadflow.store.schema import drafts, failures, plans, shown, takes


def plans_mark(database: Database) -> str:
    """Changes when an episode or a plan revision is added."""
    episodes = select(drafts.c.episode).distinct()
    return database.read(lambda connection: digest([sorted(connection.scalars(episodes)), _revisions(connection)])[:16])


def episode_marks(database: Database) -> dict[str, str]:
    """For each planned episode that has had a take or a run, a mark that changes with its plan, takes and runs."""
    return database.read(_episode_marks)


def _revisions(connection: Connection) -> list[tuple[str, int]]:
    newest = select(plans.c.episode, func.max(plans.c.number)).group_by(plans.c.episode)
    return sorted((episode, number) for episode, number in connection.execute(newest))


def _episode_marks(connection: Connection) -> dict[str, str]:
    # A new take, a choice and an approval each raise their owner's highest preference.
    preferences = select(takes.c.owner, func.max(takes.c.preference)).group_by(takes.c.owner).order_by(takes.c.owner)
    facts: dict[str, list[object]] = defaultdict(list)
    shared: list[object] = [*connection.execute(select(func.count(), func.sum(failures.c.newest_order))).one()]
    for owner, preference in connection.execute(preferences):
        episode, is_still, _ = owner.partition("/")
        (facts[episode] if is_still else shared).append((owner, preference))
    for still, version in connection.execute(select(shown.c.still, shown.c.version).order_by(shown.c.still)):
        facts[split_still_key(still)[0]].append((still, version))
    everyone = digest(shared)
    return {
        episode: digest([number, everyone, facts[episode]])[:16]
        for episode, number in _revisions(connection)
        if episode in facts
    }
