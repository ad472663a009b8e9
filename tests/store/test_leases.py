import time
from types import SimpleNamespace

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


def test_a_jump_of_the_clock_takes_no_lease_from_a_live_holder(ledger, connect, move_clock):
    other = connect()
    with ledger.leases.hold("sheet"):
        move_clock(60)
        with pytest.raises(WaitedError), other.leases.hold("sheet", impatient):
            pass


@pytest.mark.parametrize("jump_s", [0, -3600])
def test_a_heart_that_is_watched_standing_still_loses_its_lease(ledger, connect, stopped_hearts, move_clock, jump_s):
    with ledger.leases.hold("sheet"):
        move_clock(jump_s)
        started = time.monotonic()
        with connect().leases.hold("sheet"):
            assert time.monotonic() - started >= heartbeat.dead_after_s()


def test_time_that_the_waiter_slept_through_is_not_time_watched(monkeypatch):
    now, watch, beat = [0.0], heartbeat.Watch(), ("holder", 1.0)
    monkeypatch.setattr(heartbeat, "time", SimpleNamespace(monotonic=lambda: now[0]))

    def look(after_s, seen):
        now[0] += after_s
        return watch.dead([seen])

    assert not any([look(0, beat), look(3600, beat), *(look(1, beat) for _ in range(12))])
    assert look(1, beat) == [beat] and look(1, ("holder", 0.5)) == []


def test_a_holder_that_lost_its_lease_cannot_overwrite_or_release_the_winners(ledger, connect, stopped_hearts):
    winner, won, late = connect(), Picture("a" * 64, "png"), Picture("b" * 64, "png")
    lost = ledger.leases.hold("sheet")
    lost.__enter__()
    with winner.leases.hold("sheet"):
        winner.answers.keep_image("request", 1, won, SENT)
        winner.answers.keep_text("question", "first")
        assert ledger.answers.keep_image("request", 1, late, SENT).picture == won
        assert ledger.answers.keep_image("request", 1, "refused", SENT).picture == won
        assert ledger.answers.keep_text("question", "second") == "first"
        lost.__exit__(None, None, None)
        with pytest.raises(WaitedError), ledger.leases.hold("sheet", impatient):
            pass
    assert [each.picture for each in ledger.answers.images("request")] == [won]


@pytest.mark.parametrize("seconds", ["soon", "0", "-1", "nan"])
def test_a_lease_time_that_would_let_everyone_in_is_refused(monkeypatch, seconds):
    assert heartbeat.dead_after_s() == 15
    monkeypatch.setenv(heartbeat.LEASE_VARIABLE, seconds)
    with pytest.raises(InputError, match=heartbeat.LEASE_VARIABLE):
        heartbeat.dead_after_s()
