"""Warns of what a person should check in a reading. Each warning starts with its place."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from roadflow.core.findings import Message, Notice, notice
from roadflow.plan.scene_keys import spelt_as_key
from roadflow.plan.screenplay import Scene
from roadflow.scripts.heading_extent import Heading
from roadflow.scripts.lines import Line, width

_MOST_OF_A_KIND = 10
_PAGE_COLUMNS = 1200
_LONG_PAGES = 7
_VERY_LONG_PAGES = 15
_PAGES_TO_JUDGE = 10
_SPEAKERS_TO_JUDGE = 20


def numbering_warnings(headings: Sequence[Heading], scenes: Sequence[Scene]) -> list[str]:
    """For one episode. `headings` include the omitted ones, which account for their numbers."""
    return [*_capped(list(_gaps(headings)), "breaks in the numbering"), *_capped(list(_repeats(scenes)), "repeats")]


def length_warnings(scenes: Sequence[Scene]) -> list[str]:
    pages = [width(scene.text) / _PAGE_COLUMNS for scene in scenes]
    limit = min(max(_LONG_PAGES, 6 * median(pages)), _VERY_LONG_PAGES)
    found = [
        _at(
            scene,
            f"scene {scene.key} is unusually long, about {length:.0f} pages. Check for a missed heading.",
            "reading.long",
            scene=scene.key,
            pages=round(length),
        )
        for scene, length in zip(scenes, pages, strict=True)
        if length > limit
    ]
    return _capped(found, "long scenes")


def speaker_warnings(scenes: Sequence[Scene]) -> list[str]:
    """A feature has some ten speeches on a page, and eight or more for each speaker."""
    pages = sum(width(scene.text) for scene in scenes) / _PAGE_COLUMNS
    speeches = sum(bool(element.speakers) for scene in scenes for element in scene.elements)
    speakers = len({name for scene in scenes for name in scene.speakers})
    if pages >= _PAGES_TO_JUDGE and speeches < pages:
        found = f"only {speeches} speeches were found in about {pages:.0f} pages. Check for speeches read as action."
        return [_at(scenes[0], found, "reading.few_speeches", speeches=speeches, pages=round(pages))]
    if speakers >= _SPEAKERS_TO_JUDGE and 3 * speakers > speeches:
        found = f"{speakers} speakers share only {speeches} speeches. Check for action read as names."
        return [_at(scenes[0], found, "reading.many_speakers", speakers=speakers, speeches=speeches)]
    return []


def omitted_warning(heading: Heading) -> str:
    return _at(heading.line, "an omitted scene has text under it, kept in the scene before.", "reading.under_omitted")


def episodes_warning(firsts: Sequence[Scene]) -> str:
    starts = "; ".join(f"part {part} at {_place(scene)}" for part, scene in enumerate(firsts[:30], 1))
    found = f"the file seems to hold {len(firsts)} episodes ({starts}). They were read as one."
    return _at(firsts[1], f"{found} Take one of them with --part N.", "reading.episodes", n=len(firsts))


def _gaps(headings: Sequence[Heading]) -> Iterator[Notice]:
    counted = [(each, each.count) for each in headings if each.count is not None]
    present = {count for _, count in counted}
    for (above, before), (heading, count) in pairwise(counted):
        before = max(before, above.last_omitted)
        was, now = str(above.shape.number), str(heading.shape.number)
        jump = f"the scene numbers go from {was} to {now}"
        if count > before + 1 and before + 1 not in present:
            missing = f"{before + 1} is" if count == before + 2 else f"{before + 1} to {count - 1} are"
            found = f"{jump}, a gap: {missing} missing. Check for a missed heading."
            yield _at(heading.line, found, "reading.gap", was=was, now=now)
        elif count < before and not above.shape.omitted:
            yield _at(heading.line, f"{jump}, which is out of order.", "reading.out_of_order", was=was, now=now)


def _repeats(scenes: Sequence[Scene]) -> Iterator[Notice]:
    seen: set[str] = set()
    for scene in scenes:
        if (number := spelt_as_key(scene.number)) in seen:
            found = f"scene number {scene.number} is repeated. This one is called {scene.key}."
            yield _at(scene, found, "reading.repeated", number=str(scene.number), scene=scene.key)
        elif number:
            seen.add(number)


def _capped(warnings: list[Notice], kind: str) -> list[str]:
    if not (rest := warnings[_MOST_OF_A_KIND:]):
        return [*warnings]
    english = f"{rest[0].partition(':')[0]}: {len(rest)} more {kind} from here on."
    more = notice(english, "reading.more", place=rest[0].message.values["place"], n=len(rest))
    return [*warnings[:_MOST_OF_A_KIND], more]


def _at(where: Scene | Line, english: str, code: str, **values: str | int) -> Notice:
    place = Message("reading.page" if where.page else "reading.line", values={"n": _number(where)})
    return notice(f"{_place(where)}: {english}", code, place=place, **values)


def _place(where: Scene | Line) -> str:
    return f"{'page' if where.page else 'line'} {_number(where)}"


def _number(where: Scene | Line) -> int:
    return where.page or (where.line if isinstance(where, Scene) else where.number)
