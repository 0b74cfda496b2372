"""One module a command, each with its own `app`.

Every module is imported for `--help`, so each imports what it needs inside its function.
"""
