"""Bluesky: the Jetstream format, and live collection from it."""
