"""What the project already has, as the resolver asks for it: one thing at a time, or everything read at once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from roadflow.core.pictures import Picture
from roadflow.rules.records import Failure, ImageAnswer, Take
from roadflow.store.ledger import Ledger
from roadflow.store.pictures import PictureStore

T = TypeVar("T")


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
    """For listing episodes: four queries, however many stills there are."""

    def __init__(self, ledger: Ledger, pictures: PictureStore) -> None:
        self._takes = _grouped(ledger.takes.of(), lambda take: take.owner)
        self._answers = _grouped(ledger.answers.images(), lambda answer: answer.request)
        self._failures = _grouped(ledger.answers.failures(), lambda failure: failure.request)
        self._intact = pictures.intact()
        self._pictures = pictures

    def takes(self, owner: str) -> Sequence[Take]:
        return self._takes.get(owner, ())

    def answers(self, request: str) -> Sequence[ImageAnswer]:
        return self._answers.get(request, ())

    def failures(self, request: str) -> Sequence[Failure]:
        return self._failures.get(request, ())

    def fault(self, picture: Picture) -> str | None:
        return None if picture.name in self._intact else self._pictures.fault(picture)


def _grouped(rows: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups
