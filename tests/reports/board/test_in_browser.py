import shlex
import shutil

import pytest

from roadflow.reports.board.labels import Language, label
from tests.loopback.gemini_images import refusal
from tests.loopback.text import TextServer
from tests.reports.board.films import ENTITIES, Film, plan_of, shot

pytestmark = pytest.mark.slow

SEOYEON, MARA = {"id": "C01", "outfit": "O01"}, {"id": "C02"}
TRICKY = "</script><!--<img src=x onerror=alert(1)> \"' {{ 7*7 }} {% x %} ${y} {n} \\u003c &amp; data:font/woff;base64,"


def story(master="C01O01 waits."):
    return plan_of(
        shot("1", 1, master, cast=[SEOYEON, {**MARA, "presence": "off_camera"}], plate="L01B01"),
        shot(
            "1",
            2,
            "C01 turns.",
            cast=[{"id": "C01", "facing": "left", "gaze_target": "C02"}],
            framing="medium",
            dialogue=[{"speaker": "C01", "text": "비가 와요."}],
            previous={"shot": "S1_Shot1", "usage": "exact_background"},
        ),
        shot("2", 1, "C02 runs.", cast=[MARA], location="L02", variations=["C02 walks."]),
        shot("2", 2, "Nobody is named.", cast=[MARA], location="L02"),
        shot("2", 3, "A gutter.", location="L02"),
        shot("2", 4, "A drain.", location="L02"),
        plates=[{"id": "L01B01", "location": "L01", "description": "by day"}],
        scenes=[{"scene": "1", "heading": "EXT. ROOF - DAY", "story_day": 1}],
    )


# Autouse, so that it runs before the browser takes the event loop that the text model needs.
@pytest.fixture(scope="module", autouse=True)
def board(tmp_path_factory, images):
    """One still of each kind, in a copy of its folder that has nothing of the project around it."""
    with TextServer(lambda call: {"text": "A dry gutter."}, key="k") as words:
        text = {"model": "google:gemini-4-hydrogen", "base_url": words.base_url("google")}
        film = Film(tmp_path_factory.mktemp("film"), images, text=text).adopt(story())
        film.draw("S1_Shot1", "S1_Shot2", "S2_Shot1").draw("S2_Shot1", retake=True).approve("S1_Shot1")
        images.script(refusal())
        film.draw("S2_Shot3").adopt(story("C01O01 paces."))
    moved = shutil.copytree(film.board().parent, tmp_path_factory.mktemp("moved") / "콘티 #1 100%")
    shutil.rmtree(film.project.out)
    return moved / "index.html"


def shown(tab):
    return tab.locator(".card:visible").evaluate_all("cards => cards.map(card => card.id)")


def panel(tab, name):
    return tab.locator(f"[data-panel={name}]").inner_text()


def opened(tab, name):
    tab.locator("#viewer-title", has_text=name).wait_for()


def commands(tab):
    return tab.locator(".command code").all_inner_texts()


def broken_pictures(tab):
    return tab.evaluate("""async () => {
        const all = [...document.images];
        all.forEach(image => image.loading = "eager");
        await Promise.allSettled(all.map(image => image.decode()));
        return all.length ? all.filter(image => !image.naturalWidth).map(image => image.src) : ["there are none"];
    }""")


def test_cards_show_the_shot_and_what_is_wrong_with_it(tab, board):
    tab.goto(board.as_uri())
    assert tab.locator("main h2 .slug").all_inner_texts() == ["EXT. ROOF - DAY", "Alley"]
    expected = {
        "S1_Shot1": ["Wide", "서연 paces.", "Stale", "Approved", "the shot's text changed"],
        "S1_Shot2": ["Medium", "서연 비가 와요.", "The outfit changes"],
        "S2_Shot1": ["3 takes"],
        "S2_Shot2": ["Blocked", "cast_named", "C02 is in frame", "Fix write C02 in it"],
        "S2_Shot3": ["Reworded"],
        "S2_Shot4": ["Not drawn"],
    }
    for name, phrases in expected.items():
        text = tab.locator(f"#{name}").inner_text()
        assert [each for each in phrases if each not in text] == []
    assert broken_pictures(tab) == []


