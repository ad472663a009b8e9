"""A snapshot that reuses earlier work equals one that reuses none, whatever has changed and whoever changed it."""

import copy
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from roadflow import Film
from roadflow.plan.language import Language
from roadflow.project import Project
from roadflow.rules.prompts.pack import pack_versions
from roadflow.rules.records import Failure, Sent, TakeRecord
from roadflow.stills import kept
from roadflow.stills.inputs import inputs_of
from roadflow.stills.inventory import LiveInventory
from roadflow.stills.resolver import Resolver
from roadflow.stills.snapshot import EpisodeSnapshot
from tests.film import CONTRACT, FilmFixture, contract_plan, part, small_plan


def seen(snapshot):
    return [
        (
            (each.name, each.version, each.digests, each.payload, each.takes, each.due, each.spec.inputs),
            (snapshot.reasons(each), snapshot.reason(each, Language.KO), snapshot.cautions(each)),
        )
        for each in (*snapshot.stills, *snapshot.subjects)
    ]


def cold(root):
    project = Project.open(root)
    return EpisodeSnapshot(Resolver(project, project.revision("ep01"), LiveInventory(project.ledger, project.pictures)))


class Changes:
    """Made through other connections than the warm film's, as another process would make them."""

    def __init__(self, fixture, seed, pack):
        self.fixture, self.random, self.pack = fixture, random.Random(seed), f'[prompts]\npack = "{pack}"'
        self.plans = [fixture.plan]

    def any(self):
        changes = [self.subject, self.shot, self.whole_plan, self.undo, self.take, self.answer, self.file, self.setting]
        self.random.choices(changes, [6, 5, 2, 1, 4, 2, 1, 1])[0]()

    def words(self):
        return self.random.choice(["tall", "like C02", "beside P03", "near L09B01", "Z", "P99", "with Do-jin"])

    def adopt(self, plan):
        self.plans.append(plan)
        self.fixture.adopt(plan)

    def subject(self):
        plan = copy.deepcopy(self.fixture.plan)
        subject = self.random.choice([*plan["entities"], *plan["plates"]])
        if "kind" in subject:
            subject[self.random.choice(["name", "description"])] = f"{self.words()} {subject['id'].lower()}"
        else:
            subject.update(self.random.choice([{"description": self.words()}, {"time": "dusk"}]))
        self.adopt(plan)

    def shot(self):
        plan = copy.deepcopy(self.fixture.plan)
        shot = self.random.choice(plan["shots"])
        moved = [each | {"position": self.random.choice(["left", "right"])} for each in shot.get("cast", [])]
        edits = [{"prompt": f"{shot['prompt']} {self.words()}"}, {"framing": "close"}, {"cast": moved}, {"cast": []}]
        shot.update(self.random.choice(edits))
        self.adopt(plan)

    def whole_plan(self):
        fixed = [{"description": self.words(), "framings": ["wide", "medium", "close"]}]
        scene = {
            "scene": self.random.choice(self.fixture.plan["shots"])["scene"],
            "heading": "",
            "fixed_elements": fixed,
        }
        self.adopt(self.fixture.plan | self.random.choice([{"style": self.words()}, {"scenes": [scene]}]))

    def undo(self):
        self.adopt(self.random.choice(self.plans))

    def picture(self):
        snapshot = EpisodeSnapshot.of(self.fixture.project, "ep01")
        return snapshot, self.random.choice([*snapshot.stills, *snapshot.subjects])

    def stored(self):
        return self.fixture.project.pictures.put((CONTRACT / "mood.png").read_bytes() + self.random.randbytes(4))

    def take(self):
        takes = self.fixture.project.ledger.takes
        for snapshot, resolved in (self.picture() for _ in range(4)):
            record = TakeRecord(inputs=inputs_of(snapshot.resolver, resolved))
            take = takes.add(resolved.owner, self.stored(), record, request=resolved.digests[0], attempt=1)
            if self.random.random() < 0.5:
                takes.choose(self.random.choice([take, *resolved.takes]), approved=self.random.random() < 0.5)

    def answer(self):
        answers, request = self.fixture.project.ledger.answers, self.picture()[1].digests[0]
        if result := self.random.choice([None, "refused", self.stored()]):
            answers.keep_image(request, 1, result, Sent(model="sketch", prompt="", hashes=()))
        else:
            answers.keep_failure(Failure(request, 1, "order", self.words(), ""))

    def file(self):
        for name in sorted(self.fixture.stored_pictures())[:1]:
            (self.fixture.root / self.fixture.project.pictures.blobs.place(name)).unlink()

    def setting(self):
        image = self.random.choice(['aspect_ratio = "4:3"', "max_references = 2", ""])
        self.fixture.configure(image=image, tables=self.pack)


