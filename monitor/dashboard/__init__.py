"""The dashboard: server-rendered pages behind a token."""
