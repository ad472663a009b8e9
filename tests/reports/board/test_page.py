import base64
import io
import json
import re
import shlex
from html import escape

import pytest
from fontTools.ttLib import TTFont
from pydantic_core import to_jsonable_python

from roadflow.plan.files import read_plan
from roadflow.planning.episode_direction import Directions, direct_episode
from roadflow.planning.script_drafts import add_script
from roadflow.reports.board.details import shell_argument
from roadflow.stills.maker import Maker
from roadflow.stills.out.documents import still_detail
from tests.loopback.gemini_images import refusal
from tests.reports.board.films import CONTRACT, Film, card_html, details, plan_of, shot


@pytest.fixture(scope="module")
def contract(tmp_path_factory, images):
    return Film(tmp_path_factory.mktemp("contract"), images).adopt(read_plan(CONTRACT / "plan.json")).draw()


def test_stills_come_in_story_order_and_open_onto_what_show_says(contract):
    page, snapshot = contract.board(), contract.snapshot()
    assert page == contract.project.root / "out" / "ep01" / "index.html"
    assert re.findall(r'<article [^>]*id="([^"]+)"', page.read_text("utf-8")) == list(snapshot.plan.shot_by_label)
    for resolved in snapshot.stills:
        entry, shown = details(page, resolved.spec.subject), to_jsonable_python(still_detail(snapshot, resolved))
        assert entry["prompts"][0] == shown["prompt"]
        assert [(each["role"], each["subject"]) for each in entry["references"]] == [
            (each["role"], each["subject"]) for each in shown["references"]
        ]
        sent = [each["sha256"] for take in entry["takes"][:1] for each in take["receipt"]["references"]]
        assert sent == [each["sha256"] for each in shown["actual_attached_refs"] or ()]


def test_a_blocked_card_names_the_gate_the_cause_and_the_fix(contract):
    page, blocked = contract.board(), [resolved for resolved in contract.snapshot().stills if resolved.failed_gates]
    assert len(blocked) == 8
    for resolved in blocked:
        html = card_html(page, resolved.spec.subject).replace("&#39;", "&#x27;").replace("&#34;", "&quot;")
        finding = resolved.failed_gates[resolved.blocked_by][0]
        assert resolved.blocked_by in html and escape(finding.problem) in html and escape(finding.fix) in html


def test_the_cast_page_has_every_id_and_every_sheet(contract):
    html, snapshot = contract.board().with_name("cast.html").read_text("utf-8"), contract.snapshot()
    wanted = {
        *snapshot.plan.entity_by_id,
        *snapshot.plan.plate_by_id,
        *(resolved.owner for resolved in snapshot.subjects),
    }
    assert wanted <= set(re.findall(r' id="([^"]+)"', html))
    assert 'data-image="pictures/' in card_html(contract.board().with_name("cast.html"), "O04")


def test_writing_again_gives_the_same_page_and_copies_nothing(contract):
    page = contract.board()
    before, stamps = page.read_bytes(), {path: path.stat().st_mtime_ns for path in page.parent.glob("*/**/*.*")}
    assert contract.board().read_bytes() == before
    assert stamps and stamps == {path: path.stat().st_mtime_ns for path in page.parent.glob("*/**/*.*")}
    assert str(contract.project.root).encode() not in before


def test_a_paid_picture_is_not_called_a_draft_and_its_cost_is_shown(contract):
    html, spent = contract.board().read_text("utf-8"), contract.project.ledger.calls.spending()
    assert 'id="draft"' not in html
    assert spent.known_usd > 0.1 and f"<b>${spent.known_usd:.2f}</b>" in html


def test_an_unknown_price_is_not_shown_as_nothing(tmp_path, images):
    film = Film(tmp_path, images, image={"model": "google:not-in-the-catalogue"}).adopt(plan_of(shot("1", 1))).draw()
    html = film.board().read_text("utf-8")
    assert "Calls of unknown cost: 1" in html and "$0" not in html


