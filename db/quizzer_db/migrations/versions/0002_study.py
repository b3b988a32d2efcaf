"""Summaries of history, recent offers, plans and mock exams."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for table, column in (("summaries", "state"), ("offers", "recent")):
        op.create_table(
            table, sa.Column("student", sa.Text, primary_key=True), sa.Column(column, sa.JSON, nullable=False)
        )
    op.create_table(
        "plans",
        sa.Column("student", sa.Text, primary_key=True),
        sa.Column("exam", sa.Date, nullable=False),
        sa.Column("minutes", sa.Integer, nullable=False),
        sa.Column("names", sa.JSON, nullable=False),
        sa.Column("pace", sa.JSON, nullable=False),
        sa.Column("left_out", sa.JSON, nullable=False),
    )
    op.create_table(
        "mocks",
        sa.Column("paper", sa.Text, sa.ForeignKey("papers.id"), primary_key=True),
        sa.Column("deadline", sa.DateTime, nullable=False),
        sa.Column("finished_at", sa.DateTime),
    )
    op.create_table(
        "mock_answers",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("paper", sa.Text, sa.ForeignKey("mocks.paper"), nullable=False, index=True),
        sa.Column("item", sa.Integer, nullable=False),
        sa.Column("part", sa.Text, nullable=False),
        sa.Column("typed", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
