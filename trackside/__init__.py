"""Commands, settings and the life cycle of daemons."""
