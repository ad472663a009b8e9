import json

from roadflow.planning.episode_direction import Directions, direct_episode
from roadflow.planning.script_drafts import add_script
from roadflow.stills.snapshot import EpisodeSnapshot
from tests.reports.grounding.film import SCRIPT, bible, draw, fact, make_film, model, plan

BIBLE = bible(
    required_cues=[fact("a rusty sink.", "a rusty sink"), fact("a gold tap", "The tap is gold.")],
    forbidden_cues=[fact("sofa", "There is no sofa"), fact("a P38 model", "A cramped room")],
)


def cues(project):
    location = project.revision("ep01").plan.entity_by_id["L01"]
    return location.required_cues, location.forbidden_cues


def test_exactly_the_dependent_stills_go_stale(root, ground, server):
    project, server.respond = make_film(root, plan(forbidden_cues=["Sofa", "neon"])), model(BIBLE)
    draw(project)
    applied = json.loads(ground("--generate", "--apply", "--json", env=server.environment()).stdout)["applied"]
    assert cues(project) == (("a rusty sink",), ("Sofa", "neon", "a P-38 model"))
    snapshot = EpisodeSnapshot.of(project, "ep01")
    assert {resolved.spec.subject: resolved.state for resolved in snapshot.stills} == {
        "S1_Shot1": "stale",
        "S1_Shot2": "current",
        "S1_Shot3": "stale",
        "S2_Shot1": "current",
        "S3_Shot1": "stale",
    }
    assert applied["stale"] == ["ep01.S1_Shot1", "ep01.S1_Shot3", "ep01.S3_Shot1"]
    first, child = (snapshot.resolver.resolve(plate) for plate in ("L01B01", "L01B02"))
    assert "a rusty sink" in first.spec.prompts[0] and [each.subject for each in child.payload] == ["L01B01"]
    assert all("a P-38 model" in each.spec.prompts[0] for each in (first, child))
    assert "Nothing changed" in ground("--apply").output
    assert project.revision("ep01").number == 2


def test_the_latest_bible_is_applied_without_a_call_and_outlives_a_replan(root, ground, server):
    project = make_film(root, False)
    direct_episode(project, project.meter(project.new_order()), "ep01", Directions())
    assert "--generate" in ground("--apply", to=None, code=2).stderr
    for answer in (bible(required_cues=[fact("a table", "at the table")]), BIBLE):
        server.respond = model(answer)
        ground("--generate", to=None, env=server.environment())
    ground(to=None)
    assert cues(project) == ((), ())
    assert "L01 now requires: a rusty sink." in ground("--apply", to=None).output
    direct_episode(project, project.meter(project.new_order()), "ep01", Directions(replan=True, discard_edits=True))
    assert cues(project) == (("a rusty sink",), ("sofa", "a P-38 model"))
    assert len(server.calls) == 2


def test_a_bible_of_another_place_or_an_older_script_is_refused(root, ground, server):
    project, server.respond = make_film(root), model(BIBLE)
    ground("--generate", env=server.environment())
    assert "is the bible of ep01.L01" in ground("--apply", location="L02", code=2).stderr
    (root / "script.fountain").write_text(SCRIPT.replace("There is no sofa.", "A sofa."), encoding="utf-8")
    add_script(project, "ep01", root / "script.fountain")
    assert "no longer has" in ground("--apply", code=2).stderr
    assert cues(project) == ((), ())


def test_a_cue_that_the_plan_has_in_the_other_list_is_left_out(root, ground, server):
    project, server.respond = make_film(root, plan(required_cues=["sofa"])), model(BIBLE)
    assert "both required and forbidden: sofa." in ground("--generate", "--apply", env=server.environment()).output
    assert cues(project) == (("sofa", "a rusty sink"), ("a P-38 model",))
