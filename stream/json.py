"""JSON decoding for records that come from outside."""

import re
from typing import TypeVar

import msgspec

from stream.errors import BadRecordError

T = TypeVar("T")

# Escaped backslashes and whole pairs are matched first, so that only a lone half is left.
_ESCAPES = re.compile(
    rb"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE
)


def decode(decoder: msgspec.json.Decoder[T], raw: bytes) -> T:
    """Decode one record, or raise BadRecordError.

    Platforms cut texts in the middle of an emoji. The half that is left becomes U+FFFD.
    """
    try:
        try:
            return decoder.decode(raw)
        except msgspec.DecodeError:
            return decoder.decode(_ESCAPES.sub(lambda m: rb"\ufffd" if m[1] else m[0], raw))
    except RecursionError:
        raise BadRecordError("the JSON is nested too deeply") from None
    except UnicodeDecodeError:
        raise BadRecordError("the record is not UTF-8") from None
    except msgspec.DecodeError as error:
        raise BadRecordError(str(error)) from None
