"""The look of the whole film."""

import os
from dataclasses import dataclass

from roadflow.api.base import PathName
from roadflow.api.edits import Base, Edited, EditOperations
from roadflow.core.errors import InputError
from roadflow.core.pictures import own_picture
from roadflow.plan.language import Language, language_of
from roadflow.plan.model import Plan
from roadflow.planning import styles
from roadflow.rules.prompts.packs import COMPOSERS


@dataclass(frozen=True)
class EpisodeStyle:
    episode: str
    style: str
    image: str | None
    """The file name of the picture of the look."""


@dataclass(frozen=True)
class Styles:
    in_use: list[EpisodeStyle]
    named: dict[str, str]
    """Those that `set_style` takes by name, with their words."""


class StyleOperations(EditOperations):
    def styles(self) -> Styles:
        project = self._project()
        plans = {episode: revision.plan for episode, revision in project.ledger.episodes.plans().items()}
        language = next((language_of(project.settings, plan) for plan in plans.values()), Language.EN)
        in_use = [
            EpisodeStyle(episode, plan.style, plan.style_image and own_picture(plan.style_image)[1])
            for episode, plan in plans.items()
        ]
        return Styles(in_use, {name: words[language] for name, words in styles.named_styles().items()})

    def set_style(
        self,
        name: str | None = None,
        *,
        text: str | None = None,
        image: PathName | None = None,
        base: Base = None,
        author: str | None = None,
    ) -> Edited:
        """Set every episode's style to a named one, to `text`, or to the first followed by the second.

        `image` is a picture of the look, which is copied in, and `""` removes it. Later episodes take both.
        """
        project, path = self._project(), None if image is None else os.fspath(image)
        if path and "style_image" not in COMPOSERS[project.pack.version].vocabulary.fields[Plan]:
            fix = "set prompts.pack to a newer pack; `roadflow render EP --dry-run --pack v2` prices that"
            raise InputError(f"prompt pack {project.pack.version} cannot use a picture of the look", fix)
        return self._edit(lambda plans: styles.set_style(plans, project.settings, name, text, path), (), base, author)
