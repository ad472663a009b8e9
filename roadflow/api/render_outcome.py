"""What a `render` came to, or would: one document for `--json`, the summary on disk and the lines for people."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from roadflow.api.render_request import RenderEstimate, RenderScope
from roadflow.core.errors import RoadflowError
from roadflow.orchestration.batch import Batch
from roadflow.providers.costs import Spending
from roadflow.rules.specs import Kind
from roadflow.stills.dependencies import inputs_first
from roadflow.stills.out.documents import status_entry
from roadflow.stills.resolved import State

Document = dict[str, Any]
WRONG = (State.BLOCKED, State.FAILED)


def dry_run_document(scope: RenderScope, estimated: RenderEstimate) -> Document:
    return {
        "image_calls": estimated.image_calls,
        "text_calls": estimated.text_calls,
        "cost_usd": estimated.cost_usd,
        "estimate": not estimated.is_exact,
        **_entries(scope, {}),
        "warnings": _warnings(scope),
    }


def render_document(scope: RenderScope, batch: Batch, spending: Spending) -> Document:
    error = batch.error
    return {
        "image_calls": spending.image_calls,
        "text_calls": spending.text_calls,
        "cost_usd": spending.cost_usd,
        "runs": batch.runs,
        **_entries(scope, batch.failures),
        "pulled_failures": {
            name: batch.failures[name]
            for name in batch.failures.keys() - {each.name for each in scope.resolved_pictures}
        },
        "error": _error(error) if error else None,
    }


def summary_document(scope: RenderScope, batch: Batch, document: Document) -> Document:
    made, entries = set(batch.made), [*document["stills"], *document["sheets"]]
    used = inputs_first(scope.resolved_pictures, lambda resolved: resolved.needs if resolved.name in made else ())
    return {
        **{name: document[name] for name in ("image_calls", "text_calls", "cost_usd", "runs", "error")},
        "interrupted": batch.interrupted,
        "made": batch.made,
        "reused": [
            resolved.name
            for resolved in used
            if resolved.chosen and not resolved.failed_gates and resolved.name not in made
        ],
        **{
            state.value: {each["still"]: each["reason"] for each in entries if each["state"] == state}
            for state in WRONG
        },
    }


def wrong_entries(document: Document) -> list[Document]:
    return [each for each in (*document["sheets"], *document["stills"]) if each["state"] in WRONG]


def _entries(scope: RenderScope, failures: Mapping[str, str]) -> Document:
    entries: Document = {"stills": [], "sheets": []}
    for resolved in scope.resolved_pictures:
        entry = status_entry(scope.snapshot_of(resolved), resolved)
        # A retake that failed leaves the earlier take current, and this command has failed all the same.
        if resolved.name in failures and resolved.state not in WRONG:
            entry |= {"state": State.FAILED.value, "reason": failures[resolved.name]}
        entries["stills" if resolved.spec.kind is Kind.STILL else "sheets"].append(entry)
    return entries


def _warnings(scope: RenderScope) -> Iterable[Document]:
    return [
        {"still": resolved.name, "kind": warning.kind.value, **asdict(warning.finding)}
        for resolved in scope.resolved_pictures
        for warning in scope.snapshot_of(resolved).warnings.get(resolved.spec.subject, ())
    ]


def _error(error: RoadflowError) -> Document:
    return {"code": error.code, "cause": error.cause, "fix": error.fix}
