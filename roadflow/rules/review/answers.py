"""The shapes of a vision model's answers. Paid requests hold them, so they never change, and borrow no plan enum."""

from typing import Final, Literal

from pydantic import BaseModel, ConfigDict

CANNOT_TELL: Final = "cannot_tell"
YesOrNo = Literal["yes", "no", "cannot_tell"]
Lettering = Literal["none", "part_of_the_scene", "overlaid", "cannot_tell"]


class ReviewAnswer(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Traits(ReviewAnswer):
    figure: Literal["female", "male", "cannot_tell"]
    age: Literal["child", "young", "middle_aged", "old", "cannot_tell"]
    hair: Literal["bald", "short", "chin_length", "long", "tied", "cannot_tell"]
    hair_colour: Literal["black", "brown", "red", "blond", "grey", "cannot_tell"]
    glasses: YesOrNo
    beard: YesOrNo


class SeenPerson(ReviewAnswer):
    prominence: Literal["main", "background"]
    position: Literal["left", "center", "right", "cannot_tell"]
    facing: Literal["left", "right", "camera", "away", "cannot_tell"]
    traits: Traits


class SeenPicture(ReviewAnswer):
    people: tuple[SeenPerson, ...]
    is_everyone_listed: YesOrNo
    framing: Literal["extreme_wide", "wide", "medium", "medium_close", "close", "extreme_close", "cannot_tell"]
    hour: Literal["day", "twilight", "night", "cannot_tell"]
    lettering: Lettering
    panels: YesOrNo
    sheet_leftovers: YesOrNo


class SeenSheet(ReviewAnswer):
    traits: Traits
    is_one_individual: YesOrNo
    lettering: Lettering


class Phrase(ReviewAnswer):
    en: str
    ko: str


class Match(ReviewAnswer):
    picture: int
    in_reference: Phrase
    in_still: Phrase
    verdict: Literal["same", "different", "cannot_tell"]


class Matches(ReviewAnswer):
    references: tuple[Match, ...]


class SeenCue(ReviewAnswer):
    number: int
    is_visible: YesOrNo


class SeenCues(ReviewAnswer):
    things: tuple[SeenCue, ...]
