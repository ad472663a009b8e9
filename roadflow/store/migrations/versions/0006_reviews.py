"""What a vision model said of pictures, and the findings that people have dismissed."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "roadflow_reviews",
        sa.Column("inquiry", sa.Text(), primary_key=True),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
    )
    op.create_table(
        "roadflow_dismissals",
        sa.Column("owner", sa.Text(), primary_key=True),
        sa.Column("take", sa.Integer(), primary_key=True),
        sa.Column("finding", sa.Text(), primary_key=True),
        sa.Column("created_at", sa.Double(), nullable=False),
    )
