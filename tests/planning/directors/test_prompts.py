import pytest

from roadflow.planning.directors.llm import answers
from roadflow.planning.directors.llm.questions import GLOSSARY, DirectorStep, instructions
from roadflow.rules.prompts.pack import load_pack, pack_versions

SHAPES = {
    DirectorStep.WORLD: answers.World,
    DirectorStep.CONTINUITY: answers.Continuity,
    DirectorStep.COVERAGE: answers.Coverage,
    DirectorStep.STAGING: answers.Staging,
    DirectorStep.TEXT: answers.Texts,
    DirectorStep.REVIEW: answers.Review,
    DirectorStep.REPAIR: answers.Repair,
    DirectorStep.RECHECK: answers.Review,
}
every_pack = pytest.mark.parametrize("pack", [load_pack(each) for each in pack_versions()], ids=pack_versions())
every_step = pytest.mark.parametrize("step", DirectorStep)


def nodes(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", ())]
    for child in [*children, *([schema["items"]] if "items" in schema else [])]:
        yield from nodes(child)


@every_pack
def test_a_packs_enums_equal_the_codes(pack):
    wanted = [f"{field}.{value}" for field, enum in GLOSSARY.items() for value in enum]
    assert sorted(pack.keys_under("director.values")) == sorted(wanted)


@every_pack
@every_step
def test_a_step_explains_every_value_that_it_may_answer(pack, step):
    text = instructions(pack, step)
    values = [value for node in nodes(SHAPES[step].model_json_schema()) for value in node.get("enum", ())]
    assert [value for value in values if f"\n- {value}: " not in text] == []
    assert "$" not in text


@every_step
def test_a_schema_fits_every_provider(step):
    found = list(nodes(SHAPES[step].model_json_schema()))
    allowed = {"$defs", "$ref", "type", "title", "description", "enum", "items", "anyOf", "properties", "required"}
    assert {key for node in found for key in node} <= allowed | {"additionalProperties"}
    assert sum("anyOf" in node for node in found) <= 1
    for node in (node for node in found if node.get("type") == "object"):
        assert (node["required"], node["additionalProperties"]) == (list(node["properties"]), False)
