"""Says in words why a still, sheet or plate is not current."""

from typing import assert_never

from roadflow.rules.gates.names import first_failure
from roadflow.rules.records import AttachedRef, Take
from roadflow.rules.references.payload import Reference
from roadflow.rules.references.roles import PREVIOUS_ROLES
from roadflow.rules.specs import Kind
from roadflow.stills.resolved import ResolvedPicture, State
from roadflow.stills.resolver import Resolver

RATIO = "the aspect ratio"


def reason(resolver: Resolver, resolved: ResolvedPicture) -> str | None:
    """The cause, and for a blocked or failed still the fix too."""
    match resolved.state:
        case State.CURRENT | State.MISSING:
            return None
        case State.BLOCKED:
            return str(first_failure(resolved.failed_gates))
        case State.FAILED:
            return str(resolved.failure)
        case State.STALE:
            return "; ".join(_why_stale(resolver, resolved))
    assert_never(resolved.state)


def inputs_of(resolver: Resolver, resolved: ResolvedPicture) -> dict[str, str]:
    return {**resolved.spec.inputs, **resolver.settings_inputs, RATIO: resolved.requests[0].aspect_ratio}


def _why_stale(resolver: Resolver, resolved: ResolvedPicture) -> list[str]:
    if resolved.chosen is not None and resolved.fits(resolved.chosen):
        return [
            f"{f'variation {due.variation}' if due.variation else 'the main prompt'} has no take yet"
            for due in resolved.due
        ]
    if resolved.shown is None or resolved.shown.is_own:
        return ["no take of the present prompt has been made"]
    if resolved.fits(resolved.shown):
        return ["a retake is due"]
    return _changes(resolver, resolved, resolved.shown) or ["its wording changed"]


def _changes(resolver: Resolver, resolved: ResolvedPicture, take: Take) -> list[str]:
    before, now = take.record.inputs, inputs_of(resolver, resolved)
    changes = [f"{name} changed" for name, value in now.items() if before.get(name, value) != value]
    if not changes and before.keys() != now.keys():
        changes = [f"{name} changed" for name in sorted(before.keys() ^ now.keys())]
    sent = {each.owner or each.subject: each for each in take.record.receipt.references} if take.record.receipt else {}
    wanted = {each.owner or each.subject: each for each in resolved.payload}
    changes += [f"{each.subject} is no longer a reference" for key, each in sent.items() if key not in wanted]
    for key, reference in wanted.items():
        changes += _reference_changes(resolver, resolved, reference, sent.get(key))
    if list(sent) != list(wanted) and sent.keys() == wanted.keys():
        changes.append("the order of the references changed")
    return list(dict.fromkeys(changes))


def _reference_changes(
    resolver: Resolver, resolved: ResolvedPicture, reference: Reference, sent: AttachedRef | None
) -> list[str]:
    if sent is None or sent.role is not reference.role:
        return [f"{reference.subject} is now a reference, as {reference.role}"]
    if reference.picture is not None and reference.picture.name == sent.picture:
        is_captioned_alike = reference.label == sent.label or reference.role in PREVIOUS_ROLES
        return [] if is_captioned_alike else [f"{reference.subject} was renamed"]
    if (need := resolved.need(reference.owner)) is None:
        return [f"the picture of {reference.subject} changed"]
    used = next((take for take in need.takes if take.picture.name == sent.picture), None)
    if need.chosen is not None and need.chosen.is_own:
        return [f"built on {reference.subject}, which now has a picture of your own"]
    if used is not None and need.fits(used):
        newest = need.chosen is None or need.chosen.number > used.number
        return [
            f"built on {reference.subject}, {'which was retaken' if newest else 'for which another take was chosen'}"
        ]
    # A sheet is only a means, so the cause is given. An earlier still has a line of its own in `status`.
    causes = _changes(resolver, need, used) if used is not None and need.spec.kind is not Kind.STILL else []
    return causes or [f"built on {reference.subject}, which changed"]
