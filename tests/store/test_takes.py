from roadflow.core.pictures import Picture
from roadflow.rules.records import Failure, Sent, TakeRecord
from roadflow.store.shown import Showing
from tests.store.crowd import at_once

RECORD = TakeRecord(inputs={"수아": "1a2b"})


def picture(number):
    return Picture(f"{number:064x}", "png")


def add(ledger, number, owner="C01", **options):
    return ledger.takes.add(owner, picture(number), RECORD, **{"request": f"request {number}", "attempt": 1} | options)


def test_takes_are_numbered_for_each_owner_and_keep_their_records(ledger):
    assert [add(ledger, 1).number, add(ledger, 2).number, add(ledger, 3, "C02").number] == [1, 2, 1]
    assert [(each.picture, each.record) for each in ledger.takes.of("C01")] == [(picture(n), RECORD) for n in (1, 2)]
    assert len(ledger.takes.of()) == 3


def test_a_crowd_adds_each_take_once_and_leaves_no_gap(connect):
    ledgers = [connect() for _ in range(6)]
    at_once(6, lambda number: add(ledgers[number], number % 3))
    assert [each.number for each in ledgers[0].takes.of("C01")] == [1, 2, 3]


def test_an_own_picture_is_added_once(ledger):
    assert add(ledger, 1, request=None, attempt=0) == add(ledger, 1, request=None, attempt=0)


def test_an_approval_stands_until_it_is_displaced(ledger):
    first, _ = add(ledger, 1), add(ledger, 2)
    ledger.takes.choose(first, approved=True)
    assert max(ledger.takes.of("C01"), key=lambda take: take.preference).number == 1
    add(ledger, 3)
    assert [each.approved for each in ledger.takes.of("C01")] == [True, False, False]
    add(ledger, 4, displacing=())
    assert [each.approved for each in ledger.takes.of("C01")] == [False] * 4


def test_an_answer_clears_its_own_failure_only(ledger):
    for failure in [("request", 1, "old"), ("request", 1, "new"), ("request", 2, "new")]:
        ledger.answers.keep_failure(Failure(*failure, "cause", "fix"))
    assert [(each.attempt, each.order_id) for each in ledger.answers.failures("request")] == [(1, "new"), (2, "new")]
    ledger.answers.keep_image("request", 1, "refused", Sent(model="model", prompt="", hashes=()))
    assert [each.attempt for each in ledger.answers.failures()] == [2]
    assert [(each.picture, each.refusal) for each in ledger.answers.images()] == [(None, "refused")]


def test_what_a_partition_shows_is_replaced_and_forgotten(ledger):
    for still, version in [("a", "1"), ("a", "2"), ("b", "1")]:
        ledger.shown.note(still, Showing("uid", version))
    ledger.shown.forget(["b"])
    assert ledger.shown.all() == {"a": Showing("uid", "2")}
