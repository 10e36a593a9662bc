"""Reads Linux kernel traces (trace.dat, perf.data, tracefs copies) as events and as Arrow tables, and analyses them."""

from traceevt import dask
from traceevt._native import Damage, Error, Event, EventType, __version__
from traceevt._options import DamageWarning, OpenOptions, Selection
from traceevt._result import Result
from traceevt._spans import Timeline
from traceevt._table import Rows, Table
from traceevt._trace import Trace, from_bytes, open, open_merged

__all__ = [
    "Damage",
    "DamageWarning",
    "Error",
    "Event",
    "EventType",
    "OpenOptions",
    "Result",
    "Rows",
    "Selection",
    "Table",
    "Timeline",
    "Trace",
    "__version__",
    "dask",
    "from_bytes",
    "open",
    "open_merged",
]
