"""Paid answers are stored under these hashes. If one changes, an upgrade would make users buy their plans again.

Do not update `text_requests.json`: put new wording, fields or enum values in a new pack. The model's answers are played
back from that file too, so the hashes depend on nothing but the product.
"""

import pytest

from tests.loopback.text import failure
from tests.released.conversations import CONVERSATIONS, hashes, topic_of
from tests.released.projects import folder_at, recorded

RELEASED = recorded("text_requests.json")
# Between them, these two reach every step of the director and of grounding.
QUICK = ("repair_after_review", "grounding")


@pytest.mark.parametrize(
    "name", [pytest.param(each, marks=() if each in QUICK else pytest.mark.slow) for each in RELEASED]
)
def test_pack_v1_asks_what_it_always_asked(tmp_path, name):
    (route, act), released = CONVERSATIONS[name], RELEASED[name]

    def play_back(call):
        unknown = failure(400, "invalid_request_error", f"the release never sent this material: {call.material}")
        return released["answers"].get(topic_of(call)) or unknown(call)

    with folder_at(tmp_path, play_back, route) as folder:
        act(folder.create())
    assert hashes(folder) == {"stored": released["stored"], "sent": released["sent"]}
