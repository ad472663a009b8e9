"""What a card opens onto. It goes into the page as JSON, and `viewer.js` lays it out when it is asked for."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from roadflow.core.pictures import Picture
from roadflow.plan.ids import LOOK_ID, split_look
from roadflow.plan.model import CastMember, Plan, Shot
from roadflow.plan.vocabulary import Presence
from roadflow.reports.board.captions import name_of, readable_text
from roadflow.reports.board.cards import is_sketch
from roadflow.reports.board.labels import key_of
from roadflow.reports.board.links import CAST_PAGE, Links, anchor
from roadflow.rules.records import Take
from roadflow.rules.references.payload import Reference
from roadflow.rules.references.roles import RefRole
from roadflow.stills.out.documents import check_entries
from roadflow.stills.resolved import ResolvedPicture
from roadflow.stills.snapshot import EpisodeSnapshot

Json = dict[str, Any]
_BARE = re.compile(r"[\w.:-]+")
_SPACED = re.compile(r"[\w.:,()' -]+")


@dataclass(frozen=True)
class Details:
    snapshot: EpisodeSnapshot
    links: Links

    def of(self, resolved: ResolvedPicture) -> Json:
        shot, shown = resolved.spec.shot, resolved.shown
        return {
            "name": resolved.name,
            "argument": shell_argument(resolved.name),
            "shown": shown.number if shown else None,
            "held": resolved.is_held,
            "prompts": resolved.spec.prompts,
            "variations": [readable_text(self.snapshot.plan, shot, each) for each in shot.variations] if shot else [],
            "lines": shot.lines if shot else None,
            "staging": list(_staging(self.snapshot.plan, shot)) if shot else [],
            "references": [self._reference(reference) for reference in resolved.payload],
            "passedOver": self._passed_over(resolved),
            "checks": [
                [each.name, list(map(asdict, each.findings))] for each in check_entries(self.snapshot, resolved)
            ],
            "takes": [self._take(resolved, take) for take in resolved.takes],
            "users": [[user.spec.subject, self.links.card(user.owner)] for user in self.links.users(resolved.owner)],
        }

    def _reference(self, reference: Reference) -> Json:
        return {
            "role": reference.role,
            "subject": reference.subject,
            "label": reference.label,
            "required": reference.required,
            "thumbnail": self.links.thumbnail(reference.picture),
            "link": self._link(reference),
        }

    def _link(self, reference: Reference) -> str | None:
        if reference.owner or reference.picture is None:
            return self.links.card(reference.owner)
        if reference.role is RefRole.FALLBACK:
            return self.links.brought(reference.picture)
        return f"{CAST_PAGE}{anchor(reference.subject)}"

    def _passed_over(self, resolved: ResolvedPicture) -> list[Json]:
        selection = resolved.spec.selection
        return [
            {"subject": each.subject, "label": _subject_name(self.snapshot.plan, each.subject), "reason": each.reason}
            for each in ((*selection.background, *selection.others) if selection else ())
            if not each.attached
        ]

    def _take(self, resolved: ResolvedPicture, take: Take) -> Json:
        image = self.links.take(resolved, take)
        return {
            "number": take.number,
            "image": image,
            "thumbnail": self.links.thumbnail(take.picture) if image else None,
            "variation": take.variation,
            "chosen": take == resolved.chosen,
            "marks": [mark for mark, holds in _take_marks(resolved, take).items() if holds],
            "receipt": self._receipt(resolved, take),
        }

    def _receipt(self, resolved: ResolvedPicture, take: Take) -> Json | None:
        if (receipt := take.record.receipt) is None:
            return None
        is_as_planned = receipt.prompt in resolved.spec.prompts
        return {
            "model": receipt.model,
            # A prompt that is on the page already goes by its index, which halves the page.
            "prompt": resolved.spec.prompts.index(receipt.prompt) if is_as_planned else receipt.prompt,
            "rewrites": [
                {"refusal": each.refusal, "text": self._readable(resolved, each.text)} for each in receipt.rewrites
            ],
            "references": [
                {
                    "role": each.role,
                    "subject": each.subject,
                    "sha256": each.sha256,
                    "thumbnail": self.links.thumbnail(Picture.named(each.picture)) if each.picture else None,
                }
                for each in self.snapshot.attached(take) or ()
            ],
        }

    def _readable(self, resolved: ResolvedPicture, text: str) -> str:
        return readable_text(self.snapshot.plan, resolved.spec.shot, text) if resolved.spec.shot else text


def shell_argument(argument: str) -> str:
    """A look's state is free text. Double quotes suit every shell, where nothing in them would be expanded."""
    if _BARE.fullmatch(argument):
        return argument
    return f'"{argument}"' if _SPACED.fullmatch(argument) else shlex.quote(argument)


def _take_marks(resolved: ResolvedPicture, take: Take) -> dict[str, bool]:
    return {
        "chosen": take == resolved.chosen and not take.approved,
        "approved": take.approved,
        "own": take.is_own,
        "outdated": not resolved.fits(take),
        "draft_sketch": is_sketch(take),
    }


def _subject_name(plan: Plan, subject: str) -> str:
    return name_of(plan, split_look(subject)[0] if LOOK_ID.fullmatch(subject) else subject)


def _staging(plan: Plan, shot: Shot) -> Iterator[Json]:
    """A fact is the user's words, or a label's key followed by its value, if it takes one."""
    for member in shot.cast:
        yield {"name": name_of(plan, member.id), "facts": list(filter(None, _member_facts(plan, member)))}
    for prop in shot.props:
        facts = [prop.position and [key_of(prop.position)], prop.orientation]
        yield {"name": name_of(plan, prop.id), "facts": list(filter(None, facts))}


def _member_facts(plan: Plan, member: CastMember) -> list[object]:
    placed = [None if member.presence is Presence.IN_FRAME else member.presence, member.position, member.depth]
    return [
        member.outfit and name_of(plan, member.outfit),
        member.state,
        *([key_of(each)] for each in placed if each),
        member.facing and [f"facing.{member.facing}"],
        member.moving and [f"moving.{member.moving}"],
        member.gaze_target and ["gaze", name_of(plan, member.gaze_target)],
    ]
