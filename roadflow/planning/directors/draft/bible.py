"""The draft bible: locations and plates from headings, and the cast from speakers and exact names."""

from collections.abc import Iterator, Sequence

from roadflow.plan.bible import Bible, FreshIds, SceneBible, Wardrobe
from roadflow.plan.model import Entity, Plate
from roadflow.plan.screenplay import ElementKind, Scene
from roadflow.plan.vocabulary import EntityKind, TimeOfDay
from roadflow.planning.directors.draft.wording import DRAFT_STYLE, harmless, sentences_for
from roadflow.planning.directors.interface import BibleBrief
from roadflow.planning.directors.names import Names, ids_by_name, introduction, is_chorus, name_key


def draft_bible(brief: BibleBrief) -> Bible:
    ids, scenes = brief.fresh_ids(), brief.open_scenes
    known = [entity for entity in brief.entities if entity.kind is EntityKind.CHARACTER]
    newcomers = _introduced(list(_new_speakers(scenes, known, ids)), scenes)
    names, places = Names([*known, *newcomers]), _Places(brief, ids)
    times = dict(_times_of_day(brief.draft.screenplay.scenes))
    parts = {}
    for scene in scenes:
        old = brief.outdated.get(scene.key)
        part = old or places.part(scene, times[scene.key])
        worn = {member.id: member for member in reversed(part.cast)}
        cast = tuple(worn.get(id_) or Wardrobe(id=id_) for id_ in _cast(scene, names))
        parts[scene.key] = part.model_copy(update={"cast": cast})
    style = DRAFT_STYLE if brief.style is None else brief.style
    return Bible(style=style, entities=(*newcomers, *places.new_locations), plates=places.new_plates, scenes=parts)


def _new_speakers(scenes: Sequence[Scene], known: Sequence[Entity], ids: FreshIds) -> Iterator[Entity]:
    seen = {"", *ids_by_name(known)}
    for cue in (cue for scene in scenes for cue in scene.speakers):
        if name_key(cue) not in seen and not is_chorus(cue):
            seen.add(name_key(cue))
            yield _named(ids.entity(EntityKind.CHARACTER), EntityKind.CHARACTER, cue)


def _named(id_: str, kind: EntityKind, name: str) -> Entity:
    # The alias lets people rename the entity without its cue or heading losing it.
    return Entity(id=id_, kind=kind, name=name, description="", aliases=(name,))


def _introduced(characters: list[Entity], scenes: Sequence[Scene]) -> list[Entity]:
    names = Names(characters)
    described: dict[str, str] = {}
    for action in (each.text for scene in scenes for each in scene.elements if each.kind is ElementKind.ACTION):
        for naming in names.find(action):
            described.setdefault(naming.id, harmless(introduction(action, naming)).strip())
    return [each.model_copy(update={"description": described.get(each.id, "")}) for each in characters]


def _cast(scene: Scene, names: Names) -> list[str]:
    found: list[str | None] = []
    for element in scene.elements:
        found += map(names.speaker, element.speakers)
        if element.kind is ElementKind.ACTION:
            found += [naming.id for naming in names.find(element.text)]
    return [id_ for id_ in dict.fromkeys(found) if id_]


def _times_of_day(scenes: Sequence[Scene]) -> Iterator[tuple[str, TimeOfDay | None]]:
    """A heading whose time is no time of day, such as CONTINUOUS, goes on from the scene before."""
    time = None
    for scene in scenes:
        time = scene.time_of_day or (time if scene.time else None)
        yield scene.key, time


class _Places:
    """The project's locations and plates, which grow as headings need more."""

    def __init__(self, brief: BibleBrief, ids: FreshIds) -> None:
        self.new_locations: tuple[Entity, ...] = ()
        self.new_plates: tuple[Plate, ...] = ()
        self._ids = ids
        self._plates: dict[str, list[Plate]] = {}
        for plate in brief.plates:
            self._plates.setdefault(plate.location, []).append(plate)
        # A person's plan may call a place something other than its heading does.
        settled = (scene for scene in brief.draft.screenplay.scenes if scene.key in brief.settled)
        self._locations = {name_key(scene.location): brief.settled[scene.key].location for scene in settled}
        self._locations |= ids_by_name(entity for entity in brief.entities if entity.kind is EntityKind.LOCATION)

    def part(self, scene: Scene, time: TimeOfDay | None) -> SceneBible:
        location = self._location(scene.location.strip() or sentences_for(scene).unnamed_place)
        return SceneBible(location=location, plates=(self._plate(location, scene, time).id,))

    def _location(self, name: str) -> str:
        if name_key(name) not in self._locations:
            self.new_locations += (_named(self._ids.entity(EntityKind.LOCATION), EntityKind.LOCATION, name),)
            self._locations[name_key(name)] = self.new_locations[-1].id
        return self._locations[name_key(name)]

    def _plate(self, location: str, scene: Scene, time: TimeOfDay | None) -> Plate:
        chain = self._plates.setdefault(location, [])
        same_side = [
            plate for plate in chain if None in (scene.setting, plate.setting) or plate.setting is scene.setting
        ]
        for plate in same_side:
            if time is None or time is (plate.time or TimeOfDay.DAY):
                return plate
        sentences = sentences_for(scene)
        plate = Plate(
            id=self._ids.plate(location),
            location=location,
            parent=(same_side or chain)[0].id if chain else None,
            description=sentences.views[scene.setting] + sentences.times[time],
            time=time,
            setting=scene.setting,
        )
        chain.append(plate)
        self.new_plates += (plate,)
        return plate
