import time

import pytest
from sqlalchemy import select

from roadflow.core.errors import InputError
from roadflow.core.pictures import Picture
from roadflow.rules.records import Sent
from roadflow.store import heartbeat
from roadflow.store.schema import leases
from tests.film import wait_until
from tests.store.crowd import at_once

SENT = Sent(model="model", prompt="prompt", hashes=())


class WaitedError(Exception):
    pass


def impatient(seconds):
    raise WaitedError


def test_one_holder_at_a_time(connect):
    ledgers, inside, seen = [connect() for _ in range(4)], [], []

    def hold(number):
        with ledgers[number].leases.hold("sheet"):
            inside.append(number)
            time.sleep(0.02)
            seen.append(len(inside))
            inside.remove(number)

    at_once(4, hold)
    assert seen == [1] * 4


def test_other_keys_are_free_and_an_error_lets_go(ledger):
    with pytest.raises(WaitedError), ledger.leases.hold("sheet"), ledger.leases.hold("plate", impatient):
        assert ledger.leases.is_held("plate")
        with ledger.leases.hold("sheet", impatient):
            pytest.fail("two holders")
    assert not ledger.leases.is_held("sheet") and not ledger.leases.is_held("plate")


def test_a_holders_heart_beats(ledger, monkeypatch):
    def last_beat():
        return ledger.database.read(lambda connection: connection.scalar(select(leases.c.heartbeat_at)))

    monkeypatch.setenv(heartbeat.LEASE_VARIABLE, "0.15")
    with ledger.leases.hold("sheet"):
        first = last_beat()
        assert wait_until(lambda: last_beat() > first)


def test_only_the_databases_clock_counts(ledger, connect, stop_hearts, monkeypatch):
    other, now = connect(), time.time()
    with ledger.leases.hold("sheet"):
        monkeypatch.setattr(time, "time", lambda: now + 86400)
        with pytest.raises(WaitedError), other.leases.hold("sheet", impatient):
            pass
        monkeypatch.setattr(time, "time", lambda: now - 86400)
        stop_hearts(leases)
        with other.leases.hold("sheet", impatient):
            assert other.leases.is_held("sheet")


def test_a_holder_that_lost_its_lease_cannot_overwrite_or_release_the_winners(ledger, connect, stop_hearts):
    winner, won, late = connect(), Picture("a" * 64, "png"), Picture("b" * 64, "png")
    lost = ledger.leases.hold("sheet")
    lost.__enter__()
    stop_hearts(leases)
    with winner.leases.hold("sheet", impatient):
        winner.answers.keep_image("request", 1, won, SENT)
        winner.answers.keep_text("question", "first")
        assert ledger.answers.keep_image("request", 1, late, SENT).picture == won
        assert ledger.answers.keep_image("request", 1, "refused", SENT).picture == won
        assert ledger.answers.keep_text("question", "second") == "first"
        lost.__exit__(None, None, None)
        assert winner.leases.is_held("sheet")
    assert [each.picture for each in ledger.answers.images("request")] == [won]


@pytest.mark.parametrize("seconds", ["soon", "0", "-1", "nan"])
def test_a_lease_time_that_would_let_everyone_in_is_refused(monkeypatch, seconds):
    assert heartbeat.dead_after_s() == 15
    monkeypatch.setenv(heartbeat.LEASE_VARIABLE, seconds)
    with pytest.raises(InputError, match=heartbeat.LEASE_VARIABLE):
        heartbeat.dead_after_s()
