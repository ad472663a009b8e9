import pytest

from roadflow import Film
from roadflow.planning.due_scenes import Directions
from roadflow.planning.episode_direction import direct_episode
from roadflow.planning.script_drafts import add_script
from tests.film import BAD_INPUT, CONTRACT, FilmFixture, small_plan

PICTURE = next(CONTRACT.glob("*.png"))


@pytest.fixture
def film(tmp_path):
    return FilmFixture(tmp_path, plan=small_plan(), top='language = "en"', tables='[prompts]\npack = "v2"')


def test_a_named_style_and_its_picture_reach_every_episode_and_later_ones(film):
    film.adopt(small_plan(), "ep02")
    film.run("style", "set", "pencil", "--text", "Seoul, 1988.", "--image", PICTURE)
    project, script = film.project, film.root / "ep03.txt"
    script.write_text("INT. HALL - DAY\n\nDust.\n", encoding="utf-8")
    add_script(project, "ep03", script, planning_doc=None, part=None, partial=False, yes=True)
    direct_episode(project, project.meter(project.new_order()), "ep03", Directions())
    listed = film.json("style", "list")
    wanted = {"style": f"{listed['named']['pencil']} Seoul, 1988.", "image": PICTURE.name}
    assert listed["in_use"] == [{"episode": each, **wanted} for each in ("ep01", "ep02", "ep03")]
    assert "graphite pencil" in film.resolved("S1_Shot1").spec.prompts[0]
    assert film.resolved("C02").payload[0].picture is not None


def test_the_picture_is_removed_alone_and_a_style_is_undone(film):
    api = Film.open(film.root)
    before = api.styles().in_use
    api.set_style(image=PICTURE)
    api.set_style(image="")
    assert api.styles().in_use == before
    api.set_style("marker")
    api.undo("ep01")
    assert api.styles().in_use == before


@pytest.mark.parametrize(
    ("arguments", "pack", "said"),
    [
        (["pensil"], "v2", "pencil, marker"),
        (["--image", "absent.png"], "v2", "absent.png"),
        (["--image", PICTURE], "v1", "newer pack"),
    ],
)
def test_a_bad_style_changes_nothing(film, arguments, pack, said):
    film.configure(tables=f'[prompts]\npack = "{pack}"')
    assert said in film.run("style", "set", *arguments, code=BAD_INPUT).output
    assert film.project.revision("ep01").number == 1
