"""The three ways in which work fails. Each message gives the cause and the next step."""


class TracksideError(Exception):
    """Someone has to act: the command ends with this message on one line."""


class UnavailableError(TracksideError):
    """Try later: a daemon waits this out, and rejects nothing."""


class BadRecordError(ValueError):
    """This one record is bad: it goes to `rejects`, and its neighbours go on."""
