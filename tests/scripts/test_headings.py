import pytest

from roadflow.core.errors import InputError
from roadflow.plan.ids import SCENE_KEY


def keys(screenplay):
    return [scene.key for scene in screenplay.scenes]


def with_action(*headings, action="바람이 분다."):
    return "".join(f"{heading}\n\n{action}\n\n" for heading in headings)


@pytest.mark.parametrize(
    ("heading", "number", "location", "time", "time_of_day", "setting"),
    [
        ("006  복도  [오후]", "006", "복도", "오후", "day", None),
        ("0. 옥상 (낮)", "0", "옥상", "낮", "day", None),
        ("S#62-1 편의점 앞/D", "62-1", "편의점 앞", "D", "day", "exterior"),
        ("S#50B. 차 안 (N)", "50B", "차 안", "N", "night", "interior"),
        ("48-B. 학교 / 교실 / 새벽 / 비", "48-B", "학교 / 교실", "새벽", "dawn", None),
        ("8.A.-기차 객실.INT.D", "8A", "기차 객실", "D", "day", "interior"),
        ("12. 밤. 실외. 공터", "12", "공터", "밤", "night", "exterior"),
        ("S#3. 학교 (운동장) - 다음날 아침", "3", "학교 (운동장)", "다음날 아침", "day", None),
        ("S#4. 병실 (회상, 해질녘)", "4", "병실", "해질녘", "dusk", None),
        ("S#5. 부엌 밤", "5", "부엌", "밤", "night", None),
        ("S#5. 서울의 밤", "5", "서울의 밤", None, None, None),
        ("S#7. 역 (오후 11시)", "7", "역", "오후 11시", "night", None),
        ("Ｓ＃８．\u3000마당\uf0a7（밤）", "8", "마당", "밤", "night", None),
        ("9씬. INT. 거실 (밤)", "9", "거실", "밤", "night", "interior"),
        ("[씬 10] 옥상 / 낮", "10", "옥상", "낮", "day", None),
        ("#11 - 2층 복도 - 저녁", "11", "2층 복도", "저녁", "dusk", None),
        ("씬 81", "81", "", None, None, None),
        ("INT./EXT. CAR - MOVING - NIGHT", None, "CAR", "NIGHT", "night", None),
        ("INT: MR. LEE'S OFFICE -- 6:15 A.M.", None, "MR. LEE'S OFFICE", "6:15 A.M.", "dawn", "interior"),
        ("EXT.HARBOUR.DUSK.", None, "HARBOUR", "DUSK", "dusk", "exterior"),
        ("EXT. PIER, LATE AFTERNOON (1979)", None, "PIER", "LATE AFTERNOON", "day", "exterior"),
        ("INT. NIGHT CLUB", None, "NIGHT CLUB", None, None, "interior"),
        ("INT. ROOM 12", None, "ROOM 12", None, None, "interior"),
        ("INTERIOR - BARN - NIGHT 3", None, "BARN", "NIGHT 3", "night", "interior"),
        ("A140   INT. HALL - DAY   A140  *", "A140", "HALL", "DAY", "day", "interior"),
        ("86A INT. HALL - DAY 86A", "86A", "HALL", "DAY", "day", "interior"),
        ("INT. HALL - DAY        7", "7", "HALL", "DAY", "day", "interior"),
        ("Scene 4: Ext. Yard - Morning", "4", "Yard", "Morning", "day", "exterior"),
    ],
)
def test_a_heading_is_taken_apart(read, heading, number, location, time, time_of_day, setting):
    (scene,) = read(with_action(heading)).scenes
    assert (scene.number, scene.location, scene.time) == (number, location, time)
    assert (scene.time_of_day, scene.setting) == (time_of_day, setting)
    assert SCENE_KEY.fullmatch(scene.key)


def test_continuous_and_ditto_lean_on_the_scene_before(read):
    english = read(with_action("INT. HALL - NIGHT", "EXT. YARD - CONTINUOUS", "EXT. YARD - TWO DAYS LATER")).scenes
    assert [scene.time_of_day for scene in english] == ["night", "night", None]
    korean = read(with_action("S#1. 영수네 거실 (실내, 밤)", "S#2. 동", "S#3. 동 안방 (낮)", "S#4. 동굴")).scenes
    assert [(scene.location, scene.time_of_day, scene.setting) for scene in korean] == [
        ("영수네 거실", "night", "interior"),
        ("영수네 거실", "night", "interior"),
        ("영수네 안방", "day", "interior"),
        ("동굴", None, None),
    ]


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        (["006", "007"], ["6", "7"]),
        (["1", "2", "2", "2A", "3"], ["1", "2", "2B", "2A", "3"]),
        (["1", "", "", "2"], ["1", "1A", "1B", "2"]),
        (["", "1"], ["0", "1"]),
        (["", "0", "1"], ["0A", "0", "1"]),
        (["12a", "12A"], ["12A", "12AA"]),
        (["", ""], ["1", "2"]),
    ],
)
def test_keys_follow_the_numbers_and_never_collide(read, numbers, expected):
    assert keys(read(with_action(*(f"S#{number}. 부엌 / 낮" for number in numbers)))) == expected


