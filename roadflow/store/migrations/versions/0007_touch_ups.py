"""A retake may owe a touch-up."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("roadflow_retakes", sa.Column("touch_up", sa.Text()))
