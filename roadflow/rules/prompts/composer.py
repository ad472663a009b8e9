"""What a pack's code gives the rules. References and gates are the same for every pack, and the words are its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from roadflow.plan.model import Plan, Shot
from roadflow.rules.prompts.pack import Pack
from roadflow.rules.prompts.vocabulary import Vocabulary
from roadflow.rules.records import PersonInStill
from roadflow.rules.references.payload import LabeledRefPayload


@dataclass(frozen=True)
class Composition:
    texts: tuple[str, ...]
    """The part of each prompt that a rewrite may change. The main one comes first."""
    prompts: tuple[str, ...]
    captions: tuple[str, ...]
    inputs: Mapping[str, str]
    """A short hash of each thing that was read, by its name in words. It explains staleness."""
    compose: Callable[[str], str]
    """The final prompt for another text."""


@dataclass(frozen=True)
class Composer:
    """It passes over what its vocabulary lacks, without failing: `prompt_residue` blocks that picture.

    Of the plan it may read its own fields, the shot, its scene's entry, its previous shot, and the entities and plates
    that those name by id, however indirectly. A composition is kept for as long as these stay the same.
    """

    vocabulary: Vocabulary
    still: Callable[[Plan, Pack, LabeledRefPayload, Shot, tuple[PersonInStill, ...]], Composition]
    """The last argument is the people in the previous still."""
    subject: Callable[[Plan, Pack, LabeledRefPayload, str], Composition]
    """The sheet of a look or a prop, or a plate, by its id."""
    people_in: Callable[[Plan, Pack, Shot], tuple[PersonInStill, ...]]
