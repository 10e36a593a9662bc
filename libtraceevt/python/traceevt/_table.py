"""Events as columns, for whatever reads Arrow's C stream interface."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from traceevt import _native
from traceevt._options import listed, native_selection
from traceevt._source import Source
from traceevt._spans import SpanQuery

BATCH_SIZE = 131072
RowKind = Literal["events", "call_chains", "subbuffers", "spans"]


def _request(rows: RowKind, event: _native.EventType | None, columns: list[str] | None) -> _native.TableRequest:
    return _native.TableRequest(_native.RowKind.__members__[rows], event, columns)


def _reader(
    trace: _native.Trace, requests: list[_native.TableRequest], selection: _native.Selection, batch_size: int
) -> _native.TableReader:
    if batch_size < 1:
        raise ValueError("batch_size must be at least 1")
    return _native.TableReader(trace, requests, selection, batch_size)


class _Columns:
    def __init__(self, title: str, layout: _native.Batch) -> None:
        self._title = title
        self._layout = layout

    @property
    def column_names(self) -> list[str]:
        return self._layout.column_names()

    def __arrow_c_schema__(self) -> object:
        return self._layout.schema()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._title}: {', '.join(self.column_names)}>"


class Table(_Columns):
    """What `Trace.table` gives. It holds no rows: each reader gets a pass of its own over the trace."""

    def __init__(
        self,
        source: Source,
        rows: RowKind,
        event: str | None,
        columns: Iterable[str] | None,
        batch_size: int,
        selection: dict[str, Any],
        spans: SpanQuery | None = None,
    ) -> None:
        names = None if columns is None else listed(columns)
        self._arguments = (source, rows, event, names, batch_size, selection, spans)
        self._trace = source.native
        self._request = _request(rows, None if event is None else self._trace.event_type(event), names)
        if spans is not None:
            self._request.spans = spans.native(self._trace, selection.get("instance"))
        self._selection = native_selection(self._trace, selection)
        self._batch_size = batch_size
        titles = {"events": event or "all events", "call_chains": "call chains", "subbuffers": "sub-buffers"}
        # A bad filter or column should fail here, and not inside whatever reads the table.
        super().__init__(titles.get(rows, rows), self._new_pass().layout(0))

    def _new_pass(self) -> _native.TableReader:
        return _reader(self._trace, [self._request], self._selection, self._batch_size)

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object:
        """The interface lets a producer keep its own schema, and the reader then casts."""
        return self._new_pass().stream()

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, self._arguments


class Rows(_Columns):
    """What `Trace.tables` and `Trace.batches` give: rows in memory, which any number of readers share."""

    def __init__(self, title: str, layout: _native.Batch, batches: list[_native.Batch]) -> None:
        super().__init__(title, layout)
        self._batches = batches

    def __len__(self) -> int:
        return sum(batch.rows for batch in self._batches)

    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object:
        return self._layout.stream(self._batches)


class SharedPass:
    """One pass that fills a table for each of several event types."""

    def __init__(
        self, trace: _native.Trace, patterns: Iterable[str], selection: _native.Selection, batch_size: int
    ) -> None:
        types = {(each.system, each.name): each for text in patterns or ["*"] for each in trace.types_named(text)}
        namesakes = Counter(name for _, name in types)
        self._names = [name if namesakes[name] == 1 else f"{system}/{name}" for system, name in types]
        self._reader = _reader(
            trace, [_request("events", each, None) for each in types.values()], selection, batch_size
        )

    def __iter__(self) -> Iterator[tuple[str, Rows]]:
        for batch in iter(self._reader.next, None):
            name = self._names[batch.table]
            yield name, Rows(name, batch, [batch])

    def read_all(self, keep_empty: bool) -> dict[str, Rows]:
        batches: list[list[_native.Batch]] = [[] for _ in self._names]
        for batch in iter(self._reader.next, None):
            batches[batch.table].append(batch)
        return {
            name: Rows(name, self._reader.layout(table), batches[table])
            for table, name in enumerate(self._names)
            if keep_empty or batches[table]
        }
