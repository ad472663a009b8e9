"""Reads and writes a plan as JSON or YAML. Pictures and uids are settled in `roadflow.planning`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from roadflow.core.decoding import decode_text
from roadflow.core.errors import InputError
from roadflow.plan.choices import read_choice
from roadflow.plan.ids import shot_label
from roadflow.plan.model import Plan, PlanPart
from roadflow.plan.validation import PlanProblem
from roadflow.plan.yaml_text import dump_yaml, load_yaml

TEXT_SUFFIXES = (".json", ".yaml", ".yml")
_MOST_BYTES = 100 * 2**20
_MOST_PROBLEMS = 12
_FIELDS = sorted({name for model in PlanPart.__subclasses__() for name in model.model_fields})
_PARTS = {"entities": ("entity", "id"), "plates": ("plate", "id"), "scenes": ("scene", "scene")}
_CAUSES = {
    "missing": "is missing",
    "tuple_type": "should be a list",
    "model_type": "should be a set of fields",
    "string_type": "should be text, in quotes",
}


def read_plan(path: Path) -> Plan:
    return read_plan_and_base(path)[0]


def read_plan_and_base(path: Path) -> tuple[Plan, str | None]:
    """The plan as the file has it, and the revision that it was exported from. `plan_problems` judges the plan."""
    document = _document(path)
    if not isinstance(document, dict):
        cause = "is empty" if document is None else "is not a plan: it should hold format, style, entities and shots"
        raise InputError(f"{path.name} {cause}", fix="`roadflow plan EP --export FILE` writes one to start from")
    if document.get("format") == "1":
        document["format"] = 1
    base = document.pop("base", None)
    try:
        return Plan.model_validate(_as_meant(Plan, _without_blanks(document))), base if isinstance(base, str) else None
    except ValidationError as error:
        raise refusal(path.name, [_problem(document, item) for item in error.errors()]) from error


def plan_text(plan: Plan, suffix: str, base: str | None = None) -> str:
    """Empty fields are left out. Defaults such as `focus` and `presence` stay, as those are what people change."""
    document = _without_blanks(plan.model_dump(mode="json"), blanks=(None, []))
    document = {"format": plan.format} | ({"base": base} if base else {}) | document
    document |= {name: document.get(name, []) for name in ("entities", "plates", "shots")}
    for entry in document.get("scenes", []):
        for element in entry.get("fixed_elements", []):
            element.setdefault("framings", [])
    return json.dumps(document, ensure_ascii=False, indent=2) + "\n" if suffix == ".json" else dump_yaml(document)


def refusal(source: str, problems: Sequence[PlanProblem]) -> InputError:
    causes = list(dict.fromkeys(map(str, problems)))
    if len(causes) > _MOST_PROBLEMS:
        causes[_MOST_PROBLEMS:] = [f"and {len(causes) - _MOST_PROBLEMS} more"]
    listed = "".join(f"\n  {cause}" for cause in causes) if len(causes) > 1 else f" {causes[0]}"
    return InputError(f"{source} is refused, and nothing was changed:{listed}", fix="correct it and import it again")


def _document(path: Path) -> object:
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"{path.name} is over {_MOST_BYTES // 2**20} MB", fix="name a plan file")
        text = decode_text(path.read_bytes(), path.name)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}", fix="check the path") from error
    suffix = path.suffix.lower()
    is_json = suffix == ".json" or (suffix not in TEXT_SUFFIXES and text.lstrip()[:1] == "{")
    try:
        return _load_json(text) if is_json else load_yaml(text)
    except (ValueError, RecursionError) as error:
        cause = f"{path.name} is not valid {'JSON' if is_json else 'YAML'}: {error}"
        raise InputError(cause, fix="correct it and import it again") from error


def _load_json(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_once_each, strict=False) if text.strip() else None
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}, column {error.colno}: {error.msg}") from error


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            whole = dict(pairs)
            owner = _shot_name(whole) or whole.get("id")
            raise ValueError(f"the field {name}{f' of {owner}' if owner else ''} is a duplicate")
        fields[name] = value
    return fields


def _without_blanks(value: Any, blanks: tuple[object, ...] = (None,), depth: int = 8) -> Any:
    """A known field with nothing in it counts as left out. An unknown one stays, to be refused."""
    if depth and isinstance(value, list):
        return [_without_blanks(item, blanks, depth - 1) for item in value]
    if depth and isinstance(value, dict):
        kept = (item for item in value.items() if item[1] not in blanks or item[0] not in _FIELDS)
        return {name: _without_blanks(item, blanks, depth - 1) for name, item in kept}
    return value


@dataclass(frozen=True)
class _Unreadable:
    cause: str


def _as_meant(kind: type | None, value: Any) -> Any:
    """The value with its choices as the model spells them. One that cannot be read carries its cause to the error."""
    if kind is None:
        return value
    if isinstance(value, list):
        return [item if isinstance(item, list) else _as_meant(kind, item) for item in value]
    if isinstance(value, dict) and issubclass(kind, PlanPart):
        kinds = _kinds(kind)
        return {name: _as_meant(kinds.get(name), item) for name, item in value.items()}
    if isinstance(value, str) and issubclass(kind, StrEnum):
        try:
            return read_choice(kind, value)
        except ValueError as error:
            return _Unreadable(str(error))
    return value


@cache
def _kinds(part: type[PlanPart]) -> dict[str, type]:
    """Of each field that holds choices or parts, alone or in a list."""
    return {
        name: kind
        for name, field in part.model_fields.items()
        for kind in (field.annotation, *get_args(field.annotation))
        if isinstance(kind, type) and issubclass(kind, PlanPart | StrEnum)
    }


def _shot_name(shot: dict[str, Any]) -> str | None:
    return shot_label(shot["scene"], shot["shot"]) if None not in (shot.get("scene"), shot.get("shot")) else None


def _problem(document: dict[str, Any], error: ErrorDetails) -> PlanProblem:
    part, place = "", error["loc"]
    if len(place) > 1 and isinstance(place[0], str) and isinstance(place[1], int):
        part, place = _part(place[0], place[1], document[place[0]][place[1]]), place[2:]
    # Pydantic also puts list positions and the members of a union in the place.
    names = [str(name) for name in place if name in _FIELDS or error["type"] == "extra_forbidden"]
    return PlanProblem(part, ".".join(name for name in names if not name.isdecimal()), _cause(error))


def _part(section: str, index: int, item: object) -> str:
    fields = item if isinstance(item, dict) else {}
    kind, key = _PARTS.get(section, ("shot", ""))
    name = fields.get(key) if key else _shot_name(fields)
    return f"{kind} {name}" if name else f"item {index + 1} of {section}"


def _cause(error: ErrorDetails) -> str:
    if isinstance(error["input"], _Unreadable) and error["type"] == "enum":
        return error["input"].cause
    if error["type"] == "extra_forbidden":
        nearest = get_close_matches(str(error["loc"][-1]).lower(), _FIELDS, 1)
        is_typo = nearest and nearest[0] != error["loc"][-1]
        return f"is an unknown field{f' (did you mean {nearest[0]}?)' if is_typo else ' here'}"
    if error["type"] in _CAUSES:
        return _CAUSES[error["type"]]
    cause = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    is_short = isinstance(error["input"], str | int | float) and 0 < len(str(error["input"])) < 60
    return f"{cause}, not {error['input']!r}" if is_short else cause
