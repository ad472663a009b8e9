"""What a page shows of one still, sheet or plate before it is opened."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from roadflow.core.findings import Finding
from roadflow.plan.model import Speech
from roadflow.providers.sketch.model import SketchModel
from roadflow.reports.board.labels import key_of
from roadflow.reports.board.links import Links
from roadflow.rules.gates.names import Gate
from roadflow.rules.records import Take
from roadflow.stills.resolved import ResolvedPicture, State
from roadflow.stills.snapshot import EpisodeSnapshot


@dataclass(frozen=True, slots=True)
class Phrase:
    """A label, which the page can say again in the other language."""

    key: str
    n: int | str | None


def phrase(what: str | Enum, n: int | str | None = None) -> Phrase:
    return Phrase(key_of(what), n)


Words = Phrase | str
"""A plain string is the user's own, and is the same in every language."""


@dataclass(frozen=True, slots=True)
class Remark:
    """Something that a person should know or mend. `tone` is a state, or `warned`."""

    tone: str
    heading: Phrase
    findings: Sequence[Finding]
    gate: Gate | None = None


@dataclass(frozen=True, slots=True)
class Caption:
    title: Words
    facts: Sequence[Words]
    text: str
    characters: Sequence[str] = ()
    location: str | None = None
    dialogue: Sequence[Speech] = ()


@dataclass(frozen=True, slots=True)
class Card:
    subject: str
    caption: Caption
    thumbnail: str | None
    image: str | None
    resolved: ResolvedPicture | None = None
    """`None` for a picture that the plan brings."""
    marks: Sequence[str] = ()
    """Keys of labels, by which cards can also be filtered."""
    remarks: Sequence[Remark] = ()

    @property
    def state(self) -> State:
        if self.resolved is not None:
            return self.resolved.state
        return State.CURRENT if self.image else State.FAILED


@dataclass(frozen=True, slots=True)
class PicturelessEntry:
    """An entity or plate that has no picture to show."""

    id: str
    name: str
    description: str


@dataclass(frozen=True, slots=True)
class Section:
    id: str
    number: str | None
    heading: Words
    cards: Sequence[Card]
    facts: Sequence[Words] = ()
    rows: Sequence[PicturelessEntry] = ()
    is_draft: bool = False
    aspect_ratio: str | None = None
    """Where it is not the film's."""


def card_of(snapshot: EpisodeSnapshot, links: Links, resolved: ResolvedPicture, caption: Caption) -> Card:
    shown = resolved.shown
    image = links.take(resolved, shown) if shown else None
    thumbnail = links.thumbnail(shown.picture) if shown and image else None
    remarks = [*_problems(snapshot, resolved), *_warnings(snapshot, resolved)]
    return Card(resolved.spec.subject, caption, thumbnail, image, resolved, list(_marks(snapshot, resolved)), remarks)


def is_sketch(take: Take) -> bool:
    return take.record.receipt is not None and take.record.receipt.model == SketchModel.name


def _marks(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> Iterator[str]:
    if resolved.is_approved:
        yield "approved"
    if resolved.spec.subject in snapshot.warnings:
        yield "warned"
    if (shown := resolved.shown) is None:
        return
    if shown.is_own:
        yield "own"
    if shown.record.receipt and shown.record.receipt.rewrites:
        yield "rewritten"
    if is_sketch(shown):
        yield "draft_sketch"


def _problems(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> Iterator[Remark]:
    for gate, findings in resolved.failed_gates.items():
        yield Remark(State.BLOCKED, phrase(f"blocked.{gate}"), findings, gate)
    if resolved.failure:
        yield Remark(State.FAILED, phrase("why_failed"), [resolved.failure])
    if resolved.state is State.STALE:
        yield Remark(State.STALE, phrase("why_stale"), [Finding(snapshot.reason(resolved) or "", fix="")])


def _warnings(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> Iterator[Remark]:
    for warning in snapshot.warnings.get(resolved.spec.subject, ()):
        yield Remark("warned", phrase(warning.kind), [warning.finding])
