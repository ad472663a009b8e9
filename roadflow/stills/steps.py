"""One still's way through the six steps. Each step leaves its decision, with reasons, in the still's folder."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from roadflow.core.errors import InputError, RoadflowError
from roadflow.core.files import write_json
from roadflow.core.findings import Finding
from roadflow.core.hashing import digest
from roadflow.plan.plates import plate_chain
from roadflow.plan.revision import PlanRevision
from roadflow.project import Project
from roadflow.providers.outcomes import CallError
from roadflow.rules.gates.names import GATES_ON, Gate, Step, gate_error
from roadflow.rules.references.roles import BACKGROUND_ROLES, RefRole
from roadflow.rules.references.selection import lineage, named_ids
from roadflow.stills.drawer import NotAsPlannedError
from roadflow.stills.maker import Maker
from roadflow.stills.out.documents import receipt_entries, reference_entries
from roadflow.stills.out.folders import EpisodeFolder
from roadflow.stills.out.summaries import write_summary
from roadflow.stills.resolved import ResolvedPicture
from roadflow.stills.snapshot import EpisodeSnapshot
from roadflow.store.meter import Meter
from roadflow.store.shown import Showing

Decision = dict[str, Any]


@dataclass(frozen=True)
class StepResult:
    step: Step
    decision: Decision
    gates: Mapping[Gate, tuple[Finding, ...]]
    """Each gate on this step, with what it found. No findings is a pass."""
    resolved: ResolvedPicture

    @property
    def version(self) -> str:
        return digest(self.decision)[:16]

    @property
    def passed(self) -> bool:
        return not any(self.gates.values())


class StillRun:
    """Holds one revision of the plan from its first step to its last."""

    def __init__(self, project: Project, revision: PlanRevision, label: str, meter: Meter, run_id: str) -> None:
        if (shot := revision.plan.shot_by_label.get(label)) is None:
            raise InputError(f"the plan of {revision.episode} has no {label}", fix="reload the partitions")
        self.shot = shot
        self.run_id = run_id
        self.folder = EpisodeFolder(project, revision.episode)
        self.error: RoadflowError | None = None
        """What ended the run early, a gate included."""
        self.maker = Maker(project, revision, meter)
        self._snapshot = EpisodeSnapshot(self.maker.resolver)
        self.resolved = self.maker.resolver.still(shot)
        self._decisions: dict[Step, Decision] = {}
        self.folder.publish(self.resolved)

    def staging(self) -> StepResult:
        return self._step(Step.STAGING, self._staging)

    def scene_detail(self) -> StepResult:
        return self._step(Step.SCENE_DETAIL, self._scene_detail)

    def chain_background(self) -> StepResult:
        return self._step(Step.CHAIN_BACKGROUND, self._chain_background)

    def ref_payload(self) -> StepResult:
        return self._step(Step.REF_PAYLOAD, self._ref_payload)

    def final_prompt(self) -> StepResult:
        return self._step(Step.FINAL_PROMPT, self._final_prompt)

    def image(self) -> StepResult:
        return self._step(Step.IMAGE, self._image)

    def _staging(self) -> Decision:
        fields = {"location", "framing", "focus", "angle", "lens_mm", "cast", "props"}
        return self.shot.model_dump(mode="json", include=fields, exclude_none=True) | {
            "required_cast": [member.look for member in self.shot.required_cast],
            "lineage": lineage(self._snapshot.plan, self.shot),
        }

    def _scene_detail(self) -> Decision:
        texts = [{"text": text, "names": named_ids((text,))} for text in self.shot.prompts]
        return {"prompts": texts, "cites": list(self.shot.cites)}

    def _chain_background(self) -> Decision:
        self._pull(lambda role: role is RefRole.BACKGROUND_CHAIN_REF)
        chosen = next((each for each in self.resolved.payload if each.role in BACKGROUND_ROLES), None)
        is_plate = chosen is not None and chosen.role is RefRole.BACKGROUND_CHAIN_REF
        return {
            "role": chosen and chosen.role.value,
            "subject": chosen and chosen.subject,
            "chain": [plate.id for plate in plate_chain(self._snapshot.plan, self.shot.plate if is_plate else None)],
            "sha256": chosen.picture.sha256 if is_plate and chosen and chosen.picture else None,
            "candidates": _entries(self.resolved.spec.selection.background if self.resolved.spec.selection else ()),
        }

    def _ref_payload(self) -> Decision:
        self._pull(lambda role: True)
        pictures = [each.picture.sha256 if each.picture else None for each in self.resolved.payload]
        return {
            "references": [
                asdict(entry) | {"sha256": sha256}
                for entry, sha256 in zip(reference_entries(self.resolved), pictures, strict=True)
            ],
            "cap": self.maker.project.image_model.max_references,
            "candidates": _entries(self.resolved.spec.selection.others if self.resolved.spec.selection else ()),
        }

    def _final_prompt(self) -> Decision:
        prompt, *variations = self.resolved.spec.prompts
        return {"prompt": prompt, "variations": variations, "pack": self.maker.project.pack.version}

    def _image(self) -> Decision:
        """A run may select this step alone, so it demands every gate itself."""
        self.resolved = resolved = self.maker.make(self.resolved)
        self.folder.publish(resolved)
        if resolved.failed_gates:
            raise gate_error(resolved.name, resolved.failed_gates)
        if resolved.failure or resolved.chosen is None:
            failure = resolved.failure or Finding(f"{resolved.name} changed while it was made", "render it again")
            raise CallError(failure.problem, failure.fix)
        take, receipt = resolved.chosen, resolved.chosen.record.receipt
        return {
            "take": take.number,
            "image": self.folder.from_root(self.folder.take_path(resolved, take)),
            "sha256": take.picture.sha256,
            "state": resolved.state.value,
            "chosen_because": _why_chosen(resolved),
            "model": receipt and receipt.model,
            "sent_prompt": receipt and receipt.prompt,
            "rewrites": [each.model_dump() for each in receipt.rewrites] if receipt else [],
            "actual_attached_refs": receipt_entries(self._snapshot, take),
        }

    def _pull(self, wanted: Callable[[RefRole], bool]) -> None:
        owners = [each.owner for each in self.resolved.payload if wanted(each.role)]
        self.resolved = self.maker.pull(self.resolved, [need for need in self.resolved.needs if need.owner in owners])

    def _step(self, step: Step, decide: Callable[[], Decision]) -> StepResult:
        gates: dict[Gate, tuple[Finding, ...]] = {}
        try:
            decision = decide()
        except RoadflowError as error:
            if not (isinstance(error, NotAsPlannedError) and step is Step.IMAGE):
                self._record(step, {"error": {"code": error.code, "cause": error.cause, "fix": error.fix}}, {})
                self._end(error, settled=error.code == CallError.code)
                raise
            decision, gates = {}, {Gate.SENT_AS_PLANNED: error.findings}
        gates = {gate: self.resolved.failed_gates.get(gate, ()) for gate in GATES_ON[step]} | gates
        self._record(step, decision, gates)
        if failed := {gate: findings for gate, findings in gates.items() if findings}:
            self._end(gate_error(self.resolved.name, failed), settled=step is not Step.IMAGE)
        elif step is Step.IMAGE:
            self._end(None, settled=True)
        return StepResult(step, decision, gates, self.resolved)

    def _record(self, step: Step, decision: Decision, gates: Mapping[Gate, tuple[Finding, ...]]) -> None:
        checks = [
            {"name": gate.value, "passed": not found, "findings": _entries(found)} for gate, found in gates.items()
        ]
        self._decisions[step] = {"plan_revision": self._snapshot.revision.number, **decision, "checks": checks}
        write_json(
            self.folder.of(self.resolved) / f"{step}.json", {"still": self.resolved.name, **self._decisions[step]}
        )

    def _end(self, error: RoadflowError | None, *, settled: bool) -> None:
        """`settled` says that another run of the same plan would end the same way."""
        self.error, resolved, folder = error, self.resolved, self.folder.of(self.resolved)
        steps = list(Step)
        reached = steps.index(list(self._decisions)[-1]) + 1
        for later in steps[reached:]:
            (folder / f"{later}.json").unlink(missing_ok=True)
        existing = [each.name for each in (*resolved.needs, resolved) if each.picture]
        summary: dict[str, object] = {
            "still": resolved.name,
            "made": self.maker.made,
            "reused": [name for name in existing if name not in self.maker.made],
            "blocked": [resolved.name] if resolved.failed_gates else [],
            "error": error and str(error),
        }
        # The next run writes over the steps' files, so a run that failed keeps its own here.
        write_summary(folder, self.run_id, summary | ({"decisions": self._decisions} if error else {}))
        if settled and len(self._decisions) == reached:
            self.maker.project.ledger.shown.note(resolved.name, Showing(str(self.shot.uid), resolved.version))


def _entries(records: Iterable[Any]) -> list[dict[str, Any]]:
    return [asdict(record) for record in records]


def _why_chosen(resolved: ResolvedPicture) -> str:
    if resolved.is_approved:
        return "it is approved"
    if resolved.is_held:
        return "it is your own picture"
    return (
        "a person chose it"
        if resolved.chosen and resolved.chosen.picked
        else "it is the newest take of the main prompt"
    )
