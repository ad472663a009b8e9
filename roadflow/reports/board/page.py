"""Writes an episode's two pages: the board, and its cast and sets."""

import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from roadflow.core.counts import dollars
from roadflow.core.files import write_bytes
from roadflow.plan.model import Entity, Plan
from roadflow.providers.geometry import ratio_of
from roadflow.reports.board.cards import Card, Phrase, Section, phrase
from roadflow.reports.board.cast import cast_sections, subject_pictures
from roadflow.reports.board.details import Details
from roadflow.reports.board.font import font_for
from roadflow.reports.board.labels import Language, all_labels, language_of
from roadflow.reports.board.links import BOARD_PAGE, CAST_PAGE, Links, anchor
from roadflow.reports.board.scenes import scene_sections, unplanned_scenes
from roadflow.stills.out.folders import EpisodeFolder
from roadflow.stills.resolved import State
from roadflow.stills.snapshot import EpisodeSnapshot

_FILTERED_MARKS = ("approved", "warned", "rewritten", "own")
# The font goes in last, since it holds only the characters that the pages turned out to have.
_FONT_PLACE = b"data:font/woff;base64,"


def write_board(snapshot: EpisodeSnapshot) -> Path:
    """Publish every take, write both pages, and return the path of the board."""
    folder, subjects = EpisodeFolder(snapshot.project, snapshot.episode), subject_pictures(snapshot)
    links = Links(folder, [*snapshot.stills, *subjects])
    shared = {**_episode_facts(snapshot), "details": Details(snapshot, links)}
    sections = {CAST_PAGE: cast_sections(snapshot, links, subjects), BOARD_PAGE: scene_sections(snapshot, links)}
    pages = {page: _rendered(shared | _page_facts(snapshot.plan, page, each)) for page, each in sections.items()}
    font = font_for(pages.values(), snapshot.project.state / "board-font.json")
    for page, html in pages.items():
        write_bytes(folder.path / page, html.replace(_FONT_PLACE, _FONT_PLACE + font, 1))
    return folder.path / BOARD_PAGE


def _episode_facts(snapshot: EpisodeSnapshot) -> dict[str, Any]:
    project, language = snapshot.project, language_of(snapshot.project.settings, snapshot.plan)
    return {
        "episode": snapshot.episode,
        "title": snapshot.screenplay.title if snapshot.screenplay else None,
        "revision": snapshot.revision.number,
        "is_draft_plan": snapshot.revision.provenance.is_draft,
        "unplanned": unplanned_scenes(snapshot),
        "aspect_ratio": project.settings.image.aspect_ratio,
        "spent": project.ledger.calls.spending(episode=snapshot.episode),
        "spent_in_project": project.ledger.calls.spending(),
        "language": language,
        "labels": {each: all_labels(each) for each in Language},
        "say": cache(lambda words: _said(words, language)),
    }


def _page_facts(plan: Plan, page: str, sections: list[Section]) -> dict[str, Any]:
    cards = [card for section in sections for card in section.cards]
    states, marks = Counter(card.state for card in cards), Counter(mark for card in cards for mark in card.marks)
    return {
        "page": page,
        "sections": sections,
        "cards": cards,
        "states": [(state, states[state]) for state in sorted(states, key=_state_order)],
        "marks": [(mark, marks[mark]) for mark in _FILTERED_MARKS if marks[mark]],
        "has_sketches": marks["draft_sketch"] > 0,
        "characters": _entities(plan, (each for card in cards for each in card.caption.characters)),
        "locations": _entities(plan, (card.caption.location for card in cards)),
    }


def _state_order(state: State) -> int:
    return (State.CURRENT, State.STALE, State.MISSING, State.BLOCKED, State.FAILED).index(state)


def _entities(plan: Plan, ids: Iterable[str | None]) -> list[Entity]:
    present = set(ids)
    return [entity for entity in plan.entities if entity.id in present]


def _rendered(facts: dict[str, Any]) -> bytes:
    """Encoded piece by piece: as one string, a long page would take up to four times the memory."""
    pieces: Iterator[str] = _templates().get_template("page.html").generate(facts)
    page = io.BytesIO()
    while batch := list(islice(pieces, 2000)):
        # A provider's reply may hold half of a surrogate pair.
        page.write("".join(batch).encode("utf-8", errors="replace"))
    return page.getvalue()


def _said(words: Phrase | str, language: Language) -> Markup | str:
    if isinstance(words, str):
        return words
    wording = all_labels(language)[words.key]
    if words.n is None:
        return Markup('<span data-t="{}">{}</span>').format(words.key, wording)
    return Markup('<span data-t="{}" data-n="{}">{}</span>').format(words.key, words.n, wording.format(n=words.n))


def _script_json(document: object) -> Markup:
    """With no `<` in it, no text can end the script element that holds it."""
    return Markup(json.dumps(document, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))


def _tags(card: Card) -> str:
    return " ".join([card.state, *card.marks])


@cache
def _templates() -> Environment:
    loader = PackageLoader("roadflow.reports.board")
    templates = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters.update(script_json=_script_json, dollars=dollars, ratio=ratio_of, anchor=anchor, tags=_tags)
    templates.globals.update(
        phrase=phrase,
        BOARD_PAGE=BOARD_PAGE,
        CAST_PAGE=CAST_PAGE,
        verbatim=lambda file_name: Markup(loader.get_source(templates, file_name)[0]),
    )
    return templates
