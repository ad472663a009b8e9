import subprocess
import sys
from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from roadflow.core.errors import InputError
from roadflow.providers.costs import Spending
from roadflow.store import upgrade
from roadflow.store.database import Database
from roadflow.store.schema import calls, metadata

OPENER = """
import sys
import alembic.command
from sqlalchemy import make_url
from roadflow.store.ledger import Ledger
print("ready", flush=True)
print(Ledger(make_url(input())).facts.project_id())
"""


@pytest.fixture(autouse=True)
def no_copied_ledger(monkeypatch):
    monkeypatch.setattr("roadflow.store.ledger.upgrade", upgrade.upgrade)


def formats(ledger):
    statement = f"SELECT version_num FROM {upgrade.VERSION_TABLE}"
    return ledger.database.read(lambda connection: connection.exec_driver_sql(statement).scalars().all())


def test_an_empty_database_gets_just_the_schema(ledger):
    def differences(connection):
        options = {"version_table": upgrade.VERSION_TABLE, "compare_type": True}
        return compare_metadata(MigrationContext.configure(connection, opts=options), metadata)

    assert ledger.database.read(differences) == []
    assert formats(ledger) == upgrade.known_formats()[-1:]
    keys = {name: inspect(ledger.database.engine).get_pk_constraint(name) for name in metadata.tables}
    assert {name: key["constrained_columns"] for name, key in keys.items()} == {
        name: table.primary_key.columns.keys() for name, table in metadata.tables.items()
    }


def test_a_negative_cost_that_the_first_release_stored_becomes_unknown(url, connect):
    def first_release(connection):
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(upgrade.MIGRATIONS))
        command.upgrade(config, "0001")
        texts = dict.fromkeys(("id", "order_id", "model", "request", "subject"), "x")
        row = texts | {"kind": "image", "outcome": "done", "cost_usd": -74.8, "started_at": 0, "heartbeat_at": 0}
        connection.execute(calls.insert().values(row))

    with closing(Database(url)) as database:
        database.write(first_release)
    assert connect().calls.spending() == Spending(image_calls=1, unknown_calls=1)


def test_opening_again_keeps_the_rows(connect):
    connect().answers.keep_text("request", "answer")
    assert connect().answers.text("request") == "answer"


@pytest.mark.slow
def test_processes_that_start_together_migrate_once(url, connect):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    openers = [subprocess.Popen([sys.executable, "-c", OPENER], **pipes) for _ in range(2)]
    try:
        assert [each.stdout.readline() for each in openers] == ["ready\n"] * 2
        for each in openers:
            print(url.render_as_string(hide_password=False), file=each.stdin, flush=True)
        ids = {each.communicate(timeout=120)[0].strip() for each in openers}
    finally:
        for each in openers:
            each.kill()
    ledger = connect()
    assert ids == {ledger.facts.project_id()} and len(formats(ledger)) == 1


def test_a_newer_format_is_refused_and_left_alone(ledger, connect):
    statement = f"UPDATE {upgrade.VERSION_TABLE} SET version_num = '9999'"
    ledger.database.write(lambda connection: connection.exec_driver_sql(statement))
    with pytest.raises(InputError, match=r"(?s)newer format 9999.*upgrade roadflow"):
        connect()
    assert formats(ledger) == ["9999"]


def test_a_migration_that_is_cut_off_leaves_nothing(url, connect):
    def cut_off(connection):
        upgrade._migrate(connection)
        raise KeyboardInterrupt

    database = Database(url)
    with pytest.raises(KeyboardInterrupt):
        database.write(cut_off)
    assert inspect(database.engine).get_table_names() == []
    database.close()
    assert connect().episodes.ids() == []
