"""What must hold, whatever people do and whoever dies."""

from collections import Counter

from roadflow import InputError
from roadflow.core.hashing import sha256
from tests.api.sequences.crew import EPISODE
from tests.reports.board.films import cards_on

PAID = ("done", "lost", "in_flight")


class Promises:
    def __init__(self, crew):
        self.crew, self.project = crew, crew.desk.project
        self.project_cap_usd = self.project.settings.max_cost_usd
        self._takes = set()

    def hold(self):
        is_idle, calls = self.crew.is_idle, self.crew.desk.ledger_calls()
        self._nothing_is_bought_twice(calls)
        self._no_take_is_lost()
        self._choices_stand()
        self._caps_hold(calls)
        if is_idle:
            self._every_call_is_accounted_for(calls)
            self._views_agree()

    def _nothing_is_bought_twice(self, calls):
        """An answer is bought again only after a kill, and then by another order. A retake buys one for a picture."""
        paid = [call for call in calls if call.outcome in PAID]
        spared = [call for call in paid if call.outcome == "done"]
        assert _repeated((call.answers, call.attempt) for call in spared) == []
        assert _repeated((call.order_id, call.answers, call.attempt) for call in paid) == []
        retakes = {call.order_id: self.project.ledger.retakes.of(call.order_id) for call in spared}
        asks = {order: retake.id if retake else order for order, retake in retakes.items()}
        assert _repeated((asks[call.order_id], call.subject, call.answers) for call in spared) == []

    def _no_take_is_lost(self):
        takes = {(take.owner, take.number, take.picture.name) for take in self.project.ledger.takes.of()}
        assert self._takes <= takes and {name for *_, name in takes} <= self.project.pictures.intact()
        self._takes = takes

    def _choices_stand(self):
        snapshot = self.crew.snapshot()
        present = {each.owner: each for each in (*snapshot.stills, *snapshot.subjects)}
        for owner, (number, approved) in self.crew.choices.items():
            take = self.project.ledger.takes.of(owner)[number - 1]
            assert (take.picked, take.approved) == (True, approved), owner
            if owner in present and (take.is_held or present[owner].fits(take)):
                assert present[owner].chosen.number == number, owner

    def _caps_hold(self, calls):
        assert _counted_usd(calls) <= self.project_cap_usd + 1e-9
        for _, options in self.crew.questions:
            question = options["agreed"]
            own = [call for call in calls if call.order_id == question.order.id]
            assert _counted_usd(own) <= (options["max_cost_usd"] or self.project_cap_usd) + 1e-9
            assert sum(call.outcome != "refused" for call in own) <= question.price.image_calls

    def _every_call_is_accounted_for(self, calls):
        """What the provider saw is what the ledger says, but for the calls of workers that were killed."""
        cut_off = [call for call in calls if call.outcome in ("lost", "in_flight")]
        assert all(call.outcome == "lost" and call.process in self.crew.workers.killed for call in cut_off)
        assert 0 <= len(calls) - len(self.crew.desk.server.calls) <= len(cut_off)
        answered = {each.picture.sha256 for each in self.project.ledger.answers.images() if each.picture}
        assert len(set(map(sha256, self.crew.painted)) - answered) <= len(cut_off)
        agreed = {options["agreed"].order.id for _, options in self.crew.questions}
        assert {call.order_id for call in calls} <= agreed
        for render in self.crew.renders:
            if not isinstance(render.future.exception(), InputError):  # Its target has left the plan.
                error = render.future.result().error
                assert error is None or error.code == "cost.cap", error

    def _views_agree(self):
        film, fresh = self.crew.film, self.crew.snapshot()
        status = {each.still: (each.state, each.approved) for each in film.status(EPISODE)}
        assert status == {each.name: (each.state, each.is_approved) for each in fresh.stills}
        shown = film.show(self.crew.random.choice(list(status)))
        assert (shown.state, shown.approved) == status[shown.still]
        board = self.project.out / EPISODE / "index.html"
        if board.exists() or any(each.takes for each in fresh.stills):
            cards = {label: [each["state"], *each["marks"]] for label, each in cards_on(board).items() if each["shot"]}
            assert {f"{EPISODE}.{label}": (tags[0], "approved" in tags) for label, tags in cards.items()} == status


def _repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def _counted_usd(calls):
    return sum(call.reserved_usd if call.cost_usd is None else call.cost_usd for call in calls)
