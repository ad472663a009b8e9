"""The four questions of a review. Their wording has a version of its own, apart from the prompt packs."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Generic, TypeVar

from roadflow.core.hashing import digest
from roadflow.core.pictures import Picture
from roadflow.rules.prompts.pack import Pack, read_entries
from roadflow.rules.review.answers import Matches, ReviewAnswer, SeenCues, SeenPicture, SeenSheet

VERSION = "v1"
Seen_co = TypeVar("Seen_co", bound=ReviewAnswer, covariant=True)


class Aspect(StrEnum):
    WARDROBE = "wardrobe"
    PROP = "prop"
    PLACE = "place"


@dataclass(frozen=True)
class Inquiry(Generic[Seen_co]):
    topic: str
    shape: type[Seen_co]
    pictures: tuple[Picture, ...]
    material: str
    numbers: tuple[int, ...] = ()
    """Those that the answer must speak of."""

    @cached_property
    def key(self) -> str:
        """It needs neither the pictures' bytes nor a model, so a view can find the answer."""
        return digest([VERSION, self.topic, self.material, [each.sha256 for each in self.pictures]])

    @property
    def instructions(self) -> str:
        words = review_wording()
        shared = {part: words.text(f"review.{part}") for part in ("traits", "lettering")}
        return words.text(f"review.{self.topic}", **shared)

    def problems(self, answer: ReviewAnswer) -> list[str]:
        given = [each.picture for each in answer.references] if isinstance(answer, Matches) else []
        given += [each.number for each in answer.things] if isinstance(answer, SeenCues) else []
        unanswered = review_wording().text("review.unanswered", numbers=list(self.numbers))
        return [] if sorted(given) == list(self.numbers) else [unanswered]


@cache
def review_wording() -> Pack:
    path = Path(__file__).with_name(f"{VERSION}.toml")
    return Pack(VERSION, {key.removeprefix(f"{VERSION}."): text for key, text in read_entries(path)}, (path,))


def about_picture(picture: Picture) -> Inquiry[SeenPicture]:
    """It is the same for every picture: a model that is told what to expect sees it."""
    return Inquiry("picture", SeenPicture, (picture,), review_wording().text("review.look"))


def about_sheet(picture: Picture) -> Inquiry[SeenSheet]:
    return Inquiry("sheet", SeenSheet, (picture,), review_wording().text("review.look"))


def about_matches(still: Picture, references: Sequence[tuple[Aspect, Picture]]) -> Inquiry[Matches]:
    listed = {number: aspect for number, (aspect, _) in enumerate(references, start=2)}
    material = json.dumps([{"picture": number, "compare": aspect} for number, aspect in listed.items()])
    return Inquiry("matches", Matches, (still, *(picture for _, picture in references)), material, tuple(listed))


def about_cues(picture: Picture, cues: Sequence[str]) -> Inquiry[SeenCues]:
    listed = dict(enumerate(cues, start=1))
    material = json.dumps([{"number": number, "thing": cue} for number, cue in listed.items()], ensure_ascii=False)
    return Inquiry("cues", SeenCues, (picture,), material, tuple(listed))
