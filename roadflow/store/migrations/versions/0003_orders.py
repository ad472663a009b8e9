"""Orders, what retakes still owe, and reservations learned from bills."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "roadflow_orders",
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("max_cost_usd", sa.Double()),
        sa.Column("most_pictures", sa.Integer()),
        sa.Column("retake", sa.Text()),
    )
    op.create_index("roadflow_orders_by_id", "roadflow_orders", ["id"], unique=True)
    op.create_table(
        "roadflow_retakes",
        sa.Column("owner", sa.Text(), primary_key=True),
        sa.Column("retake", sa.Text(), primary_key=True),
        sa.Column("command", sa.Text(), nullable=False),
        sa.Column("owed", sa.Integer(), nullable=False),
    )
    op.create_table(
        "roadflow_overruns",
        sa.Column("model", sa.Text(), primary_key=True),
        sa.Column("order_id", sa.Text(), nullable=False),
        sa.Column("reserved_usd", sa.Double(), nullable=False),
        sa.Column("cost_usd", sa.Double(), nullable=False),
    )
    op.add_column("roadflow_failures", sa.Column("newest_order", sa.Integer()))
    op.add_column("roadflow_calls", sa.Column("newest_order", sa.Integer()))
    op.add_column("roadflow_calls", sa.Column("process", sa.Text()))
    op.add_column("roadflow_calls", sa.Column("answers", sa.Text()))
    op.add_column("roadflow_calls", sa.Column("attempt", sa.Integer()))
    # A reply's negative token count was once taken at its word.
    op.execute("UPDATE roadflow_calls SET cost_usd = NULL WHERE cost_usd < 0")