def test_filters_combine_and_outlast_a_reload(tab, board):
    tab.goto(board.as_uri())
    tab.select_option("[name=character]", label="Mara")
    assert shown(tab) == ["S2_Shot1", "S2_Shot2"]
    tab.check("[name=state][value=blocked]")
    tab.reload()
    assert shown(tab) == ["S2_Shot2"] and not tab.is_visible("#S1")
    tab.select_option("[name=location]", label="Roof")
    assert shown(tab) == [] and "Nothing matches" in tab.inner_text("#showing")
    tab.click("#showing button")
    assert len(shown(tab)) == 6
    tab.fill("[name=search]", "roof 와요")
    assert shown(tab) == ["S1_Shot2"]


def test_a_still_opens_onto_references_prompt_checks_and_receipt(tab, board):
    tab.goto(board.as_uri())
    tab.click("#S1_Shot1 .text")
    opened(tab, "ep01.S1_Shot1")
    for words in ("L01B01", "background_chain_ref", "C01O01", "Mara C02 — off camera"):
        assert words in panel(tab, "references")
    assert "paces" in panel(tab, "prompt") and "waits" in panel(tab, "receipt") and "SHA-256" in panel(tab, "receipt")
    assert "sent_as_planned" in panel(tab, "checks")
    assert commands(tab) == ["roadflow render ep01.S1_Shot1 --retake", "roadflow approve ep01.S1_Shot1 --undo"]
    assert broken_pictures(tab) == []
    tab.click("[data-panel=references] a >> nth=1")
    opened(tab, "ep01.C01O01")
    assert broken_pictures(tab) == []
    tab.click("[data-panel=built_on_it] a")
    opened(tab, "ep01.S1_Shot1")


def test_each_take_has_its_own_picture_text_and_commands(tab, board):
    tab.goto(f"{board.as_uri()}#S2_Shot1")
    assert tab.get_attribute("img.picture", "src") == "S2_Shot1/take-3.jpg"
    tab.click(".takes button:has-text('Variation 1')")
    assert tab.get_attribute("img.picture", "src") == "S2_Shot1/take-2.jpg"
    assert tab.inner_text(".stage .text") == "Mara walks."
    assert commands(tab)[1:] == ["roadflow choose ep01.S2_Shot1 2", "roadflow approve ep01.S2_Shot1 --take 2"]
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.click(".command button >> nth=1")
    tab.wait_for_selector("text=Copied")
    assert tab.evaluate("navigator.clipboard.readText()") == "roadflow choose ep01.S2_Shot1 2"
    tab.keyboard.press("t")
    assert tab.get_attribute("img.picture", "src") == "S2_Shot1/take-3.jpg"


def test_a_rewrite_shows_the_refusal_and_the_new_words(tab, board):
    tab.goto(f"{board.as_uri()}#S2_Shot3")
    assert "IMAGE_SAFETY" in panel(tab, "rewrites") and "A dry gutter." in panel(tab, "rewrites")
    assert "A dry gutter." in panel(tab, "receipt") and "dry" not in panel(tab, "prompt")


def test_the_keyboard_and_the_address_move_between_stills(tab, board):
    tab.goto(board.as_uri())
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "Enter"):
        tab.keyboard.press(key)
    opened(tab, "ep01.S2_Shot2")
    assert "Nothing was sent" in panel(tab, "receipt")
    assert commands(tab)[1:] == ["roadflow plan ep01 --import ep01.yaml", "roadflow render ep01.S2_Shot2"]
    tab.keyboard.press("ArrowLeft")
    assert tab.url.endswith("#S2_Shot1")
    tab.keyboard.press("Escape")
    assert not tab.is_visible("#viewer") and tab.evaluate("document.activeElement.parentElement.id") == "S2_Shot1"
    tab.keyboard.press("Enter")
    opened(tab, "ep01.S2_Shot1")
    tab.go_back()
    tab.wait_for_selector("#viewer", state="hidden")
    tab.goto(f"{board.as_uri()}?state=blocked&character=C99#S2_Shot4")
    opened(tab, "ep01.S2_Shot4")
    tab.goto(f"{board.as_uri()}?state=gone#%E0%A4")
    assert len(shown(tab)) == 6


