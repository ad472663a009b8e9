"""The record of calls, which also holds the provider slots, the cost reservations and the halt."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, case, func, select, true

from roadflow.core.counts import dollars
from roadflow.core.errors import CostCapError
from roadflow.providers.costs import Call, CallKind, CallOutcome, Order, Spending
from roadflow.providers.outcomes import Bill, HaltError
from roadflow.store.database import Database, Now
from roadflow.store.heartbeat import beating, is_alive
from roadflow.store.schema import calls

_ROUNDING_USD = 1e-9
_IN_FLIGHT = calls.c.outcome == CallOutcome.IN_FLIGHT.value


@dataclass(frozen=True, slots=True)
class Limits:
    slots: int
    project_cap_usd: float | None


class Calls:
    def __init__(self, database: Database) -> None:
        self._database = database

    def admit(self, call_id: str, call: Call, order: Order, limits: Limits) -> bool:
        """Record the call as in flight, or say that it must wait. Raises when waiting cannot help."""

        def admit(connection: Connection) -> bool:
            if connection.scalar(select(calls.c.id).where(calls.c.id == call_id)):
                return True
            connection.execute(
                calls.update().where(_IN_FLIGHT, ~is_alive(calls)).values(outcome=CallOutcome.LOST.value)
            )
            if not _has_room(connection, call, order, limits):
                return False
            connection.execute(calls.insert().values(_row(call_id, call, order)))
            return True

        return self._database.write(admit)

    def has_room(self, call: Call, order: Order, limits: Limits) -> bool:
        """What `admit` would say, without taking the writers' turn."""
        return self._database.read(lambda connection: _has_room(connection, call, order, limits))

    @contextmanager
    def in_flight(self, call_id: str) -> Iterator[None]:
        with beating(self._database, calls, calls.c.id == call_id):
            yield

    def settle(self, call_id: str, outcome: CallOutcome, bill: Bill | None, cause: str = "", fix: str = "") -> None:
        bill = bill or Bill(cost_usd=None)
        statement = (
            calls.update()
            .where(calls.c.id == call_id)
            .values(
                outcome=outcome.value,
                cost_usd=bill.cost_usd,
                input_tokens=bill.input_tokens,
                output_tokens=bill.output_tokens,
                cause=cause or None,
                fix=fix or None,
                heartbeat_at=Now(),
            )
        )
        self._database.write(lambda connection: connection.execute(statement))

    def spending(self, *, order_id: str | None = None, episode: str | None = None) -> Spending:
        """What an order, an episode or, with neither, the whole project has spent."""
        statement = select(
            func.count(case((calls.c.kind == CallKind.IMAGE.value, 1))),
            func.count(case((calls.c.kind == CallKind.TEXT.value, 1))),
            func.coalesce(func.sum(calls.c.cost_usd), 0.0),
            func.count(case((calls.c.cost_usd.is_(None), 1))),
        ).where(
            calls.c.outcome != CallOutcome.BUSY.value,
            calls.c.order_id == order_id if order_id else true(),
            calls.c.episode == episode if episode else true(),
        )
        return Spending(*self._database.read(lambda connection: connection.execute(statement).one()))


def _row(call_id: str, call: Call, order: Order) -> dict[str, object]:
    return {
        "id": call_id,
        "order_id": order.id,
        "kind": call.kind.value,
        "model": call.model,
        "request": call.request,
        "episode": call.episode,
        "subject": call.subject,
        "outcome": CallOutcome.IN_FLIGHT.value,
        "reserved_usd": call.quote.ceiling_usd,
        "started_at": Now(),
        "heartbeat_at": Now(),
    }


def _has_room(connection: Connection, call: Call, order: Order, limits: Limits) -> bool:
    _raise_halt(connection, order)
    caps = (
        (order.max_cost_usd, calls.c.order_id == order.id, "--max-cost"),
        (limits.project_cap_usd, true(), "max_cost_usd in roadflow.toml"),
    )
    fits = [_fits(connection, call, cap_usd, scope, name) for cap_usd, scope, name in caps if cap_usd is not None]
    busy = connection.execute(select(func.count()).where(_IN_FLIGHT, is_alive(calls), calls.c.kind == call.kind.value))
    return all(fits) and busy.scalar_one() < limits.slots


def _raise_halt(connection: Connection, order: Order) -> None:
    since = (calls.c.outcome == CallOutcome.HALTED.value) & (calls.c.heartbeat_at > order.started_at)
    if halt := connection.execute(select(calls.c.cause, calls.c.fix).where(since).limit(1)).first():
        raise HaltError(halt.cause, halt.fix or "")


def _fits(connection: Connection, call: Call, cap_usd: float, scope: ColumnElement[bool], name: str) -> bool:
    """Calls in flight may settle below their reservations, so one that fits only without them waits."""
    ceiling_usd = call.quote.ceiling_usd
    if ceiling_usd is None:
        raise CostCapError(
            f"the price of {call.model} is unknown, so {name} cannot be held",
            fix="give its prices under [models] in roadflow.toml, or remove the cap",
        )
    if ceiling_usd == 0:
        return True
    counted = func.coalesce(calls.c.cost_usd, calls.c.reserved_usd, 0.0)
    totals = select(func.sum(counted), func.sum(case((_IN_FLIGHT & is_alive(calls), counted)))).where(scope)
    total_usd, reserved_usd = (float(amount or 0) for amount in connection.execute(totals).one())
    spent_usd = total_usd - reserved_usd
    if spent_usd + ceiling_usd > cap_usd + _ROUNDING_USD:
        raise CostCapError(
            f"stopped at the cap of {dollars(cap_usd)}: {dollars(spent_usd)} is spent, and the next call could cost "
            f"{dollars(ceiling_usd)}",
            fix=f"raise {name}, and run it again; what was made is kept",
        )
    return total_usd + ceiling_usd <= cap_usd + _ROUNDING_USD
