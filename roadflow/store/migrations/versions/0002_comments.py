"""Comments on shots."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "roadflow_comments",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("episode", "uid", "text")),
        sa.Column("author", sa.Text()),
        sa.Column("take", sa.Integer()),
        sa.Column("pin_x", sa.Double()),
        sa.Column("pin_y", sa.Double()),
        sa.Column("origin", sa.Text()),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("resolved_at", sa.Double()),
    )