def test_the_language_switch_changes_every_label_and_is_remembered(tab, board):
    tab.goto(board.as_uri())
    tab.click("text=한국어")
    tab.goto(board.with_name("cast.html").as_uri())
    assert tab.inner_text("nav [aria-current]") == label("cast_and_sets", Language.KO)
    tab.goto(f"{board.as_uri()}#S1_Shot2")
    assert "미디엄" in tab.inner_text(".stage") and "왼쪽을 봄 · 시선: Mara" in panel(tab, "staging")
    assert "테이크 3개" in tab.inner_text("#S2_Shot1")
    assert tab.evaluate("document.fonts.ready.then(fonts => [...fonts].map(font => font.status))") == ["loaded"]


def test_it_fits_a_phone_and_prints_without_its_controls(tab, board):
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto(f"{board.as_uri()}#S2_Shot1")
    assert tab.evaluate("[document.documentElement, viewerBody].map(each => each.scrollWidth)") == [360, 360]
    tab.emulate_media(media="print")
    assert not tab.is_visible("#viewer") and not tab.is_visible("#filters") and len(shown(tab)) == 6


def test_peoples_text_stays_text(tab, tmp_path, images):
    entities = [{**each, "name": TRICKY, "description": TRICKY} for each in ENTITIES]
    cast, speech = [{**SEOYEON, "state": TRICKY, "gaze_target": "C02"}], {"speaker": TRICKY, "text": TRICKY}
    shots = [shot("가-1.5", 1, f"C01O01 {TRICKY}", cast=cast, dialogue=[speech])]
    plan = plan_of(*shots, entities=entities, scenes=[{"scene": "가-1.5", "heading": TRICKY, "story_day": TRICKY}])
    tab.goto(Film(tmp_path, images).adopt(plan, "1화").draw(episode="1화").board("1화").as_uri())
    assert tab.inner_text(".slug") == TRICKY and tab.inner_text(".text") == f"{TRICKY} {TRICKY}"
    tab.click(".card")
    opened(tab, "1화.S가-1.5_Shot1")
    assert TRICKY in panel(tab, "prompt") and panel(tab, "staging").count(TRICKY) == 4
    assert broken_pictures(tab) == []
    tab.click("[data-panel=references] a")
    opened(tab, f"1화.C01O01:{TRICKY}")
    assert shlex.split(commands(tab)[0]) == ["roadflow", "render", f"1화.C01O01:{TRICKY}", "--retake"]
    assert broken_pictures(tab) == []


def test_a_long_board_reads_only_the_thumbnails_in_view(tab, tmp_path, images):
    film = Film(tmp_path, images, image={"aspect_ratio": "9:16"})
    film.adopt(plan_of(*(shot(str(scene), 1, f"Rain {scene}.") for scene in range(1, 301))))
    page, read = film.draw("S1_Shot1", "S300_Shot1").board(), []
    tab.on("request", lambda request: read.append(request.url))
    tab.goto(page.as_uri())
    tab.wait_for_function("document.images[0].naturalWidth")
    assert [each.split("/")[-2] for each in read if each.endswith(".jpg")] == ["thumbnails"]
    box = tab.locator(".frame").first.bounding_box()
    assert box["width"] / box["height"] == pytest.approx(9 / 16, abs=0.01)
    tab.select_option("#jump", "S300")
    tab.wait_for_function("document.images[1].naturalWidth")
    assert 0 < tab.locator("#S300_Shot1").bounding_box()["y"] < 800