def test_scenes_that_are_all_numbered_one_stay_distinct(read):
    screenplay = read(with_action(*["1. 부엌. 낮", "1. 바다"] * 20))
    assert len(set(keys(screenplay))) == 40
    assert "line 5: scene number 1 is repeated" in screenplay.warnings[0]
    assert len(screenplay.warnings) == 11


def test_gaps_are_warned_of_unless_omitted(read):
    headings = ["1 INT. A - DAY 1", "2-4 OMITTED 2-4", "5 INT. B - DAY 5", "6 OMIT", "9 INT. C - DAY 9"]
    screenplay = read("".join(f"{each}\n\n" + "Rain falls.\n\n" * ("OMIT" not in each) for each in headings))
    assert keys(screenplay) == ["1", "5", "9"]
    (warning,) = screenplay.warnings
    assert warning.startswith("line 13:") and "7 to 8 are missing" in warning


def test_text_under_an_omitted_scene_is_kept(read):
    screenplay = read(with_action("S#1. 부엌 / 낮") + "S#2. (삭제)\n\n남은 문장이다.\n\n" + with_action("S#3. 마당"))
    assert keys(screenplay) == ["1", "3"]
    assert "남은 문장" in screenplay.scenes[0].text and "omitted" in screenplay.warnings[0]


def test_a_very_long_scene_is_warned_of(read):
    screenplay = read(with_action("S#1. 부엌", "S#2. 마당", "S#3. 길") + "멀리서 개가 짖는다.\n\n" * 700)
    assert screenplay.warnings[0].startswith("line 9: scene 3 is unusually long")


@pytest.mark.parametrize("shape", ["{}. {}", "S#{}. {}", "#{}. {}"])
@pytest.mark.parametrize("time", ["", " / 낮"])
@pytest.mark.parametrize("item", ["{}. 달리는 영수", "#{}. 거리 / 밤", "{}) 문이 열린다."])
@pytest.mark.parametrize("shots", [2, 5])
def test_the_shots_of_a_montage_are_not_scenes(read, shape, time, item, shots):
    headings = [shape.format(n, place + time) for n, place in enumerate(["부엌", "마당", "몽타주", "골목", "바다"], 1)]
    montage = with_action(*(item.format(n) for n in range(1, shots + 1)))
    screenplay = read(with_action(*headings[:3]) + montage + with_action(*headings[3:]))
    assert [scene.location for scene in screenplay.scenes] == ["부엌", "마당", "몽타주", "골목", "바다"]


def test_a_list_that_runs_up_to_the_next_number_is_not_scenes(read):
    screenplay = read(
        with_action("1. 부엌. 낮", "2. 마당. 낮") + "1. 쌀\n2. 보리\n3. 콩\n\n" + with_action("3. 바다", "4. 길. 밤")
    )
    assert [scene.location for scene in screenplay.scenes] == ["부엌", "마당", "바다", "길"]


def test_a_slip_into_another_style_keeps_its_scene(read):
    screenplay = read(
        with_action("S#1. 부엌 / 낮", "2. 마당", "S#3. 길", "#4. 바다", "S#5. 산", "S#6. 들", "7. 강 / 밤")
    )
    assert keys(screenplay) == list("1234567")


def test_a_mention_of_a_scene_is_not_a_heading(read):
    body = "S#1의 그 남자다.\n씬 1에서 본 우산.\nS#1 과 같은 옷을 입고 있다.\n2002. 08. 02\n3. 14라고 쓴다.\n\n"
    assert keys(read(with_action("S#1. 부엌", "S#2. 길", "S#3. 산") + body + with_action("S#4. 마당"))) == list("1234")


def test_prologues_and_epilogues_are_scenes(read):
    screenplay = read(
        with_action("프롤로그 - 국도 (실외. 낮)", "P1. 배 (N)", "P2. 섬 (N)", "1. 부엌. 낮", "2. 길. 밤", "<에필로그>")
    )
    assert keys(screenplay) == ["0", "P1", "P2", "1", "2", "2A"]
    assert (screenplay.scenes[0].location, screenplay.warnings) == ("국도", ())


@pytest.mark.parametrize(
    "script",
    ["씬 1\n부엌 / 낮\n{0}씬 2\n마당 / 밤\n{0}", "1\n부엌 / 낮\n{0}2\n마당 / 밤\n{0}", "부엌 / 낮\n{0}마당 / 밤\n{0}"],
)
def test_a_place_below_its_number_or_without_one(read, script):
    scenes = read(script.format("바람이 분다.\n\n")).scenes
    assert [(each.key, each.location, each.text) for each in scenes] == [
        ("1", "부엌", "바람이 분다."),
        ("2", "마당", "바람이 분다."),
    ]


def test_action_run_on_after_a_heading_is_story(read):
    (scene,) = read("S#1. 부엌 (낮) 영수가 밥을 짓는다.\n").scenes
    assert (scene.heading, scene.text) == ("부엌 (낮)", "영수가 밥을 짓는다.")


