"""Change anything, pay only for what changed. Calls are counted at a loopback provider."""

import copy
import json

import pytest

from tests.film import FilmFixture, part, plan_of, previous, shot, small_plan

pytestmark = pytest.mark.slow
SUIT = "Do-jin's office suit (O03) was described anew"
PLATE = "the corner shop plate (L09B01) was described anew"


@pytest.fixture
def film(tmp_path, gemini):
    film = FilmFixture(tmp_path, gemini, small_plan(), image="concurrency = 2")
    assert len(film.make()) == len(gemini.calls) == 12
    gemini.calls.clear()
    return film


@pytest.mark.parametrize(
    ("name", "fields", "reasons", "remade"),
    [
        (
            "O03",
            {"description": "a grey suit"},
            {"S1_Shot1": SUIT, "S1_Shot2": f"built on S1_Shot1, where {SUIT}"},
            ["C02O03", "S1_Shot1", "S1_Shot2"],
        ),
        (
            "P03",
            {"description": "a blue bicycle"},
            {"S2_Shot1": "bicycle (P03) was described anew"},
            ["P03", "S2_Shot1"],
        ),
        (
            "L09B01",
            {"description": "from the corner"},
            {
                "S1_Shot1": PLATE,
                "S1_Shot2": f"built on S1_Shot1, where {PLATE}",
                "S2_Shot1": PLATE,
            },
            ["L09B01", "S1_Shot1", "S1_Shot2", "L09B02", "S2_Shot1"],
        ),
        ("L09B02", {"description": "in snow"}, {"S2_Shot1": PLATE.replace("B01", "B02")}, ["L09B02", "S2_Shot1"]),
        ("L11", {"description": "a tin shelter"}, {"S3_Shot1": "bus stop (L11) was described anew"}, ["S3_Shot1"]),
        ("S1_Shot2", {"prompt": "C01O02 frowns."}, {"S1_Shot2": "the shot's text changed"}, ["S1_Shot2"]),
        ("S3_Shot1", {"angle": "low"}, {"S3_Shot1": "the camera changed"}, ["S3_Shot1"]),
        ("S3_Shot1", {"variations": ["C03 yawns."]}, {"S3_Shot1": "variation 1 has no take yet"}, ["S3_Shot1"]),
        ("S3_Shot1", {"dialogue": [{"speaker": "C03", "text": "Late again."}], "lines": [4, 9]}, {}, []),
        ("P07", {"description": "a lamp that no shot has"}, {}, []),
        ("C01", {"aliases": ["Yeon"]}, {}, []),
    ],
)
def test_an_edit_costs_the_minimum_and_undoing_it_is_free(film, name, fields, reasons, remade):
    original, takes = film.plan, [film.resolved(label).chosen for label in film.states()]
    film.edit(name, **fields)
    assert film.reasons() == reasons
    assert film.json("render", "ep01", "--dry-run")["image_calls"] == len(remade)
    assert film.make() == remade
    assert (len(film.server.calls), set(film.states().values())) == (len(remade), {"current"})
    film.adopt(original)
    assert set(film.states().values()) == {"current"}
    assert [film.resolved(label).chosen for label in film.states()] == takes


def test_renumbering_changes_no_request_and_moves_the_folders(film):
    film.run("render", "ep01")
    picture = (film.root / film.json("show", "ep01.S1_Shot2")["image"]).read_bytes()
    film.run("plan", "ep01", "--export", film.root / "export.json")
    plan = json.loads((film.root / "export.json").read_bytes())
    for each in plan["shots"]:
        each["scene"] = str(int(each["scene"]) + 1)
    plan["shots"][1]["previous"]["shot"] = "S2_Shot1"
    film.adopt(plan)
    assert film.json("render", "ep01")["image_calls"] == 0
    shown = film.json("show", "ep01.S2_Shot2")
    assert (film.root / shown["image"]).read_bytes() == picture
    assert shown["actual_attached_refs"][0]["subject"] == "S2_Shot1"
    assert (film.root / "out/ep01/S2_Shot1/take-1.jpg").read_bytes() == film.stored_path("S2_Shot1").read_bytes()


def test_a_changed_setting_is_named(film):
    film.configure(image='aspect_ratio = "21:9"')
    assert film.reasons()["S3_Shot1"] == "the aspect ratio changed"
    assert sorted(film.make()) == ["L09B01", "L09B02", "S1_Shot1", "S1_Shot2", "S2_Shot1", "S3_Shot1"]


def test_a_second_episode_reuses_the_sheets(film):
    plan = copy.deepcopy(film.plan)
    part(plan, "S1_Shot1")["prompt"] = "C01O02 leaves C02O03."
    film.adopt(plan | {"shots": plan["shots"][:1]}, "ep02")
    assert film.make(episode="ep02") == ["S1_Shot1"]


def test_two_shots_with_one_request_pay_once(tmp_path, gemini):
    film = FilmFixture(tmp_path, gemini, plan_of(shot(1, 1), shot(1, 2)))
    assert film.json("render", "ep01", "--dry-run")["image_calls"] == film.json("render", "ep01")["image_calls"] == 1
    assert film.json("render", "ep01.S1_Shot2", "--retake")["image_calls"] == 1
    assert [len(film.resolved(label).takes) for label in film.states()] == [1, 2]


def test_a_chain_as_long_as_an_episode_resolves(tmp_path):
    shots = [shot(1, number, previous=previous(f"S1_Shot{number - 1}")) for number in range(2, 1501)]
    film = FilmFixture(tmp_path, plan=plan_of(shot(1, 1), *shots))
    assert film.json("render", "ep01.S1_Shot1500", "--dry-run")["image_calls"] == 1500


def test_episodes_in_different_styles_each_count_their_own_sheets(tmp_path, gemini):
    film = FilmFixture(tmp_path, gemini, plan_of(shot(1, 1, "C03 waits.", cast=[{"id": "C03"}])))
    film.adopt(film.plan | {"style": "charcoal"}, "ep02")
    assert film.json("render", "ep01", "ep02", "--dry-run")["image_calls"] == 4
    assert film.json("render", "ep01", "ep02")["image_calls"] == 4
