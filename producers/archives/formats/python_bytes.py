"""A table from a script that encoded each text before saving it, which leaves b'caf\\xc3\\xa9'."""

import re

from producers.archives.table import Layout, Table

_LITERAL = re.compile(r"""b(['"])(.*)\1""")
_ESCAPE = re.compile(rb"""\\(?:x([0-9a-f]{2})|([nrt\\'"]))""")
_CONTROLS = {b"n": b"\n", b"r": b"\r", b"t": b"\t"}


def layout(table: Table) -> Layout | None:
    if any(all(map(_LITERAL.fullmatch, cells)) for cells in zip(*table.sample()[:20], strict=True)):
        return Layout(f"{table.kind} of Python bytes", restore=_restore)
    return None


def _restore(cell: str) -> str:
    literal = _LITERAL.fullmatch(cell)
    if literal is None:
        return cell
    return _ESCAPE.sub(_unescaped, literal[2].encode()).decode(errors="replace")


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)]) if escape[1] else _CONTROLS.get(escape[2], escape[2])
