"""Retakes, variations, choices, approvals, own pictures, and pictures that are lost."""

import io
import os

import pytest
from PIL import Image

from roadflow.core.hashing import sha256
from tests.film import FilmFixture, small_plan
from tests.loopback.gemini_images import refusal

pytestmark = pytest.mark.slow

MASTER, CLOSE = "ep01.S1_Shot1", "ep01.S1_Shot2"


@pytest.fixture
def film(tmp_path, gemini):
    film = FilmFixture(tmp_path, gemini, small_plan(), image="concurrency = 2")
    film.make()
    gemini.calls.clear()
    return film


def marks(film, still):
    return [(each["take"], each["chosen"], each["approved"]) for each in film.json("takes", still)["takes"]]


def test_a_retaken_master_makes_its_dependant_stale_and_choosing_back_is_free(film):
    assert film.json("render", MASTER, "--retake")["image_calls"] == 1
    assert marks(film, MASTER) == [(1, False, False), (2, True, False)]
    assert film.reasons() == {"S1_Shot2": "built on S1_Shot1, which was retaken"}
    assert film.make() == ["S1_Shot2"]
    assert sha256(film.server.calls[-1].pictures[0]) == film.resolved("S1_Shot1").takes[1].picture.sha256
    film.run("choose", MASTER, 1)
    assert (film.reasons(), film.json("show", CLOSE)["image"]) == ({}, "out/ep01/S1_Shot2/take-1.jpg")


def test_retaking_a_scene_draws_each_still_once_and_spares_the_approved(film):
    assert film.json("render", "ep01.S1", "--retake", "--dry-run")["image_calls"] == 2
    assert film.json("render", "ep01.S1", "--retake")["image_calls"] == 2
    film.run("approve", MASTER)
    assert film.json("render", "ep01.S1", "--retake")["image_calls"] == 1
    assert film.json("render", MASTER, "--retake")["image_calls"] == 1
    assert marks(film, MASTER) == [(1, False, False), (2, False, False), (3, True, False)]


def test_a_sheet_is_retaken_alone(film):
    assert film.json("render", "C03", "--retake")["image_calls"] == 1
    assert film.reasons() == {"S3_Shot1": "built on 어머니 (C03), which was retaken"}


def test_sheets_and_plates_can_be_made_first(tmp_path, gemini):
    film = FilmFixture(tmp_path, gemini, small_plan(), image="concurrency = 2")
    made = film.json("render", "ep01", "--sheets")
    assert (made["image_calls"], made["runs"], set(film.states().values())) == (8, 0, {"missing"})
    assert len(list((film.root / "out/ep01").glob("[sp]*/*/take-1.jpg"))) == 8


def test_variations_share_a_payload_and_the_main_prompt_is_chosen(film):
    film.edit("S1_Shot1", variations=["C02O03 meets C01O02.", "C01O02 passes C02O03."])
    film.make()
    first, second = film.server.calls
    assert first.pictures == second.pictures and first.prompt != second.prompt
    assert (marks(film, MASTER), film.reasons()) == ([(1, True, False), (2, False, False), (3, False, False)], {})
    assert f"Now stale: {CLOSE}" in film.run("choose", MASTER, 2).output


def test_a_variation_that_becomes_the_main_prompt_is_free(film):
    film.edit("S3_Shot1", variations=["C03 yawns."])
    film.make()
    film.edit("S3_Shot1", prompt="C03 yawns.", variations=["C03 waits."])
    assert (film.make(), film.resolved("S3_Shot1").chosen.number) == ([], 2)


