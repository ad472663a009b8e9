import pytest

from roadflow.core.errors import InputError


@pytest.mark.parametrize(
    ("heading", "keys"),
    [
        ("4    OMITTED    4", ["4"]),
        ("4A   OMITTED (NOW SC. 9)   4A", ["4A"]),
        ("4    INT. CABIN 12 - NIGHT - OMITTED    4", ["4"]),
        ("4-6  OMITTED  4-6", ["4", "5", "6"]),
        ("4    OMIT    4\nthru    thru\n6    6", ["4", "5", "6"]),
        ("4 & 7 OMITTED", ["4", "7"]),
        ("4. 삭제\n9. (삭제)", ["4", "9"]),
        ("S#4-7. 삭제", ["4-7"]),
    ],
)
def test_revised_pages_may_do_nothing_but_omit(read, heading, keys):
    pages = read(heading, partial=True)
    assert (pages.scenes, list(pages.omitted)) == ((), keys)


def test_a_whole_script_lists_what_it_omits_and_needs_a_scene(read):
    assert read("1  INT. HALL - DAY  1\n\nDust.\n\n2  OMITTED  2\n").omitted == ("2",)
    with pytest.raises(InputError, match="marked omitted"):
        read("2  OMITTED  2\n")
