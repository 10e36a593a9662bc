"""Events as columns, for whatever reads Arrow's C stream interface."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from traceevt import _native
from traceevt._options import native_selection

if TYPE_CHECKING:
    from traceevt._trace import Trace


class Table:
    """What `Trace.table` gives. It holds no rows: each reader gets a pass of its own over the trace."""

    def __init__(
        self, trace: Trace, event: str | None, columns: list[str] | None, batch_size: int, selection: dict[str, Any]
    ) -> None:
        if batch_size < 1:
            raise ValueError("batch_size must be at least 1")
        self._arguments = (trace, event, columns, batch_size, selection)
        self._title = event or "all events"
        event_type = None if event is None else trace.event_type(event)
        chosen = native_selection(trace._native, selection)
        self._native = _native.Table(trace._native, event_type, chosen, columns, batch_size)
        self._column_names = self._native.column_names()

    @property
    def column_names(self) -> list[str]:
        return list(self._column_names)

    def __arrow_c_schema__(self) -> object:
        return self._native.schema()

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object:
        """The interface lets a producer keep its own schema, and the reader then casts."""
        return self._native.stream()

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, self._arguments

    def __repr__(self) -> str:
        return f"<Table of {self._title}: {', '.join(self._column_names)}>"
