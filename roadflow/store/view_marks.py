"""One cheap mark of all that a view shows of the ledger. It parses nothing."""

from sqlalchemy import Executable, func, select, true

from roadflow.core.hashing import digest
from roadflow.store.database import Database
from roadflow.store.schema import calls, comments, dismissals, drafts, failures, image_answers, plans, reviews, takes

# Rows are only added, or change in a way that moves one of these sums. A choice or an approval raises a preference.
_PICTURES = (
    select(func.count(), func.sum(takes.c.preference)),
    select(func.count()).select_from(image_answers),
    select(failures.c.request, failures.c.attempt, failures.c.created_at).order_by(*failures.primary_key),
)
REVIEW_MARKS = tuple(select(func.count(), func.max(table.c.created_at)) for table in (reviews, dismissals))
_OTHERS = (
    *REVIEW_MARKS,
    select(calls.c.outcome, func.count(), func.count(calls.c.cost_usd)).group_by("outcome").order_by("outcome"),
    select(comments.c.id, comments.c.resolved_at).order_by(comments.c.id),
)


def pictures_mark(database: Database) -> str:
    """Changes with any take, choice, approval, answer or failure."""
    return _mark(database, *_PICTURES)


def ledger_mark(database: Database, episode: str | None = None) -> str:
    """Changes with those, with spending, comments and reviews, and with one episode's plans and scripts, or all."""
    newest = (
        select(table.c.episode, func.max(table.c.number))
        .where(table.c.episode == episode if episode else true())
        .group_by(table.c.episode)
        .order_by(table.c.episode)
        for table in (plans, drafts)
    )
    return _mark(database, *newest, *_PICTURES, *_OTHERS)


def _mark(database: Database, *statements: Executable) -> str:
    return digest(
        database.read(lambda connection: [list(map(tuple, connection.execute(each))) for each in statements])
    )[:16]
