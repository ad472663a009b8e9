import pytest

from roadflow import Film
from tests.film import FilmFixture, part, previous, shot, small_plan


def editing_plan():
    """Scene 1 is a master, a medium shot on it, and a close-up on that."""
    plan = small_plan()
    cast = [{"id": "C02", "outfit": "O03"}]
    part(plan, "S1_Shot2").update(framing="medium", dialogue=[{"speaker": "서연", "text": "왔어?"}])
    close = shot(1, 3, "C02O03 nods.", "close", cast=cast, previous=previous("S1_Shot2"))
    plan["shots"].insert(2, close)
    return plan


class Editor(FilmFixture):
    def __init__(self, root, server=None):
        super().__init__(root, server, editing_plan())
        self.film = Film(self.project)

    def stored(self, episode="ep01"):
        return self.project.revision(episode).plan

    def shot(self, label, episode="ep01"):
        return self.stored(episode).shot_by_label[label]

    def labels(self):
        return list(self.stored().shot_by_label)


@pytest.fixture
def editor(tmp_path):
    return Editor(tmp_path)
