"""Creating the schema, and bringing an older one up to date."""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from sqlalchemy import Column, Connection, MetaData, PrimaryKeyConstraint, String, Table, select

from quizzer_db.columns import metadata

MIGRATIONS = Path(__file__).with_name("migrations")

# Every release has these, so they tell our database from another program's.
FIRST_TABLES = ("attempts", "marks", "variants")

# Alembic's own table, so that a current schema is recognised and made without importing Alembic.
version_table = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32), nullable=False),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def revisions() -> list[str]:
    """Oldest first. A migration's file name begins with its revision."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def all_tables() -> MetaData:
    for module in iter_modules([str(Path(__file__).parent)]):
        import_module(f"quizzer_db.{module.name}")
    return metadata


def stored_revision(connection: Connection) -> str | None:
    revision: str | None = connection.scalar(select(version_table.c.version_num))
    return revision


def create(connection: Connection) -> None:
    all_tables().create_all(connection, checkfirst=False)
    version_table.create(connection, checkfirst=True)
    connection.execute(version_table.insert(), {"version_num": revisions()[-1]})


def migrate(connection: Connection, revision: str = "head") -> None:
    """Runs in the connection's transaction, so a kill leaves the old schema whole."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