def test_an_approved_still_is_stale_in_place_and_its_dependant_stays(film):
    film.run("approve", MASTER)
    film.edit("C02", description="a short man")
    film.edit("S1_Shot1", cast=[{"id": "C02"}], prompt="C02 alone.")
    rendered = film.json("render", "ep01")
    assert rendered["image_calls"] == 0
    assert [(each["state"], each["approved"]) for each in rendered["stills"][:2]] == [
        ("stale", True),
        ("current", False),
    ]
    assert film.json("render", "ep01")["runs"] == 0
    assert "4 stills: 1 stale and approved, 3 current." in film.run("render", "ep01").stdout
    film.run("approve", MASTER, "--undo")
    assert film.make() == ["C02", "S1_Shot1", "S1_Shot2"]


def test_use_says_when_a_picture_is_a_folder_or_serves_no_still(film):
    assert "is a folder" in film.run("use", "C03", film.root, code=2).stderr
    assert "No still of ep01 is built on C03O02" in film.run("use", "C03O02", film.root / "mood.png").stderr
    assert film.run("use", "C03", film.root / "mood.png").stderr == ""


def test_an_outdated_take_cannot_be_chosen_but_can_be_approved(film):
    film.edit("S3_Shot1", prompt="C03 leaves.")
    film.make()
    assert "--take 1" in film.run("choose", "ep01.S3_Shot1", 1, code=2).stderr
    assert "has no take 9" in film.run("choose", "ep01.S3_Shot1", 9, code=2).stderr
    film.run("approve", "ep01.S3_Shot1", "--take", 1)
    assert film.reasons() == {"S3_Shot1": "the shot's text changed"}


@pytest.mark.parametrize(
    ("name", "user"), [(MASTER, "S1_Shot2"), ("C03", "S3_Shot1"), ("P03", "S2_Shot1"), ("L09B02", "S2_Shot1")]
)
def test_an_own_picture_is_what_later_stills_are_sent(film, name, user):
    film.run("use", name, film.root / "mood.png")
    assert film.make() == [user]
    assert (film.root / "mood.png").read_bytes() in film.server.calls[0].pictures
    assert film.json("show", name)["actual_attached_refs"] is None


def test_an_own_picture_outlasts_edits(film):
    film.run("use", "C03", film.root / "mood.png")
    film.make()
    film.edit("C03", description="a woman of 80")
    assert film.make() == []


def saved(image, path, **options):
    image.save(path, **options)
    return path


def test_uploads_are_made_upright_opaque_and_rgb(film):
    turned = Image.Exif()
    turned[274] = 6
    for path, size, colour in (
        (saved(Image.new("RGB", (60, 20), "blue"), film.root / "a.jpg", exif=turned), (20, 60), (0, 0, 255)),
        (saved(Image.new("RGBA", (20, 20), (0, 0, 0, 0)), film.root / "b.png"), (20, 20), (255, 255, 255)),
        (saved(Image.new("CMYK", (20, 20), (255, 0, 0, 0)), film.root / "c.jpg"), (20, 20), (0, 255, 255)),
        (saved(Image.new("I;16", (20, 20), 32896), film.root / "d.tiff"), (20, 20), (128, 128, 128)),
    ):
        film.run("use", "P03", path)
        stored = Image.open(io.BytesIO(film.stored_path("P03").read_bytes()))
        assert (stored.mode, stored.size, stored.getexif().get(274)) == ("RGB", size, None)
        assert stored.getpixel((5, 5)) == pytest.approx(colour, abs=3)


def test_bad_uploads_change_nothing(film):
    (film.root / "text.png").write_text("not a picture", encoding="utf-8")
    (film.root / "cut.png").write_bytes((film.root / "mood.png").read_bytes()[:200])
    saved(Image.new("RGB", (2, 2)), film.root / "tiny.png")
    before = film.stored_pictures()
    for name in ("text.png", "cut.png", "tiny.png", "absent.png"):
        assert name in film.run("use", "P03", film.root / name, code=2).stderr
    assert (film.stored_pictures(), film.reasons()) == (before, {})


