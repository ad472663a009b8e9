"""What a vision model said of pictures, and the findings that people have dismissed."""

from dataclasses import dataclass

from sqlalchemy import select

from roadflow.rules.records import Take
from roadflow.store.database import Database, Now, upsert
from roadflow.store.schema import dismissals, reviews


@dataclass(frozen=True, slots=True)
class StoredReview:
    model: str
    body: str


class Reviews:
    def __init__(self, database: Database) -> None:
        self._database = database

    def answers(self) -> dict[str, StoredReview]:
        """By inquiry, the answer of the model that was asked last."""
        rows = self._database.read(lambda connection: connection.execute(select(reviews)).all())
        return {row.inquiry: StoredReview(row.model, row.body) for row in rows}

    def keep(self, inquiry: str, model: str, body: str) -> None:
        self._database.write(
            lambda connection: upsert(connection, reviews, inquiry=inquiry, model=model, body=body, created_at=Now())
        )

    def dismissals(self) -> dict[tuple[str, int], set[str]]:
        """The marks of the dismissed findings, by owner and take."""
        found: dict[tuple[str, int], set[str]] = {}
        for row in self._database.read(lambda connection: connection.execute(select(dismissals)).all()):
            found.setdefault((row.owner, row.take), set()).add(row.finding)
        return found

    def dismiss(self, take: Take, mark: str) -> None:
        values = {"owner": take.owner, "take": take.number, "finding": mark}
        self._database.write(lambda connection: upsert(connection, dismissals, created_at=Now(), **values))

    def restore(self, take: Take, mark: str) -> None:
        statement = dismissals.delete().filter_by(owner=take.owner, take=take.number, finding=mark)
        self._database.write(lambda connection: connection.execute(statement))