def test_a_wrapped_heading_is_joined(read):
    screenplay = read("""
        7    INT. MINISTRY OF FISHERIES - THIRD FLOOR RECORDS OFFICE -    7
             NIGHT

             Nora reads in the
             interior of a cupboard.

        8    CLOSE ON THE FILE

             It is empty.
    """)
    assert [(scene.key, scene.time) for scene in screenplay.scenes] == [("7", "NIGHT"), ("8", None)]


def test_a_report_with_numbered_sections_has_no_scenes(read):
    with pytest.raises(InputError, match="no scenes"):
        read(with_action("1. 기획의도", "2. 예산", "3. 일정", "4. 기대 효과", action="올해 안에 정한다."))


def test_front_matter_is_kept_apart(read):
    screenplay = read("""
        겨울 시장
        각본 김은비

        1. 기획의도
        시장 사람들의 하루를 그린다.

        2. 등 장 인 물
        영수 : 29세. 국숫집 주인이다.
        은비 : 27세. 생선을 판다.

        3. 줄거리
        영수는 은비를 좋아한다.

        1. 부엌. 낮
        영수 : 왔어?

        2. 마당
        바람이 분다.
    """)
    assert (screenplay.title, keys(screenplay)) == ("겨울 시장", ["1", "2"])
    assert "국숫집 주인" in screenplay.front_matter and "좋아한다" in screenplay.front_matter


@pytest.mark.parametrize(
    ("opening", "story"),
    [
        ("THE FERRY\n\nWritten by\nAnn Lee\n\nFADE IN:", None),
        ("THE FERRY\n\nby Ann Lee\n\nOVER BLACK.\n\nWaves break.", "OVER BLACK.\nWaves break."),
        ("A bell rings in the dark.", "A bell rings in the dark."),
        ("Title: The Ferry\n\nNORA (V.O.)\nListen.", "NORA: Listen."),
        ("THE FERRY\n\nCAST\n\nNORA, a pilot who never sleeps.", None),
    ],
)
def test_story_before_the_first_heading_is_a_scene(read, opening, story):
    *before, last = read(f"{opening}\n\nINT. HALL - DAY\n\nRain falls.\n").scenes
    assert [(scene.heading, scene.number, scene.text) for scene in before] == [("", None, story)] * bool(story)
    assert last.location == "HALL"


def test_one_of_several_episodes_can_be_taken(read):
    script = "".join(f"제 {n} 화\n\n" + with_action(f"S#1. 부엌{n} / 낮", f"S#2. 마당{n}") for n in (1, 2, 3))
    whole, second = read(script), read(script, part=2)
    assert len(set(keys(whole))) == 6 and "화" not in whole.scenes[1].text
    (warning,) = whole.warnings
    assert "3 episodes" in warning and "--part" in warning
    assert [(scene.key, scene.location) for scene in second.scenes] == [("1", "부엌2"), ("2", "마당2")]
    assert (second.warnings, second.scenes[0].line) == ((), 13)
    with pytest.raises(InputError, match="no part 4"):
        read(script, part=4)


def test_episodes_are_found_by_numbers_alone_or_by_titles_alone(read):
    assert keys(read(with_action("1. 부엌. 낮", "2. 길. 낮", "3. 산. 밤") * 2, part=2)) == ["1", "2", "3"]
    titled = "".join(f"EPISODE {n}\n\n" + with_action(f"INT. ROOM {n} - DAY", action="Rain.") for n in ("ONE", "TWO"))
    assert [scene.location for scene in read(titled, part=2).scenes] == ["ROOM TWO"]


def test_an_inning_starts_no_episode(read):
    screenplay = read("제1화\n\nS#1. 야구장\n\n8회 초\n\nS#2. 야구장\n\n9회 말\n\nS#3. 길\n\n비가 온다.\n")
    assert (keys(screenplay), screenplay.warnings, screenplay.scenes[1].text) == (["1", "2", "3"], (), "9회 말")


def test_a_set_list_and_a_stacked_omission_are_not_scenes(read):
    screenplay = read("""
        SET LIST

        INT. DEPOT

        EXT. PIER

        FADE IN:

        1    INT. DEPOT - NIGHT    1

             Rain falls.

        2    OMITTED               2
        THRU                       THRU
        4                          4

        5    EXT. PIER - DAY       5
    """)
    assert (keys(screenplay), screenplay.warnings, screenplay.scenes[0].text) == (["1", "5"], (), "Rain falls.")


def test_a_titled_scene_above_its_slug_is_one_scene(read):
    (scene,) = read("## Scene 4: The Return\n\n**INT. HALL - DAY**\n\n**IVO** *(low)*: Hi.\n", "a.md").scenes
    assert (scene.key, scene.location, scene.text) == ("4", "HALL", "The Return\nIVO: (low) Hi.")


def test_flashbacks_that_cite_a_scene_do_not_change_the_style(read):
    scenes = (with_action(f"{n}. 바다") + f"S#{n // 8} 회상\n\n" * (n % 8 == 0) for n in range(1, 41))
    assert keys(read("".join(scenes))) == [str(n) for n in range(1, 41)]
