"""What the UI shows of each step's value."""

from typing import Any

import dagster as dg

from assets.metadata import preview, table, verbatim
from roadflow.stills.out.step_files import folder_of
from roadflow.stills.steps import (
    ChainBackground,
    FinalPrompt,
    RefPayload,
    SceneDetail,
    ShownTake,
    StagedShot,
    StepValue,
)

_CAST = ("id", "outfit", "state", "presence", "position", "facing", "gaze_target")
_PROPS = ("id", "reference_required", "orientation", "position")
_CANDIDATES = ("subject", "attached", "reason")


def metadata_of(value: StepValue) -> dict[str, Any]:
    match value:
        case StagedShot(shot=shot):
            tables = {"cast": table(_CAST, shot["cast"]), "props": table(_PROPS, shot["props"])}
            return {"framing": shot["framing"], **tables, "lineage": ", ".join(value.lineage)}
        case SceneDetail():
            return {"prompts": table(("text", "names"), value.prompts)}
        case ChainBackground():
            return {
                "background": value.subject or "none",
                "chain": " from ".join(value.chain) or "none",
                "candidates": table(_CANDIDATES, value.candidates),
            }
        case RefPayload():
            return {
                "references": table(("number", "role", "subject", "label", "required"), value.references),
                "candidates": table(_CANDIDATES, value.candidates),
            }
        case FinalPrompt():
            return {"prompt": verbatim(value.prompt), "pack": value.pack}
        case ShownTake():
            return _of_take(value)
    raise TypeError(value)


def _of_take(value: ShownTake) -> dict[str, Any]:
    take, project = value.progress.resolved.shown, value.progress.snapshot.project
    thumbnail = folder_of(value.progress).thumbnail(take.picture) if take else None
    return {
        "preview": preview(thumbnail) if thumbnail else "none",
        "file": dg.MetadataValue.path(project.root / str(value.image)),
        "take": str(value.take),
        "chosen_because": value.chosen_because,
        "drawn_by": value.model or "your own picture",
        "receipt": table(("number", "role", "subject", "sha256"), value.actual_attached_refs or ()),
    }
