"""Directing one scene: shots, staging, text, a review, and at most one repair."""

from collections.abc import Collection, Mapping
from functools import partial

from pydantic import JsonValue

from roadflow.plan.model import Objection
from roadflow.planning.directors.interface import DirectedScene
from roadflow.planning.directors.llm.session import Session
from roadflow.planning.directors.llm.v1 import board_checks as checks
from roadflow.planning.directors.llm.v1.answers import Review, Texts
from roadflow.planning.directors.llm.v1.board import Board
from roadflow.planning.directors.llm.v1.board_material import coverage_material, shots_material, staging_material
from roadflow.planning.directors.llm.v1.questions import DirectorStep
from roadflow.providers.text.request import UnusableAnswerError
from roadflow.rules.shot_findings import plan_findings

GATE = "gate"
Findings = Mapping[int, list[Objection]]


def direct_scene(session: Session, board: Board) -> DirectedScene:
    objections: Findings = {}
    if board.unshown or len(board.kept) < len(board.old):
        board = _covered(session, board)
    if board.drawn:
        board, objections = _reviewed(session, _written(session, _staged(session, board)))
        session.record("result", order=list(board.order), given_up=list(board.given_up), **_json(objections))
    return DirectedScene(board.finished(objections), board.entry, session.rounds)


def _covered(session: Session, board: Board) -> Board:
    check, items = partial(checks.coverage_problems, board), len(board.brief.scene.elements) // 3
    return board.with_beats(
        session.ask(DirectorStep.COVERAGE, coverage_material(board), board.coverage_shape, check, items).shot_list
    )


def _staged(session: Session, board: Board) -> Board:
    check = partial(checks.staging_problems, board)
    return board.with_staging(
        session.ask(DirectorStep.STAGING, staging_material(board), board.staging_shape, check, len(board.beats))
    )


def _written(session: Session, board: Board) -> Board:
    material, check = shots_material(board, "to_write", board.drawn), partial(checks.text_problems, board)
    return board.with_texts(session.ask(DirectorStep.TEXT, material, Texts, check, len(board.beats)))


def _reviewed(session: Session, board: Board) -> tuple[Board, Findings]:
    """The board after its one repair, if it needed one, and the review's findings that stand.

    A gate that still fails needs no objection: it blocks the still by itself, until the shot is corrected.
    """
    review = _review(session, DirectorStep.REVIEW, board, board.drawn, {})
    findings = _merged(review, _failed_gates(session, board))
    if not findings:
        return board, {}
    material = shots_material(board, "to_repair", findings, findings)
    try:
        check = partial(checks.repair_problems, board, findings)
        board = board.with_repair(session.ask(DirectorStep.REPAIR, material, board.repair_shape, check, len(findings)))
    except UnusableAnswerError:
        # The sound shots are worth keeping, and the faulty ones are blocked.
        return board, review
    remaining = _review(session, DirectorStep.RECHECK, board, findings, findings) if review else {}
    _failed_gates(session, board)  # For the record of the rounds.
    return board, remaining


def _review(session: Session, step: DirectorStep, board: Board, wanted: Collection[int], earlier: Findings) -> Findings:
    material, check = shots_material(board, "to_review", wanted, earlier), partial(checks.review_problems, wanted)
    findings: dict[int, list[Objection]] = {}
    for each in session.ask(step, material, Review, check, len(wanted) // 3).findings:
        findings.setdefault(each.shot, []).append(Objection(kind=each.mistake, problem=each.problem, fix=each.fix))
    return findings


def _failed_gates(session: Session, board: Board) -> Findings:
    plan, cap = board.plan, board.brief.max_references
    failed = {
        int(shot.shot): [Objection(kind=GATE, problem=each.problem, fix=each.fix) for each in findings]
        for shot in plan.shots
        if shot.shot in board.beats and (findings := plan_findings(plan, shot, session.pack, cap))
    }
    session.record("gates", **_json(failed))
    return failed


def _merged(first: Findings, second: Findings) -> Findings:
    return {number: [*first.get(number, ()), *second.get(number, ())] for number in sorted({*first, *second})}


def _json(findings: Findings) -> dict[str, JsonValue]:
    return {"findings": [{"shot": number, **each.model_dump()} for number in findings for each in findings[number]]}
