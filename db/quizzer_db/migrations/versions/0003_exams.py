"""The roster, exams, submissions and regrades."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "exams",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("opens", sa.DateTime(), nullable=True),
        sa.Column("closes", sa.DateTime(), nullable=True),
        sa.Column("minutes", sa.Integer(), nullable=True),
        sa.Column("pools", sa.JSON(), nullable=False),
        sa.Column("sources", sa.JSON(), nullable=False),
        sa.Column("released_at", sa.DateTime(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_exams")),
    )
    op.create_table(
        "students",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("section", sa.Text(), nullable=False),
        sa.Column("login", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_students")),
    )
    op.create_table(
        "regrades",
        sa.Column("exam", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("in_bank", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["exam"], ["exams.name"], name=op.f("fk_regrades_exam")),
        sa.ForeignKeyConstraint(["source"], ["sources.hash"], name=op.f("fk_regrades_source")),
        sa.PrimaryKeyConstraint("exam", "number", name=op.f("pk_regrades")),
    )
    op.create_table(
        "sittings",
        sa.Column("paper", sa.Text(), nullable=False),
        sa.Column("exam", sa.Text(), nullable=False),
        sa.Column("student", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("extra_minutes", sa.Integer(), nullable=False),
        sa.Column("counted", sa.Integer(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["exam"], ["exams.name"], name=op.f("fk_sittings_exam")),
        sa.ForeignKeyConstraint(["paper"], ["papers.id"], name=op.f("fk_sittings_paper")),
        sa.ForeignKeyConstraint(["student"], ["students.id"], name=op.f("fk_sittings_student")),
        sa.PrimaryKeyConstraint("paper", name=op.f("pk_sittings")),
        sa.UniqueConstraint("exam", "student", name=op.f("uq_sittings_exam_student")),
    )
    op.create_index(op.f("ix_sittings_student"), "sittings", ["student"], unique=False)
    op.create_table(
        "corrections",
        sa.Column("paper", sa.Text(), nullable=False),
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("regrade", sa.Integer(), nullable=False),
        sa.Column("variant", sa.Text(), nullable=False),
        sa.Column("flag", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["paper"], ["sittings.paper"], name=op.f("fk_corrections_paper")),
        sa.ForeignKeyConstraint(["variant"], ["variants.id"], name=op.f("fk_corrections_variant")),
        sa.PrimaryKeyConstraint("paper", "item", "regrade", name=op.f("pk_corrections")),
    )
    op.create_table(
        "submissions",
        sa.Column("paper", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("attempts", sa.JSON(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["paper"], ["sittings.paper"], name=op.f("fk_submissions_paper")),
        sa.PrimaryKeyConstraint("paper", "number", name=op.f("pk_submissions")),
    )
