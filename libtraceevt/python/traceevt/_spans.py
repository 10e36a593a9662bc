"""Which spans are asked for, and the picture of them."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from traceevt import _native
from traceevt._options import Length, Path, exact_length, listed
from traceevt._result import Result


@dataclass(frozen=True)
class SpanQuery:
    """The arguments that name spans, in a form that pickles."""

    kind: str | None
    between: list[str]
    keys: list[str]
    over: Length | None

    @classmethod
    def of(
        cls, kind: str | None, between: tuple[str, str] | None, key: str | Iterable[str], over: Length | None
    ) -> Self:
        ends = [] if between is None else listed(between)
        if between is not None and len(ends) != 2:
            raise ValueError(f"between takes two events, not {between!r}")
        if kind is not None and ends:
            raise ValueError("of and between both say what to measure; give one")
        return cls(kind, ends, listed(key), over)

    def native(self, trace: _native.Trace, instance: str | None) -> _native.SpanQuery:
        query = _native.SpanQuery(self.kind, self.between, self.keys)
        if self.over is not None:
            query.over = exact_length("over", self.over, query.counts_ticks(trace.counts_ticks(instance)))
        return query


class Timeline:
    """What `Trace.timeline` gives. A notebook shows it as a picture."""

    def __init__(self, trace: _native.Trace, native: _native.Timeline) -> None:
        self._trace = trace
        self._native = native

    @property
    def svg(self) -> str:
        """One static file with no script."""
        return self._native.svg()

    @property
    def data(self) -> Result:
        """Its lanes and slices, with the keys of the command's `--json`."""
        document = self._native.json()
        return Result.of(document, document)

    def save(self, output: Path, *, overwrite: bool = False) -> None:
        """Writes the SVG. The file is no more readable than the trace."""
        self._native.save(self._trace, os.fspath(output), overwrite)

    def _repr_svg_(self) -> str:
        return self.svg