@pytest.mark.slow
@pytest.mark.parametrize("pack", pack_versions())
@pytest.mark.parametrize("seed", range(2))
def test_a_warm_snapshot_equals_a_cold_one(tmp_path, seed, pack):
    fixture = FilmFixture(tmp_path, plan=contract_plan(), tables=f'[prompts]\npack = "{pack}"')
    warm, changes = Film.open(tmp_path), Changes(fixture, seed, pack)
    for step in range(30):
        changes.any()
        assert seen(warm.snapshot("ep01")) == seen(cold(tmp_path)), step


def test_only_what_an_edit_touches_is_worked_out_again(tmp_path):
    fixture, film = FilmFixture(tmp_path, plan=small_plan()), Film.open(tmp_path)
    before = film.snapshot("ep01")
    assert film.snapshot("ep01") is before and before.stills
    fixture.edit("O03", description="a grey suit")
    pairs = zip(before.stills, film.snapshot("ep01").stills, strict=True)
    assert [was is now for was, now in pairs] == [False, False, True, True]


def test_an_entity_that_only_a_description_names_is_followed_too(tmp_path):
    plan = small_plan()
    part(plan, "L11")["description"] = "a shelter, lit by P07"
    fixture, film = FilmFixture(tmp_path, plan=plan), Film.open(tmp_path)
    assert film.status("ep01")
    part(plan, "P07")["name"] = "storm lantern"
    fixture.adopt(plan)
    assert "storm lantern" in film.snapshot("ep01").stills[3].spec.prompts[0]


def test_threads_that_read_during_edits_each_see_one_whole_revision(tmp_path):
    fixture, film = FilmFixture(tmp_path, plan=small_plan()), Film.open(tmp_path)

    def is_whole(_):
        snapshot = film.snapshot("ep01")
        return [each.spec.shot for each in snapshot.stills] == list(snapshot.plan.shots)

    with ThreadPoolExecutor(4) as pool:
        readers = pool.map(is_whole, range(40))
        for lens_mm in range(20, 28):
            fixture.edit("S1_Shot1", lens_mm=lens_mm)
        assert all(readers)
    assert seen(film.snapshot("ep01")) == seen(cold(tmp_path))


def test_old_plans_are_let_go(tmp_path, monkeypatch):
    monkeypatch.setattr(kept, "MOST_PLANS", 2)
    fixture, film = FilmFixture(tmp_path, plan=small_plan()), Film.open(tmp_path)
    specs = []
    for label in ("S3_Shot1", "S2_Shot1", "S1_Shot2", "S1_Shot2"):
        fixture.edit(label, lens_mm=20 + len(specs))
        specs.append(film.snapshot("ep01").stills[2].spec)
    assert specs[1] is specs[2] is not specs[3]
    assert specs[3].shot.lens_mm == part(fixture.plan, "S2_Shot1")["lens_mm"]


@pytest.mark.slow
def test_the_mark_changes_with_all_that_a_view_shows_whichever_process_changed_it(tmp_path):
    fixture, film = FilmFixture(tmp_path, plan=small_plan()), Film.open(tmp_path)
    marks = [film.mark()]
    for change in (
        lambda: fixture.edit("S3_Shot1", sound="rain"),
        lambda: fixture.make("S3_Shot1"),
        lambda: fixture.start("approve", "ep01.S3_Shot1").communicate(timeout=60),
        lambda: fixture.project.ledger.answers.keep_failure(Failure("request", 1, "order", "busy", "")),
        lambda: fixture.run("comment", "ep01.S3_Shot1", "Too dark."),
        lambda: fixture.run("resolve", 1),
        lambda: fixture.configure(top='language = "ko"'),
    ):
        assert film.status("ep01") and film.mark() == marks[-1]
        change()
        assert film.mark() not in marks
        marks.append(film.mark())
        assert seen(film.snapshot("ep01")) == seen(cold(tmp_path))
