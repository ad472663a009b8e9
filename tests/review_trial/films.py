"""A film of 30 stills, of which 15 were drawn with a fault that the plan does not have.

The pictures are sketches with no name tags, footer or notes, adopted as a user's own, as review leaves sketches out.
"""

import copy
import io
import random
from unittest import mock

from PIL import Image, ImageDraw, ImageFont

from roadflow.stills.choices import use_picture
from roadflow.stills.snapshot import EpisodeSnapshot
from tests.film import FilmFixture, shot

FAULTS = {"count": 4, "sides": 4, "person": 4, "lettering": 3}
CAUGHT_BY = {"count": {"too_many", "too_few"}, "sides": {"side"}, "person": {"person"}, "lettering": {"lettering"}}
_PEOPLE = {
    "C01": ("female", 28, "long", False, False),
    "C02": ("male", 45, "short", False, True),
    "C03": ("male", 70, "bald", True, False),
    "C04": ("female", 40, "bob", True, False),
    "C05": ("male", 25, "short", False, False),
    "C06": ("female", 66, "tied", False, False),
}
_PLACES = {"L07": ("office", "interior", "day"), "L08": ("street", "exterior", "night")}
_SEATS = {1: ["center"], 2: ["left", "right"], 3: ["left", "center", "right"]}
_LETTERING = ("SCENE 12 TAKE 3", "stock preview", "Reference image 2")


def cases(seed):
    """For each still, its planted fault or `None`, its shot, and the shot that is really drawn."""
    dice = random.Random(seed)
    faults = [fault for fault, count in FAULTS.items() for _ in range(count)]
    faults += [None] * len(faults)
    dice.shuffle(faults)
    used = set()
    for number, fault in enumerate(faults, 1):
        people, drawn, *view = _case(dice, fault)
        while (*drawn, *view) in used:  # Equal pictures would be one question.
            people, drawn, *view = _case(dice, fault)
        used.add((*drawn, *view))
        yield fault, _shot(number, people, *view), _shot(number, drawn, *view)


def _case(dice, fault):
    *people, stranger = dice.sample(sorted(_PEOPLE), (2 if fault == "sides" else dice.choice((1, 2, 2, 3))) + 1)
    drawn = list(people)
    if fault == "sides":
        drawn.reverse()
    elif fault == "person":
        drawn[dice.randrange(len(drawn))] = stranger
    elif fault == "count":
        drawn = drawn[:-1] if len(drawn) == 3 or (len(drawn) == 2 and dice.random() < 0.5) else [*drawn, stranger]
    return people, drawn, dice.choice(sorted(_PLACES)), dice.choice(("wide", "medium", "medium"))


def _shot(number, people, place, framing):
    cast = [{"id": id_, "position": seat} for id_, seat in zip(people, _SEATS[len(people)], strict=True)]
    return shot(number, 1, f"{' and '.join(people)} wait.", framing, place, plate=f"{place}B01", cast=cast)


def _plan(shots):
    fields = ("figure", "age", "hair", "glasses", "beard")
    people = [_entity(id_, "character", **dict(zip(fields, each, strict=True))) for id_, each in _PEOPLE.items()]
    places = [_entity(id_, "location", place_kind=kind) for id_, (kind, _, _) in _PLACES.items()]
    plates = [
        {"id": f"{id_}B01", "location": id_, "description": f"The {kind}.", "setting": setting, "time": time}
        for id_, (kind, setting, time) in _PLACES.items()
    ]
    return {"format": 1, "style": "Ink.", "entities": people + places, "plates": plates, "shots": copy.deepcopy(shots)}


def _entity(id_, kind, **fields):
    return {"id": id_, "kind": kind, "name": f"Name{id_[1:]}", "description": f"A {kind}.", **fields}


def planted_film(folder, seed, tables, count=None):
    """The film, and each still's fault by its label."""
    faults, planned, drawn = zip(*list(cases(seed))[:count], strict=True)
    studio = FilmFixture(folder / "drawn", plan=_plan(list(drawn)))
    with (
        mock.patch("roadflow.providers.sketch.drawing.add_footer"),
        mock.patch("roadflow.providers.sketch.marks.Pinboard.pin"),
    ):
        studio.make()
    film = FilmFixture(folder / "film", plan=_plan(list(planned)), tables=tables)
    snapshot, sketches = EpisodeSnapshot.of(film.project, "ep01"), EpisodeSnapshot.of(studio.project, "ep01")
    pictures = {each.spec.subject: each.picture for each in (*sketches.subjects, *sketches.stills)}
    by_label = {each.spec.subject: fault for each, fault in zip(snapshot.stills, faults, strict=True)}
    for index, each in enumerate((*snapshot.subjects, *snapshot.stills)):
        if picture := pictures.get(each.spec.subject):
            words = _LETTERING[index % 3] if by_label.get(each.spec.subject) == "lettering" else ""
            _bare(studio.project.pictures.get(picture), words).save(folder / "picture.png", compress_level=1)
            use_picture(snapshot, each, folder / "picture.png")
    return film, by_label


def _bare(data, words):
    """Only the pixels, as a sketch's file carries notes on who is in it."""
    sketch = Image.open(io.BytesIO(data)).convert("RGB")
    image = Image.frombytes("RGB", sketch.size, sketch.tobytes())
    font = ImageFont.load_default(22)
    ImageDraw.Draw(image).text((24, image.height - 48), words, "white", font, stroke_width=1, stroke_fill="black")
    return image
