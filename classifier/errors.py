"""Errors that users are meant to read."""


class ModelError(Exception):
    """A model cannot be found, loaded or trained. The message is one line."""
