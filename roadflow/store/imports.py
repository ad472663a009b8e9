"""What each edited export held when it was imported, so that its next import brings only what is new in it."""

from collections.abc import Container

from sqlalchemy import Connection, select

from roadflow.plan.model import Plan
from roadflow.store.database import Database, upsert
from roadflow.store.schema import imports


class Imports:
    def __init__(self, database: Database) -> None:
        self._database = database

    def held(self, source: str, undone: Container[int]) -> Plan | None:
        """At its last import that stands. One that was undone is forgotten, so that the file can bring it again."""

        def read(connection: Connection) -> Plan | None:
            numbers = connection.scalars(select(imports.c.revision).where(imports.c.source == source)).all()
            last = max((number for number in numbers if number not in undone), default=0)
            held = connection.scalar(
                select(imports.c.plan).where(imports.c.source == source, imports.c.revision == last)
            )
            return Plan.model_validate_json(held) if held else None

        return self._database.read(read)

    def remember(self, source: str, revision: int, plan: Plan) -> None:
        """`revision` is the episode's newest once the file is imported."""
        held = plan.model_dump_json(exclude_defaults=True)
        self._database.write(
            lambda connection: upsert(connection, imports, source=source, revision=revision, plan=held)
        )
