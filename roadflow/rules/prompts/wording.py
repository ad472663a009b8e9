"""What every pack's composer writes with: the pack's entries, names for ids, and a note of what was read."""

from roadflow.core.hashing import digest
from roadflow.plan.ids import Mention, defuse_ids, replace_mentions
from roadflow.plan.model import Plan, Shot
from roadflow.rules.prompts.pack import Pack
from roadflow.rules.references.payload import LabeledRefPayload
from roadflow.rules.references.phrases import defuse_phrases


class Wording:
    """The words for one request. It notes what it read, so that a stale picture can say what changed."""

    def __init__(self, plan: Plan, pack: Pack, payload: LabeledRefPayload, shot: Shot | None = None) -> None:
        self.plan = plan
        self.payload = payload
        self._pack = pack
        self._shot = shot
        self._read: dict[str, dict[str, str]] = {}

    def fixed(self, key: str, **values: object) -> str:
        return self._pack.text(f"pictures.{key}", **values)

    def term(self, field: str, value: str | None, **values: object) -> str:
        """The words for an enumerated value. There are none for one that the pack lacks, which a gate blocks."""
        return self.fixed(f"{field}.{value}", **values) if f"pictures.{field}.{value}" in self._pack.entries else ""

    def note(self, source: str, text: str, part: str = "") -> str:
        self._read.setdefault(source, {})[part] = text
        return text

    def inputs(self) -> dict[str, str]:
        return {source: digest(parts)[:12] for source, parts in self._read.items()}

    def number_of(self, id_: str) -> int | None:
        return next((number for number, each in self.payload.numbered() if id_ in each.stands_for), None)

    def label(self, text: str) -> str:
        """A name or a label is never read, so what looks like an id or a fixed phrase in one is only text."""
        return defuse_phrases(defuse_ids(text))

    def plain(self, text: str) -> str:
        """A description. An id in it becomes a name, because descriptions may mention each other."""
        return replace_mentions(text, self._named)

    def _named(self, mention: Mention) -> str | None:
        plate = self.plan.plate_by_id.get(mention.id)
        entity = self.plan.entity_by_id.get(plate.location if plate else mention.id)
        return self.note(f"{entity.kind} {entity.id}", self.label(entity.name), "name") if entity else None


def paragraphs(*blocks: str | list[str]) -> str:
    texts = (block if isinstance(block, str) else "\n".join(filter(None, block)) for block in blocks)
    return "\n\n".join(filter(None, texts))
