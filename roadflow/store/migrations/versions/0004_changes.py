"""The log of changes to plans, begun from the reasons that earlier revisions were stored with."""

from fnmatch import fnmatchcase

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_ACTIONS = {
    "imported *": "import",
    "added *": "script",
    "story bible": "bible",
    "* directed * scenes": "direction",
    "* changed in *": "shared",
    "*": "edit",
}


def upgrade() -> None:
    changes = op.create_table(
        "roadflow_changes",
        sa.Column("episode", sa.Text(), primary_key=True),
        sa.Column("revision", sa.Integer(), primary_key=True),
        sa.Column("number", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("action", "summary")),
        sa.Column("author", sa.Text()),
        sa.Column("reverts", sa.Integer()),
        sa.Column("remembers", sa.Text()),
        sa.Column("created_at", sa.Double(), nullable=False),
    )
    stored = sa.text("SELECT episode, number, reason, created_at FROM roadflow_plans ORDER BY episode, number")
    number, last = 0, ("", "")
    for episode, made, summary, created_at in op.get_bind().execute(stored).all():
        action = next(name for pattern, name in _ACTIONS.items() if fnmatchcase(summary, pattern))
        number += (last, action) != ((episode, "bible"), "direction")
        last = episode, action
        row = {"episode": episode, "revision": made, "number": number, "action": action, "summary": summary}
        op.get_bind().execute(changes.insert().values(created_at=created_at, **row))
