"""Generated scripts, written in every convention and format, read back as they were written."""

import random
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadflow.core.errors import InputError
from roadflow.plan.ids import SCENE_KEY
from roadflow.scripts.reading import read_screenplay
from tests.scripts import stories, writers

pytestmark = pytest.mark.slow

PRINTED = ("printed_text", "pdf")
SHOWS_BOLD = ("markdown", "docx")


def conventions(form):
    """Every heading and every style of speech at least once, paired differently for each format."""
    dice = random.Random(form)
    korean = stories.KOREAN_SPEECHES + ["bold"] * (form in SHOWS_BOLD)
    for words, headings, speeches in (
        (stories.KOREAN, stories.KOREAN_HEADINGS, korean),
        (stories.ENGLISH, stories.ENGLISH_HEADINGS, stories.ENGLISH_SPEECHES),
    ):
        for index, heading in enumerate(dice.sample(headings, len(headings))):
            yield pytest.param(
                form, words, heading, speeches[index % len(speeches)], id=f"{form}-{len(headings)}-{index}"
            )


def with_action_joined(scenes):
    """A page break hides whether a paragraph of action ended there."""
    for *_, beats in scenes:
        for index in range(len(beats) - 1, 0, -1):
            if not beats[index][0] and not beats[index - 1][0]:
                beats[index - 1 : index + 1] = [("", False, f"{beats[index - 1][2]} {beats[index][2]}")]
    return scenes


def assert_lines_rise(screenplay):
    elements = [element for scene in screenplay.scenes for element in scene.elements]
    assert all(element.first_line <= element.last_line for element in elements)
    assert all(above.last_line < below.first_line for above, below in pairwise(elements))


@pytest.mark.parametrize(
    ("form", "words", "heading", "speech"), [each for form in writers.WRITERS for each in conventions(form)]
)
def test_a_script_reads_back_unchanged(read, form, words, heading, speech):
    scenes = stories.story(form + heading, words, scenes=8)
    screenplay = read(writers.WRITERS[form](stories.set_down(scenes, heading, speech)), "script")
    even_out = with_action_joined if form in PRINTED else list
    assert even_out(stories.as_read(screenplay)) == even_out(stories.expected(scenes, heading))
    assert screenplay.warnings == ()
    assert screenplay.title in ("겨울 시장", "WINTER MARKET")
    assert_lines_rise(screenplay)


@pytest.mark.parametrize("speech", ["colon", "padded colon", "tab", "spaces", "indented"])
@pytest.mark.parametrize("form", ["text", "hwpx"])
def test_a_script_without_empty_lines_reads_back_unchanged(read, form, speech):
    scenes, heading = stories.story(speech, stories.KOREAN), "{n}. {place}. {time}"
    screenplay = read(writers.WRITERS[form](stories.set_down(scenes, heading, speech, spaced=False)))
    assert stories.as_read(screenplay) == stories.expected(scenes, heading)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "legacy", "decomposed"])
@pytest.mark.parametrize(
    ("script", "legacy"),
    [
        ("S#1. 식당 (밤)\n\n똠얌꿍이 끓는다.\n\n영수 : 맵다…\n", "cp949"),
        ("INT. CAFÉ – DAY\n\nRené’s “crème” won’t set.\n\nZOË\nIt’s fine.\n", "cp1252"),
        ("INT. HALL - DAY\n\nNORA\nIt’s late, isn’t it.\n", "cp1252"),
        ("INT. HALL - DAY\n\nRenée waits.\n", "cp1252"),
    ],
)
def test_every_encoding_gives_the_same_scenes(read, script, legacy, encoding, ending):
    text = unicodedata.normalize("NFD", script) if encoding == "decomposed" else script
    data = text.replace("\n", ending).encode({"legacy": legacy, "decomposed": "utf-8"}.get(encoding, encoding))
    assert read(data) == read(script.encode())


FRAGMENTS = [
    *[
        "S#1.",
        "S#",
        "#",
        "1.",
        "2.",
        "3",
        "씬 2",
        "INT.",
        "EXT/INT.",
        "OMITTED",
        "(MORE)",
        "- 3 -",
        "제 2 화",
        "프롤로그",
    ],
    *[
        "영수",
        "영  수",
        "NORA",
        "(V.O.)",
        "(",
        ")",
        ":",
        "부엌",
        "/ 밤",
        "간다.",
        "Yes.",
        "CUT TO:",
        "Title:",
        "FADE IN:",
    ],
    *[
        "\n",
        "\n",
        "\n",
        "\n\n",
        "\n\n",
        " ",
        "    ",
        "\t",
        "\f",
        "*",
        "[[",
        "]]",
        "/*",
        "*/",
        ".",
        "@",
        "!",
        ">",
        "=",
        "^",
    ],
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=60), st.sampled_from(["a.txt", "a.fountain", "a.md"]))
def test_any_text_is_read_soundly_or_refused(tmp_path, fragments, name):
    (tmp_path / name).write_text("".join(fragments), encoding="utf-8")
    try:
        screenplay = read_screenplay(tmp_path / name)
    except InputError as error:
        assert error.fix
        return
    keys = [scene.key for scene in screenplay.scenes]
    assert all(map(SCENE_KEY.fullmatch, keys)) and len({key.casefold() for key in keys}) == len(keys)
    assert_lines_rise(screenplay)
