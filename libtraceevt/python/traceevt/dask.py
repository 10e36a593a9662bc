"""Many traces, or one huge one, as a Dask frame. Only `read` needs dask, pandas and pyarrow."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import math
import os
import pathlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack

from traceevt._options import (
    LAST_TIME,
    OpenOptions,
    Path,
    Selection,
    listed,
    settled_options,
    settled_selection,
    with_exact_window,
)
from traceevt._source import STANDARD_INPUT, Source, absolute
from traceevt._table import BATCH_SIZE, Table

if TYPE_CHECKING:
    import dask.dataframe as dd
    import pandas as pd
    import pyarrow as pa

__all__ = ["read"]

_BYTES_PER_WINDOW = 32 << 20


@dataclasses.dataclass(frozen=True)
class _Window:
    """One partition. It holds no open trace, so that a scheduler need not see the files."""

    path: str
    event: str | None
    options: dict[str, Any]
    selection: dict[str, Any]
    # The file's own columns, by the names that they have in the frame.
    columns: dict[str, str]


def read(
    paths: Path | Iterable[Path],
    event: str | None = None,
    *,
    columns: Iterable[str] | None = None,
    windows: int | None = None,
    options: OpenOptions | None = None,
    **selection: Unpack[Selection],
) -> dd.DataFrame:
    """The table of `event` from all files, with a column `path`. Every worker must see the files at these paths.

    Each file is split into `windows` partitions of equal time; by default one for each 32 MiB of it. `options` are the
    keywords of `traceevt.open`. Relative times such as "+1s" count within each file.
    """
    import dask.dataframe as dd

    files = [absolute(path) for path in listed(paths)]
    if not files or STANDARD_INPUT in files:
        raise ValueError("paths must name at least one file, and not standard input")
    if windows is not None and windows < 1:
        raise ValueError("windows must be at least 1")
    opening = settled_options(options or {})
    # The cluster already has a task on each core.
    selected = {"threads": 1} | settled_selection(selection)

    schemas, parts = [], []
    for path in files:
        source = Source([(path, opening)])
        schema, names = _schema_of(Table(source, "events", event, None, BATCH_SIZE, selected))
        schemas.append(schema)
        count = windows or max(1, math.ceil(_size_of(pathlib.Path(path)) / _BYTES_PER_WINDOW))
        exact = with_exact_window(source.native, selected)
        for start, end in _split(source, exact, count):
            parts.append(_Window(path, event, opening, exact | {"start": start, "end": end}, names))

    schema = _common_schema(schemas, None if columns is None else listed(columns))
    return dd.from_map(_read_window, parts, args=[schema], meta=_frame(schema.empty_table()), label="traceevt")


def _size_of(path: pathlib.Path) -> int:
    return sum(map(os.path.getsize, path.rglob("trace_pipe_raw"))) if path.is_dir() else path.stat().st_size


def _split(source: Source, selection: dict[str, Any], count: int) -> list[tuple[int, int]]:
    """Windows with both ends inside. Each starts one tick after the end of the one before."""
    start, end = selection.get("start", 0), selection.get("end", LAST_TIME)
    span = source.native.time_span() if count > 1 else None
    if span is None:
        return [(start, end)]
    first, last = max(start, span[0]), min(end, span[1])
    inner = {first + (last - first + 1) * index // count for index in range(1, count)}
    # The outer windows keep the caller's own ends, and so hold whatever lies outside the span.
    edges = [start, *sorted(edge for edge in inner if first < edge <= last), end + 1]
    return [(edge, following - 1) for edge, following in itertools.pairwise(edges)]


def _schema_of(table: Table) -> tuple[pa.Schema, dict[str, str]]:
    """The file's columns under their names in the frame, and from those to their names in its table."""
    import pyarrow as pa

    fields, names = [], {}
    for field in pa.schema(table):
        name = field.name
        while name == "path" or (name != field.name and name in table.column_names):
            name = "field_" + name
        names[name] = field.name
        # Each file has its own dictionary of event names.
        fields.append(pa.field(name, pa.string() if pa.types.is_dictionary(field.type) else field.type))
    return pa.schema([*fields, pa.field("path", pa.string())]), names


def _common_schema(schemas: list[pa.Schema], columns: list[str] | None) -> pa.Schema:
    """Kernels differ in their fields and in their widths: this has every field, as wide as any file needs."""
    import pyarrow as pa

    types: dict[str, list[pa.DataType]] = {}
    for field in itertools.chain.from_iterable(schemas):
        types.setdefault(field.name, []).append(field.type)
    types["path"] = types.pop("path")
    for name in columns or ():
        if name not in types:
            raise ValueError(f"there is no column '{name}'; there are {', '.join(types)}")
    wanted = types if columns is None else columns
    return pa.schema({name: functools.reduce(functools.partial(_common_type, name), types[name]) for name in wanted})


def _common_type(name: str, one: pa.DataType, other: pa.DataType) -> pa.DataType:
    import pyarrow as pa

    if one == other:
        return one
    if pa.types.is_list(one) and pa.types.is_list(other):
        return pa.list_(_common_type(name, one.value_type, other.value_type))
    if pa.types.is_integer(one) and pa.types.is_integer(other):
        signed = pa.types.is_signed_integer(one) or pa.types.is_signed_integer(other)
        bits = max(each.bit_width * (1 if pa.types.is_signed_integer(each) == signed else 2) for each in (one, other))
        return pa.type_for_alias(f"{'int' if signed else 'uint'}{min(bits, 64)}")
    raise ValueError(f"the column '{name}' is {one} in one file and {other} in another; leave it out with columns=")


def _frame(table: pa.Table) -> pd.DataFrame:
    """Arrow's own types, since NumPy's would make floats of integers beside a null."""
    import pandas as pd

    return table.to_pandas(types_mapper=pd.ArrowDtype)


def _read_window(window: _Window, schema: pa.Schema, columns: list[str] | None = None) -> pd.DataFrame:
    """Dask passes `columns` when a computation needs only some."""
    import pyarrow as pa

    wanted = schema.names if columns is None else columns
    own = [window.columns[name] for name in wanted if name in window.columns]
    source = Source([(window.path, window.options)])
    rows = pa.table(Table(source, "events", window.event, own or ["ts"], BATCH_SIZE, window.selection))

    def column(name: str) -> Any:
        kind = schema.field(name).type
        if name in window.columns:
            return rows[window.columns[name]].cast(kind)
        return pa.repeat(pa.scalar(window.path if name == "path" else None, kind), rows.num_rows)

    return _frame(pa.table({name: column(name) for name in wanted}) if wanted else rows.select([]))
