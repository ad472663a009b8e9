from roadflow import Film
from tests.planning.directors.conftest import KITCHEN, PIER

ROOF = "EXT. ROOF - DAY\n\nWind.\n\nJONNY\nUp here.\n\nRADIO\nGales.\n\n"


def test_a_model_does_not_undo_a_merge_or_a_removal(film):
    film.add(KITCHEN + PIER + ROOF).plan()
    edits = Film.open(film.root)
    jonas = edits.merge_entities("Jonas", "Jonny").subject
    edits.remove_entity("Radio")
    film.add(ROOF.replace("Wind", "Sleet"), "ep02")
    for plan in (film.plan("ep02"), film.plan(replan=True)):
        assert {member.id for member in plan.shots[-1].cast} <= {jonas}
        assert any(shot.member(jonas) for shot in plan.shots)
    assert {each.name.upper() for each in edits.entities() if each.kind == "character"} == {"MARA", "JONAS"}
