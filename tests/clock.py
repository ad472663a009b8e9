from operator import methodcaller

from roadflow.store import schema


def move_ledger_clock(ledger, seconds):
    """What a jump of the database's clock does to all the times that it has stored."""
    for table in schema.metadata.sorted_tables:
        if times := {each: each - seconds for each in table.columns if each.name.endswith("_at")}:
            ledger.database.write(methodcaller("execute", table.update().values(times)))
