"""What the model is shown at each step of a scene. The part that all steps share comes first, for providers' caches."""

from collections.abc import Collection, Mapping, Sequence

from roadflow.plan.ids import look_id
from roadflow.plan.model import Objection, Shot
from roadflow.planning.directors.llm.lines import shown_lines
from roadflow.planning.directors.llm.v1.board import Board
from roadflow.planning.directors.llm.v1.board_checks import unlabelled
from roadflow.planning.directors.llm.v1.material import View, given
from roadflow.rules.references.selection import select_references


def coverage_material(board: Board) -> View:
    shots = [_old(board, number) | {"status": "kept" if number in board.kept else "open"} for number in board.old]
    return _shared(board) | given({"shots": shots, "first_free_shot": len(board.old) + 1})


def staging_material(board: Board) -> View:
    def to_stage(number: int) -> View:
        before = {"before": _old(board, number)} if number in board.old else {}
        beat = board.beats[number]
        view = given(beat.model_dump(exclude=set() if beat.builds_on else {"usage", "builds_on"}))
        return view | before | {"status": "kept" if beat.is_card else "to_stage"}

    shots = [
        _old(board, number) | {"status": "kept"} if number in board.kept else to_stage(number) for number in board.order
    ]
    return _shared(board) | _fixed(board) | {"shots": shots}


def shots_material(
    board: Board, status: str, wanted: Collection[int], findings: Mapping[int, Sequence[Objection]] | None = None
) -> View:
    """The whole scene as it stands, with `status` on the shots that the step is about."""
    numbers = {shot.label: int(shot.shot) for shot in board.plan.shots}
    shots = []
    for shot in board.plan.shots:
        number = numbers[shot.label]
        view = _shot(board, shot, number, numbers) | {"status": status if number in wanted else "kept"}
        if number in board.drawn:
            view |= {"beat": board.beats[number].beat, "attached": _attached(board, shot)}
        if number in board.drawn and number not in board.texts:
            del view["prompt"]
        raised = [_finding(each) for each in (findings or {}).get(number, ())]
        shots.append(view | given({"findings": raised}))
    return _shared(board) | _fixed(board) | {"shots": shots}


def _shared(board: Board) -> View:
    brief = board.brief
    rank = {id_: place for place, id_ in enumerate(brief.part.plates)}
    plates = sorted(brief.plates, key=lambda plate: (rank.get(plate.id, len(rank)), plate.id))
    return given(
        {
            "style": brief.style,
            "entities": [board.entity_view(entity) for entity in sorted(brief.entities, key=lambda entity: entity.id)],
            "plates": [board.plate_view(plate) | given({"suits_this_scene": plate.id in rank}) for plate in plates],
            **board.script_view(),
            "max_people": brief.max_people,
            "max_references": brief.max_references,
            "notes": _notes(board),
        }
    )


def _notes(board: Board) -> list[View]:
    notes = (note for note in board.brief.notes if note.uid is None or note.uid in board.noted)
    return [given({"shot": board.noted.get(note.uid), "note": note.text}) for note in notes]


def _fixed(board: Board) -> View:
    return given({"fixed_elements": [board.vocabulary.said(element) for element in board.fixed_elements]})


def _old(board: Board, number: int) -> View:
    return _shot(board, board.old[number], number, board.old_numbers)


def _shot(board: Board, shot: Shot, number: int, numbers: Mapping[str, int]) -> View:
    """What a person set that this pack cannot say is left out, as the model could not give it back."""
    lines = shown_lines(board.brief.scene, shot)
    view: View = {"shot": number} | ({"first_line": lines[0], "last_line": lines[-1]} if lines else {})
    said = board.vocabulary.said(shot)
    view |= {name: said.get(name) for name in board.shown_fields}
    view["props"] = [{name: value for name, value in prop.items() if value is not None} for prop in said["props"]]
    view["cast"] = [given(board.vocabulary.said(each)) | {"look": look_id(each.id, each.outfit)} for each in shot.cast]
    if shot.previous and shot.previous.shot in numbers:
        view |= {"builds_on": numbers[said["previous"].pop("shot")]} | said["previous"]
    return given(view | {"prompt": shot.prompt})


def _attached(board: Board, shot: Shot) -> list[str]:
    payload = select_references("", board.plan, shot, board.brief.max_references).payload
    ids = {id_ for reference in payload for id_ in reference.stands_for}
    return sorted(ids & board.world.entity_by_id.keys())


def _finding(objection: Objection) -> View:
    return {"kind": objection.kind, "problem": unlabelled(objection.problem), "fix": unlabelled(objection.fix)}