@pytest.mark.parametrize("damage", ["deleted", "corrupt"])
@pytest.mark.parametrize(
    ("lost", "still", "gate"),
    [
        ("C03", "S3_Shot1", "ref_contract"),
        ("L09B01", "S2_Shot1", "plate_chain"),
        ("S1_Shot1", "S1_Shot2", "ref_contract"),
    ],
)
def test_a_damaged_picture_is_named_and_never_sent_and_can_be_put_back(film, damage, lost, still, gate):
    path, copy = film.stored_path(lost), film.root / "copy.jpg"
    copy.write_bytes(path.read_bytes())
    path.unlink() if damage == "deleted" else path.write_bytes(path.read_bytes()[::-1])
    film.edit(still, lens_mm=50)
    (entry,) = film.json("render", f"ep01.{still}", code=1)["stills"]
    assert (entry["blocked_by"], film.server.calls) == (gate, [])
    assert lost in entry["reason"] and path.name in entry["reason"]
    assert "Put back" in film.run("use", f"ep01.{lost}", copy).output
    assert film.make() == [still]


def test_damage_that_leaves_size_and_time_alone_is_caught_before_sending(film):
    path = film.stored_path("C03")
    before = path.stat()
    path.write_bytes(path.read_bytes()[::-1])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    film.edit("S3_Shot1", lens_mm=50)
    assert (film.make(), film.server.calls) == ([], [])
    assert "corrupt" in film.reasons()["S3_Shot1"]


def test_a_lost_still_is_redrawn_only_when_asked(film):
    film.stored_path("S3_Shot1").unlink()
    assert film.json("render", "ep01.S3", code=1)["stills"][0]["state"] == "failed"
    assert film.server.calls == []
    assert film.json("render", "ep01.S3", "--retake")["stills"][0]["state"] == "current"


def test_the_copy_under_out_is_mended_from_the_store(film):
    path = film.root / film.json("show", MASTER)["image"]
    path.write_bytes(b"scribbled on")
    film.json("show", MASTER)
    assert path.read_bytes() == film.stored_path("S1_Shot1").read_bytes()


def test_a_chosen_variation_outlasts_an_edit_of_the_main_prompt(film):
    film.edit("S1_Shot1", variations=["C02O03 meets C01O02."])
    film.make()
    film.run("choose", MASTER, 2)
    film.make()
    film.edit("S1_Shot1", prompt="C01O02 greets C02O03.")
    assert film.reasons() == {"S1_Shot1": "the main prompt has no take yet"}
    assert (film.make("S1_Shot2"), film.make(), film.resolved("S1_Shot1").chosen.number) == ([], ["S1_Shot1"], 2)


def test_a_variation_that_was_turned_down_is_never_built_on(film):
    film.edit("S1_Shot1", variations=["C02O03 meets C01O02."])
    film.make()
    film.run("choose", MASTER, 2)
    film.run("choose", MASTER, 1)
    film.edit("S1_Shot1", prompt="C01O02 greets C02O03.")
    film.server.script(refusal())
    assert (film.make(), film.states()["S1_Shot2"]) == ([], "blocked")


def test_approving_and_then_editing_a_master_leaves_its_dependant_alone(film):
    film.run("use", "C02", film.root / "mood.png")
    film.make()
    film.edit("C02", description="a short man")
    assert film.make() == ["S1_Shot2"]
    film.run("approve", MASTER)
    film.edit("S1_Shot1", location="L12", plate="L12B01")
    assert list(film.reasons()) == ["S1_Shot1"]
    assert film.json("render", "ep01", "--sheets", "--dry-run")["image_calls"] == 0


def test_a_held_still_does_not_need_a_sheet_that_was_refused(film):
    film.edit("C03", description="a woman of 80")
    film.server.script(refusal())
    film.make()
    film.run("approve", "ep01.S3_Shot1")
    assert film.states()["S3_Shot1"] == "stale"
    film.run("use", "ep01.S3_Shot1", film.root / "mood.png")
    assert film.json("render", "ep01.S3")["stills"][0]["state"] == "current"
