"""Recognises a compressed stream by its first bytes."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import IO, Any

import zstandard

DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zstandard.ZstdError, zipfile.BadZipFile)
# Small, since zstd can make 32,000 bytes of one.
_ZSTD_STEP = 1024


class _Zstd(io.RawIOBase):
    """The library's own reader takes a stream that is cut off for one that has ended."""

    def __init__(self, raw: IO[bytes]) -> None:
        self._raw, self._ready = raw, memoryview(b"")
        self._new_frame = zstandard.ZstdDecompressor(max_window_size=2**31).decompressobj
        self._frame = self._new_frame()

    def read1(self, size: int) -> memoryview:
        while not self._ready:
            packed = self._frame.unused_data or self._raw.read(_ZSTD_STEP)
            if self._frame.eof and not packed:
                break
            if not packed:
                raise EOFError("the compressed data ends early")
            if self._frame.eof:
                self._frame = self._new_frame()
            self._ready = memoryview(self._frame.decompress(packed))
        data, self._ready = self._ready[:size], self._ready[size:]
        return data


_OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _Zstd,
}


def decompressed(raw: IO[bytes]) -> Any:
    """A stream whose `read1` gives the content, and raises one of DAMAGE where that breaks off."""
    start = raw.read(16)
    raw.seek(0)
    return next((opener(raw) for magic, opener in _OPENERS.items() if re.match(magic, start)), raw)
