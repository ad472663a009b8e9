"""Takes, and which of them people chose and approved. A take is never overwritten."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, Row, func, select, true

from roadflow.core.pictures import Picture
from roadflow.rules.records import Take, TakeRecord
from roadflow.store.database import Database, Now
from roadflow.store.retakes import call_off, count_take, is_owed
from roadflow.store.schema import takes


class Takes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, owner: str | None = None) -> list[Take]:
        """One owner's takes, or everyone's, oldest first and with their receipts, in one query."""
        statement = select(takes).where(true() if owner is None else takes.c.owner == owner).order_by(takes.c.number)
        return [_take(row) for row in self._database.read(lambda connection: connection.execute(statement).all())]

    def add(
        self,
        owner: str,
        picture: Picture,
        record: TakeRecord,
        *,
        request: str | None = None,
        attempt: int = 0,
        variation: int = 0,
        order_id: str | None = None,
        among: Collection[str] = (),
    ) -> Take:
        """Give the owner a take, unless it has this very one. A take of the main prompt becomes the chosen one.

        One that the order's retake still owes also ends the approval, and the pick among own pictures and takes of
        the requests `among`. Any other leaves a person's choice as it is.
        """
        same = select(takes).where(
            takes.c.owner == owner,
            takes.c.request.is_not_distinct_from(request),
            takes.c.attempt == attempt,
            takes.c.picture == picture.name,
        )

        def add(connection: Connection) -> Row[Any]:
            if (existing := connection.execute(same).first()) is not None:
                return existing
            if request is not None and not variation and count_take(connection, owner, order_id):
                _release(connection, owner, among)
            _insert(connection, owner, picture, record, request=request, attempt=attempt, variation=variation)
            return connection.execute(same).one()

        return _take(self._database.write(add))

    def add_touch_up(
        self, parent: Take, picture: Picture, record: TakeRecord, *, order_id: str, among: Collection[str]
    ) -> None:
        """It answers the same request as its parent, so the two go stale and come back together.

        While the order still owes it, it takes over its parent's pick and approval. Otherwise someone has chosen or
        retaken meanwhile, and it goes below every other take.
        """
        owner = parent.owner

        def add(connection: Connection) -> None:
            known = {row.number: _take(row) for row in connection.execute(select(takes).where(takes.c.owner == owner))}
            if any(take.record.answer == record.answer for take in known.values()):
                return
            values: dict[str, object] = {name: getattr(parent, name) for name in ("request", "attempt", "variation")}
            if is_owed(connection, owner, order_id):
                values |= {"picked": known[parent.number].picked, "approved": known[parent.number].approved}
                _release(connection, owner, among)
                call_off(connection, owner)
            else:
                values["preference"] = min(take.preference for take in known.values()) - 1
            _insert(connection, owner, picture, record, **values)

        self._database.write(add)

    def choose(
        self, take: Take, *, approved: bool = False, among: Collection[str] = (), record: TakeRecord | None = None
    ) -> None:
        """`among` are the requests that the plan gives now. A pick for other requests stays, in case of an undo."""

        def choose(connection: Connection) -> None:
            values = {"preference": _next(connection, take.owner, "preference"), "picked": True, "approved": approved}
            _release(connection, take.owner, among)
            call_off(connection, take.owner)
            row = takes.update().where(takes.c.owner == take.owner, takes.c.number == take.number)
            connection.execute(row.values({**values, "record": (record or take.record).model_dump_json()}))

        self._database.write(choose)


def _insert(connection: Connection, owner: str, picture: Picture, record: TakeRecord, **values: object) -> None:
    row = {
        "owner": owner,
        "number": _next(connection, owner, "number"),
        "picture": picture.name,
        "preference": _next(connection, owner, "preference"),
        "picked": False,
        "approved": False,
        "record": record.model_dump_json(),
        "created_at": Now(),
    }
    connection.execute(takes.insert().values(row | values))


def _next(connection: Connection, owner: str, column: str) -> int:
    return int(connection.scalar(select(func.max(takes.c[column])).where(takes.c.owner == owner)) or 0) + 1


def _release(connection: Connection, owner: str, requests: Collection[str]) -> None:
    owned = takes.update().where(takes.c.owner == owner)
    connection.execute(owned.values(approved=False))
    connection.execute(owned.where(takes.c.request.is_(None) | takes.c.request.in_(requests)).values(picked=False))


def _take(row: Row[Any]) -> Take:
    owner, number, picture, *rest = list(row)
    return Take(owner, number, Picture.named(picture), *rest)
