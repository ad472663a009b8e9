from dataclasses import replace

import pytest

from roadflow import Film
from roadflow.plan.screenplay import Element
from roadflow.planning import script_drafts
from roadflow.scripts import reading

SCRIPT = "S#1. 방앗간 / 낮\n\n옥분이 전화를 받는다.\n\n재만\t여보세요.\n소리(재만)\t자 찾았어요.\n옥분\t잘했다.\n"


@pytest.fixture
def upgraded(desk, monkeypatch):
    """Store a reading in which 소리 speaks, as the first release did, and plan from it."""

    def store(**options):
        read = reading.read_screenplay

        def as_released(path, **asked):
            screenplay = read(path, **asked)
            *before, voice, last = screenplay.scenes[0].elements
            voice = Element(**voice.model_dump() | {"speakers": ("소리",), "text": "(재만) 자 찾았어요."})
            scene = screenplay.scenes[0].model_copy(update={"elements": (*before, voice, last)})
            return screenplay.model_copy(update={"scenes": (scene,), "reader_version": 1})

        with monkeypatch.context() as patch:
            patch.setattr(reading, "read_screenplay", as_released)
            desk.add(SCRIPT, **options)
        return desk.direct()

    return store


@pytest.mark.parametrize("options", [{}, {"part": 1}, {"partial": True}], ids=["whole", "part", "pages"])
def test_an_unchanged_script_keeps_its_stored_reading_and_a_changed_one_is_a_revision(desk, upgraded, options):
    plan = upgraded(part=options.get("part"))
    added = desk.add(SCRIPT, **options)
    assert (added.is_new, added.reads_differently, desk.due(), desk.plan()) == (False, True, [], plan)

    for changed in (SCRIPT.replace("받는다", "끊는다"), SCRIPT.replace("옥분\t잘했다.\n", "")):
        stored = desk.project.ledger.episodes.draft("ep01")
        screenplay = reading.read_screenplay(desk.write("changed.txt", changed))
        text = script_drafts.as_text(screenplay) if options else changed
        draft = replace(stored, screenplay=screenplay, text=text)
        assert not script_drafts.is_read_anew(stored, draft, changed if options else None)


def test_reread_takes_the_new_reading(desk, upgraded):
    upgraded()
    added = Film.open(desk.folder).add(desk.write("script.fountain", SCRIPT), "ep01", reread=True)
    assert (added.is_new, added.unplanned_scenes) == (True, ["1"])
    assert desk.project.ledger.episodes.draft("ep01").screenplay.scenes[0].speakers == ("재만", "옥분")
