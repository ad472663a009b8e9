"""Finds the field that mends a finding, for the gates that see only a finished prompt or payload."""

from collections.abc import Iterable
from dataclasses import replace

from roadflow.core.findings import PLAN, Finding, Mend
from roadflow.plan.ids import LOOK_ID, raw_ids, split_look
from roadflow.plan.model import Plan, Shot


def text_field(shot: Shot, variation: int) -> Mend:
    return Mend(shot.label, "variations", str(variation)) if variation else Mend(shot.label, "prompt")


def description_field(subject: str) -> Mend:
    """A look is drawn from the description of its outfit, if it has one."""
    character, outfit, _ = split_look(subject) if LOOK_ID.fullmatch(subject) else (subject, None, None)
    return Mend(outfit or character, "description")


def mended_in(findings: Iterable[Finding], mend: Mend) -> list[Finding]:
    return [each if each.as_message().mend else _with_mend(each, mend) for each in findings]


def traced(findings: list[Finding], plan: Plan, ids: Iterable[str], text: str, mend: Mend) -> list[Finding]:
    """A raw id may have come into a prompt from its own `text`, from the description of one of `ids`, or the style."""
    parts = filter(None, (plan.entity_by_id.get(id_) or plan.plate_by_id.get(id_) for id_ in ids))
    texts = [(Mend(PLAN, "style"), plan.style), *((Mend(each.id, "description"), each.description) for each in parts)]
    sources = {id_: source for source, each in (*texts, (mend, text)) for id_ in raw_ids(each)}
    return [each for finding in findings for each in mended_in([finding], sources.get(finding.found, mend))]


def _with_mend(finding: Finding, mend: Mend) -> Finding:
    return replace(finding, message=replace(finding.as_message(), mend=mend))
