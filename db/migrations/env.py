"""Alembic's entry point. `db.schema` hands over a connection that holds the migration lock."""

from alembic import context

context.configure(context.config.attributes["connection"], version_table_schema="store")
context.run_migrations()
