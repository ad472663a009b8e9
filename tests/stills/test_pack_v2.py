"""Cards, a picture of the look and a move between packs, through the store and a provider."""

import pytest
from PIL import Image

from roadflow import Film
from roadflow.core.errors import InputError
from tests.film import CONTRACT, FilmFixture, part, plan_of, previous, shot, small_plan

V2 = '[prompts]\npack = "v2"'
TITLE = shot(1, 1, "Room P38\n삼십 년 전", location="", card="title")
BLACK = shot(1, 2, "Darkness.", location="", card="black")


def test_cards_make_no_call_and_cost_nothing(tmp_path, gemini):
    film = FilmFixture(tmp_path, gemini, plan_of(TITLE, BLACK), tables=V2)
    (tmp_path / ".env").unlink()
    quote = Film.open(tmp_path).quote("ep01")
    assert (quote.image_calls, quote.cost_usd) == (0, 0)
    film.make()
    assert (gemini.calls, set(film.states().values())) == ([], {"current"})
    brightest = [Image.open(film.stored_path(name)).convert("L").getextrema()[1] for name in ("S1_Shot1", "S1_Shot2")]
    assert brightest == [255, 0]


def test_nothing_builds_on_a_card(tmp_path):
    with pytest.raises(InputError, match="nothing can build on"):
        FilmFixture(tmp_path, plan=plan_of(TITLE, shot(1, 2, previous=previous("S1_Shot1"))), tables=V2)


def test_the_sketch_passes_over_the_picture_of_the_look(tmp_path):
    plan = plan_of(shot(1, 1, plate="L09B01"))
    part(plan, "L09B01").pop("image", None)
    plain = FilmFixture(tmp_path / "plain", plan=plan, tables=V2)
    styled = FilmFixture(tmp_path / "styled", plan=plan | {"style_image": next(CONTRACT.glob("*.png")).name}, tables=V2)
    assert plain.make() == styled.make() == ["L09B01", "S1_Shot1"]
    assert [each.role for each in styled.resolved("L09B01").shown.record.receipt.references] == ["fallback"]


def test_a_move_to_v2_keeps_approved_pictures_and_moving_back_is_free(tmp_path, gemini):
    film = FilmFixture(tmp_path, gemini, small_plan())
    film.make()
    film.run("approve", "ep01.S3_Shot1")
    film.configure(tables=V2)
    assert film.json("render", "ep01", "--dry-run")["image_calls"] == 10  # All but that still and its sheet.
    film.configure()
    assert film.json("render", "ep01", "--dry-run")["image_calls"] == 0
