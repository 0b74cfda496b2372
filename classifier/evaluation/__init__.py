"""Scores predictions against known labels, and ranks recipes."""
