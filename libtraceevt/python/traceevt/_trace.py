"""An open trace."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, Unpack

from traceevt import _native
from traceevt._options import (
    OpenOptions,
    Path,
    Selection,
    native_options,
    native_selection,
    settled_options,
    settled_selection,
)
from traceevt._table import Table

_STANDARD_INPUT = "-"


class Trace:
    """What `open` and `from_bytes` give. Threads may share it, and it pickles as its path and options."""

    def __init__(self, source: str | bytes, options: dict[str, Any]) -> None:
        self._source = source
        self._options = options
        if isinstance(source, bytes):
            self._native = _native.Trace.from_bytes(source, native_options(options))
        else:
            self._native = _native.Trace.open(source, native_options(options))

    def events(self, *names: str, losses: bool = False, **selection: Unpack[Selection]) -> Iterator[_native.Event]:
        """The events in time order. `names` are events, systems or patterns; `losses` adds the gaps."""
        chosen = native_selection(self._native, settled_selection(selection))
        chosen.losses = losses
        for name in names:
            chosen.add_types(self._native, name)
        return _native.Events(self._native, chosen)

    def __iter__(self) -> Iterator[_native.Event]:
        return self.events()

    def table(
        self,
        event: str | None = None,
        *,
        columns: Iterable[str] | None = None,
        batch_size: int = 131072,
        **selection: Unpack[Selection],
    ) -> Table:
        """One event type with a column for each field or, with no `event`, all events without their fields."""
        names = None if columns is None else [columns] if isinstance(columns, str) else list(columns)
        return Table(self, event, names, batch_size, settled_selection(selection))

    def event_at(self, position: tuple[int, int, int]) -> _native.Event:
        """The event that had this `position`."""
        return next(_native.Events(self._native, position))

    def event_type(self, name: str) -> _native.EventType:
        """Takes `event` or `system/event`."""
        return self._native.event_type(name)

    def task_name(self, pid: int) -> str | None:
        """From the names that were saved with the trace."""
        return self._native.task_name(pid)

    def symbol(self, address: int) -> str | None:
        """The kernel symbol that the address lies in."""
        return self._native.symbol(address)

    @property
    def path(self) -> str | None:
        """Absolute. None for a trace that was made from bytes."""
        return None if isinstance(self._source, bytes) else self._source

    @property
    def event_types(self) -> list[_native.EventType]:
        """All that have a format, whether they occur or not."""
        return self._native.event_types()

    @property
    def time_span(self) -> tuple[int, int] | None:
        """The times of the first and the last event."""
        return self._native.time_span()

    @property
    def counts_nanoseconds(self) -> bool:
        """False for a clock that counts ticks."""
        return self._native.counts_nanoseconds()

    @property
    def cpu_count(self) -> int:
        return self._native.cpu_count()

    @property
    def instances(self) -> list[str]:
        """The top one, whose name is empty, comes first."""
        return self._native.instances()

    @property
    def damage(self) -> list[_native.Damage]:
        """What is known to be damaged outside the records."""
        return self._native.damage()

    def __reduce__(self) -> tuple[Any, ...]:
        if self._source == _STANDARD_INPUT:
            raise TypeError("a trace from standard input cannot be pickled; use from_bytes")
        return Trace, (self._source, self._options)

    def __repr__(self) -> str:
        return f"<Trace {self.path or 'from bytes'}>"


def open(path: Path, **options: Unpack[OpenOptions]) -> Trace:
    """Opens a trace.dat, a perf.data, a copy of tracefs or bare pages; plain, or in gzip, zstd or xz."""
    name = os.fsdecode(path)
    return Trace(name if name == _STANDARD_INPUT else os.path.join(os.getcwd(), name), settled_options(options))


def from_bytes(data: bytes | bytearray | memoryview, **options: Unpack[OpenOptions]) -> Trace:
    """The same for the bytes of a file. They travel with the trace when it is pickled."""
    return Trace(data if isinstance(data, bytes) else memoryview(data).tobytes(), settled_options(options))
