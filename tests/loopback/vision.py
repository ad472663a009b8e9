"""A vision model for `TextServer`. It says of each picture what a test has told it to, and cannot tell the rest."""

import json

from roadflow.core.hashing import sha256
from roadflow.rules.review.answers import Traits

UNSURE = dict.fromkeys(Traits.model_fields, "cannot_tell")
MARA = UNSURE | {"figure": "female", "age": "young", "hair": "long", "glasses": "no"}
TOMAS = UNSURE | {"figure": "male", "age": "middle_aged", "hair": "short", "glasses": "no", "beard": "yes"}
STRANGER = TOMAS | {"hair": "bald", "glasses": "yes"}
_COATS = {
    "in_reference": {"en": "a yellow coat", "ko": "노란 코트"},
    "in_still": {"en": "a red coat", "ko": "빨간 코트"},
}


def person(traits, position, facing="cannot_tell", prominence="main"):
    return {"prominence": prominence, "position": position, "facing": facing, "traits": traits}


def picture(people=(), **fields):
    unsure = dict.fromkeys(("framing", "hour", "lettering", "panels", "sheet_leftovers"), "cannot_tell")
    return {"people": list(people), "is_everyone_listed": "yes" if people else "cannot_tell"} | unsure | fields


class Viewer:
    def __init__(self):
        self.seen, self.different, self.cue = {}, set(), "no"

    def __call__(self, call):
        hashes, fields = list(map(sha256, call.pictures)), call.schema["properties"]
        if "references" in fields:
            verdicts = ["different" if each in self.different else "same" for each in hashes[1:]]
            return {"references": [{"picture": n, "verdict": each, **_COATS} for n, each in enumerate(verdicts, 2)]}
        if "things" in fields:
            return {
                "things": [{"number": each["number"], "is_visible": self.cue} for each in json.loads(call.material)]
            }
        sheet = {"traits": UNSURE, "is_one_individual": "cannot_tell", "lettering": "cannot_tell"}
        return self.seen.get(hashes[0], picture() if "people" in fields else sheet)
