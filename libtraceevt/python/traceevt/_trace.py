"""An open trace."""

import io
import os
from collections.abc import Iterable, Iterator
from typing import IO, Any, Literal, Unpack

from traceevt import _native
from traceevt._options import (
    Length,
    OpenOptions,
    Path,
    Selection,
    Time,
    chosen,
    exact_time,
    listed,
    native_selection,
    settled_options,
    settled_selection,
)
from traceevt._result import Result, writer_to
from traceevt._source import Source, absolute
from traceevt._spans import SpanQuery, Timeline
from traceevt._table import BATCH_SIZE, Rows, SharedPass, Table


class Trace:
    """What `open` and `from_bytes` give. Threads may share it, and it pickles as its path and options."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._native = source.native

    def _select(self, selection: Selection) -> _native.Selection:
        return native_selection(self._native, settled_selection(selection))

    def events(self, *names: str, losses: bool = False, **selection: Unpack[Selection]) -> Iterator[_native.Event]:
        """The events in time order. `names` are events, systems or patterns; `losses` adds the gaps."""
        selected = self._select(selection)
        selected.losses = losses
        selected.types = [each for name in names for each in self._native.types_named(name)]
        return _native.Events(self._native, selected)

    def __iter__(self) -> Iterator[_native.Event]:
        return self.events()

    def table(
        self,
        event: str | None = None,
        *,
        columns: Iterable[str] | None = None,
        batch_size: int = BATCH_SIZE,
        **selection: Unpack[Selection],
    ) -> Table:
        """One event type with a column for each field or, with no `event`, all events without their fields."""
        return Table(self._source, "events", event, columns, batch_size, settled_selection(selection))

    def call_chains(
        self,
        event: str | None = None,
        *,
        columns: Iterable[str] | None = None,
        batch_size: int = BATCH_SIZE,
        **selection: Unpack[Selection],
    ) -> Table:
        """A row for each frame of perf's call chains, and of stack events."""
        return Table(self._source, "call_chains", event, columns, batch_size, settled_selection(selection))

    def subbuffers(
        self, *, columns: Iterable[str] | None = None, batch_size: int = BATCH_SIZE, **selection: Unpack[Selection]
    ) -> Table:
        """A row for each sub-buffer and for each record in it, as `traceevt subbuf` lists them."""
        return Table(self._source, "subbuffers", None, columns, batch_size, settled_selection(selection))

    def spans(
        self,
        of: str | None = None,
        *,
        between: tuple[str, str] | None = None,
        key: str | Iterable[str] = (),
        over: Length | None = None,
        columns: Iterable[str] | None = None,
        batch_size: int = BATCH_SIZE,
        **selection: Unpack[Selection],
    ) -> Table:
        """A row for each span of one kind, by default "wakeup", with the fields of its two events."""
        query = SpanQuery.of(of, between, key, over)
        return Table(self._source, "spans", None, columns, batch_size, settled_selection(selection), query)

    def tables(self, *names: str, **selection: Unpack[Selection]) -> dict[str, Rows]:
        """In one pass, the rows of each type that `names` select or, with no names, of each that occurs."""
        return SharedPass(self._native, names, self._select(selection), BATCH_SIZE).read_all(keep_empty=bool(names))

    def batches(
        self, *names: str, batch_size: int = BATCH_SIZE, **selection: Unpack[Selection]
    ) -> Iterator[tuple[str, Rows]]:
        """The same pass in bounded memory: an event's name and its next rows, whenever it has `batch_size` of them."""
        return iter(SharedPass(self._native, names, self._select(selection), batch_size))

    def info(self, **selection: Unpack[Selection]) -> Result:
        """What the capture is, and what each CPU holds."""
        return Result.of(*_native.info(self._native, self._select(selection)))

    def check(self, **selection: Unpack[Selection]) -> Result:
        """What is wrong with the trace. Damage is among the findings, and is not raised."""
        return Result.of(*_native.check(self._native, self._select(selection)))

    def formats(self, *, check: bool = False, **selection: Unpack[Selection]) -> Result:
        """The event types and their fields. `check` adds what their print formats lack."""
        return Result.of(*_native.formats(self._native, self._select(selection), check))

    def stats(
        self,
        *,
        by: str | Iterable[str] | None = None,
        histogram: str | None = None,
        top: int | None = None,
        folded: bool = False,
        **selection: Unpack[Selection],
    ) -> Result:
        """Events by type, task, CPU and the fields `by`. `folded` adds `stacks`, and prints them for a flame graph."""
        fields = ",".join(listed(by or ()))
        result = Result.of(*_native.stats(self._native, self._select(selection), fields, histogram or "", top, folded))
        if folded:
            lines = (line.rpartition(" ") for line in str(result).split("\n") if line)
            result["stacks"] = {stack: int(weight) for stack, _, weight in lines}
        return result

    def latency(
        self,
        of: str | None = None,
        *,
        between: tuple[str, str] | None = None,
        key: str | Iterable[str] = (),
        over: Length | None = None,
        by: str | Iterable[str] = (),
        baseline: "Trace | None" = None,
        top: int | None = None,
        **selection: Unpack[Selection],
    ) -> Result:
        """How long spans of one kind take, by default "wakeup", and why the worst did. `baseline` compares two."""
        query = SpanQuery.of(of, between, key, over).native(self._native, selection.get("instance"))
        own = settled_selection(selection)
        selected = native_selection(self._native, own)
        other = None if baseline is None else baseline._native
        of_other = None if other is None else native_selection(other, own)
        return Result.of(*_native.latency(self._native, selected, query, listed(by), top, other, of_other))

    def tasks(self, *, top: int | None = None, **selection: Unpack[Selection]) -> Result:
        """Where the time of each task and CPU went."""
        return Result.of(*_native.tasks(self._native, self._select(selection), top))

    def timeline(
        self,
        of: str | None = None,
        *,
        between: tuple[str, str] | None = None,
        key: str | Iterable[str] = (),
        over: Length | None = None,
        **selection: Unpack[Selection],
    ) -> Timeline:
        """A picture of the window, with a lane for each CPU and chosen task. `of` or `between` adds such spans."""
        query = SpanQuery.of(of, between, key, over)
        is_given = query != SpanQuery.of(None, None, (), None)
        spans = query.native(self._native, selection.get("instance")) if is_given else None
        return Timeline(self._native, _native.Timeline(self._native, self._select(selection), spans))

    def counters(self, *, interval: int | str = 0, **selection: Unpack[Selection]) -> Result:
        """What perf's counters counted. `interval` is nanoseconds, or a length such as "10ms"."""
        length = _native.parse_duration(interval, False) if isinstance(interval, str) else interval
        return Result.of(*_native.counters(self._native, self._select(selection), length))

    def explain(self, at: Time, **selection: Unpack[Selection]) -> Result | None:
        """Each step up to the time of the selected record that is nearest `at`. None if there is no such record."""
        selected = self._select(selection)
        found = _native.explain(self._native, selected, exact_time(self._native, "at", at, selection.get("instance")))
        return None if found is None else Result.of(*found)

    def report(
        self,
        file: IO[str] | IO[bytes] | None = None,
        *,
        layout: Literal["trace-cmd", "kernel"] = "trace-cmd",
        nanoseconds: bool = False,
        latency_format: bool = False,
        raw_fields: bool = False,
        without_plugins: bool = False,
        time_differences: bool = False,
        wakeups: bool = False,
        plugin_options: str | Iterable[str] = (),
        **selection: Unpack[Selection],
    ) -> str:
        """What `traceevt report` prints. With a `file` the text goes there as it is made, and "" is returned."""
        options = _native.ReportOptions()
        options.kernel_layout = bool(chosen("layout", layout, {"trace-cmd": False, "kernel": True}))
        options.nanoseconds = nanoseconds
        options.latency_format = latency_format
        options.raw_fields = raw_fields
        options.without_plugins = without_plugins
        options.time_differences = time_differences
        options.wakeups = wakeups
        for option in listed(plugin_options):
            options.set_plugin_option(option)
        kept = io.BytesIO()
        _native.report(self._native, self._select(selection), options, writer_to(kept if file is None else file))
        return kept.getvalue().decode(errors="replace")

    def export(
        self,
        output: Path | IO[str] | IO[bytes],
        *,
        format: Literal["jsonl", "csv", "perfetto"] | None = None,
        overwrite: bool = False,
        **selection: Unpack[Selection],
    ) -> None:
        """Writes to a path, whose suffix tells the format, or to an open file. CSV of several types makes a folder."""
        form = chosen("format", format, _native.ExportFormat.__members__)
        if isinstance(output, str | os.PathLike):
            _native.export_to_file(self._native, self._select(selection), form, os.fspath(output), overwrite)
        elif format == "perfetto" and isinstance(output, io.TextIOBase):
            raise TypeError("Perfetto's format is binary; open the file with 'wb'")
        else:
            _native.export_to_function(self._native, self._select(selection), form, writer_to(output))

    def cut(
        self,
        output: Path,
        *,
        version: Literal[6, 7] = 7,
        compression: Literal["none", "zlib", "zstd"] | None = None,
        slim: bool = False,
        overwrite: bool = False,
        **selection: Unpack[Selection],
    ) -> None:
        """Writes the selected records as a new trace.dat. `slim` leaves out the tables that they do not need."""
        packing = chosen("compression", compression, _native.Compression.__members__)
        _native.cut(self._native, self._select(selection), version, packing, slim, os.fspath(output), overwrite)

    def event_at(self, position: tuple[int, int, int]) -> _native.Event:
        """The event that had this `position`."""
        return _native.event_at(self._native, position)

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
        """Absolute; of merged files, the first. None for a trace that was made from bytes."""
        return self._source.paths[0] if self._source.paths else None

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
        return Trace, (self._source,)

    def __repr__(self) -> str:
        return f"<Trace {', '.join(self._source.paths) or 'from bytes'}>"


def open(path: Path, **options: Unpack[OpenOptions]) -> Trace:
    """Opens a trace.dat, a perf.data, a copy of tracefs or bare pages; plain, or in gzip, zstd or xz."""
    return Trace(Source([(absolute(path), settled_options(options))]))


def open_merged(files: Iterable[Path | tuple[Path, OpenOptions]], **options: Unpack[OpenOptions]) -> Trace:
    """Opens several files as one trace, merged by time. A file may come with options that only it has."""
    pairs = [file if isinstance(file, tuple) else (file, OpenOptions()) for file in listed(files)]
    if not pairs:
        raise ValueError("there are no files to open")
    return Trace(Source([(absolute(path), settled_options(options) | settled_options(own)) for path, own in pairs]))


def from_bytes(data: bytes | bytearray | memoryview, **options: Unpack[OpenOptions]) -> Trace:
    """The same as `open` for the bytes of a file. They travel with the trace when it is pickled."""
    return Trace(Source([(data if isinstance(data, bytes) else memoryview(data).tobytes(), settled_options(options))]))
