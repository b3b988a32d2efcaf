"""The tables of the first release."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "credentials",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("student", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_credentials")),
    )
    op.create_index(op.f("ix_credentials_expires_at"), "credentials", ["expires_at"])
    op.create_index(op.f("ix_credentials_student_kind"), "credentials", ["student", "kind"])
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
        "offers",
        sa.Column("student", sa.Text(), nullable=False),
        sa.Column("recent", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("student", name=op.f("pk_offers")),
    )
    op.create_table(
        "papers",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("student", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_papers")),
    )
    op.create_index(op.f("ix_papers_student"), "papers", ["student"])
    op.create_table(
        "passwords",
        sa.Column("student", sa.Text(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("student", name=op.f("pk_passwords")),
    )
    op.create_table(
        "plans",
        sa.Column("student", sa.Text(), nullable=False),
        sa.Column("exam", sa.Date(), nullable=False),
        sa.Column("minutes", sa.Integer(), nullable=False),
        sa.Column("names", sa.JSON(), nullable=False),
        sa.Column("pace", sa.JSON(), nullable=False),
        sa.Column("left_out", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("student", name=op.f("pk_plans")),
    )
    op.create_table(
        "sign_in_tries",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_sign_in_tries")),
    )
    op.create_index(op.f("ix_sign_in_tries_expires_at"), "sign_in_tries", ["expires_at"])
    op.create_table(
        "sources",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("files", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_sources")),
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
        "summaries",
        sa.Column("student", sa.Text(), nullable=False),
        sa.Column("state", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("student", name=op.f("pk_summaries")),
    )
    op.create_table(
        "attempts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("student", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("paper", sa.Text(), nullable=True),
        sa.Column("item", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["paper"], ["papers.id"], name=op.f("fk_attempts_paper")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_attempts")),
        sa.UniqueConstraint("digest", name=op.f("uq_attempts_digest")),
    )
    op.create_index(op.f("ix_attempts_paper"), "attempts", ["paper"])
    op.create_index(op.f("ix_attempts_student_id"), "attempts", ["student", "id"])
    op.create_table(
        "doors",
        sa.Column("exam", sa.Text(), nullable=False),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["exam"], ["exams.name"], name=op.f("fk_doors_exam")),
        sa.PrimaryKeyConstraint("exam", name=op.f("pk_doors")),
    )
    op.create_table(
        "mocks",
        sa.Column("paper", sa.Text(), nullable=False),
        sa.Column("deadline", sa.DateTime(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["paper"], ["papers.id"], name=op.f("fk_mocks_paper")),
        sa.PrimaryKeyConstraint("paper", name=op.f("pk_mocks")),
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
    op.create_index(op.f("ix_sittings_student"), "sittings", ["student"])
    op.create_table(
        "variants",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("given", sa.JSON(), nullable=False),
        sa.Column("targets", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["source"], ["sources.hash"], name=op.f("fk_variants_source")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_variants")),
    )
    op.create_table(
        "clocks",
        sa.Column("paper", sa.Text(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("handed_in_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(["paper"], ["sittings.paper"], name=op.f("fk_clocks_paper")),
        sa.PrimaryKeyConstraint("paper", name=op.f("pk_clocks")),
    )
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
        "marks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("student", sa.Text(), nullable=False),
        sa.Column("variant", sa.Text(), nullable=False),
        sa.Column("supersedes", sa.Integer(), nullable=True),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("score", sa.Text(), nullable=False),
        sa.Column("max_score", sa.Text(), nullable=False),
        sa.Column("parts", sa.JSON(), nullable=False),
        sa.Column("hints", sa.Integer(), nullable=False),
        sa.Column("seconds", sa.Float(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["attempt"], ["attempts.id"], name=op.f("fk_marks_attempt")),
        sa.ForeignKeyConstraint(["supersedes"], ["marks.id"], name=op.f("fk_marks_supersedes")),
        sa.ForeignKeyConstraint(["variant"], ["variants.id"], name=op.f("fk_marks_variant")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_marks")),
        sa.UniqueConstraint("supersedes", name=op.f("uq_marks_supersedes")),
    )
    op.create_index(op.f("ix_marks_attempt"), "marks", ["attempt"])
    op.create_index(op.f("ix_marks_student_id"), "marks", ["student", "id"])
    op.create_table(
        "mock_answers",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("paper", sa.Text(), nullable=False),
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("typed", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["paper"], ["mocks.paper"], name=op.f("fk_mock_answers_paper")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_mock_answers")),
    )
    op.create_index(op.f("ix_mock_answers_paper"), "mock_answers", ["paper"])
    op.create_table(
        "paper_items",
        sa.Column("paper", sa.Text(), nullable=False),
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("variant", sa.Text(), nullable=False),
        sa.Column("points", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["paper"], ["papers.id"], name=op.f("fk_paper_items_paper")),
        sa.ForeignKeyConstraint(["variant"], ["variants.id"], name=op.f("fk_paper_items_variant")),
        sa.PrimaryKeyConstraint("paper", "item", name=op.f("pk_paper_items")),
    )
    op.create_table(
        "rounds",
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("student", sa.Text(), nullable=False),
        sa.Column("variant", sa.Text(), nullable=False),
        sa.Column("scope", sa.JSON(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("hinted", sa.JSON(), nullable=False),
        sa.Column("given_up", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["variant"], ["variants.id"], name=op.f("fk_rounds_variant")),
        sa.PrimaryKeyConstraint("token", name=op.f("pk_rounds")),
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
    op.create_table(
        "drafts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("paper", sa.Text(), nullable=False),
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("typed", sa.Text(), nullable=False),
        sa.Column("stamp", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["paper"], ["clocks.paper"], name=op.f("fk_drafts_paper")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_drafts")),
    )
    op.create_index(op.f("ix_drafts_paper_item_part"), "drafts", ["paper", "item", "part"])
