"""The records that `status`, `show` and `takes` give. Other programs read them, so fields are only ever added."""

from dataclasses import dataclass
from typing import Any

from roadflow.core.findings import Finding
from roadflow.rules.gates.names import CLAIMS, Gate
from roadflow.rules.records import Rewrite, Take
from roadflow.rules.references.selection import Decision, lineage
from roadflow.stills.out.folders import EpisodeFolder
from roadflow.stills.resolved import ResolvedPicture, State
from roadflow.stills.snapshot import EpisodeSnapshot

CONTINUITY = "continuity"
CONTINUITY_CLAIM = "Nothing in the plan's fields breaks continuity with the shots around this one."


@dataclass(frozen=True)
class StillStatus:
    still: str
    state: State
    reason: str | None
    blocked_by: Gate | None
    approved: bool


@dataclass(frozen=True)
class ReferenceEntry:
    number: int
    role: str
    subject: str
    label: str
    required: bool


@dataclass(frozen=True)
class ReceiptEntry:
    number: int
    role: str
    subject: str
    label: str
    sha256: str


@dataclass(frozen=True)
class CheckEntry:
    name: str
    passed: bool
    detail: str
    blocking: bool
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class TakeEntry:
    take: int
    image: str | None
    """A path from the project's folder. `None` if the picture is lost."""
    sha256: str
    model: str | None
    own: bool
    variation: int
    current: bool
    chosen: bool
    approved: bool
    rewrites: tuple[Rewrite, ...]


@dataclass(frozen=True)
class StillDetail(StillStatus):
    uid: str | None
    image: str | None
    prompt: str
    sent_prompt: str | None
    rewrites: tuple[Rewrite, ...]
    lineage: list[str]
    references: list[ReferenceEntry]
    actual_attached_refs: list[ReceiptEntry] | None
    decisions: list[Decision]
    checks: list[CheckEntry]
    takes: list[TakeEntry]


def status_entry(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> StillStatus:
    reason = snapshot.reason(resolved)
    return StillStatus(resolved.name, resolved.state, reason, resolved.blocked_by, resolved.is_approved)


def reference_entries(resolved: ResolvedPicture) -> list[ReferenceEntry]:
    return [
        ReferenceEntry(number, each.role.value, each.subject, each.label, each.required)
        for number, each in resolved.payload.numbered()
    ]


def receipt_entries(snapshot: EpisodeSnapshot, take: Take | None) -> list[dict[str, Any]] | None:
    attached = snapshot.attached(take)
    return (
        None if attached is None else [each.model_dump(mode="json", exclude={"picture", "owner"}) for each in attached]
    )


def check_entries(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> list[CheckEntry]:
    """`sent_as_planned` is listed once something was sent: a take exists only if it passed."""
    was_sent = resolved.chosen is not None and not resolved.chosen.is_own
    gates = [gate for gate in Gate if gate is not Gate.SENT_AS_PLANNED or was_sent]
    entries = [_check(gate.value, CLAIMS[gate], resolved.failed_gates.get(gate, ()), blocking=True) for gate in gates]
    if resolved.spec.shot is not None:
        warnings = tuple(each.finding for each in snapshot.warnings.get(resolved.spec.subject, ()))
        entries.append(_check(CONTINUITY, CONTINUITY_CLAIM, warnings, blocking=False))
    return entries


def take_entries(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> list[TakeEntry]:
    folder = EpisodeFolder(snapshot.project, snapshot.episode)
    paths = folder.publish(resolved)
    return [
        TakeEntry(
            take=take.number,
            image=folder.from_root(paths[take.number]) if take.number in paths else None,
            sha256=take.picture.sha256,
            model=take.record.receipt.model if take.record.receipt else None,
            own=take.is_own,
            variation=take.variation,
            current=resolved.fits(take),
            chosen=take == resolved.chosen,
            approved=take.approved,
            rewrites=take.record.receipt.rewrites if take.record.receipt else (),
        )
        for take in resolved.takes
    ]


def still_detail(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> StillDetail:
    shot, shown, takes = resolved.spec.shot, resolved.shown, take_entries(snapshot, resolved)
    receipt, sent = shown.record.receipt if shown else None, receipt_entries(snapshot, shown)
    selection = resolved.spec.selection
    return StillDetail(
        **vars(status_entry(snapshot, resolved)),
        uid=shot.uid if shot else None,
        image=next((each.image for each in takes if shown and each.take == shown.number), None),
        prompt=resolved.spec.prompts[0],
        sent_prompt=receipt.prompt if receipt else None,
        rewrites=receipt.rewrites if receipt else (),
        lineage=lineage(snapshot.plan, shot) if shot else [],
        references=reference_entries(resolved),
        actual_attached_refs=None if sent is None else [ReceiptEntry(**each) for each in sent],
        decisions=[*selection.background, *selection.others] if selection else [],
        checks=check_entries(snapshot, resolved),
        takes=takes,
    )


def _check(name: str, claim: str, findings: tuple[Finding, ...], *, blocking: bool) -> CheckEntry:
    return CheckEntry(name, not findings, " ".join(map(str, findings)) or claim, blocking, findings)
