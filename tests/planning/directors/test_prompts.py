import pytest

from roadflow.planning.directors.llm.packs import DIRECTORS
from roadflow.planning.directors.llm.v1 import answers
from roadflow.planning.directors.llm.v1.questions import GLOSSARY, DirectorStep, instructions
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
PACK = load_pack("v1")
every_step = pytest.mark.parametrize("step", DirectorStep)


def nodes(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", ())]
    for child in [*children, *([schema["items"]] if "items" in schema else [])]:
        yield from nodes(child)


def test_every_pack_has_a_director():
    assert list(DIRECTORS) == pack_versions()


def test_the_pack_explains_exactly_its_own_values():
    wanted = [f"{field}.{value}" for field, values in GLOSSARY.items() for value in values]
    assert sorted(PACK.keys_under("director.values")) == sorted(wanted)


@every_step
def test_a_step_explains_every_value_that_it_may_answer(step):
    text = instructions(PACK, step)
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
