"""What every change to an episode starts with: a sound id, and the lease that makes changes take turns."""

import unicodedata

from roadflow.core.errors import InputError
from roadflow.plan.ids import checked_episode_id
from roadflow.project import Project

BIBLE_LEASE = "bible"
"""One for the project, so that two episodes never hand out the same id."""


def distinct_episode_id(project: Project, episode: str) -> str:
    """An id becomes a folder name, and macOS and Windows ignore letter case in those."""
    episode = checked_episode_id(unicodedata.normalize("NFC", episode))
    for known in project.ledger.episodes.ids():
        if known != episode and known.casefold() == episode.casefold():
            cause = f"the episode {known} exists, and {episode} differs from it only in letter case"
            raise InputError(cause, fix=f"write {known}, or choose another id")
    return episode


def plan_lease(episode: str) -> str:
    return f"plan:{episode}"
