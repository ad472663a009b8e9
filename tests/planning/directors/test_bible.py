import json

import pytest

from roadflow.providers.text.request import UnusableAnswerError
from tests.loopback.text_director import amended, step
from tests.planning.directors.conftest import KITCHEN, PIER, SCRIPT

KOREAN = "S#1. 국숫집 - 낮\n\n김이 오른다.\n\n은비 : 잠이 안 와서.\n영수 : 오늘은 일찍 왔네.\n"


def test_both_steps_read_the_whole_script_and_planning_document(film):
    document = "Mara is a retired pilot. " * 2000 + "She limps."
    plan = film.add(planning_doc=document).plan(scenes=("2",))
    for call in film.calls()[:2]:
        material = json.loads(call.material)
        assert material["planning_document"] == document
        assert [len(scene["lines"]) for scene in material["script"]] == [3, 2]
    assert film.steps() == ["World", "Continuity", "Coverage", "Staging", "Texts", "Review"]
    assert list(plan.shots_by_scene) == ["2"]
    assert plan.style == "Muted film stills. Period: The present. Place: A harbour town."


def test_scenes_in_one_room_share_its_plate_and_a_days_clothes(film):
    plan = film.add(SCRIPT + KITCHEN.replace("You came back.", "Stay.")).plan()
    first, third = plan.shots_by_scene["1"][0], plan.shots_by_scene["3"][0]
    assert (first.plate, first.cast) == (third.plate, third.cast)
    assert [member.look for member in first.cast] == ["C01O01", "C02O02"]
    assert plan.scene_by_key["3"].story_day == 1


def test_aliases_are_one_character(film, server):
    def merge(world):
        del world["entities"][2]
        world["entities"][1]["aliases"] = ["THE STRANGER"]

    server.script(amended(merge), when=step("World"))
    plan = film.add(KITCHEN + PIER.replace("JONAS", "THE STRANGER")).plan()
    assert [entity.name for entity in plan.entities if entity.kind == "character"] == ["MARA", "JONAS"]
    assert plan.shots_by_scene["2"][0].cast[0].id == "C02"


def set_at(*path):
    *keys, last, value = path

    def change(answer):
        for key in keys:
            answer = answer[key]
        answer[last] = value

    return change


def second_root(answer):
    answer["plates"].append(answer["plates"][0] | {"id": "L01B02"})


@pytest.mark.parametrize(
    ("name", "change", "told"),
    [
        ("World", set_at("entities", 1, "id", "C01"), "C01 is given 2 times"),
        ("World", set_at("entities", 0, "id", "P09"), "not the id of a character"),
        ("World", set_at("entities", 1, "aliases", ["Mara"]), "make them one entity"),
        ("World", set_at("entities", 0, "description", "Flies a P38."), "holds P38"),
        ("World", set_at("look", ""), "`look` is empty"),
        ("World", lambda world: world["entities"].pop(0), "not in not_characters: MARA"),
        ("World", lambda w: w.update(entities=w["entities"][2:], not_characters=["MARA", "JONAS"]), "is no character"),
        ("Continuity", lambda answer: answer["scenes"].pop(), "no entry for scene 2"),
        ("Continuity", set_at("plates", 0, "parent", "L01B01"), "cycle"),
        ("Continuity", set_at("plates", 0, "parent", "L02B01"), "is a plate of L02"),
        ("Continuity", second_root, "L01B02 has no parent"),
        ("Continuity", set_at("outfits", 1, "id", "O01"), "duplicate"),
        ("Continuity", set_at("scenes", 0, "plates", ["L02B01"]), "first plate should be one of L01"),
        ("Continuity", set_at("scenes", 0, "props", ["C01"]), "'C01' is not a prop"),
        ("Continuity", set_at("scenes", 0, "cast", 0, "outfit", "O77"), "'O77' is not described"),
        ("Continuity", set_at("scenes", 1, "cast", []), "JONAS speaks, so C02"),
    ],
)
def test_valid_json_that_does_not_hold_together_is_fed_back(name, change, told, film, server):
    server.script(amended(change), when=step(name))
    film.add().plan(scenes=("2",))
    assert told in film.calls(name)[1].feedback
    assert any(told in str(each.get("problems")) for each in film.rounds("bible"))


def test_nonsense_fails_clearly_keeps_its_rounds_and_can_be_tried_again(film, server):
    server.script(amended(set_at("entities", [])), when=step("World"), times=3)
    with pytest.raises(UnusableAnswerError, match="the world of ep01 in 3 tries"):
        film.add().plan()
    assert len(film.rounds("bible")) == 3
    assert film.project.ledger.episodes.plan("ep01") is None
    assert len(film.plan().shots) == 5


def test_korean_names_and_captions_are_kept(film, server):
    def romanise(world):
        world["entities"][0] |= {"name": "Eunbi", "aliases": ["은비"]}

    server.script(amended(romanise), when=step("World"))
    plan = film.add(KOREAN).plan()
    assert "spell the name as the script does" in film.calls("World")[1].feedback
    assert [entity.name for entity in plan.entities][:3] == ["은비", "영수", "국숫집"]
    assert [(each.speaker, each.text) for each in plan.shots[1].dialogue] == [("은비", "잠이 안 와서.")]


def test_a_later_episode_only_adds(film, server):
    first = film.add().plan(scenes=("1",))

    def redescribe(world):
        world["look"] = "Neon."
        world["entities"].append(world["entities"][0] | {"id": "C01", "name": "MARA", "description": "A giant."})

    server.script(amended(redescribe), when=step("World"))
    second = film.add(KITCHEN.replace("JONAS", "ILSE"), "ep02").plan("ep02")
    assert second.style == first.style
    assert second.entity_by_id["C01"] == first.entity_by_id["C01"]
    assert second.plates == (first.plate_by_id["L01B01"],)
    assert [member.look for member in second.shots[0].cast] == ["C01O01", "C03O03"]


def test_a_known_id_cannot_pass_to_someone_else(film, server):
    film.add().plan(scenes=("2",))
    server.script(amended(set_at("entities", 0, "id", "C02")), when=step("World"))
    film.add(KITCHEN.replace("JONAS", "ILSE"), "ep02").plan("ep02")
    assert "C02 is already JONAS" in film.calls("World")[1].feedback


def test_replanning_a_draft_describes_its_entities_under_their_ids(film, server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("ROADFLOW_TEXT__MODEL", "draft")
        draft = film.add().plan()
    server.script(amended(set_at("entities", 0, "id", "C40")), when=step("World"))
    plan = film.plan(replan=True)
    assert "MARA already has the id" in film.calls("World")[1].feedback
    for old in draft.entities:
        assert plan.entity_by_id[old.id].description.startswith("A weathered")
    assert all(member.outfit for shot in plan.shots for member in shot.cast)
    assert not film.project.revision("ep01").provenance.is_draft
