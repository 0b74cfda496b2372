"""PostgreSQL: migrations, the batch writer, queries and the private cluster. All SQL lives here."""
