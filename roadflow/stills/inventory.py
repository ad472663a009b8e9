"""What the project already has, as the resolver asks for it: one thing at a time, or everything read at once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar
from weakref import WeakKeyDictionary

from roadflow.core.pictures import Picture
from roadflow.rules.records import Failure, ImageAnswer, Take
from roadflow.store.ledger import Ledger
from roadflow.store.pictures import PictureStore
from roadflow.store.view_marks import pictures_mark

T = TypeVar("T")
_Rows = tuple[dict[str, list[Take]], dict[str, list[ImageAnswer]], dict[str, list[Failure]]]
_last_rows: WeakKeyDictionary[Ledger, tuple[str, _Rows]] = WeakKeyDictionary()


class Inventory(Protocol):
    def takes(self, owner: str) -> Sequence[Take]: ...

    def answers(self, request: str) -> Sequence[ImageAnswer]: ...

    def failures(self, request: str) -> Sequence[Failure]: ...

    def fault(self, picture: Picture) -> str | None: ...


class LiveInventory:
    """For making one still: always up to date, and its cost does not grow with the project."""

    def __init__(self, ledger: Ledger, pictures: PictureStore) -> None:
        self._ledger = ledger
        self._pictures = pictures

    def takes(self, owner: str) -> Sequence[Take]:
        return self._ledger.takes.of(owner)

    def answers(self, request: str) -> Sequence[ImageAnswer]:
        return self._ledger.answers.images(request)

    def failures(self, request: str) -> Sequence[Failure]:
        return self._ledger.answers.failures(request)

    def fault(self, picture: Picture) -> str | None:
        return self._pictures.fault(picture)


class FullInventory:
    """For listing episodes: a fixed number of queries, however many stills there are."""

    def __init__(self, ledger: Ledger, pictures: PictureStore) -> None:
        self._takes, self._answers, self._failures = _rows(ledger)
        self.intact = pictures.intact()
        self._pictures = pictures

    def takes(self, owner: str) -> Sequence[Take]:
        return self._takes.get(owner, ())

    def answers(self, request: str) -> Sequence[ImageAnswer]:
        return self._answers.get(request, ())

    def failures(self, request: str) -> Sequence[Failure]:
        return self._failures.get(request, ())

    def fault(self, picture: Picture) -> str | None:
        return None if picture.name in self.intact else self._pictures.fault(picture)


def _rows(ledger: Ledger) -> _Rows:
    """They are read again only once one has changed. The mark comes first, so they are never older than it."""
    mark, (last_mark, rows) = pictures_mark(ledger.database), _last_rows.get(ledger, ("", None))
    if rows is None or mark != last_mark:
        rows = (
            _grouped(ledger.takes.of(), lambda take: take.owner),
            _grouped(ledger.answers.images(), lambda answer: answer.request),
            _grouped(ledger.answers.failures(), lambda failure: failure.request),
        )
        _last_rows[ledger] = mark, rows
    return rows


def _grouped(rows: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups
