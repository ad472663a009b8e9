"""All that the plan alone decides about a still, a sheet or a plate: references, words, and gates."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from roadflow.core.findings import Finding
from roadflow.core.hashing import digest
from roadflow.plan.ids import LOOK_ID, still_key
from roadflow.plan.model import Plan, Shot
from roadflow.rules.gates import rules
from roadflow.rules.gates.names import Gate, Verdicts, verdicts
from roadflow.rules.prompts import sheets
from roadflow.rules.prompts.pack import Pack
from roadflow.rules.prompts.still import people_in, still_preamble, still_prompt
from roadflow.rules.prompts.wording import Wording
from roadflow.rules.records import PersonInStill
from roadflow.rules.references.payload import LabeledRefPayload
from roadflow.rules.references.producers import shot_owner
from roadflow.rules.references.selection import Selection, select_references


class Kind(StrEnum):
    STILL = "still"
    SHEET = "sheet"
    PLATE = "plate"


@dataclass(frozen=True, eq=False)
class Spec:
    kind: Kind
    owner: str
    name: str
    """What commands call it: `ep01.S8_Shot4`, `ep01.C01O02`."""
    subject: str
    payload: LabeledRefPayload
    captions: tuple[str, ...]
    texts: tuple[str, ...]
    """The part of each prompt that a rewrite may change. The main one comes first."""
    prompts: tuple[str, ...]
    failed_gates: Verdicts
    inputs: Mapping[str, str]
    compose: Callable[[str], str] = field(repr=False)
    """The final prompt for a text."""
    judge: Callable[[str], Verdicts] = field(repr=False)
    """The gates that a text would fail."""
    shot: Shot | None = None
    selection: Selection | None = None


def still_spec(
    episode: str,
    plan: Plan,
    pack: Pack,
    shot: Shot,
    cap: int | None,
    earlier_people: tuple[PersonInStill, ...] | None = None,
) -> Spec:
    """`earlier_people` is for a previous still that no longer shows what its shot says."""
    selection = select_references(episode, plan, shot, cap)
    payload = selection.payload
    if earlier_people is None:
        earlier_people = people_in(plan, pack, plan.shot_by_label[shot.previous.shot]) if shot.previous else ()
    wording = Wording(plan, pack, payload, shot)
    preamble = still_preamble(wording, shot, earlier_people)
    prompts = tuple(still_prompt(wording, preamble, text) for text in shot.prompts)
    wording.note("the shot's text", shot.prompt)
    shared = {
        Gate.ORIENTATION_GIVEN: rules.missing_orientations(shot),
        Gate.REVIEW_SETTLED: rules.open_objections(shot),
        Gate.REF_CONTRACT: rules.broken_contract(shot, payload) + rules.over_cap(payload, cap),
        Gate.DISPATCH_RESIDUE: rules.foreign_roles(payload),
    }
    each = [
        _judge_text(shot, payload, text, prompt, f"variation {index}" if index else "the prompt")
        for index, (text, prompt) in enumerate(zip(shot.prompts, prompts, strict=True))
    ]

    def compose(text: str) -> str:
        return still_prompt(wording, preamble, text)

    return Spec(
        kind=Kind.STILL,
        owner=shot_owner(episode, shot),
        name=still_key(episode, shot.label),
        subject=shot.label,
        payload=payload,
        captions=tuple(wording.captions()),
        texts=shot.prompts,
        prompts=prompts,
        failed_gates=verdicts(shared, *each),
        inputs=wording.inputs(),
        compose=compose,
        judge=lambda text: verdicts(_judge_text(shot, payload, text, compose(text), "the prompt")),
        shot=shot,
        selection=selection,
    )


def subject_spec(episode: str, plan: Plan, pack: Pack, subject: str, cap: int | None) -> Spec:
    """The sheet of a look or a prop, or a plate."""
    closing: str | None
    if plate := plan.plate_by_id.get(subject):
        wording = Wording(plan, pack, sheets.plate_payload(plan, plate))
        kind, text, closing = Kind.PLATE, sheets.plate_text(wording, plate), "plate.empty"
    elif LOOK_ID.fullmatch(subject):
        wording = Wording(plan, pack, sheets.look_payload(plan, subject))
        kind, text, closing = Kind.SHEET, sheets.look_text(wording, subject), "sheet.turnaround"
    else:
        wording = Wording(plan, pack, LabeledRefPayload([]))
        kind, text, closing = Kind.SHEET, sheets.prop_text(wording, plan.entity_by_id[subject]), None

    def compose(text: str) -> str:
        return sheets.sheet_prompt(wording, text, closing)

    def judge(text: str) -> Verdicts:
        residue = rules.prompt_residue(compose(text), wording.payload, f"the prompt of {subject}")
        return verdicts({Gate.REF_CONTRACT: rules.over_cap(wording.payload, cap), Gate.PROMPT_RESIDUE: residue})

    return Spec(
        kind=kind,
        owner=subject,
        name=still_key(episode, subject),
        subject=subject,
        payload=wording.payload,
        captions=tuple(wording.captions()),
        texts=(text,),
        prompts=(compose(text),),
        failed_gates=judge(text),
        inputs=wording.inputs(),
        compose=compose,
        judge=judge,
    )


def wording_digest(pack: Pack) -> str:
    return digest([pack.entries[f"pictures.{key}"] for key in sorted(pack.keys_under("pictures"))])[:12]


def _judge_text(
    shot: Shot, payload: LabeledRefPayload, text: str, prompt: str, where: str
) -> dict[Gate, list[Finding]]:
    return {
        Gate.CAST_NAMED: rules.misnamed_cast(shot, text, where),
        Gate.REF_CONTRACT: rules.uncited_phrase(shot, text, where),
        Gate.PROMPT_RESIDUE: rules.prompt_residue(prompt, payload, where),
    }
