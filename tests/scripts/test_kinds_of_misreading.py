"""Each of the cases in tests/cases/scripts-2 is one of a kind. These are its relatives, and its look-alikes."""

import pytest

from roadflow.scripts.formats.spacing import Glyph, TextCursor, at_their_pitch
from roadflow.scripts.places import place_of


def speeches(screenplay):
    return [
        (*each.speakers, each.off_camera) for scene in screenplay.scenes for each in scene.elements if each.speakers
    ]


@pytest.mark.parametrize(
    ("heading", "location", "time_of_day"),
    [
        ("INT. STUDY - NIGHT OF THE STORM - LATER", "STUDY", "night"),
        ("INT. STUDY - STORMY NIGHT", "STUDY", "night"),
        ("INT. STUDY - CLOSE ON THE CLOCK - DAY", "STUDY", "day"),
        ("INT. HOSPITAL - DAY ROOM", "HOSPITAL - DAY ROOM", None),
        ("INT. MILL - FRONT OFFICE DAY", "MILL - FRONT OFFICE", "day"),
        ("방앗간 / 눈부신 아침", "방앗간", "day"),
        ("방앗간 / 밤 늦게 / 비", "방앗간", "night"),
        ("집 / 현관 밤", "집 / 현관", "night"),
        ("부산 / 새벽 시장", "부산 / 새벽 시장", None),
        ("연못가 (1분 30초)", "연못가", None),
        ("장소: 부엌 / 시간: 밤", "부엌", "night"),
    ],
)
def test_words_around_the_time_make_no_new_place(heading, location, time_of_day):
    place = place_of(heading)
    assert (place.location, place.time_of_day) == (location, time_of_day)


@pytest.mark.parametrize(
    "cue", ["소리(재만)", "O.S(재만)", "V.O.(재만)", "목소리(재만)", "재만v.o.", "재만o.s", "(재만)"]
)
@pytest.mark.parametrize("gap", ["\t", " : "])
def test_a_voice_cue_is_its_owner_off_camera(read, cue, gap):
    screenplay = read(f"S#1. 방 / 낮\n\n옥분{gap}왔니?\n재만{gap}네.\n{cue}{gap}자 찾았어요.\n옥분{gap}그래.\n")
    assert speeches(screenplay) == [("옥분", False), ("재만", False), ("재만", True), ("옥분", False)]


def test_a_remark_in_brackets_is_nobody(read):
    screenplay = read("S#1. 방 / 낮\n\n옥분\t왔니?\n소리(멀리서)\t네.\n(웃으며)\t그래.\n")
    assert speeches(screenplay) == [("옥분", False), ("소리", True)]


def test_a_part_of_the_place_is_no_speaker(read):
    talk = "옥분\n왔니?\n\n재만\n네.\n\n"
    screenplay = read(f"S#1. 집 / 낮\n\n{talk}<거실>\n텅 빈 소파.\n\n{talk}<거실>\n꺼진 전등.\n")
    assert screenplay.scenes[0].speakers == ("옥분", "재만")


def test_a_wrapped_line_with_a_stray_gap_is_no_speaker(read):
    talk = "옥분      어디 갔었니?\n재만      병원에요.\n" * 12
    screenplay = read(f"S#1. 집 / 낮\n\n{talk}          수술시켜야   한다고요.\n")
    assert screenplay.scenes[0].speakers == ("옥분", "재만")


def test_korean_labels_give_the_place_with_or_without_a_number(read):
    for first, second in (("S#1\n", "S#2\n"), ("", "")):
        screenplay = read(f"{first}장소: 부엌\n시간: 밤\n\n옥분: 왔니?\n\n{second}장소: 마당\n\n재만: 네.\n")
        assert [(each.location, each.time) for each in screenplay.scenes] == [("부엌", "밤"), ("마당", None)]


def test_a_glossary_is_kept_with_the_front_matter(read):
    screenplay = read(
        "1. 부엌 / 밤\n\n옥분: 왔니?\n\n2. 마당 / 낮\n\n옥분: 가라.\n\n끝\n\n용어 해설\n\n3. 초벌\n처음 굽는 일.\n"
    )
    assert (len(screenplay.scenes), "초벌" in screenplay.front_matter) == (2, True)


def test_too_few_speeches_and_too_many_speakers_are_warned_of(read):
    silent = "".join(f"INT. ROOM {n} - DAY\n\n{'The rain goes on. ' * 70}\n\n" for n in range(12))
    crowded = "INT. ROOM - DAY\n\n" + "".join(f"GUEST {n}\nHello.\n\n" for n in range(25))
    assert [warning.split(" in about")[0] for warning in read(silent).warnings] == [
        "line 1: only 0 speeches were found"
    ]
    assert read(crowded).warnings == ("line 1: 25 speakers share only 25 speeches. Check for action read as names.",)


def test_hangul_printed_tighter_than_its_squares_keeps_the_room_between_words():
    pen = TextCursor(10, 0, bold=False, faint=False)
    glyphs = [
        Glyph(left, left + 13, 0, letter, pen) for left, letter in zip((0, 8, 16, 27, 35), "옥분이온다", strict=True)
    ]
    assert [each.right for each in at_their_pitch(glyphs)] == [8, 16, 24, 35, 43]
