"""How the results of analyses, and the bytes of outputs, reach Python."""

import codecs
import io
import json
from collections.abc import Callable
from typing import IO, Any, Self


class Result(dict[str, Any]):
    """A plain dict with the keys of the command's `--json`. `print` shows the command's text."""

    _text = ""

    @classmethod
    def of(cls, document: str, text: str) -> Self:
        result = cls(json.loads(document))
        result._text = text.removesuffix("\n")
        return result

    def __str__(self) -> str:
        return self._text


def writer_to(file: IO[Any]) -> Callable[[bytes], object]:
    """A function that writes all of each piece to a text or binary file."""
    if isinstance(file, io.RawIOBase):
        return lambda piece: _write_all(file, piece)
    if isinstance(file, io.TextIOBase) or hasattr(file, "encoding"):
        # A piece may end within a character.
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        return lambda piece: file.write(decoder.decode(piece))
    return file.write


def _write_all(file: IO[Any], piece: bytes) -> None:
    """A file without a buffer may take only a part."""
    rest = memoryview(piece)
    while rest:
        rest = rest[file.write(rest) or 0 :]
