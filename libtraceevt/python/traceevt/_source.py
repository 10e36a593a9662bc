"""An open native trace, and what it takes to open it again in another process."""

import os
from collections.abc import Sequence
from typing import Any

from traceevt import _native
from traceevt._options import Path, native_options

STANDARD_INPUT = "-"


def absolute(path: Path) -> str:
    """A name that means the same in another folder."""
    name = os.fsdecode(path)
    return name if name == STANDARD_INPUT else os.path.join(os.getcwd(), name)


class Source:
    """Each input is a path with its settled options. A single one may be bytes."""

    def __init__(self, inputs: Sequence[tuple[str | bytes, dict[str, Any]]]) -> None:
        self._inputs = inputs
        files = [(path, native_options(options)) for path, options in inputs if isinstance(path, str)]
        self.paths = [path for path, _ in files]
        first, options = inputs[0]
        if isinstance(first, bytes):
            self.native = _native.Trace.from_bytes(first, native_options(options))
        elif len(files) == 1:
            self.native = _native.Trace.open(*files[0])
        else:
            self.native = _native.Trace.open_merged(files)

    def __reduce__(self) -> tuple[Any, ...]:
        if STANDARD_INPUT in self.paths:
            raise TypeError("a trace from standard input cannot be pickled; use from_bytes")
        return Source, (self._inputs,)
