"""Findings and reasons in the words of `status`, for a table of causes and fixes."""

from collections.abc import Iterable
from dataclasses import replace

from roadflow.core.findings import Finding
from roadflow.stills.resolved import ResolvedPicture
from roadflow.stills.snapshot import EpisodeSnapshot


def worded(snapshot: EpisodeSnapshot, findings: Iterable[Finding]) -> tuple[Finding, ...]:
    pairs = ((each, snapshot.explain(each)) for each in findings)
    return tuple(replace(finding, problem=words.text, fix=words.fix) for finding, words in pairs)


def setbacks(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> list[Finding]:
    """Why it is blocked, failed or stale. None for one that is current, or only missing."""
    redraw = "keep it, or lift the approval and render it" if resolved.is_approved else "render it again"
    return [Finding(each.text, each.fix or redraw) for each in snapshot.reasons(resolved)]
