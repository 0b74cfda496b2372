"""Raises and delivers alerts. docs/alerts.md gives the rules."""
