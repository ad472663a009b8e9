"""The JSON that `status` and `show` print. Other programs read it, so fields are only ever added."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from roadflow.core.findings import Finding
from roadflow.providers.costs import Spending
from roadflow.rules.gates.names import CLAIMS, Gate
from roadflow.rules.records import Take
from roadflow.rules.references.selection import lineage
from roadflow.stills.out.folders import EpisodeFolder
from roadflow.stills.resolved import ResolvedPicture, State
from roadflow.stills.snapshot import EpisodeSnapshot

CONTINUITY = "continuity"
CONTINUITY_CLAIM = "Nothing in the plan's fields breaks continuity with the shots around this one."


def status_entry(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> dict[str, Any]:
    return {
        "still": resolved.name,
        "state": resolved.state.value,
        "reason": snapshot.reason(resolved),
        "blocked_by": resolved.blocked_by,
        "approved": resolved.is_approved,
    }


def states_in_words(entries: Iterable[dict[str, Any]]) -> str:
    """An approved still that is stale is counted apart, as no render will change it."""
    states = Counter(
        each["state"] + " and approved" * (each["approved"] and each["state"] == State.STALE) for each in entries
    )
    return ", ".join(f"{number} {state}" for state, number in states.items())


def spending_entry(spending: Spending) -> dict[str, Any]:
    return {**asdict(spending), "known_usd": round(spending.known_usd, 6), "cost_usd": spending.cost_usd}


def reference_entries(resolved: ResolvedPicture) -> list[dict[str, Any]]:
    return [
        {
            "number": number,
            "role": each.role.value,
            "subject": each.subject,
            "label": each.label,
            "required": each.required,
        }
        for number, each in resolved.payload.numbered()
    ]


def receipt_entries(snapshot: EpisodeSnapshot, take: Take | None) -> list[dict[str, Any]] | None:
    attached = snapshot.attached(take)
    return (
        None if attached is None else [each.model_dump(mode="json", exclude={"picture", "owner"}) for each in attached]
    )


def check_entries(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> list[dict[str, Any]]:
    """`sent_as_planned` is listed once something was sent: a take exists only if it passed."""
    was_sent = resolved.chosen is not None and not resolved.chosen.is_own
    gates = [gate for gate in Gate if gate is not Gate.SENT_AS_PLANNED or was_sent]
    entries = [_check(gate.value, CLAIMS[gate], resolved.failed_gates.get(gate, ()), blocking=True) for gate in gates]
    if resolved.spec.shot is not None:
        warnings = tuple(each.finding for each in snapshot.warnings.get(resolved.spec.subject, ()))
        entries.append(_check(CONTINUITY, CONTINUITY_CLAIM, warnings, blocking=False))
    return entries


def take_entries(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> list[dict[str, Any]]:
    folder = EpisodeFolder(snapshot.project, snapshot.episode)
    paths = folder.publish(resolved)
    return [
        {
            "take": take.number,
            "image": folder.from_root(paths[take.number]) if take.number in paths else None,
            "sha256": take.picture.sha256,
            "model": take.record.receipt.model if take.record.receipt else None,
            "own": take.is_own,
            "variation": take.variation,
            "current": resolved.fits(take),
            "chosen": take == resolved.chosen,
            "approved": take.approved,
            "rewrites": [each.model_dump() for each in take.record.receipt.rewrites] if take.record.receipt else [],
        }
        for take in resolved.takes
    ]


def show_document(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> dict[str, Any]:
    shot, shown, takes = resolved.spec.shot, resolved.shown, take_entries(snapshot, resolved)
    receipt = shown.record.receipt if shown else None
    return {
        **status_entry(snapshot, resolved),
        "uid": shot.uid if shot else None,
        "image": next((each["image"] for each in takes if shown and each["take"] == shown.number), None),
        "prompt": resolved.spec.prompts[0],
        "sent_prompt": receipt.prompt if receipt else None,
        "rewrites": [each.model_dump() for each in receipt.rewrites] if receipt else [],
        "lineage": lineage(snapshot.plan, shot) if shot else [],
        "references": reference_entries(resolved),
        "actual_attached_refs": receipt_entries(snapshot, shown),
        "decisions": decision_entries(resolved),
        "checks": check_entries(snapshot, resolved),
        "takes": takes,
    }


def decision_entries(resolved: ResolvedPicture) -> list[dict[str, Any]]:
    selection = resolved.spec.selection
    return [asdict(decision) for decision in (*selection.background, *selection.others)] if selection else []


def _check(name: str, claim: str, findings: tuple[Finding, ...], *, blocking: bool) -> dict[str, Any]:
    return {
        "name": name,
        "passed": not findings,
        "detail": " ".join(map(str, findings)) or claim,
        "blocking": blocking,
        "findings": [asdict(finding) for finding in findings],
    }
