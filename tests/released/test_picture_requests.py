"""Paid pictures are stored under these hashes. If one changes, an upgrade would make users pay again.

Do not update a value: put new wording in a new pack.
"""

import pytest

from roadflow.core.hashing import digest
from roadflow.rules.prompts.pack import load_pack
from roadflow.stills.dependencies import inputs_first
from roadflow.stills.snapshot import EpisodeSnapshot
from tests.film import FilmFixture, contract_plan
from tests.stills.plans import random_plan


@pytest.mark.parametrize(
    ("model", "released"),
    [
        ("google:gemini-nano-banana-2.1", "88c4d44b473c52f2"),
        ("openai:gpt-image-2.6-flare", "8233f85c03ead07e"),
        ("comfyui:flux2-klein-4b.json", "41f0a0f0f5e50375"),
    ],
)
def test_pack_v1_gives_the_requests_that_it_always_gave(tmp_path, model, released):
    """Sketches are free, so theirs may change with the renderer."""
    film = FilmFixture(tmp_path, image=f'model = "{model}"', tables='[prompts]\npack = "v1"')
    digests = []
    for plan in (contract_plan(), random_plan(1, 40)):
        film.adopt(plan)
        resolved_pictures = inputs_first(EpisodeSnapshot.of(film.project, "ep01").stills)
        digests += sorted(
            request.digest
            for resolved in resolved_pictures
            if not resolved.failed_gates
            for request in resolved.requests
        )
    assert digest(digests)[:16] == released


def test_pack_v1_has_the_words_that_it_always_had():
    assert digest(dict(load_pack("v1").entries))[:16] == "48e9a98aec6a0ca2"