def test_a_draft_plan_and_its_sketches_say_so(tmp_path):
    film, script = Film(tmp_path), tmp_path / "script.fountain"
    script.write_text("Title: Rain\n\nEXT. ROOF - DAY\n\nRain.\n\nINT. HALL - DAY\n\nDust.\n", encoding="utf-8")
    add_script(film.project, "ep01", script)
    direct_episode(film.project, film.project.meter(film.project.new_order()), "ep01", Directions(scenes=("1",)))
    page = film.draw().board()
    html = page.read_text("utf-8").partition("<dialog")[0]
    assert "<title>Rain · ep01 · Storyboard · Draft</title>" in html and "EXT. ROOF - DAY" in html
    for words in ("The plan is a draft", "No image model drew them", "Draft plan", "with no shots: 1"):
        assert words in html
    assert ">Draft<" in card_html(page, "S1_Shot1")


def test_a_refusal_is_on_the_card_with_its_fix(tmp_path, images):
    images.script(refusal())
    html = card_html(Film(tmp_path, images).adopt(plan_of(shot("1", 1))).draw().board(), "S1_Shot1")
    assert "card failed" in html and "was refused" in html and "roadflow render ep01.S1_Shot1 --retake" in html


def test_a_lost_picture_is_reported_and_not_linked(tmp_path, images):
    film = Film(tmp_path, images).adopt(plan_of(shot("1", 1), shot("1", 2, "Snow."))).draw()
    (stored,) = film.project.state.rglob(film.snapshot().stills[0].picture.name)
    stored.write_bytes(b"damaged")
    page = film.board()
    assert "has lost its picture" in card_html(page, "S1_Shot1") and "<img" not in card_html(page, "S1_Shot1")
    assert "<img" in card_html(page, "S1_Shot2")


def test_a_sheet_that_no_still_needs_is_shown_once_it_is_drawn(tmp_path, images):
    film = Film(tmp_path, images).adopt(plan_of(shot("1", 1)))
    maker = Maker(film.project, film.project.revision("ep01"), film.project.meter(film.project.new_order()))
    maker.make(maker.resolver.subject("P01"))
    assert "<img" in card_html(film.board().with_name("cast.html"), "P01")


def test_a_card_has_room_for_three_findings_and_counts_the_rest(tmp_path):
    props = [{"id": "P01", "reference_required": False, "directionality": "directional"}]
    crowded = shot("1", 1, "P77 falls.", cast=[{"id": "C01"}, {"id": "C02"}], props=props, background_required=True)
    html = card_html(Film(tmp_path).adopt(plan_of(crowded)).board(), "S1_Shot1")
    assert (html.count('"finding"'), html.count('"finding further"')) == (3, 2) and "2 more" in html


def test_the_font_gains_new_syllables_and_outlives_a_damaged_cache(tmp_path):
    film = Film(tmp_path)

    def covered():
        woff = re.search(r'font/woff;base64,([^"]+)', film.board().read_text("utf-8"))[1]
        return {chr(code) for code in TTFont(io.BytesIO(base64.b64decode(woff))).getBestCmap()}

    film.adopt(plan_of(shot("1", 1)))
    assert set("한국어서연") <= covered() and "뷁" not in covered()
    film.adopt(plan_of(shot("1", 1, "Rain. 뷁")))
    assert "뷁" in covered()
    (film.project.state / "board-font.json").write_text(json.dumps({"characters": "뷁"}), encoding="utf-8")
    assert "뷁" in covered()


@pytest.mark.parametrize("state", ["soaked", "흠뻑 젖음", "it's wet", 'the "$HOME" `id` look!', "a;b\\"])
def test_a_command_holds_a_state_as_one_plain_argument(state):
    quoted = shell_argument(f"ep01.C01:{state}")
    assert shlex.split(quoted) == [f"ep01.C01:{state}"]
    assert "$" not in quoted or quoted.startswith("'")
