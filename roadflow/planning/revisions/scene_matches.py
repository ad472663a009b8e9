"""Finds each scene of a revised script in the draft before it, by content: numbers and order may all have changed."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from roadflow.core.hashing import digest
from roadflow.plan.screenplay import Element, ElementKind, Scene

# Percentages of shared characters. Unrelated English prose shares about 45.
_ALIKE = 65
_ALIKE_UNDER_ONE_HEADING = 55
_COMPARED_CHARS = 4000
_RARE_IN_SCENES = 8
_MOST_CANDIDATES = 6


@dataclass(frozen=True)
class Comparison:
    before: Sequence[Scene]
    after: Sequence[Scene]
    sources: Mapping[str, Scene]
    """By new key, the old scene that a scene comes from."""
    moved: tuple[str, ...]

    @property
    def added(self) -> list[Scene]:
        return [scene for scene in self.after if scene.key not in self.sources]

    @property
    def changed(self) -> list[Scene]:
        matched = (scene for scene in self.after if scene.key in self.sources)
        return [scene for scene in matched if content_hash(scene) != content_hash(self.sources[scene.key])]

    @property
    def removed(self) -> list[Scene]:
        kept = {scene.key for scene in self.sources.values()}
        return [scene for scene in self.before if scene.key not in kept]


def story_of(scene: Scene) -> list[Element]:
    """A transition gives nothing to draw, so it has no say in whether a scene changed."""
    return [element for element in scene.elements if element.kind is not ElementKind.TRANSITION]


def signature(element: Element) -> str:
    """Without spaces, as a line that is wrapped elsewhere can gain or lose one."""
    return f"{'/'.join(element.speakers)}|{element.off_camera:d}|{''.join(element.text.split())}"


def heading_key(scene: Scene) -> str:
    return "".join(scene.heading.casefold().split())


def content_hash(scene: Scene) -> str:
    return digest([heading_key(scene), *map(signature, story_of(scene))])[:20]


def equal_runs(before: Sequence[str], after: Sequence[str]) -> dict[int, int]:
    """A longest common subsequence, from each place in `after` to its place in `before`."""
    codes: dict[str, int] = {}
    old, new = ([codes.setdefault(item, len(codes)) for item in items] for items in (before, after))
    runs = (run for run in Indel.opcodes(old, new) if run.tag == "equal")
    return {run.dest_start + step: run.src_start + step for run in runs for step in range(run.src_end - run.src_start)}


def gaps(pairs: Mapping[int, int], old_count: int, new_count: int) -> Iterator[tuple[range, range]]:
    """The old and the new places between each two of these pairs, which are in order."""
    for (new, old), (next_new, next_old) in pairwise([(-1, -1), *sorted(pairs.items()), (new_count, old_count)]):
        yield range(old + 1, next_old), range(new + 1, next_new)


def compare(before: Sequence[Scene], after: Sequence[Scene]) -> Comparison:
    pairs = _identical(before, after)
    pairs |= _best(_alike(before, after, pairs))
    pairs |= _best(_rewritten_in_place(before, after, pairs))
    staying = _in_order(pairs)
    sources = {after[new].key: before[old] for new, old in sorted(pairs.items())}
    return Comparison(before, after, sources, tuple(after[new].key for new in sorted(pairs) if new not in staying))


def _identical(before: Sequence[Scene], after: Sequence[Scene]) -> dict[int, int]:
    """Twins, such as a recurring establishing shot, pair off in order, so that none seems to have moved."""
    old_hashes, new_hashes = [*map(content_hash, before)], [*map(content_hash, after)]
    pairs = equal_runs(old_hashes, new_hashes)
    waiting = defaultdict(list)
    for old in sorted(set(range(len(before))) - set(pairs.values()), reverse=True):
        waiting[old_hashes[old]].append(old)
    for new, hash_ in enumerate(new_hashes):
        if new not in pairs and waiting[hash_]:
            pairs[new] = waiting[hash_].pop()
    return pairs


Scored = Iterator[tuple[float, int, int]]


def _alike(before: Sequence[Scene], after: Sequence[Scene], pairs: Mapping[int, int]) -> Scored:
    """Only scenes that share rare word pairs are compared, which keeps this near linear."""
    holders = defaultdict(list)
    for old in sorted(set(range(len(before))) - set(pairs.values())):
        for mark in _marks(before[old]):
            holders[mark].append(old)
    for new in (new for new in range(len(after)) if new not in pairs):
        rare = (holders[mark] for mark in _marks(after[new]) if len(holders[mark]) <= _RARE_IN_SCENES)
        for old, _ in Counter(old for olds in rare for old in olds).most_common(_MOST_CANDIDATES):
            one_heading = heading_key(before[old]) == heading_key(after[new])
            likeness = max(_likeness(before[old], after[new]), _containment(before[old], after[new]))
            if likeness >= (_ALIKE_UNDER_ONE_HEADING if one_heading else _ALIKE):
                yield likeness + 10 * one_heading, new, old


def _marks(scene: Scene) -> Iterable[object]:
    return dict.fromkeys([heading_key(scene), *pairwise(scene.text.split()), *map(signature, story_of(scene))])


def _likeness(old: Scene, new: Scene) -> float:
    return fuzz.ratio(old.text[:_COMPARED_CHARS], new.text[:_COMPARED_CHARS]) if old.text or new.text else 0


def _containment(old: Scene, new: Scene) -> float:
    """How much of the shorter scene is in the longer, word for word: a scene may be cut to a third, or trebled."""
    one, other = ({*map(signature, story_of(scene))} for scene in (old, new))
    shorter = min(sum(map(len, one)), sum(map(len, other)))
    return 90 * sum(map(len, one & other)) / shorter if len(one & other) > 1 else 0


def _rewritten_in_place(before: Sequence[Scene], after: Sequence[Scene], pairs: Mapping[int, int]) -> Scored:
    """Between the same neighbours and under the same heading, it is the same scene whatever its words."""
    taken = set(pairs.values())
    for old_gap, new_gap in gaps(_in_order(pairs), len(before), len(after)):
        olds, news = [old for old in old_gap if old not in taken], [new for new in new_gap if new not in pairs]
        runs = equal_runs([heading_key(before[old]) for old in olds], [heading_key(after[new]) for new in news])
        yield from ((1, news[new], olds[old]) for new, old in runs.items())


def _best(scored: Scored) -> dict[int, int]:
    pairs: dict[int, int] = {}
    taken = set()
    for _, new, old in sorted(scored, key=lambda each: (-each[0], abs(each[1] - each[2]), each[1])):
        if new not in pairs and old not in taken:
            pairs[new] = old
            taken.add(old)
    return pairs


def _in_order(pairs: Mapping[int, int]) -> dict[int, int]:
    """The most pairs that keep their order. The rest have moved."""
    ends: list[int] = []
    behind: dict[int, int | None] = {}
    for new in sorted(pairs):
        length = bisect_left(ends, pairs[new], key=pairs.__getitem__)
        behind[new] = ends[length - 1] if length else None
        ends[length : length + 1] = [new]
    staying = {}
    last = ends[-1] if ends else None
    while last is not None:
        staying[last], last = pairs[last], behind[last]
    return staying
